"""The one hook, through which every plugin registers its components."""

from typing import Protocol

import pluggy

hookspec = pluggy.HookspecMarker("segkit")
hookimpl = pluggy.HookimplMarker("segkit")


class Register(Protocol):
    """Adds one component to the registry."""

    def __call__(self, kind: str, name: str, component: type | str, summary: str = "") -> None:
        """Register a class, or a `"module:Class"` string that is imported only when chosen."""


@hookspec
def register_components(register: Register) -> None:
    """Call `register` once for each component."""
