"""Chooses which other keys or columns of a file become `Utterance.data`, and reads their values."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import segkit
from segkit_plugins.readers.json.fields import kind_of
from segkit_plugins.readers.json.node import as_text, shown

LEVELS = ("topic", "subtopic")
SUMMARIES = {level: f"{level}_summary" for level in LEVELS}
# The keys of segkit JSON Lines, and the one that a field of each kind can replace.
KEYS = frozenset(
    {"text", "start", "end", "speaker", *LEVELS, *SUMMARIES.values(), "estimated", "opens"}
)
STANDS_FOR = {key: key for key in ("text", "start", "end", "speaker")}
STANDS_FOR |= {"duration": "end", "words": "text"}

# A feature that saw such a field would see the reference that it is scored on.
_MARK = re.compile(
    "topic|chapter|heading|headline|agenda|boundar|thema|sujet|kapitel|chapitre|cap[ií]tulo|主题"
    r"|\b(?:sub)?(?:section|tema|title)s?\b"
)
_BETWEEN_WORDS = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d{0,17})(\.\d*)?|(\.\d+))([eE][-+]?\d+)?")
# These are how R, pandas, spreadsheets and Praat write a missing number.
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--undefined--"})
_BOOLEANS = {"true": True, "false": False}


@lru_cache(maxsize=1024)
def resembled(name: str) -> str | None:
    """The key of JSON Lines that a lower-case name may be a misspelling of."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, KEYS - {"opens"}, n=1, cutoff=0.8)), None)


@lru_cache(maxsize=4096)
def is_field(name: str, present: frozenset[str]) -> bool:
    """Whether a key or column is data, in a record that has these keys of JSON Lines.

    Topic marks are not, and nor is a name that JSON Lines would read back as something else.
    """
    plain, words = name.strip().lower(), _BETWEEN_WORDS.sub(" ", name).lower()
    if not plain or plain in KEYS or not name.isprintable():
        return False
    if _MARK.search(words) or _MARK.search(words.replace(" ", "")):
        return False
    meant = STANDS_FOR.get(kind_of(name) or "") or resembled(plain)
    return meant is None or (meant in present and meant not in LEVELS)


def json_fields(record: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """The record's values under those names, except objects and lists that are not flat."""
    fields: dict[str, Any] = {}
    for name in names:
        value = record[name]
        if not isinstance(value, (list, dict)):
            fields[name.strip()] = _plain(value, name)
        elif isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
            fields[name.strip()] = [_plain(item, name) for item in value]
    return fields


def _plain(value: Any, name: str) -> Any:
    return as_text(value, name) if isinstance(value, str) else value


def column_values(cells: Sequence[str]) -> list[Any]:
    """A column as numbers or booleans if all its cells are, or else as text. None is missing."""
    distinct = {cell: cell.strip().lower() for cell in cells}
    known = {cell: text for cell, text in distinct.items() if text not in _MISSING}
    with suppress(ValueError):
        return list(map({cell: _value(text) for cell, text in known.items()}.get, cells))
    return [cell.strip() or None for cell in cells]


def _value(text: str) -> float | bool:
    if text in _BOOLEANS:
        return _BOOLEANS[text]
    if not (number := _NUMBER.fullmatch(text.replace(",", "."))):
        raise ValueError(text)
    return float(number[0]) if number.lastindex else int(number[0])


def perhaps_overlooked(utterances: Collection[segkit.Utterance]) -> list[str]:
    """A note on the fields that may hold the times or the speakers, if those were not found."""
    lacking = {
        "times": all(u.start is None and u.end is None for u in utterances),
        "speakers": all(u.speaker is None for u in utterances),
    }
    if not any(lacking.values()):
        return []
    names = {
        name
        for utterance in utterances
        for name, value in utterance.data.items()
        if lacking["times"] or isinstance(value, str)
    }
    what = " or ".join(kind for kind, is_lacking in lacking.items() if is_lacking)
    return [f"found no {what}; kept {shown(sorted(names), 120)} as other data"] if names else []
