"""A separately installed package, with priors, features and one broken entry point."""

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


@attrs.frozen
class OnTheMinute(segkit.BoundaryPrior):
    """A topic starts only on a whole minute."""

    needs = frozenset({"times"})

    def log_position(self, document):
        return np.where(document.timeline.starts % 60 == 0, 0.0, -np.inf)


@attrs.frozen
class OneSlide(segkit.BoundaryPrior):
    """A topic ends on the slide on which it began."""

    needs = frozenset({"field:slide"})

    def segment_scorer(self, document):
        slides = np.array([utterance.data.get("slide", 0) for utterance in document.utterances])
        return lambda starts, ends: np.where(slides[starts] == slides[ends - 1], 0.0, -np.inf)


@attrs.frozen
class Loud(segkit.Feature):
    """The utterance's energy."""

    needs = frozenset({"field:energy"})

    def values(self, document):
        return np.array([utterance.data.get("energy", 0) for utterance in document.utterances])


@segkit.hookimpl
def register_components(register):
    register("prior", "exactly", Exactly)
    register("feature", "gong", Gong)
    register("prior", "on-the-minute", OnTheMinute)
    register("prior", "one-slide", OneSlide)
    register("feature", "loud", Loud)
