"""A distribution over segmentations, kept as the probability of each possible segment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

import attrs
import numpy as np

from segkit import Floats, Ints


class PosteriorLike(Protocol):
    """What the decoders need from a distribution over segmentations. `Posterior` is one."""

    @property
    def expected_segments(self) -> float: ...

    def boundary_probabilities(self) -> Floats: ...

    def together(self, first: Ints, last: Ints) -> Floats: ...


@attrs.frozen(eq=False)
class Posterior:
    """A distribution over the segmentations of `size` utterances.

    The segment `starts[n]:ends[n]` is in the segmentation with probability `weights[n]`.
    """

    size: int
    starts: Ints
    ends: Ints
    weights: Floats

    @classmethod
    def of_samples(cls, samples: Sequence[Ints], size: int) -> Posterior:
        """The distribution of some samples, each of which is an array of ascending boundaries."""
        starts = np.concatenate([np.append(0, sample) for sample in samples]).astype(np.int64)
        ends = np.concatenate([np.append(sample, size) for sample in samples]).astype(np.int64)
        return cls(size, starts, ends, np.full(len(starts), 1 / len(samples)))

    @property
    def expected_segments(self) -> float:
        """The mean number of segments."""
        return float(self.weights.sum())

    @property
    def whole(self) -> float:
        """The probability that there is no boundary."""
        return float(self.weights[(self.starts == 0) & (self.ends == self.size)].sum())

    def boundary_probabilities(self) -> Floats:
        """The probability that each utterance opens a segment. It is 0 for the first utterance."""
        probabilities = np.bincount(self.starts, self.weights, self.size).astype(np.float64)
        probabilities[0] = 0
        return probabilities.clip(0, 1)

    def together(self, first: Ints, last: Ints) -> Floats:
        """For each n, the probability that utterances `first[n]` and `last[n]` are in one segment.

        Neither array may decrease, and `first[n]` must be at most `last[n]`.
        """
        begin = np.searchsorted(first, self.starts)
        end = np.maximum(begin, np.searchsorted(last, self.ends))
        steps = np.bincount(begin, self.weights, len(first) + 1)
        steps = steps - np.bincount(end, self.weights, len(first) + 1)
        return np.cumsum(steps[:-1], dtype=np.float64).clip(0, 1)
