"""Ranks the phrases of each segment, and spells them as the transcript does."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import segkit
from segkit import Floats, Ints

_LONGEST = 3
# A topic is usually named when it opens, so a use at its start gets this bonus, which fades over
# the following words.
_OPENING_BONUS = 4.0
_OPENING_WORDS = 40
# A word that is missing from the rest of the meeting is assumed to occur once in this many words.
_UNSEEN = 10_000
# The exponent on a phrase's number of uses. It is below 1, so that a longer and rarer phrase can
# beat its most common word.
_REPEATS = 0.8
# A token whose salience is not above this never joins a longer phrase.
_WEAK = 0.15
_CHANCE = 0.4
_MOST_TRIED = 40


class Phrase(NamedTuple):
    """A phrase as the transcript spells it, with its number of words."""

    text: str
    words: int
    score: float


class Ranking:
    """Ranks the phrases of one document that may appear in a title."""

    def __init__(self, document: segkit.Document, salience: Floats):
        self._document = document
        language, words = document.language, document.words
        speakers = {utterance.speaker or "" for utterance in document.utterances}
        names = {word for speaker in speakers for word in language.tokenize(speaker)}
        allowed = [
            word.partition("'")[0] not in names and len(word) > 1 for word in words.vocabulary
        ]
        self._salience = salience * (document.is_content & np.array(allowed, np.bool_))[words.ids]
        self._places = np.flatnonzero(self._salience > 0)
        self._utterance_of = words.utterance_of_token
        self._is_number = np.array([word.isdigit() for word in words.vocabulary], np.bool_)[
            words.ids
        ]

    def of(self, segments: Sequence[segkit.Segment], longest: int) -> Iterator[Iterator[Phrase]]:
        """The phrases of each segment, best first. The segments must cover the whole document."""
        document, places = self._document, self._places
        edges = document.words.offsets[[*(s.start_index for s in segments), len(document)]]
        owner, stems = np.searchsorted(edges, places, "right") - 1, document.stems.ids[places]
        types = len(document.stems.vocabulary)
        _, term, counts = np.unique(owner * types + stems, return_inverse=True, return_counts=True)
        inside, here = np.diff(edges)[owner], counts[term]
        elsewhere = (np.bincount(stems)[stems] - here + 1) / (edges[-1] - inside + _UNSEEN)
        salience = (np.bincount(term, self._salience[places]) / counts)[term]
        worth = salience * np.log1p(here / (inside + 100) / elsewhere)
        weight = 1 + _OPENING_BONUS * np.exp((edges[owner] - places) / _OPENING_WORDS)

        found = []
        starts, group, total = np.arange(len(places)), term, worth
        for length in range(1, min(longest, _LONGEST) + 1):
            if length > 1:
                starts, group, total = self._extended(starts, group, total, length, term, worth)
            _, first, group, uses = np.unique(
                group, return_index=True, return_inverse=True, return_counts=True
            )
            # Words that occur together only once are seldom a real phrase.
            mass = np.bincount(group, weight[starts]) * (1 - (length > 1) * _CHANCE / uses)
            scores = mass**_REPEATS * total[first] * ~self._is_number[places[starts[first]]]
            latest = np.zeros(len(uses), np.int64)
            latest[group] = starts
            found.append((scores, starts[first], latest, np.full(len(uses), length)))
        scores, firsts, latests, lengths = (
            np.concatenate(column) for column in zip(*found, strict=True)
        )
        order = np.lexsort((-scores, owner[firsts]))
        cuts = np.searchsorted(owner[firsts][order], np.arange(len(segments) + 1))
        for low, high in pairwise(cuts):
            best = order[low : min(high, low + _MOST_TRIED)]
            yield self._distinct(
                places[firsts[best]], places[latests[best]], lengths[best], scores[best]
            )

    def _extended(
        self, starts: Ints, group: Ints, total: Floats, length: int, term: Ints, worth: Floats
    ) -> tuple[Ints, Ints, Floats]:
        """Extend each phrase by the next token of its utterance, or drop it if that fails."""
        places = self._places
        last = np.minimum(starts + length - 1, len(places) - 1)
        goes_on = places[last] - places[starts] == length - 1
        goes_on &= (last - starts == length - 1) & (term[last] != term[last - 1])
        goes_on &= np.minimum(self._salience[places[starts]], self._salience[places[last]]) > _WEAK
        goes_on &= self._utterance_of[places[last]] == self._utterance_of[places[starts]]
        last = last[goes_on]
        return (
            starts[goes_on],
            group[goes_on] * len(places) + term[last],
            total[goes_on] + worth[last],
        )

    def _distinct(
        self, firsts: Ints, latests: Ints, lengths: Ints, scores: Floats
    ) -> Iterator[Phrase]:
        """The phrases that have no stem in common with a better one."""
        used: set[int] = set()
        for first, latest, length, score in zip(
            *(a.tolist() for a in (firsts, latests, lengths, scores)), strict=True
        ):
            stems = self._document.stems.ids[first : first + length].tolist()
            if score > 0 and used.isdisjoint(stems):
                spellings = [
                    text for place in (first, latest) if (text := self._spelt(place, length))
                ]
                if spellings:
                    used.update(stems)
                    # Prefer a lower-case spelling, because a capital may only mark the start of a
                    # sentence.
                    yield Phrase(min(spellings, key=lambda text: text[0].isupper()), length, score)

    def _spelt(self, place: int, length: int) -> str:
        """The text of some tokens, or an empty string if punctuation separates them."""
        index = int(self._utterance_of[place])
        words, text = self._document.words, self._document.speech[index]
        tokens = [words.vocabulary[n] for n in words.ids[words.offsets[index] : place + length]]
        position = len(tokens) - length
        folded = text.lower().replace("’", "'")
        begin = cursor = 0
        for number, token in enumerate(tokens):
            at = folded.find(
                token,
                max(0, cursor - len(token) + 1)
                if len(token) > 1 and not token.isascii()
                else cursor,
            )
            if at < 0 or len(folded) != len(text):
                return " ".join(tokens[position:])
            if number == position:
                begin = at
            elif number > position and folded[cursor:at] not in ("", " ", "-", " #", "."):
                return ""
            cursor = at + len(token)
        return text[begin:cursor].removesuffix("'s").removesuffix("’s")
