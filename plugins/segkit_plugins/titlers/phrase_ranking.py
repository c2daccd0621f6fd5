"""Ranks each topic's noun phrases with a small network.

`contrib/titles/build_ranker.py` trains the network.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.languages.classes import MODIFIER, PERSON
from segkit_plugins.languages.english import English
from segkit_plugins.titlers.composing import Choice, composed
from segkit_plugins.titlers.noun_phrases import NounPhrases
from segkit_plugins.titlers.phrase_features import Candidates, Features, Lexicon, Table

MODEL = Path(__file__).with_name("phrase-ranker.npz")
_MOST_TRIED = 24
# These are added to the scores, for what readers mind and the overlap with publishers' titles
# does not show: a person's name, a lone common word, and words that open every topic.
_PERSON, _COMMON_WORD, _FORMULA = -2.0, -0.7, -1.5
# A phrase that is said once may be an aside, unless its words recur. An adjective that is said
# once is often only an opinion, so it doubles this.
_SAID_ONCE, _SUPPORT = -0.45, 0.25
# The weight on the log of the fraction of a lone word's uses that are in the topic.
_OWN_WORD = 0.4


class Ranker(NamedTuple):
    """A network with one hidden layer, and the lexicon that its features need."""

    hidden: Table
    bias: Table
    output: Table
    lexicon: Lexicon | None = None

    def scores(self, features: Table) -> Table:
        """For each candidate, the log of its odds of being the title, up to a constant."""
        return np.maximum(features @ self.hidden + self.bias, 0) @ self.output


@cache
def shipped_ranker(is_english: bool) -> Ranker:
    """The ranker for English, or the one for all other languages."""
    with np.load(MODEL) as file:
        prefix = "english" if is_english else "other"
        hidden, bias, output = (file[f"{prefix}_{name}"] for name in Ranker._fields[:3])
        if not is_english:
            return Ranker(hidden, bias, output)
        stems = file["stems"].tobytes().decode().split("\n")
        rows = dict(zip(stems, range(1, len(stems) + 1), strict=True))
        return Ranker(hidden, bias, output, Lexicon(rows, file["values"].astype(np.float32)))


class PhraseRanking:
    """The titles that one document's phrases offer. Nothing is worked out until it is needed."""

    def __init__(self, document: segkit.Document, salience: Floats, ranker: Ranker | None = None):
        self._document, self._salience, self._ranker = document, salience, ranker
        self._levels: dict[tuple[int, ...], tuple[Candidates, Table]] = {}

    @cached_property
    def _phrases(self) -> NounPhrases:
        return NounPhrases(self._document, self._salience)

    @cached_property
    def _features(self) -> tuple[Features, Ranker]:
        ranker = self._ranker or shipped_ranker(isinstance(self._document.language, English))
        return Features(self._phrases, self._salience, ranker.lexicon), ranker

    def titles(self, starts: tuple[int, ...], index: int) -> Iterator[str]:
        """Titles for one of the topics that open at the utterances `starts`, best first."""
        if not self._salience.any() or not len(self._phrases.first):
            return
        conjunction = "".join(self._document.language.title_words.get("and", ())[:1])
        yield from composed(self._choices(starts, index), conjunction, self._spelt)

    def _spelt(self, choice: Choice) -> str:
        kinds = self._phrases.kinds[choice.uses]
        return self._phrases.spelt(np.sort(choice.uses[kinds == choice.kind]))

    def _scored(self, starts: tuple[int, ...]) -> tuple[Candidates, Table]:
        if starts not in self._levels:
            (features, ranker), phrases = self._features, self._phrases
            found = features.of(self._document.words.offsets[[*starts, -1]])
            best = found.uses[found.offsets[:, 0]]
            first, last = phrases.first[best], phrases.last[best]
            people = np.concatenate(([0], np.cumsum(phrases.letters == PERSON)))
            scores = ranker.scores(found.features)
            scores += _PERSON * (people[last + 1] > people[first]) + _FORMULA * found.formula
            scores += (
                _SAID_ONCE * (found.counts == 1) * (1 + (phrases.letters[first] == MODIFIER))
                + _SUPPORT * found.support
            )
            scores += _COMMON_WORD * found.is_common_word
            scores += _OWN_WORD * (first == last) * np.log(found.own)
            self._levels[starts] = found, scores
        return self._levels[starts]

    def _choices(self, starts: tuple[int, ...], index: int) -> list[Choice]:
        (found, scores), phrases = self._scored(starts), self._phrases
        low, high = np.searchsorted(found.topics, (index, index + 1))
        top = low + np.argsort(-scores[low:high], kind="stable")[:_MOST_TRIED]
        best = found.uses[found.offsets[top, 0]]
        spans = list(map(slice, phrases.first[best].tolist(), (phrases.last[best] + 1).tolist()))
        stems = self._document.stems.ids
        return list(
            map(
                Choice,
                (found.uses[start:end] for start, end in found.offsets[top].tolist()),
                (frozenset(stems[span][phrases.named[span]].tolist()) for span in spans),
                (span.stop - span.start for span in spans),
                phrases.kinds[best].tolist(),
                found.is_common_word[top].tolist(),
                (PERSON in phrases.letters[span].tobytes() for span in spans),
                found.own[top].tolist(),
                scores[top].tolist(),
            )
        )
