"""Ranks the phrases of each segment, and spells them as the transcript does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.languages.arrays import (
    best_of_each,
    grouped,
    indices,
)
from segkit_plugins.languages.layout import layout_of
from segkit_plugins.languages.vocabulary import vocabulary_of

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
        self._document, self._layout = document, layout_of(document)
        language, words = document.language, document.words
        speakers = {utterance.speaker or "" for utterance in document.utterances}
        names = {word for speaker in speakers for word in language.tokenize(speaker)}
        vocabulary = vocabulary_of(words)
        contractions = [words.vocabulary[n] for n in indices(vocabulary.count("'") > 0).tolist()]
        names.update([word for word in contractions if word.partition("'")[0] in names])
        allowed = document.is_content & ~vocabulary.among(names) & (vocabulary.lengths > 1)
        self._places = indices(allowed.take(words.ids) & (salience > 0))
        # These have a value for each of the places.
        self._salience = salience.take(self._places)
        self._utterance_of = words.utterance_of_token.take(self._places)
        self._is_number = vocabulary.where(str.isdigit).take(words.ids.take(self._places))

    def of(self, segments: Sequence[segkit.Segment], longest: int) -> Iterator[Iterator[Phrase]]:
        """The phrases of each segment, best first. The segments must cover the whole document."""
        document, places = self._document, self._places
        edges = document.words.offsets[[*(s.start_index for s in segments), len(document)]]
        owner, stems = np.searchsorted(edges, places, "right") - 1, document.stems.ids[places]
        types = len(document.stems.vocabulary)
        first, term, uses = grouped(owner * types + stems)
        inside, here = np.diff(edges)[owner], uses[term]
        elsewhere = (np.bincount(stems)[stems] - here + 1) / (edges[-1] - inside + _UNSEEN)
        salience = (np.bincount(term, self._salience) / uses)[term]
        worth = salience * np.log1p(here / (inside + 100) / elsewhere)
        weight = 1 + _OPENING_BONUS * np.exp((edges[owner] - places) / _OPENING_WORDS)

        found = []
        starts, group, total = np.arange(len(places)), term, worth
        for length in range(1, min(longest, _LONGEST) + 1):
            if length > 1:
                starts, group, total = self._extended(starts, group, total, length, term, worth)
                first, group, uses = grouped(group)
            # Words that occur together only once are seldom a real phrase.
            mass = np.bincount(group, weight[starts]) * (1 - (length > 1) * _CHANCE / uses)
            scores = mass**_REPEATS * total[first] * ~self._is_number[starts[first]]
            latest = np.zeros(len(uses), np.int64)
            latest[group] = starts
            found.append((scores, starts[first], latest, np.full(len(uses), length)))
        scores, firsts, latests, lengths = (
            np.concatenate(column) for column in zip(*found, strict=True)
        )
        best, cuts = best_of_each(owner[firsts], scores, len(segments), _MOST_TRIED)
        columns = [column[best].tolist() for column in (firsts, latests, lengths, scores)]
        spoken = stems.tolist()
        for low, high in pairwise(cuts):
            yield self._distinct(zip(*(c[low:high] for c in columns), strict=True), spoken)

    def _extended(
        self, starts: Ints, group: Ints, total: Floats, length: int, term: Ints, worth: Floats
    ) -> tuple[Ints, Ints, Floats]:
        """Extend each phrase by the next token of its utterance, or drop it if that fails."""
        places = self._places
        last = np.minimum(starts + length - 1, len(places) - 1)
        goes_on = places[last] - places[starts] == length - 1
        goes_on &= (last - starts == length - 1) & (term[last] != term[last - 1])
        goes_on &= np.minimum(self._salience[starts], self._salience[last]) > _WEAK
        goes_on &= self._utterance_of[last] == self._utterance_of[starts]
        last = last[goes_on]
        return (
            starts[goes_on],
            group[goes_on] * len(places) + term[last],
            total[goes_on] + worth[last],
        )

    def _distinct(
        self, ranked: Iterable[tuple[int, int, int, float]], spoken: list[int]
    ) -> Iterator[Phrase]:
        """The phrases that have no stem in common with a better one."""
        used: set[int] = set()
        for first, latest, length, score in ranked:
            stems = spoken[first : first + length]
            if score > 0 and used.isdisjoint(stems):
                text = self._spelt(first, length)
                # Prefer a lower-case spelling, because a capital may only mark the start of a
                # sentence.
                if latest != first and (not text or text[0].isupper()):
                    other = self._spelt(latest, length)
                    text = other if not text or (other and not other[0].isupper()) else text
                if text:
                    used.update(stems)
                    yield Phrase(text, length, score)

    def _spelt(self, start: int, length: int) -> str:
        """The text of the tokens from one of the places, or nothing if punctuation splits them."""
        index, place = self._utterance_of.item(start), self._places.item(start)
        words, text = self._document.words, self._document.speech[index]
        layout, first = self._layout, words.offsets.item(index)
        # Without a layout, the tokens are looked for from the start of the utterance.
        if layout.found[place]:
            low, high = layout.starts.item(place), layout.ends.item(place + length - 1)
            line = layout.lines.item(index)
            first, text = place, text[low - line : high - line]
            if length == 1 and text.isalnum():
                return text
        said = words.ids[first : place + length].tolist()
        tokens = list(map(words.vocabulary.__getitem__, said))
        position = len(tokens) - length
        folded = text.lower().replace("’", "'")
        if len(folded) != len(text):
            return " ".join(tokens[position:])
        begin = cursor = 0
        for number, token in enumerate(tokens):
            # In scripts without spaces, a token may overlap the one before it.
            at = folded.find(token, cursor if token.isascii() else max(0, cursor - len(token) + 1))
            if at < 0:
                return " ".join(tokens[position:])
            if number == position:
                begin = at
            elif number > position and folded[cursor:at] not in ("", " ", "-", " #", "."):
                return ""
            cursor = at + len(token)
        return text[begin:cursor].removesuffix("'s").removesuffix("’s")
