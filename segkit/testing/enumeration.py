"""Slow, plain answers to compare compiled code with."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np

from segkit.data.document import Document
from segkit.interfaces import BoundaryPrior


def all_segmentations(size: int) -> Iterator[tuple[int, ...]]:
    """The boundaries of each of the 2 ** (size - 1) segmentations."""
    for count in range(size):
        yield from combinations(range(1, size), count)


def log_prior(
    priors: Sequence[BoundaryPrior], boundaries: Sequence[int], document: Document
) -> float:
    """The summed log weight that some priors give one segmentation."""
    edges, total = [0, *boundaries, len(document)], 0.0
    for prior in priors:
        positions = document.positions(prior.unit)
        lengths = np.diff(np.rint(positions[edges] - positions[0])).astype(np.int64).clip(1)
        total += prior.log_count(np.array([len(lengths)]), document.size)[0]
        total += prior.log_length(lengths, document.size).sum()
        if "log_position" in prior.defined_methods:
            total += np.asarray(prior.log_position(document))[list(boundaries)].sum()
        if "segment_scorer" in prior.defined_methods:
            scorer = prior.segment_scorer(document)
            total += sum(scorer(np.array([a]), np.array([b]))[0] for a, b in pairwise(edges))
    return float(total)
