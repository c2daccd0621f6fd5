"""Chooses the switch penalty and the emission weight from results on held-out meetings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.metrics.windows import ExtendedPk, ExtendedWindowDiff

PENALTIES = (3.0, 4.0, 6.0, 8.0, 11.0, 15.0)
WEIGHTS = (0.1, 0.15, 0.2, 0.3, 0.4, 0.55, 0.75, 1.0)
# The window metrics reward placing no boundary, so a setting must place at least this fraction of
# the marked number of boundaries.
LEAST_FRACTION = 0.75
FEW_MEETINGS = 5


class Setting(NamedTuple):
    """The cost of a switch, and the factor on the emissions' logarithms."""

    penalty: float
    weight: float


# This setting is used when there is nothing to tune on, and to break ties.
USUAL = Setting(6.0, 0.4)


class HeldOut(NamedTuple):
    """A marked meeting, with its emissions under models that never saw it."""

    document: segkit.Document
    reference: segkit.Segmentation
    emissions: Floats


class Trial(NamedTuple):
    """A setting's mean scores and number of boundaries over the held-out meetings."""

    setting: Setting
    epk: float
    ewd: float
    boundaries: float


Decoder = Callable[[Floats, Setting, segkit.Document], Ints]


def grid(meetings: int) -> list[Setting]:
    """The settings to try, given the number of training meetings."""
    # With very few meetings, holding one out makes the model much weaker. It then places enough
    # boundaries only at a penalty so low that the full model would place far too many.
    least = USUAL.penalty if meetings < FEW_MEETINGS else 0
    return [Setting(p, weight) for p in PENALTIES if p >= least for weight in WEIGHTS]


def splits(meetings: int, folds: int, seed: int) -> Iterator[tuple[list[int], list[int]]]:
    """For each fold that is not empty, the meetings to train on and those to hold out."""
    fold_of = np.random.default_rng(seed).permutation(meetings) % folds
    for fold in range(min(folds, meetings)):
        yield np.flatnonzero(fold_of != fold).tolist(), np.flatnonzero(fold_of == fold).tolist()


def trial(setting: Setting, meetings: Sequence[HeldOut], decode: Decoder) -> Trial:
    """Segment and score every meeting with one setting."""
    rows, metrics = [], (ExtendedPk(), ExtendedWindowDiff())
    for document, reference, emissions in meetings:
        boundaries = decode(emissions, setting, document)
        found = segkit.Segmentation.from_boundaries(boundaries, len(document))
        rows.append([*(m.score(reference, found, document) for m in metrics), len(boundaries)])
    return Trial(setting, *np.mean(rows, axis=0).tolist())


def best(trials: Sequence[Trial], marked: float) -> Trial:
    """The trial with the lowest ePk + eWD among those that place enough boundaries.

    `marked` is the mean number of marked boundaries. If no trial places enough, the one that comes
    closest is chosen.
    """

    def rank(candidate: Trial) -> tuple[float, float, float]:
        shortfall = max(0.0, LEAST_FRACTION * marked - candidate.boundaries)
        oddness = float(np.square(np.log(candidate.setting) - np.log(USUAL)).sum())
        return shortfall, candidate.epk + candidate.ewd, oddness

    return min(trials, key=rank)
