"""LCSeg (Galley et al. 2003)."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.lexical_cohesion import LexicalCohesion, chains
from segkit_plugins.features.utterance_windows import around
from segkit_plugins.segmenters.dips import (
    HONOURED,
    at_dips,
    capped_words,
    depth_scores,
    optional_length_parameter,
)


@attrs.frozen
class LcSeg(segkit.Segmenter):
    """Cuts where few lexical chains cross: at the dips of the `lexical-cohesion` feature."""

    honours = HONOURED

    hiatus: segkit.Length | None = optional_length_parameter(
        "A chain breaks after this long without its term: at most 1500w by default."
    )
    window: segkit.Length | None = optional_length_parameter(
        "On each side: at most 100w by default."
    )
    smoothing: segkit.Length | None = optional_length_parameter(
        "The moving average's reach on each side: at most 40w by default."
    )
    horizon: int = segkit.parameter(
        15_000, "Score chains as if the transcript had at most this many words.", least=1
    )
    floor: float = segkit.parameter(0.1, "Without a count, shallower dips are dropped.", least=0)
    cutoff: float = segkit.parameter(
        -0.5, "Of the rest, keep those this many standard deviations above their mean depth."
    )

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        def words(most: int, fraction: float) -> segkit.Length:
            return segkit.Length(capped_words(most, fraction, document, options.topics), "words")

        feature = LexicalCohesion(
            hiatus=self.hiatus or words(1500, 1.5),
            window=self.window or words(100, 0.25),
            smoothing=self.smoothing or words(40, 0.1),
        )
        horizon = len(document) * self.horizon / max(1, document.size.words)
        cohesion = feature.of_chains(*chains(document, feature.hiatus, horizon), document)
        cohesion = _without_bumps(cohesion, document, feature.smoothing)
        return at_dips(
            depth_scores(cohesion),
            cohesion,
            document,
            options,
            floor=self.floor,
            cutoff=self.cutoff,
        )


def _without_bumps(curve: Floats, document: segkit.Document, reach: segkit.Length) -> Floats:
    """The curve, levelled between dips that one moving average of this reach covers.

    Averaging gives a narrow dip a wide, bumpy floor, which would be two dips of half the depth.
    """
    _, last = around(document, segkit.Length(2 * reach.amount, reach.unit))
    levelled, dips = curve.copy(), np.flatnonzero(depth_scores(curve))
    for index, end in enumerate(np.searchsorted(dips, last[dips]).tolist()):
        if len(near := dips[index + 1 : end]):
            left, right = dips[index], near[curve[near].argmin()]
            levelled[left:right] = levelled[left:right].clip(max=max(curve[left], curve[right]))
    return levelled
