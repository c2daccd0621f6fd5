"""Training: the network, then the engine's weights and the confidences on held-out scores."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import optimize, special

import segkit
from segkit import Floats
from segkit_plugins.inference import NEAR_WORDS, Loss, least_error, nearby_probabilities
from segkit_plugins.segmenters.crf.network import Network
from segkit_plugins.segmenters.crf.state import EngineWeights, State, logit
from segkit_plugins.segmenters.crf.training.examples import Example
from segkit_plugins.segmenters.crf.training.initial_network import initial_network
from segkit_plugins.segmenters.crf.training.negative_sampling import SampledRows
from segkit_plugins.segmenters.crf.training.network import Hyperparameters, fit_network
from segkit_plugins.segmenters.crf.training.potentials import (
    FIRST_WEIGHTS,
    LatticeExample,
    fit_potentials,
)

_FOLDS = 4
# How many boundaries the starting calibration is worth.
_PRIOR_STRENGTH_OF_CALIBRATION = 3.0


def fit(
    examples: Sequence[Example],
    base: State | None,
    options: segkit.Options,
    loss: Loss,
    spacing: int,
) -> State:
    """A model of the examples, which starts from `base` if there is one."""
    network, held_out = _cross_fitted_network(examples, base, options.seed)
    levels = list(base.levels) if base else []
    nested = {
        e.meeting for e in examples if e.reference.flattened().boundaries != e.reference.boundaries
    }
    # A prior that reads the transcript would not find its places, times or fields in a variant.
    variants = all(p.defined_methods <= {"log_count", "log_length"} for p in options.priors)
    for depth in range(2 if nested else 1):
        lattices = {}
        for example, scores in zip(examples, held_out, strict=True):
            if not (example.original or (variants and _suits(example, options))):
                continue
            marks = (example.reference.flattened() if depth else example.reference).boundaries
            if depth == 0 or (example.meeting in nested and marks != example.reference.boundaries):
                marked_lattice = LatticeExample.of(
                    example.document, marks, scores, example.weight, options, spacing
                )
                if marked_lattice is not None:
                    lattices[marked_lattice] = (example, marks)
        guess = EngineWeights(levels[0].weights if levels else FIRST_WEIGHTS, {})
        level = fit_potentials(list(lattices), levels[depth] if depth < len(levels) else guess)
        levels[depth : depth + 1] = [_calibrated(level, lattices, options, loss)]
    return State(network, tuple(levels))


def _suits(example: Example, options: segkit.Options) -> bool:
    return all(prior.needs <= example.document.provides for prior in options.priors)


def _cross_fitted_network(
    examples: Sequence[Example], base: State | None, seed: int
) -> tuple[Network, list[Floats]]:
    """The network, and each example's scores from one that did not see its corpus, or its meeting.

    Weights fitted on those trust the network only as far as it transfers.
    """
    rng, recipe = np.random.default_rng(seed), Hyperparameters()
    start = initial_network(examples, base.network if base else None, recipe.units)
    rows = [SampledRows.of(example, start, rng) for example in examples]
    groups: list[str | int] = [example.corpus for example in examples]
    if not 3 <= len(set(groups)) <= 2 * _FOLDS:
        groups = [example.meeting % _FOLDS for example in examples]
    held_out: dict[int, Floats] = {}
    with segkit.progress("training", len(set(groups)) + 1) as advance:
        for group in dict.fromkeys(groups):
            others = fit_network(
                [r for r, its in zip(rows, groups, strict=True) if its != group],
                start,
                recipe,
                rng,
            )
            for index, inputs in enumerate(example.inputs for example in examples):
                if groups[index] == group:
                    held_out[index] = others.scores(inputs, others.cue_scores(inputs))
            advance(1)
        return fit_network(rows, start, recipe, rng), [held_out[i] for i in range(len(examples))]


def _calibrated(
    level: EngineWeights,
    lattices: dict[LatticeExample, tuple[Example, tuple[int, ...]]],
    options: segkit.Options,
    loss: Loss,
) -> EngineWeights:
    """The level with a logistic regression of whether its boundaries were right."""
    odds, right, weights = [], [], []
    for marked_lattice, (example, marks) in lattices.items():
        document, posterior = example.document, marked_lattice.weighted(level.weights).posterior()
        nearby, places = logit(nearby_probabilities(posterior, document)), document.words.offsets
        for found in least_error(posterior, document, options, loss):
            odds.append(nearby[found])
            right.append(
                any(
                    abs(found - mark) <= 2 or abs(places[found] - places[mark]) <= NEAR_WORDS
                    for mark in marks
                )
            )
            weights.append(example.weight)
    signs, values = np.where(right, 1, -1), np.array(odds)

    def cost(line: Floats) -> float:
        prior = _PRIOR_STRENGTH_OF_CALIBRATION * ((line - level.calibration) ** 2).sum()
        return float(
            prior - np.dot(weights, special.log_expit(signs * (line[0] * values + line[1])))
        )

    slope, intercept = optimize.minimize(cost, level.calibration).x.round(4).tolist()
    return attrs.evolve(level, calibration=(slope, intercept))
