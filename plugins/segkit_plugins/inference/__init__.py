"""The exact engine, which any segmenter may use to obey every length limit, count and prior.

`solve` builds a `Lattice` of all the allowed segmentations of a document. The segmenter adds its
own scores to the lattice, and asks for the best segmentation or for the `Posterior`. `least_error`
chooses boundaries from a posterior, and `with_confidence` turns them into the segmenter's result.

The names in `__all__` are public. The modules that define them are not.
"""

from segkit_plugins.inference.constraints import allowed_starts
from segkit_plugins.inference.decoding import (
    NEAR_WORDS,
    Loss,
    least_error,
    most_probable,
    nearby_probabilities,
    with_confidence,
)
from segkit_plugins.inference.dirichlet import add_stream, speaker_stream
from segkit_plugins.inference.engine import DEFAULT_SPAN, candidates, solve
from segkit_plugins.inference.evidence import Evidence, first_odds, with_evidence
from segkit_plugins.inference.lattice import Lattice, NoSegmentation
from segkit_plugins.inference.posterior import Posterior, PosteriorLike
from segkit_plugins.inference.prior_tables import PRIOR_METHODS

__all__ = [
    "DEFAULT_SPAN",
    "NEAR_WORDS",
    "PRIOR_METHODS",
    "Evidence",
    "Lattice",
    "Loss",
    "NoSegmentation",
    "Posterior",
    "PosteriorLike",
    "add_stream",
    "allowed_starts",
    "candidates",
    "first_odds",
    "least_error",
    "most_probable",
    "nearby_probabilities",
    "solve",
    "speaker_stream",
    "with_confidence",
    "with_evidence",
]
