"""A prior on position."""

from collections.abc import Iterable

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints, Length


def _lengths(places: Iterable[Length | str]) -> tuple[Length, ...]:
    return tuple(map(Length.parse, places))


@attrs.frozen
class Near(segkit.BoundaryPrior):
    """Favours boundaries near given places, such as the times at which a slide changed.

    The utterance that starts nearest to a place gains `weight`. The gain falls to 0 for those that
    start `within` further away.
    """

    at: tuple[Length, ...] = attrs.field(
        default=(Length(1800, "seconds"),),
        converter=_lengths,
        validator=attrs.validators.min_len(1),
        metadata={"help": "The places, as in 90s+12.5m. Words and utterances work too."},
    )
    within: Length = segkit.parameter(Length(20, "seconds"), "How far from a place it reaches.")
    weight: float = segkit.parameter(
        4.0, "The log weight of a boundary at a place. A negative one keeps boundaries away."
    )

    @property
    def needs(self) -> frozenset[str]:
        units = {length.unit for length in (*self.at, self.within)}
        return frozenset({"times"} if "seconds" in units else ())

    def log_position(self, document: segkit.Document) -> Floats:
        starts = document.positions(self.within.unit)[:-1]
        edges = {unit: document.positions(unit) for unit in {place.unit for place in self.at}}
        inside = [place for place in self.at if place.amount <= edges[place.unit][-1]]
        if not inside:
            return np.zeros(len(document))
        anchors = np.sort([starts[_nearest(edges[p.unit][:-1], p.amount)] for p in inside])
        distances = np.abs(starts - anchors[_nearest(anchors, starts)])
        return np.asarray(self.weight * (1 - distances / max(self.within.amount, 1e-9)).clip(0))


def _nearest(ascending: Floats, values: Floats | float) -> Ints:
    after = np.searchsorted(ascending, values).clip(0, len(ascending) - 1)
    before = (after - 1).clip(0)
    return np.where(values - ascending[before] < ascending[after] - values, before, after)
