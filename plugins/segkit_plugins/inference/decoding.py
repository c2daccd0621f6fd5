"""Chooses one segmentation from a posterior, and gives each boundary a confidence."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.compiled import portable_kernel
from segkit_plugins.inference.constraints import feasible_counts
from segkit_plugins.inference.engine import DEFAULT_SPAN, candidates, solve
from segkit_plugins.inference.lattice import Lattice
from segkit_plugins.inference.posterior import PosteriorLike
from segkit_plugins.inference.prior_tables import PriorTables, support_of

# A boundary counts as correct if a true one is within this many words, which is about 30 seconds of
# speech.
NEAR_WORDS = 75
# This bonus is larger than any segmentation can gain, so it decides the result.
_DECISIVE = 100.0
_FEWEST_WORDS = 25


def _neighbourhoods(document: segkit.Document, words: int) -> tuple[Ints, Ints]:
    """For each utterance, the first and last boundary that count as near it."""
    offsets = document.words.offsets[:-1]
    # In a short text "near" must not reach across whole topics.
    near = min(words, document.size.words // 20)
    return np.searchsorted(offsets, offsets - near), np.searchsorted(
        offsets, offsets + near, "right"
    ) - 1


def nearby_probabilities(
    posterior: PosteriorLike, document: segkit.Document, words: int = NEAR_WORDS
) -> Floats:
    """The probability of a boundary within `words` of each utterance, with shape (utterances,)."""
    first, last = _neighbourhoods(document, words)
    return 1 - posterior.together((first - 1).clip(0), last)


@attrs.frozen
class Loss:
    """The error that `least_error` minimises, which combines Pk, WindowDiff and F1.

    It is Pk, plus a fraction of the extra errors that WindowDiff counts, minus a linear
    approximation of F1.

    Attributes:
        windowdiff: The fraction of WindowDiff's extra errors to add. Only windows with two
            boundaries are counted, and not those with more.
        f1: The weight of the F1 term. In that term, each boundary earns the probability that it is
            near a true one, minus `threshold`. A boundary that is near the previous one earns
            nothing.
        one_topic: A transcript is not split if the probability that it has only one topic is above
            this.
        near_words: How many words apart two boundaries may be and still count as near.
        usual_agreement: If it is set, `threshold` is scaled by the posterior's agreement with
            itself, divided by this. The agreement is the expected F1 of one draw against another.
            The best threshold for F1 rises with the F1 that can be reached, so a fixed one leaves
            a recording with weak evidence nearly uncut.
        unevenness: What a topic costs, as a fraction of one correct boundary, for each mean length
            by which it exceeds one and a half of them. If this is set, a topic of a few words
            costs a whole boundary. Pk overlooks both, but neither is any use as a chapter.
    """

    windowdiff: float = 1.0
    f1: float = 1.0
    threshold: float = 0.3
    one_topic: float = 1.0
    near_words: int = NEAR_WORDS
    usual_agreement: float | None = None
    unevenness: float = 0.0


def least_error(
    posterior: PosteriorLike,
    document: segkit.Document,
    options: segkit.Options,
    loss: Loss = Loss(),
    span: int = DEFAULT_SPAN,
) -> Ints:
    """The boundaries that have the lowest expected loss and obey the count and length limits."""
    size, segments = len(document), options.topics or posterior.expected_segments
    probabilities = posterior.boundary_probabilities()
    window = max(1, round(size / segments / 2))
    pairs = np.arange(max(0, size - window))
    broken = 1 - posterior.together(pairs, pairs + window)
    expected = np.cumsum(probabilities)
    several = np.clip(expected[pairs + window] - expected[pairs] - broken, 0, broken)
    # The first row is the gain from leaving a window without a boundary. The second is the gain
    # from giving it two boundaries instead of one. Both become running sums.
    gains = np.zeros((2, size + 1))
    gains[:, 1 : len(pairs) + 1] = 1 - 2 * broken, loss.windowdiff * (2 * several - broken)
    gains = np.cumsum(gains, axis=1) / max(1, len(pairs))

    # Neighbouring utterances are all near the same boundary, so the probability at the utterance
    # itself breaks the tie.
    nearby = nearby_probabilities(posterior, document, loss.near_words)
    hit, threshold = 0.8 * nearby + 0.2 * probabilities, loss.threshold
    if loss.usual_agreement:
        agreement = float(probabilities @ nearby / max(probabilities.sum(), 1e-9))
        threshold *= agreement / loss.usual_agreement
    scale = loss.f1 / max(1.0, segments - 1)
    first, _ = _neighbourhoods(document, loss.near_words)
    earned, shared = np.append(scale * hit, 0.0), np.append(first[(first - 1).clip(0)], size)

    whole = posterior.together(np.array([0]), np.array([size - 1]))[0]

    def solver(lattice: Lattice) -> Ints:
        _add_gains(lattice.scores, lattice.nodes, gains, window, earned, shared, scale * threshold)
        if loss.unevenness:
            words = np.arange(document.size.words + 1)
            excess = np.maximum(words * segments / len(words) - 1.5, 0)
            is_tiny = words < min(_FEWEST_WORDS, len(words) / segments / 4)
            lattice.add_by_length(
                document.words.offsets, -scale * (loss.unevenness * excess + is_tiny)
            )
        if lattice.scores.shape[1] == len(lattice.nodes) - 1:
            # A result with no boundary has an F1 of 1 if the truth has none either, and of 0
            # otherwise. The linear approximation misses this, so it is added here.
            lattice.scores[-1, -1] += (
                _DECISIVE if whole > loss.one_topic else loss.f1 * (whole - 0.5)
            )
        return lattice.best()

    return solve(document, _within_support(options), solver, _likely(document, probabilities), span)


def most_probable(chances: Floats, document: segkit.Document, options: segkit.Options) -> Ints:
    """The most probable boundaries that obey the length limits, and that no prior forbids.

    Their number comes from the options' count. Without one, it is the expected number.
    """
    count = options.topics or round(float(chances.sum())) + 1
    if options.min_length is None and options.max_length is None:
        highest = np.sort(np.argsort(-chances[1:], kind="stable")[: count - 1]) + 1
        if PriorTables.of(options.priors, document).allows(highest):
            return highest
    if not options.topics and (feasible := feasible_counts(document, options)):
        count = min(max(count, feasible[0]), feasible[-1])
    limits = attrs.evolve(_within_support(options), topics=count)
    return solve(
        document,
        limits,
        lambda lattice: lattice.with_boundary_scores(chances).best(),
        _likely(document, chances),
    )


def _likely(document: segkit.Document, chances: Floats) -> Ints:
    places = candidates(document, chances, 20)
    return np.asarray(places[chances[places] > 0])


def _within_support(options: segkit.Options) -> segkit.Options:
    """The same options, with priors that only forbid segmentations and no longer weigh them."""
    return attrs.evolve(options, priors=tuple(map(support_of, options.priors)))


@portable_kernel
def _add_gains(
    scores: Floats,
    nodes: Ints,
    gains: Floats,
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
                gain += gains[0, end - window] - gains[0, start]
            elif end < nodes[-1]:
                gain += gains[1, start] - gains[1, end - window if end > window else 0]
            if start == 0 or start < shared[end]:
                gain += earned[end]
            scores[node, b] += gain


def with_confidence(
    boundaries: Ints,
    posterior: PosteriorLike,
    document: segkit.Document,
    evidence: Mapping[str, Floats] | None = None,
    **fields: Any,
) -> segkit.Segmentation:
    """A segmentation that carries the posterior's probabilities and confidences.

    `evidence` holds each feature's log odds at each of the boundaries.
    """
    nearby = nearby_probabilities(posterior, document)
    first, *rest = segkit.Segmentation.from_boundaries(boundaries, len(document)).segments
    for index, segment in enumerate(rest):
        found = {name: round(float(odds[index]), 2) for name, odds in (evidence or {}).items()}
        confidence = round(float(nearby[segment.start_index]), 4)
        rest[index] = attrs.evolve(
            segment, confidence=confidence, details={"evidence": found} if found else {}
        )
    return segkit.Segmentation((first, *rest), posterior.boundary_probabilities(), **fields)
