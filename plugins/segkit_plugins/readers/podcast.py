"""Podcasting 2.0 transcripts."""

import attrs

import segkit
from segkit_plugins.readers.json.node import Node
from segkit_plugins.readers.json_formats import JsonReader
from segkit_plugins.readers.names import carried_forward
from segkit_plugins.readers.regroup import regroup


@attrs.frozen
class Podcast(JsonReader):
    """Segments of a word or more; seconds. A speaker holds until the next one is named."""

    format = "podcast"

    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        segments = list(root if isinstance(root.value, list) else root["segments"])
        speakers = carried_forward(segment.label("speaker") for segment in segments)
        return regroup(
            segment.timed(segment.text("body"), speaker, keys=("startTime", "endTime"))
            for segment, speaker in zip(segments, speakers, strict=True)
        ).utterances
