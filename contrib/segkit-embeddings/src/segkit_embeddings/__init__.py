"""Registers the feature `embeddings`, which loads when chosen."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    summary = "Measures change in meaning with a sentence embedding model."
    register("feature", "embeddings", f"{__name__}.feature:Embeddings", summary)
