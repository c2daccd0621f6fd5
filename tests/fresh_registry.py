"""A fixture for tests that register components."""

import sys

import pytest

from segkit import local_plugins
from segkit.registry import registry


@pytest.fixture
def fresh_registry():
    """The registry is discovered anew, and forgets the test's components afterwards."""
    registry.cache_clear()
    yield
    registry.cache_clear()
    local_plugins.loaded_files.clear()
    local_plugins._entries_of_code.clear()
    for name in [name for name in sys.modules if name.startswith("segkit_local_")]:
        del sys.modules[name]
