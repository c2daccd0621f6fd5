"""Components that are not packaged: classes from a notebook, and files that the user names."""

from __future__ import annotations

import hashlib
import inspect
import os
import re
import sys
import traceback
import types
from collections.abc import Iterable
from typing import TypeVar

from segkit.errors import OptionError, PluginError, error_message
from segkit.interfaces import KINDS, Component
from segkit.io.source import Source
from segkit.registry.registry import Entry, clash, registry, summary_of

Class = TypeVar("Class", bound=type)

# The name and code of each file that was loaded, which workers load in turn.
loaded_files: dict[str, bytes] = {}
# What each piece of code registers. It runs once, however often and by whatever path it is named.
_entries_of_code: dict[bytes, list[Entry]] = {}
# The calls to `register` of the files that are running, innermost last.
_collecting: list[tuple[str, list[Entry]]] = []

_INTERFACES: tuple[type[Component], ...] = tuple(KINDS.values())
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def register(component: Class, name: str | None = None) -> Class:
    """Give a class a name that specs can use in this process. It also works as a decorator.

    `LogNormal` is named `log-normal` by default. Registering a name again replaces it.
    """
    if _collecting:
        origin, entries = _collecting[-1]
        entries.append(_entry(component, name, origin))
    else:
        registry().add_local([_entry(component, name, "this process")])
    return component


def _entry(component: type, name: str | None, origin: str) -> Entry:
    if not (isinstance(component, type) and issubclass(component, _INTERFACES)):
        raise OptionError(f"{component!r} is not a subclass of one of segkit's interfaces")
    name = name or _WORD_START.sub("-", component.__name__).lower()
    return Entry(component.kind, name, component, summary_of(component), origin)


def load_files(paths: Iterable[str | os.PathLike[str]]) -> None:
    """Load the files of one call. Order must not decide between two components of one name."""
    seen: dict[tuple[str, str], Entry] = {}
    for path in paths:
        for entry in load_file(path):
            if (rival := seen.setdefault((entry.kind, entry.name), entry)) != entry:
                raise PluginError(clash([rival, entry]))


def load_file(path: str | os.PathLike[str]) -> list[Entry]:
    """Run a Python file, and register its components."""
    source = Source.from_path(path)
    return load_code(source.name, source.data)


def load_code(name: str, code: bytes) -> list[Entry]:
    """Register what the code's hook or its calls to `register` name; failing that, its classes."""
    try:
        if code not in _entries_of_code:
            _entries_of_code[code] = _run(name, code)
        registry().add_local(_entries_of_code[code])
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == name]
        place = name + (lines[-1] if lines else "")
        raise PluginError(f"{place}: failed to load: {error_message(error)}") from error
    loaded_files[name] = code
    return _entries_of_code[code]


def _run(name: str, code: bytes) -> list[Entry]:
    module = types.ModuleType(f"segkit_local_{hashlib.sha256(code).hexdigest()[:16]}")
    module.__file__ = name
    sys.modules[module.__name__] = module
    entries: list[Entry] = []
    _collecting.append((name, entries))
    try:
        exec(compile(code, name, "exec", dont_inherit=True), vars(module))
    finally:
        _collecting.pop()
    if hasattr(module, "register_components"):
        entries += registry().entries_of(module, name)
    entries = entries or [_entry(cls, None, name) for cls in _public_classes(module)]
    if not entries:
        raise PluginError("it defines no subclass of one of segkit's interfaces")
    return entries


def _public_classes(module: types.ModuleType) -> list[type]:
    """An abstract class is left out if it is a base; else it lacks a method, which is reported."""
    classes = [
        value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Component) and not key.startswith("_")
    ]
    return [
        cls
        for cls in classes
        if cls.__module__ == module.__name__
        and not (inspect.isabstract(cls) and cls.__subclasses__())
    ]
