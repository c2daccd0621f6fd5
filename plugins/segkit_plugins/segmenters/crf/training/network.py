"""Fits the network that scores each utterance, from nothing or from a trained one."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

from segkit import Floats
from segkit_plugins.segmenters.crf.network import Network
from segkit_plugins.segmenters.crf.training.negative_sampling import SampledRows
from segkit_plugins.segmenters.crf.training.objective import Batch, Penalty
from segkit_plugins.segmenters.crf.training.optimiser import adam

_BATCH_SIZE = 32
_FEWEST_STEPS = 150
_LEARNING_RATE = 0.004
_SHRINKAGE_PRECISION = 10.0
# With fewer marks than this, an L1 penalty takes over from the L2 penalty, up to the given factor.
_MANY_MARKS = 500
_MOST_RELAXATION = 10
_RELAXATION_OF_NEW_COLUMNS = 200


@attrs.frozen
class Hyperparameters:
    """How the network is fitted.

    Attributes:
        linear_l2: The L2 penalty on the linear weights, around those of the starting network.
        hidden_l2: The same for the hidden layer.
        cue_l2: The same for the cue words.
        dropout: The fraction of the inputs that is hidden at each step.
        label_noise: The odds that a mark has nothing to do with the evidence.
    """

    units: int = 32
    linear_l2: float = 60.0
    hidden_l2: float = 30.0
    cue_l2: float = 100.0
    dropout: float = 0.2
    label_noise: float = 0.3
    epochs: int = 10


def fit_network(
    all_rows: Sequence[SampledRows | None],
    start: Network,
    recipe: Hyperparameters,
    rng: np.random.Generator,
) -> Network:
    """The network that minimises the objective, from the weights of `start`."""
    used = [rows for rows in all_rows if rows is not None]
    if not used:
        return start
    groups = np.array_split(rng.permutation(len(used)), max(1, len(used) // _BATCH_SIZE))
    batches = [Batch([used[index] for index in group], recipe.label_noise) for group in groups]
    cues = np.concatenate([[], *(table.weights.T.ravel() for table in start.cues.values())])
    parts = [start.linear, start.hidden.ravel(), start.bias, start.output, cues]
    sizes = list(map(len, parts))
    edges, shrinkage = np.cumsum(sizes)[:-1], _shrinkage(batches, start, cues)
    centre = np.concatenate(parts) * np.repeat([shrinkage, 1, 1, shrinkage, shrinkage], sizes)

    # Thousands of weights would overfit a few meetings. So with few marks, the L1 penalty keeps
    # most weights where they are, and a relaxed L2 penalty lets the others move far.
    marks = sum(rows.weights.sum() for rows in used)
    relaxation = np.clip(_MANY_MARKS / marks, 1, _MOST_RELAXATION)
    relaxed = np.repeat([relaxation, *[1 / relaxation] * 3, relaxation], sizes)
    if start.output.any():
        relaxed[: edges[0]][start.linear == 0] = _RELAXATION_OF_NEW_COLUMNS
    l2 = np.repeat([recipe.linear_l2, *[recipe.hidden_l2] * 3, recipe.cue_l2], sizes) / len(batches)
    l1 = np.sqrt(marks) * (1 - 1 / relaxation) / len(batches)
    learning_rate = _LEARNING_RATE * relaxed**0.7
    penalty = Penalty(centre, l2 / relaxed, l1, smoothing=learning_rate)
    first = centre.copy()
    if not start.output.any():
        first[edges[0] : edges[3]] = rng.normal(0, 0.05, edges[3] - edges[0])

    # The dropout masks are slices of one table, since drawing them anew costs more than a step.
    longest = max(len(batch.dense) for batch in batches)
    kept = rng.random((2 * longest, len(start.columns))) >= recipe.dropout
    masks = (kept / (1 - recipe.dropout)).astype(np.float32)
    masks[:, [name.endswith("present") for name in start.columns]] = 1

    def gradient_at(weights: Floats, step: int) -> Floats:
        batch = batches[step % len(batches)]
        dense = batch.dense * masks[rng.integers(longest) :][: len(batch.dense)]
        return batch.loss(weights, edges, dense)[1] + penalty.gradient(weights)

    steps = max(_FEWEST_STEPS, recipe.epochs * len(batches))
    return _with_weights(start, np.split(adam(gradient_at, first, learning_rate, steps), edges))


def _shrinkage(batches: Sequence[Batch], start: Network, cues: Floats) -> float:
    """The factor, from 0 to 1, on the starting network's scores that best explains the marks."""
    scores = [(start.forward(b.dense) + b.cues @ cues).astype(np.float32) for b in batches]

    def derivative(factor: float) -> float:
        pairs = zip(batches, scores, strict=True)
        of_loss = sum(float(b.softmax_loss(np.float32(factor) * s)[1] @ s) for b, s in pairs)
        return of_loss + _SHRINKAGE_PRECISION * (factor - 1)

    return next((f for f in np.linspace(1, 0.1, 10).tolist() if derivative(f) <= 0), 0.0)


def _with_weights(network: Network, parts: Sequence[Floats]) -> Network:
    linear, hidden, bias, output, cue_weights = parts
    pieces = np.split(
        cue_weights,
        np.cumsum([table.weights.size for table in network.cues.values()], dtype=np.int64),
    )
    cues = {
        name: attrs.evolve(table, weights=piece.reshape(table.weights.T.shape).T)
        for (name, table), piece in zip(network.cues.items(), pieces, strict=False)
    }
    return attrs.evolve(
        network,
        linear=linear,
        hidden=hidden.reshape(network.hidden.shape),
        bias=bias,
        output=output,
        cues=cues,
    )
