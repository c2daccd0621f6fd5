"""From a posterior to one segmentation, with a confidence for each boundary."""

from __future__ import annotations

from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference.compiled import kernel
from segkit_plugins.inference.engine import DEFAULT_SPAN, candidates, solve
from segkit_plugins.inference.lattice import Lattice
from segkit_plugins.inference.posterior import Posterior

# A boundary is right if a true one is this near: about 30 seconds of speech.
NEAR_WORDS = 75


def _neighbourhoods(document: segkit.Document, near: int) -> tuple[Ints, Ints]:
    """For each utterance, the first and last boundary that count as near it."""
    offsets = document.words.offsets[:-1]
    # In a short text "near" must not reach across whole topics.
    near = min(near, document.size.words // 20)
    return np.searchsorted(offsets, offsets - near), np.searchsorted(
        offsets, offsets + near, "right"
    ) - 1


def nearby_probabilities(
    posterior: Posterior, document: segkit.Document, near: int = NEAR_WORDS
) -> Floats:
    """Shape (utterances,): the chance of a boundary within `near` words of each utterance."""
    first, last = _neighbourhoods(document, near)
    return 1 - posterior.together((first - 1).clip(0), last)


def least_error(
    posterior: Posterior,
    document: segkit.Document,
    options: segkit.Options,
    *,
    f1_weight: float = 1.0,
    threshold: float = 0.3,
    near: int = NEAR_WORDS,
    span: int = DEFAULT_SPAN,
) -> Ints:
    """The boundaries of least expected error that obey the options' count and lengths.

    The error is Pk less `f1_weight` times a linear stand-in for F1, in which a boundary earns its
    chance of being near a true one, less `threshold`. A boundary near the last one earns nothing.
    """
    size, segments = len(document), options.topics or posterior.expected_segments
    window = max(1, round(size / segments / 2))
    pairs = np.arange(max(0, size - window))
    # What Pk gains when the hypothesis keeps each pair of utterances together.
    kept = (2 * posterior.together(pairs, pairs + window) - 1) / max(1, len(pairs))
    gained = (
        np.pad(np.cumsum(kept), (1, size - len(pairs)), "edge")
        if len(pairs)
        else np.zeros(size + 1)
    )
    gained[0] = 0

    probabilities = posterior.boundary_probabilities()
    # The exact place breaks the tie between neighbours that are all near the same boundary.
    hit = 0.8 * nearby_probabilities(posterior, document, near) + 0.2 * probabilities
    scale = f1_weight / max(1.0, segments - 1)
    first, _ = _neighbourhoods(document, near)

    def solver(lattice: Lattice) -> Ints:
        earned = np.append(scale * hit, 0.0)
        shared = np.append(first[(first - 1).clip(0)], size)
        _add_gains(lattice.scores, lattice.nodes, gained, window, earned, shared, scale * threshold)
        return lattice.best()

    likely = candidates(document, probabilities, 20)
    likely = likely[probabilities[likely] > 0]
    return solve(document, _within_support(options), solver, likely, span)


def _within_support(options: segkit.Options) -> segkit.Options:
    """The options with priors that weigh nothing but still forbid what they forbade."""
    return attrs.evolve(options, priors=tuple(_support(prior) for prior in options.priors))


def _support(prior: segkit.BoundaryPrior) -> segkit.BoundaryPrior:
    class Support(segkit.BoundaryPrior):
        unit = prior.unit

        def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
            return np.where(np.isfinite(prior.log_count(counts, size)), 0.0, -np.inf)

        def log_length(self, lengths: Ints, size: segkit.Size) -> Floats:
            return np.where(np.isfinite(prior.log_length(lengths, size)), 0.0, -np.inf)

    return Support()


@kernel
def _add_gains(
    scores: Floats,
    nodes: Ints,
    gained: Floats,
    window: int,
    earned: Floats,
    shared: Ints,
    cost: float,
) -> None:
    for node in range(1, len(nodes)):
        end = nodes[node]
        for b in range(node if node < scores.shape[1] else scores.shape[1]):
            start = nodes[node - 1 - b]
            gain = -cost
            if end - start > window:
                gain += gained[end - window] - gained[start]
            if start == 0 or start < shared[end]:
                gain += earned[end]
            scores[node, b] += gain


def with_confidence(
    boundaries: Ints, posterior: Posterior, document: segkit.Document, **fields: Any
) -> segkit.Segmentation:
    """A segmentation that carries the posterior's boundary probabilities and confidences."""
    nearby = nearby_probabilities(posterior, document)
    first, *rest = segkit.Segmentation.from_boundaries(boundaries, len(document)).segments
    rest = [attrs.evolve(s, confidence=round(float(nearby[s.start_index]), 4)) for s in rest]
    return segkit.Segmentation((first, *rest), posterior.boundary_probabilities(), **fields)
