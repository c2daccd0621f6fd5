"""N-gram models with Good-Turing discounting and Katz's back-off.

A token and its history are packed into one number, called a gram, whose digits are word ids. The
base is the size of the vocabulary plus one, because an extra id pads the start of each utterance.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from segkit import Floats, Ints

# Three digits must fit in 63 bits.
MAX_VOCABULARY = 2_000_000
# Counts up to this are discounted. Larger ones are used as they are.
_DISCOUNTED = 5
# A probability is stored as its cost, which is its negative logarithm in whole steps.
_STEPS_PER_NAT = 1000
_MAX_COST = 50 * _STEPS_PER_NAT


def grams_of(ids: Ints, offsets: Ints, size: int, order: int) -> Ints:
    """The gram of each token and the `order - 1` tokens before it in its utterance.

    `size` is the size of the vocabulary.
    """
    grams = ids.copy()
    place = np.arange(len(ids)) - np.repeat(offsets[:-1], np.diff(offsets))
    for back in range(1, order):
        grams += np.where(place >= back, np.roll(ids, back), size) * (size + 1) ** back
    return grams


def discounted(counts: Ints) -> Floats:
    """The counts after Good-Turing discounting, as Katz defines it.

    If that does not give a value between 0 and r for a count r, r - 1/2 is used.
    """
    small = np.arange(1, _DISCOUNTED + 1)
    having = np.bincount(counts.clip(0, _DISCOUNTED + 2), minlength=_DISCOUNTED + 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        trusted = (_DISCOUNTED + 1) * having[_DISCOUNTED + 1] / having[1]
        turing = (small + 1) * having[small + 1] / having[small]
        katz = (turing - small * trusted) / (1 - trusted)
    table = np.where((trusted < 1) & (katz > 0) & (katz < small), katz, small - 0.5)
    return np.where(counts > _DISCOUNTED, counts, table[counts.clip(1, _DISCOUNTED) - 1])


def estimate(grams: Ints, size: int, order: int) -> list[dict[str, list[int]]]:
    """Estimate a table of plain data for each n-gram length up to `order`.

    A table holds the `gaps` between its sorted grams, and their `costs`.
    """
    tables = []
    for length in range(1, order + 1):
        seen, counts = np.unique(grams % (size + 1) ** length, return_counts=True)
        # Trigrams that occur once are dropped. They say little, and would let anyone with the model
        # file rebuild sentences.
        kept = counts >= (2 if length == 3 else 1)
        kept_counts = discounted(counts) * kept
        _, history = np.unique(seen // (size + 1), return_inverse=True)
        totals = np.bincount(history, counts)
        # Even if none of a history's counts is discounted, it must leave some probability for other
        # words.
        totals = totals + (np.bincount(history, kept_counts) >= totals)
        costs = np.ceil(-_STEPS_PER_NAT * np.log(kept_counts[kept] / totals[history[kept]])).astype(
            np.int64
        )
        tables.append({"gaps": np.diff(seen[kept], prepend=-1).tolist(), "costs": costs.tolist()})
    return tables


class _Order(NamedTuple):
    grams: Ints
    probabilities: Floats
    histories: Ints
    back_offs: Floats


class Ngrams:
    """P(word | history), which sums to one over the vocabulary after every history."""

    def __init__(self, tables: Sequence[Mapping[str, Any]], fallback: Floats):
        """Check the `tables` from `estimate`. Unigrams back off to `fallback`, shape (size,)."""
        self._fallback, self._base = fallback, len(fallback) + 1
        self._orders: list[_Order] = []
        for table in tables:
            self._orders.append(self._next_order(table))

    def _next_order(self, table: Mapping[str, Any]) -> _Order:
        size, limit = self._base - 1, self._base ** (len(self._orders) + 1)
        gaps, costs = _whole(table["gaps"], limit), _whole(table["costs"], _MAX_COST)
        grams = np.cumsum(gaps) - 1
        outside = (grams < 0) | (grams >= limit) | (grams % self._base == size)
        if len(gaps) != len(costs) or outside.any():
            raise ValueError("an n-gram table does not match the vocabulary")
        probabilities = np.exp(-costs / _STEPS_PER_NAT)
        histories, history, followers = np.unique(
            grams // self._base, return_inverse=True, return_counts=True
        )
        taken = np.bincount(history, probabilities)
        if (taken >= 1).any():
            raise ValueError("n-gram probabilities sum to more than one")
        # If every word has followed a history, no probability needs to be kept for backing off.
        probabilities /= np.where(followers == size, taken, 1)[history]
        spare = 1 - np.bincount(history, self.probabilities(grams))
        return _Order(grams, probabilities, histories, (1 - taken) / spare.clip(1e-15))

    def probabilities(self, grams: Ints) -> Floats:
        """The probability of each gram's last word, given the others."""
        found = self._fallback[grams % self._base]
        for length, order in enumerate(self._orders, 1):
            if len(order.grams):
                tails = grams % self._base**length
                found = found * _look_up(order.histories, order.back_offs, tails // self._base, 1.0)
                found = _look_up(order.grams, order.probabilities, tails, found)
        return found


def _look_up(keys: Ints, values: Floats, wanted: Ints, otherwise: Floats | float) -> Floats:
    places = np.searchsorted(keys[:-1], wanted)
    return np.where(keys[places] == wanted, values[places], otherwise)


def _whole(values: Any, most: int) -> Ints:
    array = np.array(values)
    if array.ndim != 1 or (
        len(array) and (array.dtype.kind != "i" or array.min() < 1 or array.max() > most)
    ):
        raise ValueError(f"an n-gram table needs lists of whole numbers from 1 to {most}")
    return array.astype(np.int64)
