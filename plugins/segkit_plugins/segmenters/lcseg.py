"""LCSeg (Galley et al. 2003)."""

import attrs

import segkit
from segkit_plugins.features.lexical_cohesion import LexicalCohesion
from segkit_plugins.segmenters.dips import (
    HONOURED,
    at_dips,
    depth_scores,
    fitted,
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
    floor: float = segkit.parameter(0.1, "Without a count, shallower dips are dropped.", least=0)
    cutoff: float = segkit.parameter(
        -0.5, "Of the rest, keep those this many standard deviations above their mean depth."
    )

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        def words(most: int, share: float) -> segkit.Length:
            return segkit.Length(fitted(most, share, document, options.topics), "words")

        cohesion = LexicalCohesion(
            hiatus=self.hiatus or words(1500, 1.5),
            window=self.window or words(100, 0.25),
            smoothing=self.smoothing or words(40, 0.1),
        ).values(document)
        return at_dips(
            depth_scores(cohesion),
            cohesion,
            document,
            options,
            floor=self.floor,
            cutoff=self.cutoff,
        )
