"""The mean of other segmenters' boundary probabilities (Sherman and Liu 2008)."""

from collections.abc import Iterable

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.utterance_windows import around
from segkit_plugins.segmenters.cohesion import Cohesion
from segkit_plugins.segmenters.dips import (
    HONOURED,
    capped_words,
    choose,
    optional_length_parameter,
    spaced,
)
from segkit_plugins.segmenters.lcseg import LcSeg


def _built(members: Iterable[segkit.Segmenter | str]) -> tuple[segkit.Segmenter, ...]:
    return tuple(segkit.build(segkit.Segmenter, member) for member in members)


@attrs.frozen
class Average(segkit.Segmenter):
    """Splits where the mean boundary probability of several segmenters is highest.

    It places as many boundaries as its members do on average. They seldom agree on the exact
    utterance, so the probability at nearby utterances counts too.
    """

    honours = HONOURED

    members: tuple[segkit.Segmenter, ...] = attrs.field(
        default=(Cohesion(), LcSeg()),
        converter=_built,
        metadata={"help": "The segmenters to average, as in hmm+lcseg."},
    )
    weights: tuple[float, ...] = segkit.parameter(
        (), "A weight for each member. By default they are equal."
    )
    tolerance: segkit.Length | None = optional_length_parameter(
        "Boundaries this close count as the same. The default is 100w, or shorter in a short "
        "transcript."
    )

    def __attrs_post_init__(self) -> None:
        if not self.members:
            raise ValueError("members needs at least one segmenter")
        if self.weights and len(self.weights) != len(self.members):
            raise ValueError(f"give {len(self.members)} weights, one for each member")
        if self.weights and not min(self.weights) >= 0 < max(self.weights):
            raise ValueError("weights must be 0 or more, and not all 0")

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        weights = np.divide(self.weights, max(self.weights)) if self.weights else None
        mean = np.average([_chances(found) for found in options.members], 0, weights).clip(0, 1)
        placed = np.average([len(found.boundaries) for found in options.members], 0, weights)
        count = int(placed + 0.5)
        tolerance = self.tolerance or segkit.Length(
            capped_words(100, 0.25, document, options.topics or count + 1), "words"
        )
        support = np.where(mean > 0, _gathered(mean, document, tolerance), 0.0)
        support /= max(1.0, support.max())
        boundaries = choose(spaced(support, document, tolerance), support, count, document, options)
        return segkit.Segmentation.from_boundaries(boundaries, len(document), probabilities=mean)


def _chances(found: segkit.Segmentation) -> Floats:
    if found.probabilities is not None:
        return found.probabilities
    chances = np.zeros(found.size)
    chances[list(found.boundaries)] = 1
    return chances


def _gathered(chances: Floats, document: segkit.Document, reach: segkit.Length) -> Floats:
    """Each utterance's probability plus its neighbours', whose weight falls to 0 at `reach`."""
    positions = document.positions(reach.unit)[:-1]
    positions = positions - positions[0]
    first, last = around(document, reach)
    mass, moment = (np.append(0.0, np.cumsum(row)) for row in (chances, chances * positions))
    # The neighbours' chances times their distances, summed on each side.
    distant = positions * (mass[:-1] - mass[first]) - (moment[:-1] - moment[first])
    distant += moment[last] - moment[1:] - positions * (mass[last] - mass[1:])
    nearby = mass[last] - mass[first] - chances - distant / (reach.amount or 1)
    # Neighbours count slightly less than the utterance itself, so that the most probable of several
    # utterances at one position wins.
    return np.asarray(chances + 0.99 * nearby.round(6).clip(0))
