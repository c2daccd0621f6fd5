"""The Gibbs sweep over topic assignments (equation 3), by exact rejection sampling.

In a plain sweep, each token must wait for a division that depends on the previous token. Here a
topic is proposed from upper bounds on the factor (n_st + alpha) / (n_t + W beta), which seldom
change. It is accepted with a probability equal to the true factor divided by its bound. The
processor can then work on several tokens at once, and each draw is still exact.
"""

import numpy as np
from numpy.typing import NDArray

from segkit import Floats, Ints
from segkit_plugins.compiled import kernel, subroutine

Indexes = NDArray[np.uint32]

_HEADROOM = 1.01
_STEP, _MIX_1, _MIX_2 = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_27, _30, _31, _32, _LOW = map(np.uint64, (27, 30, 31, 32, 2**32 - 1))


@subroutine
def _is_below(a: float, b: float) -> np.uint64:
    """1 if a < b, for floats that are not negative.

    It compares their bits as integers, because the processor's floating-point units are busy.
    """
    return np.uint64(np.float64(a).view(np.uint64) < np.float64(b).view(np.uint64))


@kernel
def sweep_tokens(
    lanes: tuple[int, ...],
    words: Indexes,
    assigned: Indexes,
    offsets: Ints,
    opens: NDArray[np.bool_],
    running: NDArray[np.int32],
    word_topic: Floats,
    work: Floats,
    alpha: float,
    word_mass: float,
    seed: np.uint64,
) -> None:
    """Redraw every token's topic.

    Args:
        lanes: One item for each topic. As part of the type, it lets the compiler unroll loops.
        words: Shape (tokens,): each token's word.
        assigned: Shape (tokens,): each token's topic. It is updated in place.
        offsets: Shape (utterances + 1,): each utterance's first token.
        opens: Shape (utterances + 1,): true at both ends and at boundaries.
        running: Shape (utterances + 1, topics): the topic counts before each utterance. It is not
            changed.
        word_topic: Shape (types * topics,): each word's count in each topic, plus beta. It is
            updated in place.
        work: Shape (3, topics): working space.
        alpha: The Dirichlet's weight on each topic.
        word_mass: The size of the vocabulary, W, times beta.
        seed: The seed of a SplitMix64 random number generator.
    """
    topics, half = np.uint64(len(lanes)), len(lanes) // 2
    in_segment, in_all, bound = work[0], work[1], work[2]
    for t in range(len(lanes)):
        in_all[t] = running[-1, t] + word_mass
    start = 0
    for end in range(1, len(opens)):
        if not opens[end]:
            continue
        for t in range(len(lanes)):
            in_segment[t] = running[end, t] - running[start, t] + alpha
            bound[t] = _HEADROOM * in_segment[t] / in_all[t]
        for token in range(np.uint64(offsets[start]), np.uint64(offsets[end])):
            row, old = words[token] * topics, assigned[token]
            word_topic[row + old] -= 1.0
            in_segment[old] -= 1.0
            in_all[old] -= 1.0
            # Taking a token out raises the factor only if the factor is above 1.
            if alpha > word_mass and in_segment[old] > bound[old] * in_all[old]:
                bound[old] = _HEADROOM * in_segment[old] / in_all[old]
            while True:
                seed += _STEP
                bits = (seed ^ (seed >> _30)) * _MIX_1
                bits = (bits ^ (bits >> _27)) * _MIX_2
                bits ^= bits >> _31
                # Two sums, one from each end, can run in parallel. They start at -0.0 because the
                # compiler can skip adding that, but not 0.0.
                low = high = -0.0
                for t in range(half):
                    low += word_topic[row + np.uint64(t)] * bound[t]
                for t in range(len(lanes) - 1, half - 1, -1):
                    high += word_topic[row + np.uint64(t)] * bound[t]
                below = (low + high) * (np.int64(bits >> _32) * 2.0**-32)
                above = (low + high) - below
                low = high = -0.0
                new = np.uint64(0)
                for t in range(half):
                    low += word_topic[row + np.uint64(t)] * bound[t]
                    new += _is_below(low, below)
                for t in range(len(lanes) - 1, half, -1):
                    high += word_topic[row + np.uint64(t)] * bound[t]
                    new += _is_below(above, high)
                ceiling = bound[new] * in_all[new]
                if np.int64(bits & _LOW) * 2.0**-32 * ceiling < in_segment[new]:
                    break
                bound[new] = _HEADROOM * in_segment[new] / in_all[new]
            assigned[token] = new
            word_topic[row + new] += 1.0
            in_segment[new] += 1.0
            in_all[new] += 1.0
            if in_segment[new] > bound[new] * in_all[new]:
                # A topic that grew may grow again: leave room for one more token.
                bound[new] = _HEADROOM * (in_segment[new] + 1.0) / in_all[new]
        start = end


@kernel
def count_topics(
    lanes: tuple[int, ...], utterance_of: Indexes, assigned: Indexes, running: NDArray[np.int32]
) -> None:
    """Fill `running`, which starts as zeros, with the topic counts before each utterance."""
    for token in range(len(assigned)):
        running[utterance_of[token] + np.uint32(1), assigned[token]] += 1
    for u in range(1, len(running)):
        for t in range(len(lanes)):
            running[u, t] += running[u - 1, t]
