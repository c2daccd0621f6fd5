"""Poisson lengths (Dowman et al. 2008, section VI B, in the conjugate form)."""

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import expected_segments, lgamma, topic_words_parameter


@attrs.frozen(slots=False)
class Poisson(segkit.BoundaryPrior):
    """Topic lengths in utterances follow a Poisson distribution with an unknown mean.

    The mean has a Gamma(q, r) prior and is integrated out.
    """

    q: float = segkit.parameter(2.0, "The Gamma prior's shape.", above=0)
    r: float | None = segkit.parameter(
        None, "The Gamma prior's rate. By default it is q divided by the expected length.", above=0
    )
    topic_words: float = topic_words_parameter()

    def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
        rate = self.r or self.q * expected_segments(size, self.topic_words) / size.utterances
        return np.asarray(-(size.utterances + self.q) * np.log(rate + counts), np.float64)

    def log_length(self, lengths: Ints, size: segkit.Size) -> Floats:
        return -lgamma(lengths + 1)
