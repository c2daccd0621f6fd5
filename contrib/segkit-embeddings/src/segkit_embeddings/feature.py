"""The `embeddings` feature."""

import attrs

import segkit
from segkit import Floats
from segkit_embeddings.model import UsesModel
from segkit_plugins.features.word_windows import standardised

# Each pair is the number of words before and after an utterance's start. The uneven pairs test
# whether an opening belongs to what came before, and whether a closing belongs to what follows.
_SCALES = ((30, 30), (80, 80), (200, 200), (500, 500), (1200, 1200), (500, 50), (50, 500))


@attrs.frozen
class Embeddings(UsesModel, segkit.Feature):
    """How much the meaning differs before and after an utterance's start.

    Meaning is measured with a sentence embedding model that you name.
    """

    default_likelihood = "ranks"
    reason = "a change of meaning"

    window: int = segkit.parameter(
        200,
        "The number of words to compare on each side. The columns for training use their own "
        "sizes.",
        least=1,
    )

    def values(self, document: segkit.Document) -> Floats:
        return self._trail(document).change(self.window, self.window)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        trail = self._trail(document)
        return {
            f"unlike {before}:{after}": standardised(trail.change(before, after))
            for before, after in _SCALES
        }
