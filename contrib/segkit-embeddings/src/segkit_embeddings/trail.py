"""Compares the meaning of windows of words, which may end inside a long turn."""

from collections.abc import Callable, Sequence

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.readers.regroup import regroup

_BLOCK = 2048


class Trail:
    """The running sum of a document's sentence vectors.

    The mean vector is subtracted from each, and each is weighted by its number of words.
    """

    def __init__(self, document: segkit.Document, embed: Callable[[Sequence[str]], Floats]):
        # A model reads only the start of a long text, so each turn is cut into sentences.
        bare = (segkit.Utterance(utterance.text) for utterance in document.utterances)
        pieces, firsts = regroup(bare, range(len(document)))
        words = np.array([len(document.language.tokenize(p.text)) for p in pieces], np.int64)
        # The number of words before each utterance, and then that of all the words.
        self._places = np.append(0, np.cumsum(words))[[*firsts, -1]].astype(np.float64)
        texts = [piece.text for piece, count in zip(pieces, words, strict=True) if count]
        words = words[words > 0]
        vectors = embed(texts) if texts else np.zeros((0, 1))
        vectors = vectors - words @ vectors / max(1, words.sum())
        vectors *= words[:, None]
        self._edges = np.append(0, np.cumsum(words))
        self._sums = np.zeros((len(words) + 1, vectors.shape[1]))
        np.cumsum(vectors, axis=0, out=self._sums[1:])

    def _until(self, places: Floats) -> Floats:
        """The sum up to each place. A sentence that a place falls inside counts in proportion."""
        position = np.interp(places, self._edges, np.arange(len(self._edges)))
        low = position.astype(np.int64)
        high, part = np.minimum(low + 1, len(self._edges) - 1), (position - low)[:, None]
        return np.asarray((1 - part) * self._sums[low] + part * self._sums[high])

    def squared_sums(self, starts: Ints, ends: Ints) -> tuple[Floats, Floats]:
        """For each segment, the squared length of its vectors' sum, and its number of words."""
        # The segments of a batch share their ends, so one product of matrices serves them all.
        (opens, row), (closes, column) = (np.unique(u, return_inverse=True) for u in (starts, ends))
        before, after = self._until(self._places[opens]), self._until(self._places[closes])
        squares = (before**2).sum(1)[row] + (after**2).sum(1)[column]
        squares -= 2 * (before @ after.T)[row, column]
        return squares, self._places[ends] - self._places[starts]

    def _cosines(self, places: Floats, before: int, after: int) -> Floats:
        here = self._until(places)
        left, right = here - self._until(places - before), self._until(places + after) - here
        norms = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
        return np.where(norms > 1e-6, np.einsum("ij,ij->i", left, right) / norms.clip(1e-6), 0.0)

    def change(self, before: int, after: int) -> Floats:
        """One minus the cosine between the given numbers of words before and after each start.

        Near an edge, where a window is partly empty, the value shrinks to the document's mean.
        """
        starts, total = self._places[:-1], self._edges[-1]
        blocks = np.array_split(starts, 1 + len(starts) // _BLOCK)
        cosines = np.concatenate([self._cosines(block, before, after) for block in blocks])
        fill = np.minimum(np.minimum(starts / before, (total - starts) / after), 1)
        mean = cosines @ fill / max(fill.sum(), 1e-9)
        return np.asarray((1 - mean - fill * (cosines - mean)).round(6))
