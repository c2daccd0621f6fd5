"""Makes turns from a recogniser's words, which may be tokens, marks or spaces of their own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Any

import attrs

import segkit
from segkit_plugins.readers.json.fields import Said, kind_of
from segkit_plugins.readers.json.own_data import is_field, json_fields
from segkit_plugins.readers.word_times import (
    Turn,
    joined_tokens,
    joined_unspaced,
    split_at_words,
    turns_of,
)

_MARK_TYPES = ("punctuation", "punct", "spacing")
# These keys serve the tool that wrote the file, and say nothing about the speech.
_BOOKKEEPING = re.compile(
    r"(?i)(?:^|_)(?:uu)?ids?$|(?-i:Ids?)$|index|^(?:seek|tokens?|temperature|type|attaches_to|"
    r"speaker_turn_next|lexical|(?:masked)?itn)$"
)
_SPEAKER = attrgetter("speaker")
_OPENING_MARKS = frozenset("¿¡«„(")


def piece(record: Said, text: str | None = None) -> segkit.Utterance:
    """A record as an utterance. An end before the start is taken to be unknown."""
    start, end = record.start, record.end
    if start is not None and end is not None and end < start:
        end = None
    try:
        return segkit.Utterance(
            text or record.text or "", start, end, record.speaker, *record.estimated, _data(record)
        )
    except segkit.InputError as error:
        raise segkit.InputError(f"{record.node.path}: {error}") from None


def _data(record: Said) -> dict[str, Any]:
    """The record's other fields. Amazon and Google put a confidence in the best alternative."""
    fields = record.node.value
    best = fields.get("alternatives")
    if isinstance(best, list) and best and isinstance(best[0], dict):
        fields = best[0] | fields
    return json_fields(fields, _field_names(tuple(fields)))


@lru_cache(maxsize=1024)
def _field_names(keys: tuple[str, ...]) -> list[str]:
    names = (key for key in keys if not kind_of(key) and not _BOOKKEEPING.search(key))
    return [name for name in names if is_field(name, frozenset({"text"}))]


def whole_words(records: Sequence[Said], tokens: bool = False) -> list[segkit.Utterance]:
    """The words, each with its punctuation and all its tokens."""
    words: list[Said] = []
    texts: list[str] = []
    ahead = ""
    for record in records:
        text, fields = record.text or "", record.node.value
        if fields.get("type") not in _MARK_TYPES and text.strip():
            words.append(record)
            texts.append(ahead + text)
            ahead = ""
        elif not texts or ahead or text in _OPENING_MARKS or fields.get("attaches_to") == "next":
            ahead += text
        elif texts[-1][-1].isspace() and text.strip():
            ahead = text
        else:
            texts[-1] += text
    if texts:
        texts[-1] += ahead
    elif ahead.strip():
        words, texts = [records[0]], [ahead]
    pieces = list(map(piece, words, texts))
    spaced = sum(last[-1].isspace() or text[0].isspace() for last, text in pairwise(texts))
    if tokens or spaced > (len(texts) - 1) / 2:
        pieces = [word for word in joined_tokens(pieces) if word.text]
    return pieces


def turns_in(record: Said, by_phrase: bool) -> list[Turn]:
    """A record's turns, cut at its words. The words name the speakers if the record does not.

    `by_phrase` is passed on to `split_at_words`.
    """
    whole, words = piece(record), record.words
    if not whole.text.strip() and words:
        for word in words:
            word.speaker = record.speaker or word.speaker
        turn = joined_unspaced(whole_words(words))
        if whole.data:
            turn = [attrs.evolve(word, data={**word.data, **whole.data}) for word in turn]
        if turn and turn[0].start is None:
            turn[0] = attrs.evolve(whole, text=turn[0].text, end=None, speaker=turn[0].speaker)
        if turn and turn[-1].end is None and (whole.end or 0) > (turn[-1].start or 0):
            turn[-1] = attrs.evolve(turn[-1], end=whole.end)
        return turns_of([turn])
    if not words:
        return [[whole]]
    by_word = record.speaker is None and any(map(_SPEAKER, words))
    hints = [(word.text, word.start, word.end) for word in words if word.text and word.text.strip()]
    turn = split_at_words(whole, hints, by_phrase and not by_word)
    if not by_word:
        return [turn]
    words = [word for word in words if word.text and word.text.strip()]
    speakers = [word.speaker for word in words]
    if len(turn) != len(words):
        speakers = speakers_at([part.start for part in turn], words)
    named = zip(turn, speakers, strict=True)
    return turns_of([[attrs.evolve(part, speaker=name) for part, name in named]])


def without_repeats(records: list[Said]) -> list[Said]:
    """Only the last record's words if they repeat all the others with speakers, as Google's do."""
    if records[-1].speaker or not any(map(_SPEAKER, records[-1].words)):
        return records
    if not (earlier := [word.text for record in records[:-1] for word in record.words]):
        return records
    last, first = records[-1], next(record.words[0] for record in records if record.words)
    repeated = [word.text for word in last.words[: len(earlier)]]
    if repeated != earlier or first.start != last.words[0].start:
        return records
    for word in last.words:
        word.channel = last.channel
    return list(last.words)


def speakers_at(times: Sequence[float | None], spans: Sequence[Said]) -> list[str | None]:
    """For each time, the speaker of the last span to have begun. No time means no change."""
    spans = sorted(spans, key=lambda span: span.start or 0)
    starts = [span.start or 0 for span in spans]
    speakers, index = [], 0
    for time in times:
        if time is not None:
            index = max(0, bisect_right(starts, time) - 1)
        speakers.append(spans[index].speaker)
    return speakers


def words_within(records: Sequence[Said], words: Sequence[Said]) -> list[list[Said]]:
    """The words of each record, for a file that lists all its words in one place."""
    words = sorted((w for w in words if w.start is not None), key=lambda word: word.start or 0)
    starts = [word.start or 0 for word in words]
    return [
        []
        if record.start is None or record.end is None or not (record.text or "").strip()
        else [
            word
            for word in words[bisect_left(starts, record.start) : bisect_left(starts, record.end)]
            if None in (word.speaker, record.speaker) or word.speaker == record.speaker
        ]
        for record in records
    ]
