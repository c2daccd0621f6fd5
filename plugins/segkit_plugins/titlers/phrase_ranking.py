"""Ranks each topic's noun phrases with a small network.

`contrib/titles/build_ranker.py` trains the network.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.languages.arrays import (
    best_of_each,
    indices,
    load_arrays,
)
from segkit_plugins.languages.classes import MODIFIER, PERSON
from segkit_plugins.languages.english import English
from segkit_plugins.languages.vocabulary import WordRows
from segkit_plugins.titlers.composing import Choice, composed
from segkit_plugins.titlers.noun_phrases import NounPhrases
from segkit_plugins.titlers.phrase_features import Features, Lexicon, Table

MODEL = Path(__file__).with_name("phrase-ranker.npy")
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
    arrays, prefix = load_arrays(MODEL), "english" if is_english else "other"
    hidden, bias, output = (arrays[f"{prefix}_{name}"] for name in Ranker._fields[:3])
    lexicon = Lexicon(WordRows(arrays["stems"]), arrays["values"]) if is_english else None
    return Ranker(hidden, bias, output, lexicon)


class PhraseRanking:
    """The titles that one document's phrases offer. Nothing is worked out until it is needed."""

    def __init__(self, document: segkit.Document, salience: Floats, ranker: Ranker | None = None):
        self._document, self._salience, self._ranker = document, salience, ranker

    @cached_property
    def _phrases(self) -> NounPhrases:
        return NounPhrases(self._document, self._salience)

    @cached_property
    def _features(self) -> tuple[Features, Ranker]:
        ranker = self._ranker or shipped_ranker(isinstance(self._document.language, English))
        return Features(self._phrases, self._salience, ranker.lexicon), ranker

    def titles(self, starts: Sequence[int]) -> Callable[[int], Iterator[str]]:
        """A function from a topic's number to its titles, best first.

        The topics open at the utterances `starts`.
        """
        choices = cache(partial(self._choices, starts))
        conjunction = "".join(self._document.language.title_words.get("and", ())[:1])

        def titles_of(index: int) -> Iterator[str]:
            yield from composed(choices()[index], conjunction, self._spelt)

        return titles_of

    def _spelt(self, choice: Choice) -> str:
        kinds = self._phrases.kinds
        return self._phrases.spelt(sorted(u for u in choice.uses if kinds[u] == choice.kind))

    def _choices(self, starts: Sequence[int]) -> list[list[Choice]]:
        """Each topic's best phrases, best first."""
        if not self._salience.any() or not len(self._phrases.first):
            return [[] for _ in starts]
        (features, ranker), phrases = self._features, self._phrases
        found = features.of(self._document.words.offsets[[*starts, -1]])
        best = found.uses[found.offsets[:, 0]]
        first, last = phrases.first[best], phrases.last[best]
        people = indices(phrases.letters == PERSON)
        is_person = people.searchsorted(last + 1) > people.searchsorted(first)
        scores = ranker.scores(found.features)
        scores += _PERSON * is_person + _FORMULA * found.formula
        scores += (
            _SAID_ONCE * (found.counts == 1) * (1 + (phrases.letters[first] == MODIFIER))
            + _SUPPORT * found.support
        )
        scores += _COMMON_WORD * found.is_common_word
        scores += _OWN_WORD * (first == last) * np.log(found.own)

        top, cuts = best_of_each(found.topics, scores, len(starts), _MOST_TRIED)
        uses = found.uses.tolist()
        columns = last - first + 1, phrases.kinds[best], found.is_common_word, is_person, found.own
        rows = zip(
            [uses[start:end] for start, end in found.offsets[top].tolist()],
            features.stems_of(best[top]),
            *(column[top].tolist() for column in (*columns, scores)),
            strict=True,
        )
        choices = list(map(Choice._make, rows))
        return [choices[low:high] for low, high in pairwise(cuts)]
