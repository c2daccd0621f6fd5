"""Writes segkit JSON Lines, the format that `convert` prints and people correct."""

from typing import Any

from segkit.segmentation import Segmentation
from segkit.text import json_line
from segkit.transcript import Transcript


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
    for segment in marks.segments if marks else ():
        rows[segment.start_index]["topic"] = segment.title
        for child in segment.subsegments:
            rows[child.start_index]["subtopic"] = child.title
    return "".join(map(json_line, rows))
