"""Turns a curve of similarities into boundaries, by finding and choosing its deepest dips."""

import heapq
from itertools import pairwise
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.features.utterance_windows import around
from segkit_plugins.inference import allowed_starts, candidates, solve

HONOURED = frozenset({"topics", "min_length", "max_length"})
# To meet a length limit, one extra place in each stretch of this many words may become a boundary.
# If that is not enough, any utterance may.
_SPACING = 100
# A dip of this depth has the probability 1/2, and is always kept. A relative cutoff alone would
# drop some dips even when all of them are deep.
_LIKELY_DEPTH = np.log(2) / 2


def optional_length_parameter(help: str) -> Any:
    """A field for a `segkit.Length` such as `30s`, or None for one that suits the input."""
    return attrs.field(
        default=None,
        converter=attrs.converters.optional(segkit.Length.parse),
        metadata={"help": help},
    )


def capped_words(words: int, fraction: float, document: segkit.Document, topics: int | None) -> int:
    """`words`, capped at a fraction of the mean topic length so that short topics can be found.

    If the number of topics is not given, it is assumed to be four.
    """
    return max(1, min(words, int(fraction * document.size.words / (topics or 4))))


def spaced(peaks: Floats, document: segkit.Document, apart: segkit.Length) -> Floats:
    """Keep the peaks from the highest down, and drop any within `apart` of one that is kept."""
    first, last = (ends.tolist() for ends in around(document, apart))
    places = np.flatnonzero(peaks)
    kept, silenced = np.zeros(len(peaks)), np.zeros(len(peaks), np.bool_)
    for place in places[np.argsort(-peaks[places], kind="stable")].tolist():
        if not silenced[place]:
            kept[place] = peaks[place]
            silenced[first[place] : last[place]] = True
    return kept


def at_dips(
    depths: Floats,
    similarities: Floats,
    document: segkit.Document,
    options: segkit.Options,
    *,
    floor: float,
    cutoff: float,
) -> segkit.Segmentation:
    """Split at the deepest dips. A dip's probability is 1 - exp(-2 * depth).

    Args:
        depths: Shape (utterances,): the depth of the dip at each utterance, or 0.
        similarities: Shape (utterances,): the curve, which places the remaining boundaries if there
            are too few dips.
        document: What to segment.
        options: Its count and lengths are obeyed.
        floor: If no count is given, dips shallower than this are dropped.
        cutoff: Of the remaining dips, keep those whose depth is at least this many standard
            deviations above the mean, and all whose probability is at least 1/2.
    """
    deep = depths[(depths >= floor) & (depths > 0)]
    least = min(deep.mean() + cutoff * deep.std(), _LIKELY_DEPTH) if len(deep) else 0
    count = int((deep >= least - 1e-9).sum())
    boundaries = choose(depths, -similarities, count, document, options)
    # This is roughly the fraction of the dips of each depth, in the training meetings, that have a
    # marked boundary nearby.
    chances = -np.expm1(-2 * depths)
    return segkit.Segmentation.from_boundaries(boundaries, len(document), probabilities=chances)


def choose(
    peaks: Floats, promise: Floats, count: int, document: segkit.Document, options: segkit.Options
) -> Ints:
    """The boundaries at the highest peaks that obey the options' count and lengths.

    Args:
        peaks: Shape (utterances,): a height up to 1 at each place that merits a boundary, else 0.
        promise: Shape (utterances,): ranks the other places, for when the peaks do not suffice.
        count: How many peaks to take if the options give no count.
        document: What to segment.
        options: Its count and lengths are obeyed.
    """
    places = np.flatnonzero(peaks[1:]) + 1
    ranked = places[np.argsort(-peaks[places], kind="stable")]
    chosen = np.sort(ranked[: options.topics - 1 if options.topics else count])
    if options.topics:
        chosen = _split_longest(chosen, options.topics, promise, document)
    starts, ends = np.append(0, chosen), np.append(chosen, len(document))
    earliest, latest = allowed_starts(document, options)
    if ((earliest[ends] <= starts) & (starts <= latest[ends])).all():
        return chosen

    # Only the chosen places have a positive score, so that no boundary is added unless the limits
    # need it.
    gains = peaks - 1.01 + 0.001 * (promise - promise.max()) / (np.ptp(promise) or 1)
    gains[chosen] = peaks[chosen] + 0.001
    allowed = np.union1d(np.union1d(places, chosen), candidates(document, gains, _SPACING))
    # Around a long silence, the candidates can be further apart than the maximum length. Every
    # utterance in such a stretch then becomes a candidate.
    edges = np.concatenate(([0], allowed, [len(document)]))
    too_far = np.repeat(edges[:-1] < earliest[edges[1:]], np.diff(edges))
    allowed = np.union1d(allowed, np.flatnonzero(too_far[1:]) + 1)
    return solve(
        document, options, lambda lattice: lattice.with_boundary_scores(gains).best(), allowed
    )


def _split_longest(
    boundaries: Ints, topics: int, promise: Floats, document: segkit.Document
) -> Ints:
    """Split the longest segment at the best place in its middle half, until there are enough."""
    # Each utterance counts as one extra word, so that an utterance without words has a length.
    positions = document.words.offsets + np.arange(len(document) + 1)

    def entry(start: int, end: int) -> tuple[int, int, int]:
        return -int(positions[end] - positions[start]) if end - start > 1 else 0, start, end

    segments = sorted(entry(*ends) for ends in pairwise([0, *boundaries.tolist(), len(document)]))
    while len(segments) < topics:
        _, start, end = heapq.heappop(segments)
        inner = np.arange(start + 1, end)
        # This is 0 at the segment's middle and 1 at its ends.
        aside = abs(2 * (positions[inner] - positions[start]) / np.ptp(positions[[start, end]]) - 1)
        cut = int(inner[np.lexsort((aside, -promise[inner], aside.clip(0.5)))[0]])
        heapq.heappush(segments, entry(start, cut))
        heapq.heappush(segments, entry(cut, end))
    return np.array(sorted(start for _, start, _ in segments)[1:], np.int64)
