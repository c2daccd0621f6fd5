"""LCSeg (Galley et al. 2003)."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.cohesion_depth import depth_scores
from segkit_plugins.features.lexical_cohesion import LexicalCohesion, chains
from segkit_plugins.features.utterance_windows import around
from segkit_plugins.segmenters.dips import (
    HONOURED,
    at_dips,
    capped_words,
    optional_length_parameter,
)


@attrs.frozen
class LcSeg(segkit.Segmenter):
    """Splits where few chains of repeated words continue.

    These places are the dips of the `lexical-cohesion` feature.
    """

    honours = HONOURED

    hiatus: segkit.Length | None = optional_length_parameter(
        "A chain ends when its word has not been used for this long. The default is 1500w, or "
        "shorter in a short transcript."
    )
    window: segkit.Length | None = optional_length_parameter(
        "How far the window reaches on each side. The default is 100w, or shorter in a short "
        "transcript."
    )
    smoothing: segkit.Length | None = optional_length_parameter(
        "How far the moving average reaches on each side. The default is 40w, or shorter in a "
        "short transcript."
    )
    horizon: int = segkit.parameter(
        15_000, "Score chains as if the transcript had at most this many words.", least=1
    )
    floor: float = segkit.parameter(
        0.1, "If the number of topics is not given, dips shallower than this are dropped.", least=0
    )
    cutoff: float = segkit.parameter(
        -0.5,
        "Of the remaining dips, keep those whose depth is at least this many standard "
        "deviations above the mean.",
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
    """The curve, flattened between any two dips that fit within one moving average.

    Averaging turns a narrow dip into a wide one with a bumpy floor, which would otherwise count as
    two dips of half the depth.
    """
    _, last = around(document, segkit.Length(2 * reach.amount, reach.unit))
    levelled, dips = curve.copy(), np.flatnonzero(depth_scores(curve))
    for index, end in enumerate(np.searchsorted(dips, last[dips]).tolist()):
        if len(near := dips[index + 1 : end]):
            left, right = dips[index], near[curve[near].argmin()]
            levelled[left:right] = levelled[left:right].clip(max=max(curve[left], curve[right]))
    return levelled
