"""Reads an agenda from a file, from text or from a list."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from segkit import defaults
from segkit.data.agenda import Agenda, AgendaItem
from segkit.errors import InputError, OptionError
from segkit.interfaces import CorpusReader
from segkit.io.source import Source
from segkit.limits import MAX_AGENDA_ITEMS
from segkit.registry.blame import blame
from segkit.registry.specs import build

_BULLET = re.compile(r"^(\s*)(?:[-*+•]\s)?")


def read_agenda(given: Any) -> Agenda:
    """The items of a file, of text with line breaks, or of a list of lines and `AgendaItem`s."""
    if isinstance(given, str) and "\n" in given:
        return _checked(_parsed(_as_source(given)), "the agenda")
    if isinstance(given, str | os.PathLike):
        return _checked(_parsed(Source.from_path(given)), os.fspath(given))
    if not isinstance(given, list | tuple):
        raise OptionError(f"agenda must be a file or a list of items, not {type(given).__name__}")
    items: list[AgendaItem] = []
    for are_built, group in groupby(given, lambda item: isinstance(item, AgendaItem)):
        run = list(group)
        items += run if are_built else _parsed(_as_source("\n".join(_lines(run, ""))))
    return _checked(items, "the agenda")


def _lines(items: Iterable[Any], indent: str) -> Iterator[str]:
    """A line with a bullet for each item, so that none is taken for a heading."""
    for item in items:
        if isinstance(item, list | tuple):
            yield from _lines(item, indent + "    ")
        elif isinstance(item, str):
            yield indent + _BULLET.sub(r"\1- ", item.rstrip().replace("\n", " "))
        else:
            raise OptionError(f"an agenda item must be text, not {type(item).__name__}")


def _as_source(text: str) -> Source:
    return Source.from_bytes(text.encode(errors="replace"), "the agenda")


def _parsed(source: Source) -> list[AgendaItem]:
    reader = build(CorpusReader, defaults.AGENDA_READER)
    with blame(reader):
        return list(reader.read_agenda(source))


def _checked(items: list[AgendaItem], name: str) -> Agenda:
    if not items:
        raise InputError(f"{name}: holds no agenda item; write one item on each line")
    if (count := sum(1 + len(item.subitems) for item in items)) > MAX_AGENDA_ITEMS:
        raise InputError(
            f"{name}: has {count:,} items and sub-items, and the limit is {MAX_AGENDA_ITEMS}"
        )
    return tuple(items)
