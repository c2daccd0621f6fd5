"""Builds a document's lattice from its candidate boundaries, limits, priors and count."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference.constraints import allowed_starts, feasible_counts, impossible
from segkit_plugins.inference.lattice import Lattice, NoSegmentation
from segkit_plugins.inference.prior_tables import PriorTables

Answer = TypeVar("Answer")

DEFAULT_SPAN = 15_000
MAX_CELLS = 2**28
MAX_STEPS = 10**11
# With fewer candidates than this, pruning them would save too little time to matter.
_FEWEST_CANDIDATES = 300


def candidates(document: segkit.Document, promise: Floats, spacing: int) -> Ints:
    """The candidate boundaries: the most promising utterance in each stretch of `spacing` words.

    `promise` has the shape (utterances,) and ranks the utterances. If `spacing` is 0 or the
    document is short, every utterance but the first is a candidate.
    """
    offsets = document.words.offsets
    spacing = min(spacing, int(offsets[-1]) // _FEWEST_CANDIDATES)
    if spacing == 0 or len(document) <= _FEWEST_CANDIDATES:
        return np.arange(1, len(document))
    stretches = offsets[1:-1] // spacing
    order = np.lexsort((-promise[1:], stretches))
    return np.asarray(order[np.diff(stretches, prepend=-1) > 0] + 1, np.int64)


def solve(
    document: segkit.Document,
    options: segkit.Options,
    solver: Callable[[Lattice], Answer],
    boundaries: Ints,
    span: int = DEFAULT_SPAN,
) -> Answer:
    """Run `solver` on the lattice that holds the options' limits, count and priors.

    Args:
        document: The document to segment.
        options: The count, length limits and priors to apply.
        solver: A function that adds the segmenter's scores to the lattice and returns an answer. It
            is called again on a larger lattice if no segmentation fits.
        boundaries: The candidate boundaries, ascending. Positions that a prior favours are added.
            If no segmentation fits them, every utterance becomes a candidate.
        span: The length in words of the longest segment to consider. It is raised if the options
            need longer segments.
    """
    if options.topics and options.topics not in feasible_counts(document, options):
        raise impossible(document, options)
    priors = PriorTables.of(options.priors, document)
    everywhere = np.arange(1, len(document))
    attempts = [
        (priors.with_favoured(boundaries), span),
        (everywhere, span),
        (everywhere, document.size.words),
    ]
    for inner, longest in attempts:
        try:
            return solver(_lattice(document, options, priors, inner, longest))
        except NoSegmentation:
            if not feasible_counts(document, options):
                break
    raise impossible(document, options)


def _lattice(
    document: segkit.Document,
    options: segkit.Options,
    priors: PriorTables,
    boundaries: Ints,
    span: int,
) -> Lattice:
    nodes = np.concatenate(([0], boundaries, [len(document)])).astype(np.int64)
    earliest, latest = allowed_starts(document, options)
    if options.topics:
        span = max(span, 3 * document.size.words // options.topics)
    # The span is measured from the shortest allowed segment, so that it cannot rule out every
    # segment.
    offsets, index = document.words.offsets, np.arange(len(nodes))
    nearest = np.searchsorted(nodes, latest[nodes], "right") - 1
    within_span = np.searchsorted(offsets[nodes], offsets[nodes[nearest.clip(0)]] - span)
    farthest = np.maximum(np.searchsorted(nodes, earliest[nodes]), within_span)
    band = max(1, int((index - farthest).max()))

    slope, counts = priors.per_segment, None
    if options.topics:
        counts = np.append(np.full(options.topics, -np.inf), priors.counts[options.topics])
    elif slope is None:
        allowed = np.flatnonzero(np.isfinite(priors.counts[: len(nodes)]))
        counts = priors.counts[: allowed.max(initial=1) + 1]
    rows = 1 if counts is None else len(counts)
    if len(nodes) * max(band, rows) > MAX_CELLS or len(nodes) * band * rows > MAX_STEPS:
        raise segkit.OptionError(
            f"{document.name} is too long for these options: {len(nodes):,} candidate boundaries, "
            f"{band:,} to a topic and {rows:,} counts. Split it, set --max-length, or drop the "
            "count and any prior on it"
        )

    back = np.arange(band)
    inside = (back >= (index - 1 - nearest)[:, None]) & (back < (index - farthest)[:, None])
    scores = np.where(inside, slope if counts is None and slope else 0.0, -np.inf)
    lattice = Lattice(nodes, scores, np.zeros(len(nodes)), counts)
    priors.add_to(lattice)
    return lattice
