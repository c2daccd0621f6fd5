"""Measurements in windows that hold a fixed number of words.

The windows ignore where utterances begin and end, so captions and long turns give the same values.
"""

import math

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.compiled import portable_kernel

__all__ = ["standardised", "window_means", "word_range"]


def word_range(document: segkit.Document, since: int, until: int) -> tuple[Ints, Ints]:
    """The range of tokens from `since` to `until` words after each utterance's start.

    A negative number counts back from the start. The range stops at the document's edges.
    """
    offsets = document.words.offsets
    starts, total = offsets[:-1], offsets[-1]
    return np.minimum(np.maximum(starts + since, 0), total), np.minimum(
        np.maximum(starts + until, 0), total
    )


def window_means(
    document: segkit.Document, name: str, values: Floats, *windows: tuple[int, int]
) -> dict[str, Floats]:
    """A column for each window, with the mean of `values` there minus their overall mean.

    `values` has an entry for each token. A window is a pair of arguments for `word_range`.
    """
    totals = np.append(0.0, np.cumsum(values - values.mean() if len(values) else values))
    ranges = {window: word_range(document, *window) for window in windows}
    return {
        f"{name} {since}:{until}": (totals[last] - totals[first]) / (until - since)
        for (since, until), (first, last) in ranges.items()
    }


def standardised(values: Floats) -> Floats:
    """The values scaled to mean 0 and variance 1, or zeros if they are all equal."""
    centred = values - values.sum() / len(values)
    spread = math.sqrt(centred @ centred / len(values))
    return centred / spread if spread > 1e-9 else np.zeros(len(values))


def gaps(ids: Ints, places: Ints, types: int, total: int) -> tuple[Floats, Floats]:
    """For each token, the number of words since its term was last used, and until its next use.

    If there is no such use, the gap is the distance to the document's edge plus 50 words.
    """
    back, ahead = (places + 50).astype(np.float64), (total - places + 50).astype(np.float64)
    _gaps(ids, places, np.full(types, -1), back, ahead)
    return back, ahead


@portable_kernel
def _gaps(ids: Ints, places: Ints, latest: Ints, back: Floats, ahead: Floats) -> None:
    for token in range(len(ids)):
        previous = latest[ids[token]]
        if previous >= 0:
            back[token] = ahead[previous] = places[token] - places[previous]
        latest[ids[token]] = token


def dissimilarity(document: segkit.Document, ids: Ints, weights: Floats, reach: int) -> Floats:
    """How much the `reach` words before each utterance's start differ from those after it.

    The value is one minus the cosine between the weighted term counts. `ids` has an entry for every
    word. Near an edge of the document, the value shrinks towards the document's mean.
    """
    middles = document.words.offsets[:-1]
    before, after = np.minimum(middles, reach), np.minimum(len(ids) - middles, reach)
    values = sliding_cosines(ids, weights, middles - before, middles, middles + after)
    fill = np.minimum(before, after) / reach
    mean = values @ fill / max(fill.sum(), 1e-9)
    return np.asarray(1 - mean - fill * (values - mean))


def sliding_cosines(ids: Ints, weights: Floats, starts: Ints, middles: Ints, ends: Ints) -> Floats:
    """The cosine between the weighted term counts of each pair of neighbouring windows.

    Pair n is `ids[starts[n]:middles[n]]` and `ids[middles[n]:ends[n]]`. None of the three arrays
    may decrease. The cosine is 0 if either window is empty.
    """
    cosines = np.zeros(len(middles))
    # Tokens without weight change nothing, and most of a stream of content words are such.
    counted = weights[ids] != 0
    places = np.append(0, np.cumsum(counted))
    edges = (places[starts], places[middles], places[ends])
    before, after = np.zeros((2, len(weights)))
    _slide(ids[counted], weights, *edges, before, after, cosines)
    return cosines


@portable_kernel
def _slide(
    ids: Ints,
    weights: Floats,
    starts: Ints,
    middles: Ints,
    ends: Ints,
    before: Floats,
    after: Floats,
    out: Floats,
) -> None:
    # Each token is touched three times, whatever the size of the windows: when it enters the
    # later window, when it crosses into the earlier one, and when it leaves.
    dot = before_norm = after_norm = 0.0
    start = middle = end = 0
    for pair in range(len(out)):
        new_start, new_middle, new_end = starts[pair], middles[pair], ends[pair]
        while end < new_end or middle < new_middle or start < new_start:
            if end < new_end:
                term = ids[end]
                weight, later = weights[term], after[term]
                dot += weight * before[term]
                after_norm += weight * (2 * later + weight)
                after[term] = later + weight
                end += 1
            if middle < new_middle:
                term = ids[middle]
                weight, earlier = weights[term], before[term]
                after[term] = later = after[term] - weight
                dot += weight * (later - earlier)
                after_norm -= weight * (2 * later + weight)
                before_norm += weight * (2 * earlier + weight)
                before[term] = earlier + weight
                middle += 1
            if start < new_start and (middle - start > new_middle - new_start):
                term = ids[start]
                weight = weights[term]
                before[term] = earlier = before[term] - weight
                dot -= weight * after[term]
                before_norm -= weight * (2 * earlier + weight)
                start += 1
        if before_norm > 1e-6 and after_norm > 1e-6:
            out[pair] = dot / math.sqrt(before_norm * after_norm)


def order_by_term(ids: Ints) -> Ints:
    """The positions of the tokens, sorted by term and then by position."""
    # NumPy sorts integers of up to 16 bits by radix, which is several times as fast.
    return np.argsort(ids.astype(np.min_scalar_type(ids.max(initial=0))), kind="stable")
