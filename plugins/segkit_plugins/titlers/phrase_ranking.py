"""Ranks each topic's noun phrases with a small network.

`contrib/titles/build_ranker.py` trains the network.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.languages.arrays import (
    best_of_each,
    indices,
    load_arrays,
    running_totals,
)
from segkit_plugins.languages.classes import MODIFIER, PERSON
from segkit_plugins.languages.english import English
from segkit_plugins.languages.layout import LOWER
from segkit_plugins.languages.vocabulary import WordRows
from segkit_plugins.titlers.composing import Choice, composed
from segkit_plugins.titlers.formalities import greeted, refrains
from segkit_plugins.titlers.noun_phrases import NounPhrases
from segkit_plugins.titlers.phrase_features import Candidates, Features, Lexicon, Table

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
# A lone word that is mostly used elsewhere, such as "government" in a debate, names no topic.
_BORROWED, _LEAST_OWN = -1.5, 0.1
# These count against a lone word that is said once, words that many topics use together, and what
# follows a greeting, which is the name of the meeting or of its audience.
_LONE_ASIDE, _REFRAIN, _GREETED = -1.0, -6.0, -6.0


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
            yield from composed(choices()(index), conjunction, self._spelt)

        return titles_of

    def _spelt(self, choice: Choice) -> str:
        kinds = self._phrases.kinds
        return self._phrases.spelt(sorted(u for u in choice.uses if kinds[u] == choice.kind))

    def _choices(self, starts: Sequence[int]) -> Callable[[int], list[Choice]]:
        """A function from a topic's number to its best phrases, best first."""
        if not self._salience.any() or not len(self._phrases.first):
            return lambda _: []
        (features, ranker), phrases = self._features, self._phrases
        edges = self._document.words.offsets[[*starts, -1]]
        found = features.of(edges)
        best = found.uses[found.offsets[:, 0]]
        first, last = phrases.first[best], phrases.last[best]
        people = indices(phrases.letters == PERSON)
        is_person = people.searchsorted(last + 1) > people.searchsorted(first)
        scores = ranker.scores(found.features) + _PERSON * is_person
        scores += _adjustments(phrases, found, best, edges)

        top, cuts = best_of_each(found.topics, scores, len(starts), _MOST_TRIED)
        named = running_totals(phrases.named)
        uses, stems = found.uses.tolist(), self._document.stems.ids[phrases.named].tolist()
        spans = *found.offsets.T, named[first], named[last + 1]
        facts = last - first + 1, phrases.kinds[best], found.is_common_word, is_person, found.own
        columns = [column[top].tolist() for column in (*spans, *facts, scores)]

        def choices_of(index: int) -> list[Choice]:
            own = [column[cuts[index] : cuts[index + 1]] for column in columns]
            return [
                Choice(uses[start:end], frozenset(stems[low:high]), *rest)
                for start, end, low, high, *rest in zip(*own, strict=True)
            ]

        return choices_of


def _adjustments(phrases: NounPhrases, found: Candidates, best: Ints, edges: Ints) -> Floats:
    """What is added to each candidate's score. `best` is the most complete use of each."""
    first, is_once = phrases.first[best], found.counts == 1
    alone = _OWN_WORD * np.log(found.own) + _BORROWED * (found.own < _LEAST_OWN)
    alone += _LONE_ASIDE * (is_once & (phrases.layout.shapes[first] == LOWER))
    once = _SAID_ONCE * (1 + (phrases.letters[first] == MODIFIER))
    once += _GREETED * greeted(phrases, best)
    return np.asarray(
        alone * (first == phrases.last[best])
        + once * is_once
        + _FORMULA * found.formula
        + _REFRAIN * refrains(phrases, edges, best)
        + _SUPPORT * found.support
        + _COMMON_WORD * found.is_common_word
    )
