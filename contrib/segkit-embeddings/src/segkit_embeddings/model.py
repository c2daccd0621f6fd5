"""The parameters that name an embedding model, which the feature and the prior have in common."""

from functools import lru_cache
from weakref import WeakKeyDictionary

import attrs

import segkit
from segkit_embeddings.encoder import Encoder, Pooling
from segkit_embeddings.files import model_file
from segkit_embeddings.trail import Trail

_Trails = WeakKeyDictionary[segkit.Document, Trail]


@lru_cache(maxsize=2)
def _loaded(
    model: str, file: str, revision: str | None, pooling: Pooling, threads: int
) -> tuple[Encoder, _Trails]:
    """An encoder, and a cache of its results for the documents that are still in use."""
    tokenizer, network = (model_file(model, name, revision) for name in ("tokenizer.json", file))
    return Encoder(tokenizer, network, pooling, threads), WeakKeyDictionary()


@attrs.frozen(slots=False)
class UsesModel:
    """Components with the same values share one encoder, and embed each document only once."""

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
    threads: int = segkit.parameter(
        0, "The number of threads that run the model, or 0 for one on each core.", least=0
    )

    def _trail(self, document: segkit.Document) -> Trail:
        encoder, trails = _loaded(self.model, self.file, self.revision, self.pooling, self.threads)
        if document not in trails:
            trails[document] = Trail(document, encoder.embed)
        return trails[document]
