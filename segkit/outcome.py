"""What became of one input of a batch."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath
from typing import Literal

import attrs

from segkit.errors import NotATranscript, SegkitError
from segkit.inputs import Item


@attrs.frozen
class Outcome:
    """What became of one input.

    Attributes:
        name: Its path.
        status: `done`; `kept` if its result exists, `stale` if that is older than the input;
            `skipped` if it is no transcript; or `failed`.
        message: Why it is stale, skipped or failed.
        content: The result, unless it went to a file.
        path: Where its result is.
        notes: What the reader and the segmenter had to say.
    """

    name: str
    status: Literal["done", "kept", "stale", "skipped", "failed"]
    message: str = ""
    content: str | bytes | None = attrs.field(default=None, repr=False)
    path: Path | None = None
    notes: tuple[str, ...] = ()


# An outcome, with its meeting's id and its place below the output folder.
Placed = tuple[Outcome, str | None, PurePosixPath]


def failure(name: str, error: SegkitError) -> Outcome:
    """The outcome of an error, with the input's name."""
    if os.environ.get("SEGKIT_TRACEBACK"):
        raise error
    return Outcome(name, "failed", str(error) if name in str(error) else f"{name}: {error}")


def refused(item: Item, error: SegkitError) -> Placed:
    """An input that could not be read: skipped if it was only found, and is no transcript."""
    skips = isinstance(error, NotATranscript) and not item.named
    outcome = Outcome(item.name, "skipped", str(error)) if skips else failure(item.name, error)
    return outcome, None, item.place
