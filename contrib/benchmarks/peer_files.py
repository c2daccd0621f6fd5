"""Reads the speech of a WebVTT or JSON Lines file for a peer, as cheaply as a script would."""

import json
import re
from pathlib import Path


def speech_of(path: Path) -> list[str]:
    """The text of each cue or line."""
    text = path.read_text("utf-8")
    if path.suffix == ".jsonl":
        return [json.loads(line)["text"] for line in text.splitlines()]
    return re.findall(r"-->.*\n(?:[^:\n]*: )?(.*)", text)
