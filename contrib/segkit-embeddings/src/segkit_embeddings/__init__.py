"""Registers the feature `embeddings` and the prior `embedding-cohesion`, which load when chosen."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    summary = "Measures change in meaning with a sentence embedding model."
    register("feature", "embeddings", f"{__name__}.feature:Embeddings", summary)
    summary = "Favours topics whose sentences are close in meaning."
    register("prior", "embedding-cohesion", f"{__name__}.prior:EmbeddingCohesion", summary)
