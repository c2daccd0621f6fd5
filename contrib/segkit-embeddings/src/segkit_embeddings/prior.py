"""The `embedding-cohesion` prior."""

from collections.abc import Callable

import attrs

import segkit
from segkit import Floats, Ints
from segkit_embeddings.model import UsesModel


@attrs.frozen
class EmbeddingCohesion(UsesModel, segkit.BoundaryPrior):
    """Favours topics whose sentences are close in meaning.

    Each topic's sentence vectors are taken to scatter normally around a mean of its own. A topic
    scores by how much of the scatter that mean explains.
    """

    weight: float = segkit.parameter(0.05, "The factor on each topic's score.", least=0)
    shrinkage: float = segkit.parameter(
        1000.0, "The number of words that pull a topic's mean towards the transcript's.", above=0
    )

    def segment_scorer(self, document: segkit.Document) -> Callable[[Ints, Ints], Floats]:
        trail = self._trail(document)

        def scores(starts: Ints, ends: Ints) -> Floats:
            squares, words = trail.squared_sums(starts, ends)
            return self.weight * squares / (words + self.shrinkage)

        return scores
