"""Registers the feature `embeddings`, which loads when chosen."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    summary = "Change in meaning, by a sentence embedding model that you name."
    register("feature", "embeddings", f"{__name__}.feature:Embeddings", summary)
