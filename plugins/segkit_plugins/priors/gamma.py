"""Gamma-distributed lengths in words."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import topic_words_parameter


@attrs.frozen
class Gamma(segkit.BoundaryPrior):
    """Topic lengths in words follow a Gamma distribution, and very short topics are penalised.

    The mean length is `topic_words`, or the length of the transcript if that is shorter.
    """

    unit = "words"

    shape: float = segkit.parameter(
        1.0,
        "The Gamma distribution's shape. At 1 it acts like fixedpi, and larger values make "
        "the lengths more even.",
        above=0,
    )
    short_words: float = segkit.parameter(
        30.0,
        "The penalty on short topics. This number, divided by a topic's length, is subtracted "
        "from its log weight.",
        least=0,
    )
    topic_words: float = topic_words_parameter()

    def log_length(self, lengths: Ints, size: segkit.Size) -> Floats:
        words = max(1, size.words)
        scale = min(self.topic_words, words) / self.shape
        density = (self.shape - 1) * np.log(lengths / scale) - lengths / scale
        density -= min(self.short_words, words / 10) / lengths
        # A boundary can fall only between utterances, so the density is multiplied by the mean
        # number of words in an utterance.
        constant = math.log(words / size.utterances / scale) - math.lgamma(self.shape)
        return np.asarray(density + constant, np.float64)
