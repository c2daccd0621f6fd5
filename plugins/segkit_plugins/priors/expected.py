"""The expected topic length, from which defaults that suit a transcript's size are derived."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import segkit
from segkit import Floats


def topic_words_parameter() -> Any:
    """The `topic_words` field, the same wherever it appears."""
    return segkit.parameter(1200.0, "The expected length of a topic, in words.", above=0)


def expected_segments(size: segkit.Size, topic_words: float) -> float:
    """How many segments to expect: from 1 to the number of utterances."""
    return min(max(size.words / topic_words, 1.0), size.utterances)


def lgamma(values: ArrayLike) -> Floats:
    """The log-gamma function. SciPy loads only here, since the default prior does without it."""
    from scipy.special import gammaln

    return np.asarray(gammaln(values), np.float64)
