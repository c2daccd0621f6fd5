"""Asks a question about every word of a vocabulary at once, which is much faster than a loop."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from segkit import Bools, Ints, Terms

Fingerprints = NDArray[np.uint64]
# The shipped models hold fingerprints, so they must be rebuilt if this changes.
_BASE = 0x9E3779B97F4A7C15
_vocabularies: WeakKeyDictionary[Terms, "Vocabulary"] = WeakKeyDictionary()


def vocabulary_of(terms: Terms) -> "Vocabulary":
    """The vocabulary of some terms, which is prepared once."""
    if terms not in _vocabularies:
        _vocabularies[terms] = Vocabulary(terms.vocabulary)
    return _vocabularies[terms]


def code_points(text: str) -> NDArray[np.uint32]:
    """The number of each character."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Vocabulary:
    """A list of words. Every answer has shape (words,)."""

    def __init__(self, words: Sequence[str]):
        self._words = words
        self.lengths: Ints = np.fromiter(map(len, words), np.int64, len(words))
        self._ends = self.lengths.cumsum()
        self._codes = code_points("".join(words))

    def where(self, test: Callable[[str], bool]) -> Bools:
        """Whether each word passes a test."""
        return np.frombuffer(bytes(map(test, self._words)), np.bool_)

    def among(self, listed: Iterable[str]) -> Bools:
        """Whether each word is listed."""
        numbers, found = self._numbers, np.zeros(len(self._words), np.bool_)
        found.put([numbers[word] for word in listed if word in numbers], True)
        return found.take(self._namesakes)

    def count(self, character: str) -> Ints:
        """How often each word has a character."""
        owners = self._ends.searchsorted((self._codes == ord(character)).nonzero()[0], "right")
        return np.bincount(owners, minlength=len(self._words))

    def ending(self, *suffixes: str) -> Bools:
        """Whether each word has one of the suffixes."""
        found = np.zeros(len(self._words), np.bool_)
        for suffix in suffixes:
            if len(suffix) <= len(self._codes):
                fits = self.lengths >= len(suffix)
                for back, character in enumerate(reversed(suffix), 1):
                    fits &= self._codes.take(self._ends - back) == ord(character)
                found |= fits
        return found

    def fingerprints(self, last: int | None = None) -> Fingerprints:
        """A 64-bit polynomial hash of each word, or of its `last` characters."""
        lengths = self.lengths if last is None else np.minimum(self.lengths, last)
        hashes: Fingerprints = self._sums.take(self._ends) - self._sums.take(self._ends - lengths)
        return hashes

    @cached_property
    def _sums(self) -> Fingerprints:
        powers = np.full(self.lengths.max(initial=0) + 1, _BASE, np.uint64).cumprod()
        from_end = self._ends.repeat(self.lengths) - np.arange(len(self._codes))
        sums = np.zeros(len(self._codes) + 1, np.uint64)
        (self._codes * powers.take(from_end)).cumsum(out=sums[1:])
        return sums

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self._words, range(len(self._words)), strict=True))

    @cached_property
    def _namesakes(self) -> Ints:
        """Each word's entry in `_numbers`. A word that is said in two languages is listed twice."""
        if len(self._numbers) == len(self._words):
            return np.arange(len(self._words))
        return np.array([self._numbers[word] for word in self._words])


class WordRows:
    """Numbers a model's words from 1, by their fingerprints. It loads much faster than a dict."""

    def __init__(self, fingerprints: Fingerprints):
        self.fingerprints = fingerprints
        self._order = fingerprints.argsort()
        self._sorted = fingerprints.take(self._order)

    def of(self, fingerprints: Fingerprints) -> Ints:
        """The row of each word, or 0 if it has none."""
        # Searching in order is several times as fast.
        order = fingerprints.argsort()
        places = np.empty_like(order)
        places[order] = self._sorted.searchsorted(fingerprints.take(order))
        is_listed = self._sorted.take(places, mode="clip") == fingerprints
        return np.asarray((self._order.take(places, mode="clip") + 1) * is_listed)
