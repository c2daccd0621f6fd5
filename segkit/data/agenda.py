"""What a meeting was planned to cover."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

import attrs

from segkit.data.segmentation import Segmentation
from segkit.errors import OptionError


def _as_names(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _as_items(items: Iterable[AgendaItem | str]) -> tuple[AgendaItem, ...]:
    return tuple(AgendaItem(item) if isinstance(item, str) else item for item in items)


@attrs.frozen
class AgendaItem:
    """One planned item.

    Attributes:
        title: Its wording, without its number, owners or minutes.
        owners: The names of the people who lead it.
        minutes: How long it was planned to take, if the agenda says.
        subitems: The items that are listed under it.
    """

    title: str
    owners: tuple[str, ...] = attrs.field(default=(), converter=_as_names)
    minutes: float | None = None
    subitems: tuple[AgendaItem, ...] = attrs.field(default=(), converter=_as_items)

    def __attrs_post_init__(self) -> None:
        if not self.title.strip():
            raise OptionError("an agenda item needs a title")
        if self.minutes is not None and not 0 < self.minutes < float("inf"):
            raise OptionError(f"the minutes of {self.title!r} must be a number above 0")


Agenda: TypeAlias = tuple[AgendaItem, ...]


def headings_of(marks: Segmentation) -> Agenda:
    """The distinct titles of some topics and of their sub-topics, in order, as an agenda."""
    below: dict[str, dict[str, None]] = {}
    for topic in marks.segments:
        if title := topic.title.strip():
            parts = (part.title.strip() for part in topic.subsegments)
            below.setdefault(title, {}).update(dict.fromkeys(filter(None, parts)))
    return tuple(AgendaItem(title, subitems=parts) for title, parts in below.items())
