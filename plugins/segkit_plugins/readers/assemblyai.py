"""AssemblyAI's JSON."""

from collections import defaultdict

import attrs

import segkit
from segkit_plugins.readers.json.node import Node
from segkit_plugins.readers.json_formats import JsonReader, unfinished
from segkit_plugins.readers.word_times import (
    Turn,
    joined_unspaced,
    regroup_turns,
    split_at_words,
    turns_of,
)

_PER_SECOND = 1000


@attrs.frozen
class AssemblyAi(JsonReader):
    """A transcript, or its sentences or paragraphs; milliseconds."""

    format = "assemblyai"

    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        if (status := root.text("status", "completed")).lower() != "completed":
            raise unfinished(status, root.text("error", ""))
        parts = [*root.each("utterances")] or [*root.each("sentences")]
        parts = parts or [*root.each("paragraphs")]
        if any(part.get("words") for part in parts):
            return regroup_turns(map(_turn, parts))
        channels: defaultdict[str | None, Turn] = defaultdict(list)
        for word in root.each("words"):
            piece = word.timed(word.text("text"), _speaker(word), _PER_SECOND)
            channels[word.label("channel")].append(piece)
        turns = turns_of(map(joined_unspaced, channels.values()))
        # Some stored copies keep the words only at the top. They serve if they say the same.
        if parts and _spoken(turns) != _spoken(whole := list(map(_turn, parts))):
            turns = whole
        return regroup_turns(turns or [[segkit.Utterance(root.text("text", ""))]])


def _spoken(turns: list[Turn]) -> list[tuple[str | None, str]]:
    return [(p.speaker, word) for turn in turns for p in turn for word in p.text.split()]


def _speaker(node: Node) -> str | None:
    return node.label("speaker") or node.label("channel")


def _turn(part: Node) -> Turn:
    words = [
        (word.text("text"), word.hint("start", _PER_SECOND), word.hint("end", _PER_SECOND))
        for word in part.each("words")
    ]
    return split_at_words(part.timed(part.text("text"), _speaker(part), _PER_SECOND), words)
