"""Amazon Transcribe's JSON."""

from bisect import bisect_right

import attrs

import segkit
from segkit_plugins.readers.json.node import Node
from segkit_plugins.readers.json_formats import JsonReader, unfinished
from segkit_plugins.readers.word_times import joined_unspaced, regroup_turns, turns_of

_TIMES = ("start_time", "end_time")
_OPENING_MARKS = frozenset("¿¡«„(")


@attrs.frozen
class AwsTranscribe(JsonReader):
    """Batch output, plain or with speakers or channels; seconds, as strings."""

    format = "aws"

    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        if root.get("TranscriptionJob"):
            job = root["TranscriptionJob"]
            reason = job.text("FailureReason", "a finished transcript is at its TranscriptFileUri")
            raise unfinished(job.text("TranscriptionJobStatus", ""), reason)
        if (status := root.text("status", "COMPLETED")).upper() != "COMPLETED":
            raise unfinished(status, "")
        results = root["results"]
        speakers = _Speakers(results)
        channels = results["channel_labels"]["channels"] if results.get("channel_labels") else ()
        lanes = [_words(lane["items"], speakers, lane.label("channel_label")) for lane in channels]
        if not any(lanes) and results.get("items") is not None:
            lanes = [_words(results["items"], speakers, None)]
        if not any(lanes):
            texts = (part.text("transcript") for part in results.each("transcripts"))
            lanes = [list(map(segkit.Utterance, texts))]
        return regroup_turns(turns_of(lanes))


class _Speakers:
    """Who speaks when, in older files, whose words do not say."""

    def __init__(self, results: Node):
        labels = results["speaker_labels"]
        tables = (
            list(labels) if isinstance(labels.value, list) else [labels] if labels.value else []
        )
        self._words: dict[float, str | None] = {}
        spans = []
        for segment in (segment for table in tables for segment in table.each("segments")):
            speaker = segment.label("speaker_label")
            spans.append(segment.timed("", speaker, keys=_TIMES))
            for item in segment.each("items"):
                self._words[item.number("start_time")] = item.label("speaker_label") or speaker
        self._spans = sorted(spans, key=lambda span: span.start or 0)
        self._starts = [span.start or 0 for span in self._spans]

    def at(self, start: float) -> str | None:
        """The speaker of the word that starts then."""
        if start in self._words:
            return self._words[start]
        index = bisect_right(self._starts, start)
        span = self._spans[index - 1] if index else None
        return span.speaker if span and (span.end is None or start <= span.end) else None


def _words(items: Node, speakers: _Speakers, channel: str | None) -> list[segkit.Utterance]:
    timed: list[Node] = []
    texts: list[list[str]] = []
    ahead: list[str] = []
    for item in items:
        content = item.first("alternatives").text("content")
        if item.get("type") != "punctuation":
            timed.append(item)
            texts.append([*ahead, content])
            ahead = []
        elif texts and not ahead and content not in _OPENING_MARKS:
            texts[-1].append(content)
        else:
            ahead.append(content)
    if texts:
        texts[-1] += ahead
    words = []
    for item, parts in zip(timed, texts, strict=True):
        start, end = item.number("start_time"), item.optional_number("end_time")
        speaker = item.label("speaker_label") or channel or speakers.at(start)
        words.append(item.piece("".join(parts), start, end, speaker or item.label("channel_label")))
    return joined_unspaced(words)
