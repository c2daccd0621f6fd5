"""The JSON of Whisper and its relatives."""

from bisect import bisect_left
from collections.abc import Sequence

import attrs

import segkit
from segkit_plugins.readers.json.node import Node, shown
from segkit_plugins.readers.json_formats import JsonReader, unfinished
from segkit_plugins.readers.pace import pace_of
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.word_times import (
    Hint,
    Turn,
    joined_tokens,
    joined_unspaced,
    regroup_turns,
    split_at_words,
    turns_of,
)

# A clock that falls by more than this has restarted; less is the jitter of overlapping windows.
_RESTART = 5.0
_PACE_SAMPLE = 1000
_LONGEST_WORD = 100


@attrs.frozen
class Whisper(JsonReader):
    """Whisper, faster-whisper, whisper-timestamped, WhisperX, OpenAI and Hugging Face; seconds."""

    format = "whisper"

    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        if isinstance(root.value, list):
            return regroup_turns(_segments(root, [], "", notes))
        if root.get("error") and len(root.value) == 1:
            is_nested = isinstance(root.get("error"), dict)
            reason = root["error"].text("message", "") if is_nested else root.text("error")
            raise unfinished("error", reason)
        text = root.text("text", "")
        # insanely-fast-whisper repeats its chunks, with their speakers, under "speakers".
        speakers = root.get("speakers")
        labelled = isinstance(speakers, list) and speakers and root.get("chunks")
        for key in ("segments", "speakers" if labelled else "chunks"):
            if next(root.each(key), None):
                words = [_hint(word) for word in root.each("words")]
                return regroup_turns(_segments(root[key], words, text, notes))
        nodes = [*root.each("words")] or [*root.each("word_segments")]
        hints = list(map(_hint, nodes))
        _check_unit(hints)
        if text.strip() and not any(map(_speaker, nodes)):
            return regroup_turns([split_at_words(segkit.Utterance(text), hints)])
        pieces = (
            node.piece(*hint, _speaker(node))
            for node, hint in zip(nodes, hints, strict=True)
            if hint[0].strip()
        )
        return regroup_turns(turns_of([joined_unspaced(pieces)]))


def _speaker(node: Node) -> str | None:
    return node.label("speaker") or node.label("speaker_id")


def _hint(word: Node) -> Hint:
    key = "text" if word.get("word") is None and word.get("text") is not None else "word"
    return word.text(key), word.hint("start"), word.hint("end")


def _check_unit(hints: Sequence[Hint]) -> None:
    """Other services' lists look like Whisper's, but count milliseconds."""
    sample = hints[:_PACE_SAMPLE]
    pace = pace_of(sample)
    if pace and pace.fits_milliseconds and not any((start or 0) % 1 for _, start, _ in sample):
        raise segkit.InputError(
            "has Whisper's shape, where times are seconds, but its times look like milliseconds"
        )


def _segments(segments: Node, words: list[Hint], text: str, notes: list[str]) -> list[Turn]:
    """One turn for each segment. `words` and `text` are those of the whole file, if it has any."""
    nodes = list(segments)
    is_chunks = any(isinstance(node.get("timestamp"), list) for node in nodes)
    if is_chunks:
        pieces = list(map(_chunk, nodes))
    elif any(node.get("start") is not None for node in nodes):
        pieces = list(map(_segment, nodes))
    else:
        pieces = [node.piece(node.text("text"), None, None, _speaker(node)) for node in nodes]
        if unread := sorted({key for node in nodes for key in node.value} - {"text", "speaker"}):
            notes.append(f'has no "start" times; ignored the key(s) {shown(unread, 120)}')
    _check_unit([(piece.text, piece.start, piece.end) for piece in pieces[:_PACE_SAMPLE]])
    if is_chunks or (text and _letters(text) == _letters("".join(p.text for p in pieces))):
        # The order is then known, and it is the times that are wrong.
        run_on = _run_on(pieces)
        if run_on != pieces:
            notes.append("the clock restarts; later times run on from the last end")
        if is_chunks or run_on != pieces:
            return turns_of([joined_unspaced(run_on)])
    starts = [start or 0.0 for _, start, _ in words]
    turns = []
    for node, piece in zip(nodes, pieces, strict=True):
        hints = [_hint(word) for word in node.each("words")]
        if not hints and piece.start is not None and piece.end is not None and piece.text.strip():
            hints = words[bisect_left(starts, piece.start) : bisect_left(starts, piece.end)]
        turns.append(split_at_words(piece, hints))
    return turns


def _letters(text: str) -> str:
    return "".join(text.split())


def _segment(node: Node) -> segkit.Utterance:
    text, start, end = node.text("text"), node.number("start"), node.optional_number("end")
    if end is None and (duration := node.optional_number("duration")) is not None:
        end = round(start + duration, 6)
    return node.piece(text, start, end, _speaker(node))


def _chunk(node: Node) -> segkit.Utterance:
    times = [None if time.value is None else time.as_number() for time in node["timestamp"]]
    if len(times) != 2:
        raise node["timestamp"].error("is not a pair of times")
    start, end = times
    if start is not None and end is not None and end < start:
        end = None  # It ends in the next window, after the clock has restarted.
    return node.piece(node.text("text"), start, end, _speaker(node))


def _run_on(pieces: Sequence[segkit.Utterance]) -> list[segkit.Utterance]:
    """Pieces in spoken order, shifted wherever the clock went back to the start of a window."""
    shifted, shift, last, reached = [], 0.0, 0.0, 0.0
    for piece in pieces:
        if piece.start is not None:
            if piece.start < min(last, reached - shift - _RESTART, _RESTART) or (
                piece.start == last == 0 and reached - shift > _RESTART
            ):
                shift = reached
            last = piece.start
            if shift:
                end = None if piece.end is None else round(piece.end + shift, 6)
                piece = segkit.Utterance(
                    piece.text, round(last + shift, 6), end, piece.speaker, True, end is not None
                )
            reached = max(reached, last + shift, piece.end or 0)
        shifted.append(piece)
    return shifted


@attrs.frozen
class WhisperCpp(JsonReader):
    """whisper.cpp's `--output-json`; milliseconds."""

    format = "whisper-cpp"

    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        nodes = list(root["transcription"])
        pieces = [
            node["offsets"].timed(
                node.text("text"),
                None if node.get("speaker") == "?" else node.label("speaker"),
                1000,
                ("from", "to"),
            )
            for node in nodes
        ]
        breaks = [index for index, node in enumerate(nodes, 1) if node.get("speaker_turn_next")]
        return regroup(joined_tokens(pieces), breaks).utterances
