"""What became of one input of a batch."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Literal

import attrs

from segkit.errors import NotATranscript, error_message


@attrs.frozen
class Outcome:
    """What became of one input.

    Attributes:
        name: Its path.
        status: `done` if it was segmented, and `kept` if its result is there and up to date.
            `stale` if the result is out of date but only `force` may replace it. `skipped` if
            it is not a transcript, and `failed` after an error.
        message: Why it is stale, skipped or failed.
        content: The result, unless it went to a file.
        path: Where its result is.
        notes: What the reader, the segmenter and the titler had to say.
    """

    name: str
    status: Literal["done", "kept", "stale", "skipped", "failed"]
    message: str = ""
    content: Any = attrs.field(default=None, repr=False)
    path: Path | None = None
    notes: tuple[str, ...] = ()


def failure(name: str, error: Exception, *, named: bool = True) -> Outcome:
    """The outcome of an error. A file that is not a transcript is skipped, unless it was named."""
    if isinstance(error, NotATranscript) and not named:
        return Outcome(name, "skipped", str(error))
    if os.environ.get("SEGKIT_TRACEBACK"):
        raise error
    message = error_message(error)
    return Outcome(name, "failed", message if name in message else f"{name}: {message}")
