"""Exact dynamic programming over every segmentation at a set of candidate boundaries."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import attrs
import numpy as np

from segkit import Floats, Ints
from segkit_plugins.compiled import portable_kernel
from segkit_plugins.inference.posterior import Posterior

# A term this far below the largest would be lost to rounding, so its exponential is not computed.
_NEGLIGIBLE = 37.0
_BLOCK_CELLS = 2**18
# A scorer may hold a long vector for each segment of a batch.
_BATCH_CELLS = 2**14
# Above this count, the count at each node stays within `_CORRIDOR` of that of a likely path.
LARGEST_EXACT_COUNT = 40
_CORRIDOR = 12
# The bonus is bisected on a scale that is linear near 0 and logarithmic up to about 10,000.
_SMALLEST_BONUS, _WIDEST_BONUS, _MOST_BISECTIONS = 1e-6, 24.0, 20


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
        return self._trace_back(self._forward(maximum=True)[0], None)

    def sample(self, rng: np.random.Generator, draws: int) -> list[Ints]:
        """The boundaries of independent draws from the posterior."""
        forward, _ = self._forward()
        return [self._trace_back(forward, rng) for _ in range(draws)]

    def posterior(self) -> Posterior:
        """The probability of each segment. Segments with a negligible probability are left out."""
        forward, backward = self._both_sweeps()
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
        forward, backward = self._both_sweeps()
        probabilities = np.zeros(self.nodes[-1])
        at_nodes = np.exp(forward + backward - self.openings - backward[0, 0]).sum(0)
        probabilities[self.nodes[1:-1]] = at_nodes[1:-1].clip(0, 1)
        return probabilities

    def marginals(self) -> tuple[Floats, float]:
        """Each segment's probability, shaped like `scores`, and the log of the total weight."""
        forward, backward = self._both_sweeps()
        probabilities = np.zeros(self.scores.shape)
        _marginals(self.scores, forward, backward, self.openings, 0, probabilities)
        return probabilities, float(backward[0, 0])

    def _final(self) -> Floats:
        return np.zeros(1) if self.counts is None else self.counts

    def _both_sweeps(self) -> tuple[Floats, Floats]:
        forward, corridor = self._forward()
        return forward, self._sweep(corridor, backward=True)

    def _forward(self, *, maximum: bool = False) -> tuple[Floats, Ints]:
        """The forward table, and the corridor that it was filled in."""
        for corridor in self._corridors():
            table = self._sweep(corridor, maximum=maximum)
            if np.isfinite(table[:, -1] + self._final()).any():
                return table, corridor
        raise NoSegmentation

    def _corridors(self) -> Iterator[Ints]:
        """Shape (counts, 2): the first and the last node at which each count is considered.

        With a large exact count, time would grow with the square of the length. So the count at
        each node is first kept close to that of the best path with about as many segments.
        """
        count, last = len(self._final()) - 1, len(self.nodes) - 1
        if count > LARGEST_EXACT_COUNT and not np.isfinite(self._final()[:-1]).any():
            path = self._best_path_of_about(count)
            rows = np.arange(count + 1)[:, None] + [-_CORRIDOR, _CORRIDOR]
            yield path[(rows.clip(0, count) * (len(path) - 1) / count).round().astype(np.int64)]
        yield np.tile([0, last], (count + 1, 1))

    def _best_path_of_about(self, count: int) -> Ints:
        """The nodes of the best path, with a bonus for each boundary that bisection finds."""
        low, high = -_WIDEST_BONUS, _WIDEST_BONUS
        for _ in range(_MOST_BISECTIONS):
            middle = (low + high) / 2
            bonus = _SMALLEST_BONUS * math.sinh(middle)
            boundaries = attrs.evolve(self, counts=None, openings=self.openings + bonus).best()
            if abs(len(boundaries) + 1 - count) <= 1:
                break
            low, high = (middle, high) if len(boundaries) < count else (low, middle)
        return np.searchsorted(self.nodes, [0, *boundaries, self.nodes[-1]])

    def _sweep(self, corridor: Ints, *, backward: bool = False, maximum: bool = False) -> Floats:
        """The forward or backward table, with shape (counts, nodes).

        In both directions, an entry includes the score of the boundary at its own node.
        """
        table = np.full((len(self._final()), len(self.nodes)), -np.inf)
        if backward:
            table[:, -1] = self._final()
        else:
            table[0, 0] = 0
        terms = np.empty(self.scores.shape[1])
        _fill(self.scores, self.openings, corridor, table, terms, backward, maximum)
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


@portable_kernel
def _fill(
    scores: Floats,
    openings: Floats,
    corridor: Ints,
    table: Floats,
    terms: Floats,
    backward: bool,
    maximum: bool,
) -> None:
    rows, nodes = table.shape
    step = 1 if rows > 1 else 0
    for row in range(step, rows):
        source = rows - 1 - row + step if backward else row - step
        target = rows - 1 - row if backward else row
        first, last = corridor[target, 0], corridor[target, 1]
        if backward:
            first, last = nodes - 1 - last, nodes - 1 - first
        for distance in range(first if first > 1 else 1, last + 1):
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


@portable_kernel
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


@portable_kernel
def _add_by_length(scores: Floats, positions: Ints, table: Floats) -> None:
    for node in range(1, len(positions)):
        for b in range(node if node < scores.shape[1] else scores.shape[1]):
            scores[node, b] += table[positions[node] - positions[node - 1 - b]]
