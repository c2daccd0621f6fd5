"""Training: the network, then the engine's weights and the confidences on held-out scores."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import optimize, special

import segkit
from segkit import Floats
from segkit_plugins.inference import Loss, least_error
from segkit_plugins.segmenters.crf.confidence import calibration_inputs, tolerance
from segkit_plugins.segmenters.crf.network import Network
from segkit_plugins.segmenters.crf.state import EngineWeights, State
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
# The engine has a few dozen weights, so a sample of this many examples is enough for them.
_MOST_LATTICES = 2000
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
    usable = [
        (example, scores)
        for example, scores in zip(examples, held_out, strict=True)
        if example.original or (variants and _suits(example, options))
    ]
    rng = np.random.default_rng(options.seed)
    for depth in range(2 if nested else 1):
        if depth:
            usable = [
                (attrs.evolve(example, reference=example.reference.flattened()), scores)
                for example, scores in usable
                if example.reference.flattened().boundaries != example.reference.boundaries
            ]
        lattices = {}
        for index, weight in _sampled([example for example, _ in usable], rng).items():
            example, scores = usable[index]
            marks = example.reference.boundaries
            lattice = LatticeExample.of(example.document, marks, scores, weight, options, spacing)
            if lattice is not None:
                lattices[lattice] = example
        guess = EngineWeights(levels[0].weights if levels else FIRST_WEIGHTS, {})
        level = fit_potentials(list(lattices), levels[depth] if depth < len(levels) else guess)
        levels[depth : depth + 1] = [_calibrated(level, lattices, options, loss)]
    return State(network, tuple(levels), loss)


def _sampled(examples: Sequence[Example], rng: np.random.Generator) -> dict[int, float]:
    """The indexes of the examples that the engine's weights are fitted on, with their weights.

    These weights decide how finely to cut, which is a publisher's taste. So corpora count nearly
    alike, and a finely cut meeting does not count for much more than another.
    """
    weights = np.array(
        [e.weight * (1 + e.original) / max(len(e.reference.segments), 6) ** 0.5 for e in examples]
    )
    corpora = np.array([example.corpus for example in examples])
    for corpus in set(corpora):
        own = np.flatnonzero(corpora == corpus)
        meetings = len({examples[index].meeting for index in own.tolist()})
        weights[own] *= meetings**0.3 / weights[own].sum()
    weights *= sum(example.weight for example in examples) / weights.sum()
    chances = np.minimum(1, _MOST_LATTICES * weights / weights.sum())
    chosen = np.flatnonzero(rng.random(len(chances)) < chances)
    return dict(zip(chosen.tolist(), (weights / chances)[chosen].tolist(), strict=True))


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
    lattices: dict[LatticeExample, Example],
    options: segkit.Options,
    loss: Loss,
) -> EngineWeights:
    """The level with a logistic regression of whether its boundaries were right."""
    rows, right, weights = [np.zeros((0, len(level.calibration)))], [], []
    for lattice, example in lattices.items():
        document, posterior = example.document, lattice.weighted(level.weights).posterior()
        found, marks = least_error(posterior, document, options, loss), example.reference.boundaries
        first, last = tolerance(document)
        rows.append(calibration_inputs(posterior, document, found))
        right += [any(first[index] <= mark <= last[index] for mark in marks) for index in found]
        weights += [lattice.weight] * len(found)
    signs, inputs = np.where(right, 1, -1), np.concatenate(rows)

    def cost(coefficients: Floats) -> float:
        prior = _PRIOR_STRENGTH_OF_CALIBRATION * ((coefficients - level.calibration) ** 2).sum()
        return float(prior - np.dot(weights, special.log_expit(signs * (inputs @ coefficients))))

    fitted = optimize.minimize(cost, level.calibration).x
    return attrs.evolve(level, calibration=tuple(fitted.round(4).tolist()))
