"""Gamma-distributed lengths in words."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import topic_words_parameter


@attrs.frozen
class Gamma(segkit.BoundaryPrior):
    """Independent Gamma lengths in words. Topics of a sentence or two are made unlikely.

    The mean is `topic_words`, or the whole transcript if that is shorter.
    """

    unit = "words"

    shape: float = segkit.parameter(
        1.0, "1 is like fixedpi; more makes lengths more even.", above=0
    )
    short_words: float = segkit.parameter(
        30.0, "A further log weight of minus this over the length.", least=0
    )
    topic_words: float = topic_words_parameter()

    def log_length(self, lengths: Ints, size: segkit.Size) -> Floats:
        words = max(1, size.words)
        scale = min(self.topic_words, words) / self.shape
        density = (self.shape - 1) * np.log(lengths / scale) - lengths / scale
        density -= min(self.short_words, words / 10) / lengths
        # A boundary can fall only between utterances, so each stands for that many words.
        constant = math.log(words / size.utterances / scale) - math.lgamma(self.shape)
        return np.asarray(density + constant, np.float64)
