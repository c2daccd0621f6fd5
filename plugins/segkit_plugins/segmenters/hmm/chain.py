"""Exact inference in a Markov chain where staying is free and every switch has the same cost.

The transition matrix is a multiple of the identity plus a constant, so a step takes time linear,
not quadratic, in the number of states.
"""

from __future__ import annotations

import math

import attrs
import numpy as np

from segkit import Floats, Ints
from segkit_plugins.compiled import kernel

# The recursions use scaled probabilities rather than logarithms. Their products stay above exp(-2 *
# penalty), so this limit prevents underflow.
MAX_PENALTY = 300


@attrs.frozen(eq=False)
class Paths:
    """The posterior over state paths, which is itself a Markov chain.

    Attributes:
        states: Shape (utterances, states): each state's probability.
        stays: Shape (utterances, states): the probability of staying in each state, given that the
            previous utterance was in it.
    """

    states: Floats
    stays: Floats

    @classmethod
    def of(cls, emissions: Floats, penalty: float, weight: float = 1.0) -> Paths:
        """Forward-backward over log `emissions`, shape (utterances, states), times `weight`."""
        stays = _below_best(emissions, weight)
        np.exp(stays, out=stays)
        states = np.empty_like(stays)
        _forward_backward(stays, math.exp(-penalty), states)
        return cls(states, stays)

    def boundary_probabilities(self) -> Floats:
        """The probability of a switch at each utterance. It is 0 for the first utterance."""
        switches = np.einsum("uk,uk->u", self.states[:-1], 1 - self.stays[1:])
        return np.append(0.0, switches.clip(0, 1))

    @property
    def expected_segments(self) -> float:
        """The expected number of segments, where a segment is a run of one state."""
        return 1 + float(self.boundary_probabilities().sum())

    def together(self, first: Ints, last: Ints) -> Floats:
        """For each n, the probability of no switch from utterance `first[n]` to `last[n]`."""
        kept = np.log(self.stays.clip(1e-30)).cumsum(0)
        chances: Floats = np.einsum(
            "uk,uk->u", self.states[first], np.exp(kept[last] - kept[first])
        )
        return chances.clip(0, 1)


def viterbi(emissions: Floats, penalty: float, weight: float = 1.0) -> Ints:
    """The states of the most probable path. In a tie, the path stays in its state."""
    path = np.empty(len(emissions), np.int64)
    _viterbi(_below_best(emissions, weight), float(penalty), path)
    return path


def switches(path: Ints) -> Ints:
    """The utterances whose state differs from the one before."""
    return np.flatnonzero(np.diff(path)) + 1


@kernel
def _below_best(emissions: Floats, weight: float) -> Floats:
    size, count = emissions.shape
    scores = np.empty((size, count))
    for u in range(size):
        best = emissions[u, 0]
        for k in range(1, count):
            best = max(best, emissions[u, k])
        for k in range(count):
            scores[u, k] = weight * (emissions[u, k] - best)
    return scores


@kernel
def _forward_backward(table: Floats, switch: float, states: Floats) -> None:
    """Turn the likelihoods in `table` into probabilities of staying, and fill `states`.

    The backward pass gives the posterior's own transitions, and the forward pass follows them.
    """
    size, count = table.shape
    states[size - 1] = 1.0
    scale = np.empty((size, count))
    for u in range(size - 1, -1, -1):
        # Row u becomes the weight of all that follows, given each state at u, summing to 1.
        total = 0.0
        for k in range(count):
            states[u, k] *= table[u, k]
            total += states[u, k]
        for k in range(count):
            states[u, k] /= total
            onward = switch + (1 - switch) * states[u, k]
            scale[u, k] = 1 / onward
            table[u, k] = states[u, k] * scale[u, k]
            if u:
                states[u - 1, k] = onward
    for u in range(1, size):
        total = 0.0
        for k in range(count):
            total += states[u - 1, k] * scale[u, k]
        for k in range(count):
            states[u, k] *= switch * total + (1 - switch) * states[u - 1, k] * scale[u, k]


@kernel
def _viterbi(scores: Floats, penalty: float, path: Ints) -> None:
    size, count = scores.shape
    path[0] = scores[0].argmax()
    for u in range(1, size):
        switched = scores[u - 1, path[u - 1]] - penalty
        best = 0
        for k in range(count):
            scores[u, k] += max(scores[u - 1, k], switched)
            if scores[u, k] > scores[u, best]:
                best = k
        path[u] = best
    for u in range(size - 2, -1, -1):
        if scores[u, path[u + 1]] >= scores[u, path[u]] - penalty:
            path[u] = path[u + 1]
