"""The expected length of a topic, from which priors derive defaults that suit a transcript."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import segkit
from segkit import Floats


def topic_words_parameter() -> Any:
    """The `topic_words` parameter, which several components have in common."""
    return segkit.parameter(1200.0, "The expected length of a topic, in words.", above=0)


def expected_segments(size: segkit.Size, topic_words: float) -> float:
    """The number of segments to expect, which is between 1 and the number of utterances."""
    return min(max(size.words / topic_words, 1.0), size.utterances)


def lgamma(values: ArrayLike) -> Floats:
    """The log-gamma function. SciPy loads late, because the default prior does not need it."""
    from scipy.special import gammaln

    return np.asarray(gammaln(values), np.float64)
