"""Cues that one meeting teaches by itself: the words and speakers at its other likely boundaries.

A chair who opens every item alike gives the same cue many times, in any language.
"""

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.features.word_windows import order_by_term, word_range

_ZONES = ((-40, -12), (-12, 0), (0, 10), (10, 40))
# Uses of a word this near belong to the same boundary, and cannot vouch for it.
_OWN_WORDS = 300
_WORDS_PER_BOUNDARY = 1000


def local_cue_columns(
    document: segkit.Document, scores: Floats, boundaries: Ints
) -> dict[str, Floats]:
    """For each candidate, log ratios of how often its kind opens other topics to chance."""
    words, stems = document.size.words, document.stems
    odds = np.append(0, np.exp(scores[1:] - scores[1:].max()))
    odds *= max(3, words / _WORDS_PER_BOUNDARY) / odds.sum()
    chances = odds / (1 + odds)
    first_words = np.append(document.words.ids + 1, 0)[stems.offsets[:-1]]
    columns = {
        "habitual word": _by_key(first_words, chances)[boundaries],
        "habitual speaker": _by_key(document.speaker_ids, chances)[boundaries],
    }
    order = order_by_term(stems.ids)
    terms = stems.ids[order]
    keys = terms * (words + 2 * _OWN_WORDS) + order
    near = np.searchsorted(keys, keys - _OWN_WORDS), np.searchsorted(keys, keys + _OWN_WORDS)

    def elsewhere(first: Ints, last: Ints, weights: Floats) -> Floats:
        """For each token, the weight of the zones that hold its stem, far from it."""
        steps = np.bincount(first, weights, words + 1) - np.bincount(last, weights, words + 1)
        covering = np.cumsum(steps)[order]
        totals = np.append(0, np.cumsum(covering))
        return np.asarray(
            np.bincount(terms, covering)[terms] - totals[near[1]] + totals[near[0]]
        ).clip(0)

    for since, until in _ZONES:
        first, last = word_range(document, since, until)
        usual = np.full(len(document), chances @ (last - first) / max(1, (last - first).sum()))
        ratios = np.zeros(words + 1)
        ratios[order + 1] = np.log(
            (elsewhere(first, last, chances) + 1) / (elsewhere(first, last, usual) + 1)
        )
        totals = np.cumsum(ratios) / np.sqrt(until - since)
        columns[f"habitual {since}:{until}"] = (totals[last] - totals[first])[boundaries]
    return {name: values - values.mean() for name, values in columns.items()}


def _by_key(keys: Ints, chances: Floats) -> Floats:
    seen = np.bincount(keys, chances)[keys] - chances
    expected = (np.bincount(keys)[keys] - 1) * chances.mean()
    return np.asarray(np.log((seen + 1) / (expected + 1)))
