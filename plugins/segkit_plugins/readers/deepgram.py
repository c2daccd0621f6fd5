"""Deepgram's JSON for recorded audio."""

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


@attrs.frozen
class Deepgram(JsonReader):
    """Utterances if there are any, or else each channel's best alternative; seconds."""

    format = "deepgram"

    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        if root.get("err_code"):
            raise unfinished(root.text("err_code"), root.text("err_msg", ""))
        results = root["results"]
        if parts := list(results.each("utterances")):
            several = len({part.label("channel") for part in parts}) > 1
            return regroup_turns(
                _turn(part, part.label("channel") if several else None) for part in parts
            )
        channels = list(results["channels"])
        lanes = [
            _channel(channel.first("alternatives"), str(index) if len(channels) > 1 else None)
            for index, channel in enumerate(channels)
            if channel.get("alternatives") != []
        ]
        return regroup_turns(turns_of(lanes))


def _speaker(node: Node, channel: str | None) -> str | None:
    """Each channel numbers its own speakers from 0."""
    speaker = node.label("speaker")
    if channel is None:
        return speaker
    return f"channel {channel}" + (f" speaker {speaker}" if speaker else "")


def _spelling(word: Node) -> str:
    return word.text("punctuated_word", "") or word.text("word")


def _turn(part: Node, channel: str | None) -> Turn:
    words = [(_spelling(w), w.hint("start"), w.hint("end")) for w in part.each("words")]
    text = part.text("transcript", "" if words else None)
    return split_at_words(part.timed(text, _speaker(part, channel)), words)


def _channel(best: Node, channel: str | None) -> list[segkit.Utterance]:
    words = (word.timed(_spelling(word), _speaker(word, channel)) for word in best.each("words"))
    pieces = joined_unspaced(words)
    if not pieces and best.get("paragraphs"):
        pieces = [
            sentence.timed(sentence.text("text"), _speaker(paragraph, channel))
            for paragraph in best["paragraphs"]["paragraphs"]
            for sentence in paragraph["sentences"]
        ]
    return pieces or [segkit.Utterance(best.text("transcript"), speaker=_speaker(best, channel))]
