"""The `embeddings` feature."""

from functools import lru_cache
from weakref import WeakKeyDictionary

import attrs

import segkit
from segkit import Floats
from segkit_embeddings.encoder import Encoder, Pooling
from segkit_embeddings.files import model_file
from segkit_embeddings.trail import Trail
from segkit_plugins.features.word_windows import standardised

# Each pair is the number of words before and after an utterance's start. The uneven pairs test
# whether an opening belongs to what came before, and whether a closing belongs to what follows.
_SCALES = ((30, 30), (80, 80), (200, 200), (500, 500), (1200, 1200), (500, 50), (50, 500))

_Trails = WeakKeyDictionary[segkit.Document, Trail]


@lru_cache(maxsize=2)
def _loaded(
    model: str, file: str, revision: str | None, pooling: Pooling, threads: int
) -> tuple[Encoder, _Trails]:
    """An encoder, and a cache of its results for the documents that are still in use."""
    tokenizer, network = (model_file(model, name, revision) for name in ("tokenizer.json", file))
    return Encoder(tokenizer, network, pooling, threads), WeakKeyDictionary()


@attrs.frozen
class Embeddings(segkit.Feature):
    """How much the meaning differs before and after an utterance's start.

    Meaning is measured with a sentence embedding model that you name.
    """

    default_likelihood = "ranks"

    model: str = attrs.field(
        validator=attrs.validators.min_len(1),
        metadata={
            "help": "The model's folder or Hugging Face name, such as Xenova/all-MiniLM-L6-v2."
        },
    )
    file: str = segkit.parameter("onnx/model.onnx", "The path of the ONNX file within the model.")
    revision: str | None = segkit.parameter(
        None, "The branch, tag or commit of a model on Hugging Face."
    )
    pooling: Pooling = segkit.parameter(
        "mean",
        "Whether a sentence's vector is the mean of its tokens' vectors, or the first token's.",
    )
    window: int = segkit.parameter(
        200,
        "The number of words to compare on each side. The columns for training use their own "
        "sizes.",
        least=1,
    )
    threads: int = segkit.parameter(
        0, "The number of threads that run the model, or 0 for one on each core.", least=0
    )

    def _trail(self, document: segkit.Document) -> Trail:
        encoder, trails = _loaded(self.model, self.file, self.revision, self.pooling, self.threads)
        if document not in trails:
            trails[document] = Trail(document, encoder.embed)
        return trails[document]

    def values(self, document: segkit.Document) -> Floats:
        return self._trail(document).change(self.window, self.window)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        trail = self._trail(document)
        return {
            f"unlike {before}:{after}": standardised(trail.change(before, after))
            for before, after in _SCALES
        }
