"""What the engine weighs: each candidate, and each segment's words and length."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.compiled import portable_kernel
from segkit_plugins.features.word_windows import gaps
from segkit_plugins.inference import DEFAULT_SPAN, Lattice, add_stream
from segkit_plugins.segmenters.crf.granularity import (
    SIZES,
    capped_size,
    granularity_measures,
    usual_length,
)
from segkit_plugins.segmenters.crf.local_cues import local_cue_columns

Weights = Mapping[str, float]

COHESIONS = ("recurring", "content")

_ECHO_WORDS = 40
_KNOTS = (100, 250, 600, 2000, 6000)
# Knots for a topic's log length over the usual one, and for a candidate's log share of the topics.
_RELATIVE_KNOTS = (-2, -1, 0, 1)
_SHARE_KNOTS = (-3, -1.5, 0)


def peaks(document: segkit.Document, scores: Floats, spacing: int) -> Ints:
    """The boundaries that score highest within `spacing` words; all of them for 0."""
    keep = np.ones(len(document), np.bool_)
    if reach := min(spacing, document.size.words // 150):
        _suppress(scores, document.words.offsets, reach, np.zeros(len(document), np.int64), keep)
    return np.flatnonzero(keep[1:]) + 1


@portable_kernel
def _suppress(scores: Floats, places: Ints, reach: int, stack: Ints, keep: segkit.Bools) -> None:
    depth = 0
    for u in range(1, len(scores)):
        while depth and scores[stack[depth - 1]] < scores[u]:
            depth -= 1
            if places[u] - places[stack[depth]] < reach:
                keep[stack[depth]] = False
        if depth and places[u] - places[stack[depth - 1]] < reach:
            keep[u] = False
        stack[depth] = u
        depth += 1


def nearest(document: segkit.Document, boundaries: Ints, utterances: Ints) -> Ints:
    """For each utterance, the index of the boundary that is nearest in words."""
    places = document.words.offsets + np.linspace(0, 0.5, len(document) + 1)
    return np.searchsorted(
        (places[boundaries[1:]] + places[boundaries[:-1]]) / 2, places[utterances]
    )


def boundary_columns(
    document: segkit.Document, scores: Floats, boundaries: Ints
) -> dict[str, Floats]:
    """Each of shape (boundaries,). A candidate stands for all the utterances nearest to it."""
    ones, words = np.ones(len(boundaries)), max(1, document.size.words)
    if len(boundaries) == 0:
        return {}
    odds = np.exp((scores[1:] - _median(scores[1:])).clip(-30, 30))
    mass = np.bincount(
        nearest(document, boundaries, np.arange(1, len(document))), odds, len(boundaries)
    )
    # The log of its share of the boundaries, were there one in every 1,000 words.
    share = np.log(mass / odds.sum() * words / 1000)
    # The same, were there as many boundaries as a recording of this size usually has.
    of_topics = share - 0.7 * math.log(min(words, SIZES[1]) / 1000)
    return {
        **{name: ones * value for name, value in granularity_measures(document).items()},
        "contrast": ones * math.log(odds.mean()),
        "share": share,
        "high share": np.maximum(share + 2, 0),
        **{f"share over {knot}": np.maximum(of_topics - knot, 0) for knot in _SHARE_KNOTS},
        **local_cue_columns(document, scores, boundaries),
    }


def length_columns(document: segkit.Document, lengths: Ints) -> Iterator[tuple[str, Floats]]:
    """Piecewise linear functions of the log length, in words and relative to the usual one."""
    logs = np.log(np.maximum(lengths, 30.0))
    for knot in _KNOTS:
        yield f"under {knot}", np.minimum(logs - math.log(knot), 0)
    relative = np.log(np.maximum(lengths, 20.0) / usual_length(document))
    for knot in _RELATIVE_KNOTS:
        yield f"relative under {knot}", np.minimum(relative - knot, 0)
    yield "root share", np.sqrt(lengths / capped_size(document))
    yield "whole", (lengths == document.size.words) * 1.0
    yield "whole size", (lengths == document.size.words) * math.log(capped_size(document) / 1000)


def add_cohesion(lattice: Lattice, document: segkit.Document, weights: Weights) -> None:
    """Add the marginal likelihood of each segment's content words, in two ways.

    `recurring` skips words that only echo the last sentence or two. `content` counts for more in a
    short meeting, where it decides whether there are topics at all.
    """
    content, words = document.content, document.size.words
    kept = (
        gaps(content.ids, document.content_places, len(content.vocabulary), words)[0] > _ECHO_WORDS
    )
    recurring = segkit.Terms(
        content.ids[kept], np.append(0, np.cumsum(kept))[content.offsets], content.vocabulary
    )
    add_stream(lattice, recurring, 0.1, 100.0, DEFAULT_SPAN, weights.get("recurring", 0.0))
    scale = (SIZES[0] / min(max(words, 100), SIZES[1])) ** 0.7
    add_stream(lattice, content, 0.3, 20.0, DEFAULT_SPAN, scale * weights.get("content", 0.0))


def add_all(
    lattice: Lattice, document: segkit.Document, scores: Floats, weights: Weights
) -> Floats:
    """Add the segments' weighted potentials to the lattice, and return each boundary's."""
    add_cohesion(lattice, document, weights)
    lengths = np.arange(document.size.words + 1)
    table = sum(
        weights.get(name, 0.0) * values for name, values in length_columns(document, lengths)
    )
    lattice.add_by_length(document.words.offsets, np.asarray(table))
    at_boundaries = np.zeros(len(document))
    for name, values in boundary_columns(document, scores, lattice.nodes[1:-1]).items():
        at_boundaries[lattice.nodes[1:-1]] += weights.get(name, 0.0) * values
    return at_boundaries


def _median(values: Floats) -> float:
    """`np.median`, whose first call imports masked arrays, which takes as long as segmenting."""
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
