"""Registers the language `spanish`, which loads when chosen."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    summary = "Spanish, with fillers and cue phrases."
    register("language", "spanish", f"{__name__}.language:Spanish", summary)
