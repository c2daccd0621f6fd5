"""FixedPi (Dowman et al. 2008, section VI A)."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import topic_words_parameter


@attrs.frozen
class FixedPi(segkit.BoundaryPrior):
    """Each utterance starts a topic with probability `pi`, so topic lengths are geometric."""

    pi: float | None = segkit.parameter(
        None,
        "The probability of a boundary. By default it follows from topic_words.",
        above=0,
        below=1,
    )
    topic_words: float = topic_words_parameter()

    def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
        pi = self.pi or min(0.5, max(1, size.words) / size.utterances / self.topic_words)
        weights = (counts - 1) * math.log(pi) + (size.utterances - counts) * math.log1p(-pi)
        return np.asarray(weights, np.float64)
