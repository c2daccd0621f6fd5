"""Gibbs moves on the boundaries, given the topic assignments (equations 4 and 5)."""

import math
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from segkit import Bools, Floats, Ints
from segkit_plugins.compiled import kernel, subroutine

# A weight this far below the largest is lost to rounding.
_NEGLIGIBLE = 37.0
# `flip` scores only this many utterances at a time, because a new boundary makes the later scores
# useless.
_AHEAD = 128
# The tokens' topics take several sweeps to adjust to a boundary, so `shift` moves only one boundary
# in this many in each sweep.
_STRIDE = 4
# numba gives a literal 0 its own type, and would compile every helper again for it.
_ZERO = cast(int, np.int64(0))


class Tables(NamedTuple):
    """Everything that a segment's log weight depends on, except the topic counts.

    Attributes:
        topic_rising: Entry n is lgamma(n + alpha) - lgamma(alpha).
        positions: Shape (units, utterances + 1): where each utterance starts in each unit.
        lengths: Shape (units, longest + 1): a segment's log weight by its length in each unit.
            The first unit is tokens, and holds the Dirichlet's normaliser.
        earliest: Shape (utterances + 1,): the first start that each end allows.
        latest: Shape (utterances + 1,): the last start that each end allows.
        counts: Entry d is the log weight of d segments.
    """

    topic_rising: Floats
    positions: Ints
    lengths: Floats
    earliest: Ints
    latest: Ints
    counts: Floats


Counts = NDArray[np.int32]


class State(NamedTuple):
    """The arrays of one chain that a move works on. A move changes only `opens` and `scratch`.

    Attributes:
        lanes: One item for each topic. As part of the type, it lets the compiler unroll loops.
        running: Shape (utterances + 1, topics): the topic counts before each utterance.
        odds: Shape (utterances,): the features' log odds of a boundary.
        opens: Shape (utterances + 1,): true at both ends and at the boundaries.
        scratch: Shape (utterances + 1,): working space.
    """

    lanes: tuple[int, ...]
    tables: Tables
    running: Counts
    odds: Floats
    opens: Bools
    scratch: Floats


@subroutine
def _split_weights(state: State, start: int, end: int, places: tuple[int, int]) -> float:
    """Score a split of `start:end` at each u in the range `places`, into `state.scratch[u]`.

    Returns:
        The log weight of `start:end`.
    """
    tables, running, odds, out = state.tables, state.running, state.odds, state.scratch
    rising, positions, lengths = tables.topic_rising, tables.positions, tables.lengths
    earliest, latest = tables.earliest, tables.latest
    first, last, stop = np.uint64(start), np.uint64(end), np.uint64(places[1])
    for place in range(np.uint64(places[0]), stop + np.uint64(1)):
        u = last if place == stop else np.uint64(place)
        left = right = -0.0
        for t in range(len(state.lanes)):
            left += rising[np.uint32(running[u, t] - running[first, t])]
            right += rising[np.uint32(running[last, t] - running[u, t])]
        for unit in range(len(positions)):
            left += lengths[unit, np.uint64(positions[unit, u] - positions[unit, first])]
            right += lengths[unit, np.uint64(positions[unit, last] - positions[unit, u])]
        if not earliest[u] <= start <= latest[u]:
            left = -math.inf
        if u == last:
            return left
        out[u] = (
            left + right + odds[u] if earliest[last] <= np.int64(u) <= latest[last] else -math.inf
        )
    return -math.inf


@subroutine
def _next_open(opens: Bools, after: int) -> int:
    after += 1
    while not opens[np.uint64(after)]:
        after += 1
    return after


@subroutine
def _draw(weights: Floats, start: int, end: int, uniform: float) -> int:
    """Draw an index strictly between `start` and `end` by its log weight. Overwrites `weights`."""
    largest, total = -math.inf, 0.0
    for u in range(np.uint64(start + 1), np.uint64(end)):
        if weights[u] > largest:
            largest = weights[u]
    for u in range(np.uint64(start + 1), np.uint64(end)):
        if weights[u] > largest - _NEGLIGIBLE:
            total += math.exp(weights[u] - largest)
        weights[u] = total
    chosen = start + 1
    while weights[np.uint64(chosen)] <= uniform * total:
        chosen += 1
    return chosen


@kernel
def flip(state: State, noise: Floats) -> None:
    """Redraw, in order, whether each utterance opens a segment. `noise` is uniform from 0 to 1."""
    opens, scratch = state.opens, state.scratch
    size, counts = len(opens) - 1, state.tables.counts
    segments = 0
    for u in range(np.uint64(size)):
        segments += opens[u]
    start, first, end = _ZERO, _ZERO + 1, _next_open(opens, _ZERO)
    while first < size:
        stop = first + _AHEAD if first + _AHEAD < end else end
        if first == end:
            # Take this boundary out; the draw below may put it back.
            opens[first], end, stop = False, _next_open(opens, first), first + 1
            segments -= 1
        whole = _split_weights(state, start, end, (first, stop))
        whole += counts[segments] - counts[segments + 1]
        for u in range(np.uint64(first), np.uint64(stop)):
            first += 1
            against = whole - scratch[u]
            # exp(x) > x ** 3 / 1.35, so the cheap first test nearly always avoids the exponential.
            if noise[u] * against**3 < 1.35 and noise[u] * (1.0 + math.exp(against)) < 1.0:
                opens[u], start = True, first - 1
                segments += 1
                break


@kernel
def shift(state: State, noise: Floats) -> None:
    """Redraw every fourth boundary's place between its neighbours; `noise[0]` picks the first."""
    opens, scratch = state.opens, state.scratch
    size, start, number = len(opens) - 1, _ZERO, 1
    first = int(noise[0] * _STRIDE)
    place = _next_open(opens, start)
    while place < size:
        end = _next_open(opens, place)
        if number % _STRIDE == first:
            _split_weights(state, start, end, (start + 1, end))
            opens[place] = False
            place = _draw(scratch, start, end, noise[number])
            opens[place] = True
        start, place, number = place, end, number + 1


@kernel
def relocate(state: State, noise: Floats) -> None:
    """Take out one boundary, picked by `noise[0]`, and redraw its place among all utterances."""
    opens, scratch = state.opens, state.scratch
    size, boundaries = len(opens) - 1, 0
    for u in range(1, size):
        boundaries += opens[u]
    if boundaries == 0:
        return
    old = start = _ZERO
    for _ in range(1 + int(noise[0] * boundaries)):
        old = _next_open(opens, old)
    opens[old] = False
    while start < size:
        end = _next_open(opens, start)
        whole = _split_weights(state, start, end, (start + 1, end))
        if whole == -math.inf:
            # The merged segment is forbidden, so only a boundary inside it will do.
            opens[_draw(scratch, start, end, noise[1])] = True
            return
        for u in range(start + 1, end):
            scratch[u] -= whole
        scratch[end], start = -math.inf, end
    opens[_draw(scratch, _ZERO, size, noise[1])] = True
