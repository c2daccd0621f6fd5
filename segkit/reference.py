"""Descriptions of components, derived from the registry and their fields."""

import inspect
from collections.abc import Iterable

import attrs

from segkit.registry import Entry
from segkit.specs import parameters_of, spelt
from segkit.text import table

# What the interfaces let a class declare about itself.
_DECLARATIONS = (
    "honours",
    "default_priors",
    "default_features",
    "unit",
    "needs",
    "direction",
    "default_likelihood",
    "suffix",
)


def listing(entries: Iterable[Entry]) -> str:
    """A table of components, without importing any."""
    rows = [(entry.kind, entry.name, entry.origin, entry.summary) for entry in entries]
    return table([("kind", "name", "origin", "summary"), *rows], "llll")


def declarations(cls: type) -> dict[str, str]:
    """What a class declares, such as the options that it honours."""
    needs_values = any(field.default is attrs.NOTHING for field in parameters_of(cls).values())
    holder = cls if needs_values else cls()
    values = {name.replace("_", " "): getattr(holder, name, None) for name in _DECLARATIONS}
    return {
        name: value if isinstance(value, str) else ", ".join(sorted(value))
        for name, value in values.items()
        if value and isinstance(value, str | tuple | set | frozenset)
    }


def parameter_rows(cls: type) -> list[tuple[str, str, str]]:
    """Each parameter's name, default and help."""
    return [
        (
            name,
            "(required)" if field.default is attrs.NOTHING else spelt(field.default),
            field.metadata.get("help", ""),
        )
        for name, field in parameters_of(cls).items()
    ]


def manual(entry: Entry) -> str:
    """All that a user can know about one component."""
    cls = entry.load()
    facts = {"origin": f"{entry.origin} ({cls.__module__}:{cls.__name__})", **declarations(cls)}
    rows = parameter_rows(cls)
    sections = [
        f"{entry.kind}/{entry.name}: {entry.summary}",
        inspect.cleandoc(cls.__doc__ or ""),
        "\n".join(f"{name}: {value}" for name, value in facts.items()),
        table([("parameter", "default", "meaning"), *rows], "lll") if rows else "No parameters.\n",
    ]
    return "\n\n".join(section for section in sections if section and section != entry.summary)
