"""Measurements in windows of words. They cross utterance edges, so any cut gives the same."""

import math

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.compiled import kernel


def word_range(document: segkit.Document, since: int, until: int) -> tuple[Ints, Ints]:
    """The tokens from `since` to `until` words after each utterance's start; negative is before."""
    offsets = document.words.offsets
    starts, total = offsets[:-1], offsets[-1]
    return np.minimum(np.maximum(starts + since, 0), total), np.minimum(
        np.maximum(starts + until, 0), total
    )


def window_means(
    document: segkit.Document, name: str, values: Floats, *windows: tuple[int, int]
) -> dict[str, Floats]:
    """For each window, the mean of a value that each token has, less its mean overall."""
    totals = np.append(0.0, np.cumsum(values - values.mean() if len(values) else values))
    ranges = {window: word_range(document, *window) for window in windows}
    return {
        f"{name} {since}:{until}": (totals[last] - totals[first]) / (until - since)
        for (since, until), (first, last) in ranges.items()
    }


def standardised(values: Floats) -> Floats:
    """Values with mean 0 and variance 1 in this document; zeros if they are all alike."""
    centred = values - values.mean()
    spread = math.sqrt(centred @ centred / len(values))
    return centred / spread if spread > 1e-9 else np.zeros(len(values))


def gaps(ids: Ints, places: Ints, types: int, total: int) -> tuple[Floats, Floats]:
    """For each token at its place, the words since its term's last use, and until the next.

    With no such use it is the distance to that edge, plus a sentence or two.
    """
    back, ahead = (places + 50).astype(np.float64), (total - places + 50).astype(np.float64)
    _gaps(ids, places, np.full(types, -1), back, ahead)
    return back, ahead


@kernel
def _gaps(ids: Ints, places: Ints, latest: Ints, back: Floats, ahead: Floats) -> None:
    for token in range(len(ids)):
        previous = latest[ids[token]]
        if previous >= 0:
            back[token] = ahead[previous] = places[token] - places[previous]
        latest[ids[token]] = token


def dissimilarity(document: segkit.Document, ids: Ints, weights: Floats, reach: int) -> Floats:
    """One less the cosine of the weighted counts in `reach` words before and after each start.

    `ids` has an entry for every word. Near an edge, the value shrinks to the document's mean.
    """
    offsets = document.words.offsets
    values = np.zeros(len(document))
    _cosines(ids, weights, offsets, reach, np.zeros((2, len(weights))), values)
    fill = np.minimum(np.minimum(offsets[:-1], offsets[-1] - offsets[:-1]) / reach, 1)
    mean = values @ fill / max(fill.sum(), 1e-9)
    return np.asarray(1 - mean - fill * (values - mean))


@kernel
def _cosines(
    ids: Ints, weights: Floats, offsets: Ints, reach: int, counts: Floats, out: Floats
) -> None:
    before, after = counts[0], counts[1]
    dot = before_norm = after_norm = 0.0
    done = -reach
    for u in range(len(out)):
        for middle in range(done, offsets[u]):
            if middle + reach < len(ids):
                term = ids[middle + reach]
                dot += weights[term] * before[term]
                after_norm += weights[term] * (2 * after[term] + weights[term])
                after[term] += weights[term]
            if middle >= 0:
                term = ids[middle]
                after[term] -= weights[term]
                dot += weights[term] * (after[term] - before[term])
                after_norm -= weights[term] * (2 * after[term] + weights[term])
                before_norm += weights[term] * (2 * before[term] + weights[term])
                before[term] += weights[term]
            if middle >= reach:
                term = ids[middle - reach]
                before[term] -= weights[term]
                dot -= weights[term] * after[term]
                before_norm -= weights[term] * (2 * before[term] + weights[term])
        done = offsets[u]
        if before_norm > 1e-6 and after_norm > 1e-6:
            out[u] = dot / math.sqrt(before_norm * after_norm)
