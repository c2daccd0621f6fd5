"""Finds components through the `segkit` entry-point group, and loads each when it is chosen."""

from __future__ import annotations

import inspect
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, distributions
from pathlib import Path

import attrs
import pluggy

from segkit import hookspecs
from segkit.errors import OptionError, PluginError, error_message, unknown
from segkit.interfaces import KINDS, Component


@attrs.frozen
class Entry:
    """A registered component, and the package (`origin`) that registered it."""

    kind: str
    name: str
    target: type | str
    summary: str
    origin: str

    def __attrs_post_init__(self) -> None:
        if self.kind not in KINDS:
            raise unknown("kind", self.kind, KINDS)
        if not re.fullmatch(r"\w[\w.-]*", self.name):
            raise OptionError(f"{self.name!r} is not a name: use letters, digits, '.', '_' and '-'")

    def load(self) -> type[Component]:
        """Import the class and check that it is of its kind."""
        label = f"{self.kind} {self.name!r} from {self.origin}"
        try:
            found = (
                pkgutil.resolve_name(self.target) if isinstance(self.target, str) else self.target
            )
        except (Exception, SystemExit) as error:
            raise PluginError(f"{label} failed to load: {error_message(error)}") from error
        base = KINDS[self.kind]
        if not (isinstance(found, type) and issubclass(found, base)):
            raise PluginError(f"{label} is not a subclass of segkit.{base.__name__}")
        if inspect.isabstract(found):
            missing = " and ".join(sorted(getattr(found, "__abstractmethods__", ())))
            raise PluginError(f"{label} must define {missing}")
        _names.setdefault(found, self.name)
        return found


_names: dict[type, str] = {}


class Registry:
    """Components by kind and name.

    Attributes:
        problems: One message for each plugin that failed to load and each name that clashes.
        local: The entries that come from no installed package.
    """

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.local: dict[tuple[str, str], Entry] = {}
        self._entries: dict[tuple[str, str], list[Entry]] = {}

    def entries_of(self, plugin: object, origin: str) -> list[Entry]:
        """What a module's `register_components` hook names."""
        found: list[Entry] = []

        def register(kind: str, name: str, component: type | str, summary: str = "") -> None:
            summary = summary or (summary_of(component) if isinstance(component, type) else "")
            found.append(Entry(kind, name, component, summary, origin))

        manager = pluggy.PluginManager("segkit")
        manager.add_hookspecs(hookspecs)
        manager.register(plugin)
        manager.check_pending()
        manager.hook.register_components(register=register)
        if not found:
            raise PluginError("it registers nothing; see segkit.hookimpl")
        return found

    def add_plugin(self, plugin: object, origin: str) -> None:
        """Add an installed plugin's components. If it fails, nothing of it is kept."""
        for entry in self.entries_of(plugin, origin):
            rivals = self._entries.setdefault((entry.kind, entry.name), [])
            rivals.append(entry)
            if len(rivals) > 1:
                self.problems.append(clash(rivals))

    def add_local(self, entries: Sequence[Entry]) -> None:
        """Add components that are not installed. They may replace only others of that sort."""
        for entry in entries:
            key = (entry.kind, entry.name)
            if key in self._entries and key not in self.local:
                raise PluginError(clash([*self._entries[key], entry]))
            entry.load()
        for entry in entries:
            self._entries[entry.kind, entry.name] = [entry]
            self.local[entry.kind, entry.name] = entry

    def discover(self) -> None:
        """Load every entry point on its own, so that a broken one breaks nothing else."""
        for origin, points in self._entry_points().items():
            for point in points:
                try:
                    self.add_plugin(point.load(), origin)
                except (Exception, SystemExit) as error:
                    self.problems.append(
                        f"{origin} ({point.value}) is broken: {error_message(error)}"
                    )

    def _entry_points(self) -> dict[str, list[EntryPoint]]:
        """By package. Of two copies of one, the first on the path counts, as it does for import."""
        found: dict[str, list[EntryPoint]] = {}
        for package in distributions(path=_installation_folders()):
            try:
                if points := package.entry_points.select(group="segkit"):
                    found.setdefault(package.name, list(points))
            except (TypeError, ValueError):
                self.problems.append(f"{package.name} is broken: its entry points cannot be read")
        return found

    def entries(self, kind: str | None = None) -> list[Entry]:
        """Every entry, or those of one kind, by kind and then by name."""
        if kind is not None and kind not in KINDS:
            raise unknown("kind", kind, KINDS)
        kinds = list(KINDS) if kind is None else [kind]
        keys = sorted((kinds.index(key[0]), key) for key in self._entries if key[0] in kinds)
        return [entry for _, key in keys for entry in self._entries[key]]

    def find(self, name: str, kind: str | None = None) -> Entry:
        """The entry called `name` or `kind/name`."""
        prefix, _, bare = name.rpartition("/")
        if prefix and kind in (None, prefix):
            kind, name = prefix, bare
        if len(known := self._entries.get((kind or "", name), [])) == 1:
            return known[0]
        candidates = self.entries(kind)
        matches = [entry for entry in candidates if entry.name == name]
        if not matches:
            error = unknown(kind or "component", name, {entry.name for entry in candidates})
            raise OptionError("\n".join([str(error), *self.problems]))
        if len({entry.kind for entry in matches}) > 1:
            choices = " or ".join(f"{entry.kind}/{name}" for entry in matches)
            raise OptionError(f"several kinds have a {name!r}: say {choices}")
        if len(matches) > 1:
            raise PluginError(clash(matches))
        return matches[0]


def _installation_folders() -> list[str]:
    """`sys.path` without the working folder, where Python or a notebook put it unasked."""
    folders = list(sys.path)
    asked = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    with suppress(OSError, IndexError):
        if Path(folders[0]).resolve() in {Path.cwd()} - {Path(name).resolve() for name in asked}:
            del folders[0]
    return [folder for folder in folders if folder]


@cache
def registry() -> Registry:
    """The registry of this process."""
    found = Registry()
    found.discover()
    return found


def name_of(component: Component) -> str:
    """A component's registered name, or its class's name if it has none.

    A parameter called `name` tells its instances apart, so it is included, as in `field:name=f0`.
    """
    cls, name = type(component), _registered_name(type(component))
    if attrs.has(cls) and hasattr(attrs.fields(cls), "name"):
        return f"{name}:name={component.name}"  # type: ignore[attr-defined]
    return name


def _registered_name(cls: type[Component]) -> str:
    if cls not in _names:
        targets = (cls, f"{cls.__module__}:{cls.__qualname__}")
        names = (entry.name for entry in registry().entries() if entry.target in targets)
        return next(names, cls.__name__)
    return _names[cls]


def code_of(component: Component) -> bytes:
    """The file that defines a component's class; empty if there is none, as in a notebook."""
    with suppress(OSError, TypeError):
        return Path(inspect.getfile(type(component))).read_bytes()
    return b""


def summary_of(component: type) -> str:
    """The first line of a class's docstring."""
    return inspect.cleandoc(component.__doc__ or "").partition("\n")[0]


def clash(entries: list[Entry]) -> str:
    """The message for several entries of one kind and name."""
    origins = " and ".join(sorted(entry.origin for entry in entries))
    return f"{entries[0].kind} {entries[0].name!r} is registered by {origins}: rename or remove one"
