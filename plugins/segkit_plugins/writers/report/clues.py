"""Collects the evidence that the report shows at a boundary, whichever segmenter placed it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import attrs
import numpy as np

import segkit
from segkit_plugins.writers.outline import one_line
from segkit_plugins.writers.report.phrases import Phrase, phrases_of
from segkit_plugins.writers.report.reasons import Reason, features_of, reasons_at, weights_of

_CHANGING_WORDS = 4
# The salience of all a word's uses must add up to this.
_LEAST_SALIENCE = 1


@attrs.frozen(kw_only=True)
class Clues:
    """The evidence at the start of a topic.

    Attributes:
        pause: The seconds of silence, which are negative if speech overlaps. It is None unless both
            times were measured.
        speakers: Who spoke last, and who opens the topic.
        stopping: Words that recur in the topic before and are missing from this one.
        starting: Words that recur in this topic and are missing from the one before.
        reasons: What spoke most for the boundary.
        weights: The segmenter's own evidence, in log odds.
    """

    pause: float | None
    speakers: tuple[str, str]
    stopping: Sequence[Phrase]
    starting: Sequence[Phrase]
    reasons: Sequence[Reason]
    weights: Mapping[str, float]


def clues_by_index(result: segkit.Result) -> dict[int, Clues]:
    """The clues at every boundary of topics and sub-topics, by the utterance that it opens."""
    document, utterances = result.document, result.transcript.utterances
    pauses, features = _pauses(document), features_of(result)
    words, stems, places = document.words, document.content, document.content_places
    salience = document.language.salience(words)
    names = {w for who in result.transcript.speakers for w in document.language.tokenize(who)}

    def tokens(topic: segkit.Topic) -> slice:
        return slice(stems.offsets[topic.start_index], stems.offsets[topic.end_index])

    def only_in(topic: segkit.Topic, other: segkit.Topic) -> list[Phrase]:
        """The first use of each of the topic's most salient words that the other one lacks."""
        own = stems.ids[tokens(topic)]
        absent = ~np.isin(own, stems.ids[tokens(other)])
        own, own_places = own[absent], places[tokens(topic)][absent]
        _, firsts, which, counts = np.unique(
            own, return_index=True, return_inverse=True, return_counts=True
        )
        scores = np.bincount(which, salience[own_places]) * (counts > 1)
        found: list[Phrase] = []
        for stem in np.argsort(-scores, kind="stable").tolist():
            if scores[stem] < _LEAST_SALIENCE or len(found) == _CHANGING_WORDS:
                break
            place = int(own_places[firsts[stem]])
            word = words.vocabulary[words.ids[place]]
            if word not in names and not (word.isascii() and len(word) < 3):
                found += phrases_of(document, {place})
        return found

    found: dict[int, Clues] = {}
    families = [result.segments]
    for siblings in families:
        families += [topic.subsegments for topic in siblings if topic.subsegments]
        for before, topic in pairwise(siblings):
            index = topic.start_index
            last, first = utterances[index - 1 : index + 1]
            weights = weights_of(topic)
            found[index] = Clues(
                pause=None if np.isnan(pauses[index]) else float(pauses[index]),
                speakers=(one_line(last.speaker or ""), one_line(first.speaker or "")),
                stopping=only_in(before, topic),
                starting=only_in(topic, before),
                reasons=reasons_at(document, index, weights, features),
                weights=weights,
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
