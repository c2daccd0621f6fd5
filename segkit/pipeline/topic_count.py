"""Loose requests for a number of topics, met by any segmenter that can be given an exact one."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import attrs

from segkit.data.length import Length
from segkit.data.segmentation import Segmentation
from segkit.data.segmenter_options import Options
from segkit.errors import OptionError

if TYPE_CHECKING:
    from segkit.data.document import Document

# With `every`, the count may differ from the one that it implies by this factor.
_COUNT_SLACK = 1.15
# It also keeps a topic's length within these multiples of itself, where the transcript allows.
_SHORTEST, _LONGEST = 0.25, 2.0


@attrs.frozen
class CountRange:
    """The fewest and the most topics, both included. `most` is None if there is no limit."""

    fewest: int
    most: int | None

    @classmethod
    def parse(cls, value: Any) -> CountRange | None:
        """The range in `8-12`, `8-` or `(8, 12)`; None if the value is not written as a range."""
        if isinstance(value, range) and value.step == 1:
            value = (value.start, value.stop - 1)
        if isinstance(value, tuple | list):
            text = "-".join("" if bound is None else str(bound) for bound in value)
        elif not (isinstance(value, str) and re.search(r"\d\s*(?:[-–—]|\.\.|to)", text := value)):
            return None
        match = re.fullmatch(r"\s*(\d{0,9})\s*(?:[-–—]|\.\.|to)\s*(\d{0,9})\s*", text)
        fewest, most = (
            (int(match[1] or 1), int(match[2]) if match[2] else None) if match else (0, 0)
        )
        if fewest < 1 or (most is not None and most < fewest):
            raise OptionError(
                f"topics must be a number or a rising range such as 8-12, not {value!r}"
            )
        return cls(fewest, most)

    def nearest(self, count: int) -> int:
        """The count in the range that is nearest to this one."""
        return max(self.fewest, min(count, self.most or count))

    def __str__(self) -> str:
        return f"{self.fewest}-{self.most or ''}"


def within(
    wanted: CountRange, segment: Callable[[Options], Segmentation], options: Options
) -> Segmentation:
    """The segmenter's own choice if its count is in the range, and else the nearest count."""
    if wanted.fewest == wanted.most:
        return segment(attrs.evolve(options, topics=wanted.most))
    found = segment(options)
    count = wanted.nearest(len(found.segments))
    return found if count == len(found.segments) else segment(attrs.evolve(options, topics=count))


def about_every(
    every: Length,
    document: Document,
    segment: Callable[[Options], Segmentation],
    options: Options,
    honours: frozenset[str],
) -> Segmentation:
    """About one topic for each `every`. The user's own length limits come first."""
    positions = document.positions(every.unit)
    implied = float(positions[-1] - positions[0]) / every.amount
    count = min(max(1, round(implied)), len(document))
    most = min(max(count, math.floor(implied * _COUNT_SLACK)), len(document))
    wanted = CountRange(min(count, max(1, math.ceil(implied / _COUNT_SLACK))), most)
    *stricter, loosest = _evened(every, options, honours)
    for limits in stricter:
        with suppress(OptionError):
            return within(wanted, segment, limits)
    return within(wanted, segment, loosest)


def _evened(every: Length, options: Options, honours: frozenset[str]) -> Iterator[Options]:
    """The options with both of the limits that `every` suggests, then with one, then with none."""
    limits = {
        name: Length(factor * every.amount, every.unit)
        for name, factor in (("min_length", _SHORTEST), ("max_length", _LONGEST))
        if name in honours and getattr(options, name) is None
    }
    while limits:
        yield attrs.evolve(options, **limits)  # type: ignore[arg-type]
        del limits[next(iter(limits))]
    yield options
