"""Questions and their answers, which set the topics of an interview."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.word_windows import word_range

_QUESTION_MARKS = ("?", "？", "؟")
# A shorter question, such as "Right?", asks nothing new.
_FEWEST_WORDS = 4
# A turn this short is a reply, and does not take the floor.
_REPLY_WORDS = 5
_WINDOWS = ((-150, -50), (-50, -15), (-15, 0), (0, 20), (20, 50), (50, 120), (120, 300))


def _questions(document: segkit.Document) -> Floats:
    """Shape (utterances,): 1 for an utterance that asks something."""
    asks = [any(map(text.__contains__, _QUESTION_MARKS)) for text in document.speech]
    return np.asarray(asks & (document.word_counts >= _FEWEST_WORDS), np.float64)


def _centred(values: Floats) -> Floats:
    return np.asarray(values - values.mean())


@attrs.frozen
class Questions(segkit.Feature):
    """Whether a question is coming, who asks it, and how long the turns around it are."""

    default_likelihood = "ranks"
    reason = "the pattern of questions and answers"

    def values(self, document: segkit.Document) -> Floats:
        return _questions(document)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        asks, offsets = _questions(document), document.words.offsets
        asked = np.cumsum(np.bincount(offsets[1:], asks, offsets[-1] + 1))
        columns = {"rate": np.full(len(document), np.log((asks.sum() + 1) / (offsets[-1] + 500)))}
        for since, until in _WINDOWS:
            first, last = word_range(document, since, until)
            columns[f"asked {since}:{until}"] = _centred(np.sqrt(asked[last] - asked[first]))
        if "speakers" in document.provides:
            columns |= self._turn_columns(document, asks)
        return columns

    def _turn_columns(self, document: segkit.Document, asks: Floats) -> dict[str, Floats]:
        who, counts, offsets = document.speaker_ids, document.word_counts, document.words.offsets
        run_of = np.cumsum(np.append(0, who[1:] != who[:-1]))
        holds_floor = np.bincount(run_of, counts)[run_of] > _REPLY_WORDS
        floor = who[np.maximum.accumulate(np.where(holds_floor, np.arange(len(who)), 0))]
        opens = np.append(True, floor[1:] != floor[:-1])
        turn_of, firsts = np.cumsum(opens) - 1, np.flatnonzero(opens)
        edges, speakers = np.append(offsets[firsts], offsets[-1]), floor[firsts]
        lengths = _centred(np.log(np.diff(edges) + 5.0))
        has_question = _centred(np.minimum(np.bincount(turn_of, asks), 1))
        words = np.bincount(who, counts) + 200
        inquisitive = np.log((np.bincount(who, asks) + 1) / words)
        inquisitive = _centred(inquisitive[speakers])

        columns = {
            "opens": opens.astype(np.float64),
            "into turn": _centred(np.log(offsets[:-1] - edges[turn_of] + 5.0)),
            "turn rate": np.full(len(who), np.log(len(firsts) / (offsets[-1] + 100))),
        }
        for name, values, shifts in (
            ("turn length", lengths, (-2, -1, 0, 1, 2)),
            ("turn asks", has_question, (-2, -1, 0, 1)),
            ("asker", inquisitive, (-1, 0, 1)),
        ):
            padded = np.pad(values, 2)
            columns |= {f"{name} {shift}": padded[turn_of + 2 + shift] for shift in shifts}
        padded = np.pad(speakers, 2, constant_values=-1)
        for name, (one, other) in {"returns": (0, -2), "answered alike": (1, -1)}.items():
            same = padded[turn_of + 2 + one] == padded[turn_of + 2 + other]
            columns[name] = _centred(same.astype(np.float64))
        return columns
