"""Groups segments by the cosine between their tf-idf vectors."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from segkit import Floats, Ints

_RESTARTS = 5
_ROUNDS = 20


def tf_idf(segment_of_token: Ints, ids: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """The tf-idf vector of each segment, with shape (segments, words).

    Each row has length 1, or is all zeros if its segment has no words.
    """
    vectors = sparse.csr_array((np.ones(len(ids)), (segment_of_token, ids)), shape=shape)
    holders = np.bincount(vectors.indices)[vectors.indices]
    vectors.data = np.log1p(vectors.data) * np.log((1 + shape[0]) / holders)
    lengths = np.sqrt(vectors.power(2).sum(1))
    vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))
    return vectors


def cluster(vectors: sparse.csr_array, count: int, rng: np.random.Generator) -> Ints:
    """Group rows of length 1 into at most `count` clusters, which are numbered without gaps.

    The aim is the largest sum of the cosines between the rows and their clusters' centroids.
    """
    count = min(count, vectors.shape[0])
    runs = [_refined(vectors, _seeded(vectors, count, rng), count, rng) for _ in range(_RESTARTS)]
    _, labels = max(runs, key=lambda run: run[0])
    return np.asarray(np.unique(labels, return_inverse=True)[1], np.int64)


def _seeded(vectors: sparse.csr_array, count: int, rng: np.random.Generator) -> Ints:
    """Pick seed rows as k-means++ does, and return the nearest seed of each row."""
    size = vectors.shape[0]
    nearest, labels = np.full(size, -1.0), np.zeros(size, np.int64)
    for label in range(count):
        distances = (1 - nearest).clip(1e-12)
        seed = rng.choice(size, p=distances / distances.sum())
        cosines = vectors @ vectors[[seed]].toarray()[0]
        labels[cosines > nearest] = label
        nearest = np.maximum(nearest, cosines)
    return labels


def _refined(
    vectors: sparse.csr_array, labels: Ints, count: int, rng: np.random.Generator
) -> tuple[float, Ints]:
    best = (-1.0, labels)
    for _ in range(_ROUNDS):
        member: Floats = (labels[:, None] == np.arange(count)).astype(np.float64)
        products = vectors @ (vectors.T @ member)
        squares = (products * member).sum(0)
        best = max(best, (float(np.sqrt(squares).sum()), labels), key=lambda run: run[0])
        # Measure how much a row adds to the length of each cluster's sum. Plain k-means compares a
        # row with a centroid that includes the row itself, and with so many dimensions hardly any
        # row would move.
        without = (squares - member * (2 * products - 1)).clip(0)
        gains = np.sqrt(without + 2 * (products - member).clip(0) + 1) - np.sqrt(without)
        wanted = (gains + 1e-6 * member).argmax(1)
        if np.array_equal(wanted, labels):
            break
        # Only some rows move in each round. If all did, pairs of rows would keep trading places.
        labels = np.where(rng.random(len(labels)) < 0.7, wanted, labels)
    return best
