"""Registers the reader `recording`."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    summary = "Transcribes audio and video with Whisper."
    register("reader", "recording", f"{__name__}.reader:Recording", summary)
