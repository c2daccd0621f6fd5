"""A separately installed package, with a prior, a feature and one broken entry point."""

import attrs
import numpy as np

import segkit


@attrs.frozen
class Exactly(segkit.BoundaryPrior):
    """Every segment has the same number of utterances."""

    length: int = segkit.parameter(10, "That number.", least=1)

    def log_length(self, lengths, size):
        return np.where(lengths == self.length, 0.0, -np.inf)


@attrs.frozen
class Gong(segkit.Feature):
    """Whether the utterance holds a chosen word."""

    word: str = "gong"

    def values(self, document):
        return np.array([self.word in tokens for tokens in document.tokens], float)


@segkit.hookimpl
def register_components(register):
    register("prior", "exactly", Exactly)
    register("feature", "gong", Gong)
