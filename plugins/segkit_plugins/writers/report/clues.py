"""Collects the evidence that the report shows at a boundary, whichever segmenter placed it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isfinite
from numbers import Real

import attrs
import numpy as np

import segkit
from segkit_plugins.writers.outline import one_line

_CHANGING_WORDS = 5
_OPENING_CHARACTERS = 90


@attrs.frozen(kw_only=True)
class Clues:
    """The evidence at the start of a topic.

    Attributes:
        pause: The seconds of silence, which are negative if speech overlaps. It is None unless both
            times were measured.
        speakers: Who spoke last, and who opens the topic.
        stopping: Words that recur in the topic before and are missing from this one.
        starting: Words that recur in this topic and are missing from the one before.
        weights: The segmenter's own evidence, in log odds.
    """

    pause: float | None
    speakers: tuple[str, str]
    opening: str
    stopping: Sequence[str]
    starting: Sequence[str]
    weights: Mapping[str, float]


def clues_by_index(result: segkit.Result) -> dict[int, Clues]:
    """The clues at every boundary of topics and sub-topics, by the utterance that it opens."""
    document, utterances = result.document, result.transcript.utterances
    pauses = _pauses(document)
    # `document.content` holds the stems of these, token for token.
    words, stems = document.words.where(document.is_content), document.content
    names = {w for who in result.transcript.speakers for w in document.language.tokenize(who)}

    def tokens(topic: segkit.Topic) -> slice:
        return slice(stems.offsets[topic.start_index], stems.offsets[topic.end_index])

    def only_in(topic: segkit.Topic, other: segkit.Topic) -> list[str]:
        own = stems.ids[tokens(topic)]
        absent = ~np.isin(own, stems.ids[tokens(other)])
        own, spellings = own[absent], words.ids[tokens(topic)][absent]
        found: list[str] = []
        for stem, count in Counter(own.tolist()).most_common():
            if count < 2 or len(found) == _CHANGING_WORDS:
                break
            word = words.vocabulary[Counter(spellings[own == stem].tolist()).most_common(1)[0][0]]
            if word not in names and not (word.isascii() and len(word) < 3):
                found.append(one_line(word))
        return found

    found: dict[int, Clues] = {}
    families = [result.segments]
    for siblings in families:
        families += [topic.subsegments for topic in siblings if topic.subsegments]
        for before, topic in pairwise(siblings):
            index = topic.start_index
            last, first = utterances[index - 1 : index + 1]
            found[index] = Clues(
                pause=None if np.isnan(pauses[index]) else float(pauses[index]),
                speakers=(one_line(last.speaker or ""), one_line(first.speaker or "")),
                opening=_first_words(topic),
                stopping=only_in(before, topic),
                starting=only_in(topic, before),
                weights=_weights(topic),
            )
    return found


def _pauses(document: segkit.Document) -> segkit.Floats:
    pauses = np.full(len(document), np.nan)
    if "ends" in document.provides:
        line = document.timeline
        measured = line.start_measured[1:] & line.end_measured[:-1]
        heard = np.maximum.accumulate(np.where(line.end_measured, line.ends, line.starts))
        pauses[1:] = np.where(measured, line.starts[1:] - heard[:-1], np.nan)
    return pauses


def _first_words(topic: segkit.Topic) -> str:
    """The start of a topic's text. It spans several utterances, as the first is often just "OK"."""
    text = one_line(" ".join(utterance.text for utterance in topic.utterances[:4]))
    if len(text) <= _OPENING_CHARACTERS:
        return text
    return text[:_OPENING_CHARACTERS].rsplit(" ", 1)[0] + " …"


def _weights(topic: segkit.Topic) -> dict[str, float]:
    # Details are free-form: another segmenter may mean something else by this key.
    evidence = topic.details.get("evidence")
    items = evidence.items() if isinstance(evidence, Mapping) else ()
    weights = {one_line(str(k)): float(v) for k, v in items if isinstance(v, Real) and isfinite(v)}
    return dict(sorted(weights.items(), key=lambda item: -item[1]))
