"""Components that are not packaged: classes from a notebook, and files that the user names."""

from __future__ import annotations

import hashlib
import inspect
import os
import re
import sys
import types
from typing import TypeVar

from segkit.errors import OptionError, PluginError
from segkit.interfaces import KINDS, Component
from segkit.registry import Entry, explained, registry, summary_of
from segkit.source import Source

Class = TypeVar("Class", bound=type)

# The name and code of each file that was loaded, which workers load in turn.
loaded_files: dict[str, bytes] = {}


def register(component: Class, name: str | None = None) -> Class:
    """Give a class a name that specs can use in this process. It also works as a decorator.

    `LogNormal` is named `log-normal` by default. Registering a name again replaces it.
    """
    registry().add_local([_entry(component, name, "this process")])
    return component


def _entry(component: type, name: str | None, origin: str) -> Entry:
    if not (isinstance(component, type) and issubclass(component, tuple(KINDS.values()))):
        raise OptionError(f"{component!r} is not a subclass of one of segkit's interfaces")
    name = name or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", component.__name__).lower()
    return Entry(component.kind, name, component, summary_of(component), origin)


def load_file(path: str | os.PathLike[str]) -> None:
    """Run a Python file, and register its components."""
    source = Source.from_path(path)
    load_code(source.name, source.data)


def load_code(name: str, code: bytes) -> None:
    """Register what the code's hook or its calls to `register` name; failing that, its classes."""
    if loaded_files.get(name) == code:
        return
    module = types.ModuleType(f"segkit_local_{hashlib.sha256(code).hexdigest()[:16]}")
    module.__file__ = name
    sys.modules[module.__name__] = module
    try:
        exec(compile(code, name, "exec"), vars(module))
        if hasattr(module, "register_components"):
            entries = registry().entries_of(module, name)
        else:
            own = [entry for entry in registry().entries() if _defined_in(module, entry.target)]
            entries = own or [
                _entry(value, None, name)
                for key, value in vars(module).items()
                if _defined_in(module, value) and not key.startswith("_")
            ]
        if not entries:
            raise PluginError("it defines no subclass of one of segkit's interfaces")
        registry().add_local(entries)
    except (Exception, SystemExit) as error:
        raise PluginError(f"{name}: failed to load: {explained(error)}") from error
    loaded_files[name] = code


def _defined_in(module: types.ModuleType, value: object) -> bool:
    is_component = isinstance(value, type) and issubclass(value, Component)
    return is_component and value.__module__ == module.__name__ and not inspect.isabstract(value)
