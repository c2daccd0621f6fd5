"""Exact inference over a lattice's segmentations together with each topic's agenda item.

A topic is either in order, out of order or unplanned. The items of the topics that are in order
must rise, so the state at a node is the number of items that the meeting has passed. The other two
kinds of topic leave that state as it is.

A step is a few array operations, which on one meeting take less time than loading numba would.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segkit import Floats, Ints
from segkit_plugins.inference import Lattice, NoSegmentation

_BLOCK_CELLS = 2**20
_NEGLIGIBLE = 1e-10
_TINY, _LOWEST = 1e-280, -1e300


class Labelled(NamedTuple):
    """The segments that are at all likely, with the probability of each label.

    Attributes:
        starts: Shape (segments,), as indexes of nodes.
        ends: The same.
        chances: Shape (segments, items + 1). The last column is for an unplanned topic.
        kinds: Shape (regimes, 3): the expected number of topics of each kind, times the regime's
            probability.
    """

    starts: Ints
    ends: Ints
    chances: Floats
    kinds: Floats


class _Arrivals(NamedTuple):
    """The allowed segments that end at one node.

    Attributes:
        labels: Shape (segments, items + 1): the weights, divided by each segment's largest.
        scores: Shape (segments,): the lattice's scores, plus the log of that largest weight.
        staying: Shape (regimes, segments): the weight of being out of order or unplanned.
    """

    end: int
    starts: Ints
    scores: Floats
    labels: Floats
    staying: Floats


class Chain:
    """The forward pass, which is made at once, and the backward pass.

    Attributes:
        log_totals: Shape (regimes,): the log of the total weight under each regime.
    """

    def __init__(
        self, lattice: Lattice, scorer: Callable[[Ints, Ints], Floats], items: int, regimes: Floats
    ):
        """Sum over every labelled segmentation.

        Args:
            lattice: The segmentations and their own scores.
            scorer: Takes the nodes at which segments start and end, and returns the score of each
                label, with the shape (segments, items + 1).
            items: The number of items.
            regimes: Shape (regimes, 3): the scores of a topic that is in order, out of order and
                unplanned, for each way of keeping to an agenda.
        """
        self._lattice, self._scorer, self._factors = lattice, scorer, np.exp(regimes)
        self._final = np.zeros(1) if lattice.counts is None else lattice.counts
        # With a count, each segment leads from one row of the tables to the next.
        step = int(lattice.counts is not None)
        self._before, self._after = slice(0, len(self._final) - step), slice(step, len(self._final))
        self._nodes_a_block = max(1, _BLOCK_CELLS // lattice.scores.shape[1] // (items + 1))
        self._last_block: tuple[int, list[_Arrivals]] = (-1, [])
        # The states of a regime, row and node sum to 1, and `_scales` has the log of their weight.
        self._states = np.zeros((len(regimes), len(self._final), len(lattice.nodes), items + 1))
        self._scales = np.full(self._states.shape[:3], -np.inf)
        self._states[:, 0, 0, 0], self._scales[:, 0, 0] = 1, 0
        self._reached = self._states.cumsum(axis=3)
        with np.errstate(divide="ignore"):
            for arrivals in self._arrivals(1):
                self._advance(arrivals)
        self.log_totals = np.logaddexp.reduce(self._scales[:, :, -1] + self._final, axis=1)
        if not np.isfinite(self.log_totals).any():
            raise NoSegmentation

    def _advance(self, arrivals: _Arrivals) -> None:
        end, starts, scores, labels, staying = arrivals
        logs = self._scales[:, self._before, starts] + scores
        largest = logs.max(axis=2, keepdims=True, initial=_LOWEST)
        shares = np.exp(logs - largest)[:, :, None]
        states = (shares * staying[:, None, None]) @ self._states[:, self._before, starts]
        moved = shares @ (self._reached[:, self._before, starts] * labels)
        states[..., 1:] += self._factors[:, 0, None, None, None] * moved[..., :-1]
        reached = states[:, :, 0].cumsum(axis=2)
        total = np.maximum(reached[..., -1:], _TINY)
        self._states[:, self._after, end] = states[:, :, 0] / total
        self._reached[:, self._after, end] = reached / total
        self._scales[:, self._after, end] = largest[..., 0] + np.log(reached[..., -1])

    def labelled(self, mixture: Floats) -> Labelled:
        """The posterior, given the probability of each regime."""
        # A state's forward weight times its entry here is the probability of passing through it.
        backward = np.zeros(self._states.shape)
        rows = np.exp(self._scales[:, :, -1] + self._final - self.log_totals[:, None])
        backward[:, :, -1] = (mixture[:, None] * rows)[..., None]
        kinds, found = np.zeros((len(mixture), 3)), []
        in_order, out_of_order, unplanned = self._factors.T
        for end, starts, scores, labels, staying in self._arrivals(-1):
            later = np.minimum(backward[:, self._after, end, None], 1 / _TINY)
            if (later[:, :, 0] * self._states[:, self._after, end]).sum() < _NEGLIGIBLE:
                continue
            own = self._scales[:, self._after, end, None]
            logs = self._scales[:, self._before, starts] + scores
            later = np.exp(logs - np.where(own > -np.inf, own, np.inf))[..., None] * later
            moving = in_order[:, None, None, None] * labels[:, :-1] * later[..., 1:]
            earlier = staying[:, None, :, None] * later
            earlier[..., :-1] += moving[..., ::-1].cumsum(axis=3)[..., ::-1]
            backward[:, self._before, starts] += earlier

            ordered = (moving * self._reached[:, self._before, starts, :-1]).sum(axis=1)
            stayed = (later * self._states[:, self._before, starts]).sum(axis=(1, 3))
            chances = labels * (out_of_order @ stayed)[:, None]
            chances[:, :-1] += ordered.sum(axis=0)
            chances[:, -1] = labels[:, -1] * (unplanned @ stayed)
            by_label = stayed @ labels
            kinds[:, 0] += ordered.sum(axis=(1, 2))
            kinds[:, 1] += out_of_order * by_label[:, :-1].sum(axis=1)
            kinds[:, 2] += unplanned * by_label[:, -1]
            likely = np.flatnonzero(chances.sum(axis=1) > _NEGLIGIBLE)
            found.append((starts[likely], np.full(len(likely), end), chances[likely]))
        nothing = (np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, backward.shape[3])))
        starts, ends, chances = map(np.concatenate, zip(nothing, *found, strict=True))
        return Labelled(starts, ends, chances, kinds)

    def _arrivals(self, direction: int) -> Iterator[_Arrivals]:
        """Each node's segments. They are scored a block at a time, so that memory stays small."""
        for first in range(0, len(self._lattice.nodes), self._nodes_a_block)[::direction]:
            if self._last_block[0] != first:
                self._last_block = first, list(self._block(first))
            yield from self._last_block[1][::direction]

    def _block(self, first: int) -> Iterator[_Arrivals]:
        lattice = self._lattice
        ends, back = np.nonzero(lattice.scores[first : first + self._nodes_a_block] > -np.inf)
        ends = ends + first
        starts = ends - 1 - back
        labels = self._scorer(starts, ends)
        largest = labels.max(axis=1)
        scores = lattice.scores[ends, back] + lattice.openings[ends] + largest
        labels = np.exp(labels - largest[:, None])
        staying = np.repeat(self._factors[:, 1:], (labels.shape[1] - 1, 1), axis=1) @ labels.T
        for a, b in pairwise([*np.flatnonzero(np.diff(ends, prepend=-1)).tolist(), len(ends)]):
            yield _Arrivals(int(ends[a]), starts[a:b], scores[a:b], labels[a:b], staying[:, a:b])
