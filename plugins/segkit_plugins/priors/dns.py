"""A distribution over the number of segments (Dowman et al. 2008, equation 27)."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import expected_segments, lgamma, topic_words_parameter

UNIFORM_HELP = (
    "Whether the probability of a number of topics is divided evenly among all the ways "
    "to place their boundaries."
)


@attrs.frozen(slots=False)
class Dns(segkit.BoundaryPrior):
    """Favours a number of topics near `omega`.

    The probability of d topics is proportional to `delta ** -(abs(d - omega) ** xi)`. When `omega`
    is small, the result can still be well away from it. Use `--topics` for an exact number.
    """

    omega: int | None = segkit.parameter(
        None, "The most probable number of topics. By default it follows from topic_words.", least=1
    )
    delta: float = segkit.parameter(
        1.1, "The base in the formula. A larger one makes the peak sharper.", least=1
    )
    xi: float = segkit.parameter(3.0, "The exponent on the distance from omega.", above=0)
    uniform: bool = segkit.parameter(True, UNIFORM_HELP)
    topic_words: float = topic_words_parameter()

    def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
        omega = self.omega or round(expected_segments(size, self.topic_words))
        weights = -(np.abs(counts - float(omega)) ** self.xi) * math.log(self.delta)
        if self.uniform:
            total = size.utterances
            weights = weights - (lgamma(total) - lgamma(counts) - lgamma(total - counts + 1))
        return np.asarray(weights, np.float64)
