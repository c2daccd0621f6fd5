"""LCSeg's depth score (Galley et al. 2003): how far lexical cohesion dips at an utterance."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.lexical_cohesion import LexicalCohesion


def depth_scores(similarities: Floats) -> Floats:
    """The depth of each local minimum of the curve, and 0 at every other place.

    The depth of a minimum m between the nearest maxima l and r is (l + r - 2m) / 2. A flat minimum
    counts once, at its middle. The ends of the curve never count as minima.
    """
    starts = np.flatnonzero(np.diff(similarities, prepend=np.inf))
    levels, middles = similarities[starts], (starts + np.append(starts[1:], len(similarities))) // 2
    rising = np.diff(levels) > 0
    turns = np.flatnonzero(rising[1:] != rising[:-1]) + 1
    depths = np.zeros(len(similarities))
    if len(turns):
        heights = levels[np.concatenate(([0], turns, [-1]))]
        depths[middles[turns]] = ((heights[:-2] + heights[2:]) / 2 - heights[1:-1]).clip(0)
    return depths


@attrs.frozen
class CohesionDepth(LexicalCohesion):
    """The depth of the dip in `lexical-cohesion` at an utterance, or 0 if it is not at a dip.

    This is the score by which LCSeg ranks boundaries. It marks one utterance in each dip, whereas
    `lexical-cohesion` is low for a long run of utterances.
    """

    direction = "rises"

    def values(self, document: segkit.Document) -> Floats:
        return depth_scores(super().values(document))
