"""Writes segkit JSON Lines, the format that `convert` prints and people correct."""

from itertools import pairwise
from typing import Any

from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript
from segkit.io.display import json_line

_LEVELS = ("topic", "subtopic")


def to_jsonl(transcript: Transcript, marks: Segmentation | None = None) -> str:
    """One utterance a line, with `topic` and `subtopic` where `marks` opens one."""
    rows: list[dict[str, Any]] = []
    for u in transcript.utterances:
        flags = [
            name for name, flag in (("start", u.start_estimated), ("end", u.end_estimated)) if flag
        ]
        fields = {
            "start": u.start,
            "end": u.end,
            "speaker": u.speaker,
            "text": u.text,
            "estimated": flags or None,
        }
        rows.append({key: value for key, value in fields.items() if value is not None})
        rows[-1].update(u.data)
    for segment in marks.segments if marks else ():
        for level, part in [("topic", segment), *(("subtopic", c) for c in segment.subsegments)]:
            rows[part.start_index][level] = part.title
            if part.summary:
                rows[part.start_index][f"{level}_summary"] = part.summary
    for last, row in pairwise(rows):
        # A title that repeats the line above would be read as the same topic going on.
        if opens := [key for key in _LEVELS if _plain(last, key) == _plain(row, key) != ""]:
            row["opens"] = opens
    return "".join(map(json_line, rows))


def _plain(row: dict[str, Any], key: str) -> str:
    return str(row.get(key, "")).strip().casefold()
