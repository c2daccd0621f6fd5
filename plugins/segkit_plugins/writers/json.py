"""The writers for JSON and for JSON Lines."""

from typing import Any

import attrs

import segkit

_FIELDS = (
    "start_index",
    "end_index",
    "start",
    "end",
    "title",
    "keywords",
    "confidence",
    "speakers",
    "text",
)


def _plain(topic: segkit.Topic) -> dict[str, Any]:
    fields = {name: getattr(topic, name) for name in _FIELDS}
    fields["subsegments"] = [_plain(child) for child in topic.subsegments]
    optional = {"summary": topic.summary, "details": dict(topic.details)}
    return fields | {name: value for name, value in optional.items() if value}


@attrs.frozen
class Json(segkit.Writer):
    """One line of JSON with the topics, their text, all settings, and any notes and diagnostics."""

    suffix = ".json"
    streams = True

    probabilities: bool = segkit.parameter(
        False, "Whether to add the probability of a boundary at each utterance."
    )

    def write(self, result: segkit.Result) -> str:
        transcript = result.transcript
        fields = {
            "id": transcript.id,
            "source": transcript.source,
            "utterances": len(transcript),
            "config": result.config,
            "segments": [_plain(topic) for topic in result.segments],
            "notes": result.notes,
            "details": dict(result.details),
        }
        if self.probabilities:
            known = result.probabilities
            fields["probabilities"] = None if known is None else known.round(6).tolist()
        return segkit.json_line(fields)


@attrs.frozen
class JsonLines(segkit.Writer):
    """The transcript as segkit JSON Lines.

    An utterance that opens a topic has the key `topic`, and one that opens a sub-topic has
    `subtopic`.
    """

    suffix = ".jsonl"

    def write(self, result: segkit.Result) -> str:
        return segkit.to_jsonl(result.transcript, result.segmentation)
