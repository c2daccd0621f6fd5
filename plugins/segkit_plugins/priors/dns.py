"""A distribution over the number of segments (Dowman et al. 2008, equation 27)."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import expected_segments, lgamma, topic_words_parameter

UNIFORM_HELP = "Place boundaries uniformly given their number: divide by the number of placings."


@attrs.frozen(slots=False)
class Dns(segkit.BoundaryPrior):
    """P(d) falls as delta to the power |d - omega| ** xi. It does not pin a small count."""

    omega: int | None = segkit.parameter(
        None, "The likeliest number of segments; by default from topic_words.", least=1
    )
    delta: float = segkit.parameter(1.1, "The base of the fall.", least=1)
    xi: float = segkit.parameter(3.0, "The power of the distance from omega.", above=0)
    uniform: bool = segkit.parameter(True, UNIFORM_HELP)
    topic_words: float = topic_words_parameter()

    def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
        omega = self.omega or round(expected_segments(size, self.topic_words))
        weights = -(np.abs(counts - float(omega)) ** self.xi) * math.log(self.delta)
        if self.uniform:
            total = size.utterances
            weights = weights - (lgamma(total) - lgamma(counts) - lgamma(total - counts + 1))
        return np.asarray(weights, np.float64)
