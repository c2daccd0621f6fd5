"""A fixture for tests that register components."""

import sys

import pytest

from segkit.registry import local
from segkit.registry.registry import registry


@pytest.fixture
def fresh_registry():
    """The registry is discovered anew, and forgets the test's components afterwards."""
    registry.cache_clear()
    yield
    registry.cache_clear()
    local.loaded_files.clear()
    local._entries_of_code.clear()
    for name in [name for name in sys.modules if name.startswith("segkit_local_")]:
        del sys.modules[name]
