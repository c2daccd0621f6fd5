"""Descriptions of components, derived from the registry and their fields."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import attrs

from segkit.errors import OptionError
from segkit.interfaces import KINDS
from segkit.io.display import table
from segkit.registry.redaction import is_secret
from segkit.registry.registry import Entry
from segkit.registry.specs import build, parameters_of, spelt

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
# From this many, components that differ only in name and summary share one entry.
_FAMILY = 10


def listing(entries: Iterable[Entry]) -> str:
    """A table of components, without importing any."""
    rows = [(entry.kind, entry.name, entry.origin, entry.summary) for entry in entries]
    return table([("kind", "name", "origin", "summary"), *rows], "llll")


def declarations(entry: Entry) -> dict[str, list[str]]:
    """What a component declares, such as the options that it honours."""
    holder: object
    try:
        holder = build(KINDS[entry.kind], entry.name)
    except OptionError:  # It has a parameter without a default.
        holder = entry.load()
    values = {name.replace("_", " "): getattr(holder, name, None) for name in _DECLARATIONS}
    return {
        name: [value] if isinstance(value, str) else sorted(value)
        for name, value in values.items()
        if value and isinstance(value, str | tuple | set | frozenset)
    }


def parameter_rows(cls: type) -> list[tuple[str, str, str]]:
    """Each parameter's name, default and help."""
    return [
        (name, _default(field), field.metadata.get("help", ""))
        for name, field in parameters_of(cls).items()
    ]


def _default(field: "attrs.Attribute[object]") -> str:
    value = field.default
    if value is attrs.NOTHING:
        return "(required)"
    if is_secret(field):
        return "(secret)"
    return "(computed)" if isinstance(value, attrs.Factory) else spelt(value)  # type: ignore[arg-type]


def manual(entry: Entry) -> str:
    """All that a user can know about one component."""
    cls = entry.load()
    place = "" if cls.__module__.startswith("segkit_local_") else f"{cls.__module__}:"
    facts = {"origin": [f"{entry.origin} ({place}{cls.__name__})"], **declarations(entry)}
    rows = parameter_rows(cls)
    sections = [
        f"{entry.kind}/{entry.name}: {entry.summary}".removesuffix(": "),
        inspect.cleandoc(cls.__doc__ or ""),
        "\n".join(f"{name}: {', '.join(values)}" for name, values in facts.items()),
        table([("parameter", "default", "meaning"), *rows], "lll") if rows else "No parameters.\n",
    ]
    return "\n\n".join(section for section in sections if section and section != entry.summary)


def markdown(entries: Sequence[Entry], command: str) -> str:
    """A reference page for some components, which says that `command` makes it."""
    blocks = ["# Components", f"Generated from the registry by `{command}`."]
    for kind, of_kind in groupby(entries, key=lambda entry: entry.kind):
        blocks += [f"## {kind.capitalize()}s", *_entries_in_markdown(of_kind)]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _entries_in_markdown(entries: Iterable[Entry]) -> Iterator[str]:
    alike: dict[tuple[type, str, str], list[Entry]] = {}
    for entry in entries:
        cls = entry.load()
        alike.setdefault((cls.__mro__[1], _details(entry), cls.__module__), []).append(entry)
    families = {key: members for key, members in alike.items() if len(members) >= _FAMILY}
    singles = [(e, key[1]) for key in alike.keys() - families.keys() for e in alike[key]]
    for entry, details in sorted(singles, key=lambda single: single[0].name):
        text = inspect.cleandoc(entry.load().__doc__ or entry.summary)
        yield from (f"### {entry.name}", _escaped(text), details)
    for (base, details, _), members in families.items():
        rows = [(f"`{entry.name}`", entry.summary) for entry in members]
        yield from (f"### {base.__name__} {members[0].kind}s", _escaped(inspect.getdoc(base) or ""))
        yield from (_markdown_table(("name", "summary"), rows), details)


def _details(entry: Entry) -> str:
    cls = entry.load()
    facts = "\n".join(f"- {name}: `{'`, `'.join(v)}`" for name, v in declarations(entry).items())
    rows = [(f"`{n}`", f"`{d}`" if d else "", meaning) for n, d, meaning in parameter_rows(cls)]
    parameters = _markdown_table(("parameter", "default", "meaning"), rows) if rows else ""
    return "\n\n".join(filter(None, (facts, parameters)))


def _markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (
        " | ".join(_escaped(cell).replace("|", "\\|").replace("\n", " ") for cell in row)
        for row in (header, ["---"] * len(header), *rows)
    )
    return "\n".join(f"| {line} |" for line in lines)


def _escaped(text: str) -> str:
    """Docstrings have code spans, but no other markup."""
    return re.sub(r"(`[^`]*`)|[<*]", lambda match: match[1] or f"\\{match[0]}", text)
