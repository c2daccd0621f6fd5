"""Turns the posterior into the chance that a person would mark a boundary at about that place."""

from collections.abc import Sequence

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference import Posterior, nearby_probabilities

_SECONDS = 30
_UTTERANCES = 2


def tolerance(document: segkit.Document) -> tuple[Ints, Ints]:
    """For each utterance, the first and the last mark that would count as the same boundary.

    That is within 30 seconds if the transcript has starts and ends, and else within two utterances.
    """
    if all(u.start is not None and u.end is not None for u in document.utterances):
        starts = document.timeline.starts
        first = np.searchsorted(starts, starts - _SECONDS)
        return first, np.searchsorted(starts, starts + _SECONDS, "right") - 1
    index = np.arange(len(document))
    return (index - _UTTERANCES).clip(0), (index + _UTTERANCES).clip(None, len(document) - 1)


def calibration_inputs(posterior: Posterior, document: segkit.Document, found: Ints) -> Floats:
    """Shape (boundaries, 3): the log odds of a boundary nearby, 1, and those within tolerance."""
    first, last = tolerance(document)
    within = 1 - posterior.together((first[found] - 1).clip(0), last[found])
    nearby = nearby_probabilities(posterior, document)[found]
    return np.column_stack([_logit(nearby), np.ones(len(found)), _logit(within)])


def calibrated(
    segmentation: segkit.Segmentation, inputs: Floats, coefficients: Sequence[float]
) -> segkit.Segmentation:
    """The segmentation with confidences from a logistic regression on `calibration_inputs`."""
    first, *rest = segmentation.segments
    chances = (1 / (1 + np.exp(-inputs @ coefficients))).round(4).tolist()
    rest = [attrs.evolve(s, confidence=c) for s, c in zip(rest, chances, strict=True)]
    return attrs.evolve(segmentation, segments=(first, *rest))


def _logit(chances: Floats) -> Floats:
    bounded = chances.clip(1e-3, 1 - 1e-3)
    return np.asarray(np.log(bounded / (1 - bounded)))
