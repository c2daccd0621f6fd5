"""The pace of speech, which tells seconds from milliseconds where a file does not."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

# In characters per unit of time. Speech has 3 to 25 a second, so the units lie far apart.
_FASTEST = 300
_SLOWEST_SECONDS = 0.3
_FASTEST_MILLISECONDS = 0.04
_SLOWEST_MILLISECONDS = 0.0003
_SHORTEST_MILLISECONDS = 60


class Pace(NamedTuple):
    """The median characters per unit of time, and the median length of a piece in that unit."""

    rate: float
    length: float

    @property
    def fits_milliseconds(self) -> bool:
        """Whether it is a pace of speech if the unit is a millisecond."""
        is_speech = _SLOWEST_MILLISECONDS <= self.rate <= _FASTEST_MILLISECONDS
        return is_speech and self.length >= _SHORTEST_MILLISECONDS

    @property
    def fits_seconds(self) -> bool:
        """Whether it is a pace of speech if the unit is a second."""
        is_slow = self.rate < _SLOWEST_SECONDS and self.length >= _SHORTEST_MILLISECONDS
        return not (is_slow or self.is_too_fast)

    @property
    def is_too_fast(self) -> bool:
        """Whether the unit must be longer than a second."""
        return self.rate > _FASTEST


def pace_of(pieces: Iterable[tuple[str, float | None, float | None]]) -> Pace | None:
    """The pace of texts with their starts and ends; None if no length of time is known."""
    timed = [(start, end, len(text.strip())) for text, start, end in pieces if start is not None]
    spans = [(end - start, size) for start, end, size in timed if end is not None and end > start]
    if not spans:
        timed.sort(key=lambda piece: piece[0])
        groups = groupby(timed, lambda piece: piece[0])
        sizes = [(start, sum(piece[2] for piece in group)) for start, group in groups]
        spans = [(later - start, size) for (start, size), (later, _) in pairwise(sizes)]
    rates = sorted(size / length for length, size in spans if size)
    lengths = sorted(length for length, size in spans if size)
    return Pace(rates[len(rates) // 2], lengths[len(lengths) // 2]) if rates else None
