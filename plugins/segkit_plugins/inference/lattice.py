"""Exact dynamic programming over every segmentation at a set of candidate boundaries."""

from __future__ import annotations

import math
from collections.abc import Callable

import attrs
import numpy as np

from segkit import Floats, Ints
from segkit_plugins.compiled import kernel
from segkit_plugins.inference.posterior import Posterior

# A term this far below the largest would be lost to rounding, so its exponential is not computed.
_NEGLIGIBLE = 37.0
_BLOCK_CELLS = 2**18
# A scorer may hold a long vector for each segment of a batch.
_BATCH_CELLS = 2**14


class NoSegmentation(Exception):
    """Every segmentation in the lattice is forbidden."""


@attrs.frozen(eq=False)
class Lattice:
    """Every allowed segmentation of a document, with a score for each of its pieces.

    A segmentation's log weight is the sum of the scores of its segments, its boundaries and its
    number of segments.

    Inference takes time proportional to the size of `scores`. If `counts` is given, that is
    multiplied by the largest count.

    Attributes:
        nodes: Shape (nodes,), ascending: 0, the candidate boundaries, the number of utterances.
        scores: Shape (nodes, band): `scores[j, b]` is for the segment `nodes[j - 1 - b]:nodes[j]`,
            and is -inf where that is forbidden. Segmenters add to it in place.
        openings: Shape (nodes,): the score of a boundary at each node. The first and the last are
            0.
        counts: Entry d is the score for having d segments. It is None if the number of segments
            does not matter.
    """

    nodes: Ints
    scores: Floats
    openings: Floats
    counts: Floats | None = None

    def with_boundary_scores(self, scores: Floats) -> Lattice:
        """A lattice that shares these segment scores, with new boundary `scores`.

        They have the shape (utterances,).
        """
        return attrs.evolve(self, openings=np.pad(scores[self.nodes[1:-1]], 1))

    def add_by_length(self, positions: Ints, table: Floats) -> None:
        """Add `table[positions[b] - positions[a]]` to every segment a:b."""
        _add_by_length(self.scores, positions[self.nodes], np.array(table, np.float64))

    def add_by_segment(self, scorer: Callable[[Ints, Ints], Floats]) -> None:
        """Add `scorer(starts, ends)` to the allowed segments, which it gets in batches."""
        rows = max(1, _BATCH_CELLS // self.scores.shape[1])
        for first in range(1, len(self.nodes), rows):
            ends, back = np.nonzero(self.scores[first : first + rows] > -np.inf)
            if len(ends):
                ends += first
                self.scores[ends, back] += scorer(self.nodes[ends - 1 - back], self.nodes[ends])

    def best(self) -> Ints:
        """The boundaries of the segmentation with the largest weight."""
        return self._trace_back(self._sweep(maximum=True), None)

    def sample(self, rng: np.random.Generator, draws: int) -> list[Ints]:
        """The boundaries of independent draws from the posterior."""
        forward = self._sweep()
        return [self._trace_back(forward, rng) for _ in range(draws)]

    def posterior(self) -> Posterior:
        """The probability of each segment. Segments with a negligible probability are left out."""
        forward, backward = self._sweep(), self._sweep(backward=True)
        band, found = self.scores.shape[1], []
        # Work in blocks to save memory, because nearly all of a long transcript's table is zeros.
        rows = max(1, _BLOCK_CELLS // band)
        for first in range(0, len(self.nodes), rows):
            block = np.zeros((min(rows, len(self.nodes) - first), band))
            _marginals(self.scores, forward, backward, self.openings, first, block)
            ends, back = np.divmod(np.flatnonzero(block > 1e-12), band)
            found.append((first + ends - 1 - back, first + ends, block[ends, back]))
        starts, ends, weights = map(np.concatenate, zip(*found, strict=True))
        return Posterior(int(self.nodes[-1]), self.nodes[starts], self.nodes[ends], weights)

    def boundary_probabilities(self) -> Floats:
        """The probability of a boundary at each utterance, with shape (utterances,).

        This is faster than `posterior`, because it does not compute every segment's probability.
        """
        forward, backward = self._sweep(), self._sweep(backward=True)
        probabilities = np.zeros(self.nodes[-1])
        at_nodes = np.exp(forward + backward - self.openings - backward[0, 0]).sum(0)
        probabilities[self.nodes[1:-1]] = at_nodes[1:-1].clip(0, 1)
        return probabilities

    def marginals(self) -> tuple[Floats, float]:
        """Each segment's probability, shaped like `scores`, and the log of the total weight."""
        forward, backward = self._sweep(), self._sweep(backward=True)
        probabilities = np.zeros(self.scores.shape)
        _marginals(self.scores, forward, backward, self.openings, 0, probabilities)
        return probabilities, float(backward[0, 0])

    def _final(self) -> Floats:
        return np.zeros(1) if self.counts is None else self.counts

    def _sweep(self, *, backward: bool = False, maximum: bool = False) -> Floats:
        """The forward or backward table, with shape (counts, nodes).

        In both directions, an entry includes the score of the boundary at its own node.
        """
        table = np.full((len(self._final()), len(self.nodes)), -np.inf)
        if backward:
            table[:, -1] = self._final()
        else:
            table[0, 0] = 0
        _fill(self.scores, self.openings, table, np.empty(self.scores.shape[1]), backward, maximum)
        if not backward and not np.isfinite(table[:, -1] + self._final()).any():
            raise NoSegmentation
        return table

    def _trace_back(self, forward: Floats, rng: np.random.Generator | None) -> Ints:
        def choose(weights: Floats) -> int:
            noise = 0.0 if rng is None else rng.gumbel(size=len(weights))
            return int(np.argmax(weights + noise))

        count, node, path = choose(forward[:, -1] + self._final()), len(self.nodes) - 1, []
        while node > 0:
            count -= self.counts is not None
            before = forward[count, max(0, node - self.scores.shape[1]) : node][::-1]
            node -= 1 + choose(before + self.scores[node, : len(before)])
            path.append(node)
        return self.nodes[np.array(path[-2::-1], np.int64)]


@kernel
def _fill(
    scores: Floats, openings: Floats, table: Floats, terms: Floats, backward: bool, maximum: bool
) -> None:
    rows, nodes = table.shape
    step = 1 if rows > 1 else 0
    for row in range(step, rows):
        source = rows - 1 - row + step if backward else row - step
        target = rows - 1 - row if backward else row
        for distance in range(1, nodes):
            node = nodes - 1 - distance if backward else distance
            width = distance if distance < len(terms) else len(terms)
            largest = -math.inf
            for b in range(width):
                if backward:
                    term = table[source, node + 1 + b] + scores[node + 1 + b, b]
                else:
                    term = table[source, node - 1 - b] + scores[node, b]
                terms[b] = term
                if term > largest:
                    largest = term
            if not maximum and largest > -math.inf:
                total = 0.0
                for b in range(width):
                    if terms[b] > largest - _NEGLIGIBLE:
                        total += math.exp(terms[b] - largest)
                largest += math.log(total)
            table[target, node] = largest + openings[node]


@kernel
def _marginals(
    scores: Floats, forward: Floats, backward: Floats, openings: Floats, first: int, out: Floats
) -> None:
    rows, total = len(forward), backward[0, 0]
    step = 1 if rows > 1 else 0
    for row in range(step, rows):
        for node in range(first, first + len(out)):
            after = backward[row, node] - total
            if forward[row, node] + after - openings[node] > -_NEGLIGIBLE:
                for b in range(node if node < scores.shape[1] else scores.shape[1]):
                    term = forward[row - step, node - 1 - b] + scores[node, b] + after
                    if term > -_NEGLIGIBLE:
                        out[node - first, b] += math.exp(term)


@kernel
def _add_by_length(scores: Floats, positions: Ints, table: Floats) -> None:
    for node in range(1, len(positions)):
        for b in range(node if node < scores.shape[1] else scores.shape[1]):
            scores[node, b] += table[positions[node] - positions[node - 1 - b]]
