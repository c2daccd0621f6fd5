"""Fits the scorer: given that a topic opens somewhere in a meeting, which utterance is it?

Asking only that makes it blind to how long a corpus's topics and utterances are.
"""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import sparse

from segkit import Floats
from segkit_plugins.segmenters.crf.rows import Rows
from segkit_plugins.segmenters.crf.scorer import Scorer, Singles

_EXAMPLES_PER_BATCH = 32
_FEWEST_STEPS = 150
_RATE = 0.004
_TRUST_PRECISION = 10.0
_MANY_MARKS = 500
_MOST_FREEDOM = 10
_FREEDOM_OF_NEW_COLUMNS = 200


@attrs.frozen
class Recipe:
    """How the scorer is fitted.

    Attributes:
        linear: The precision of the normal prior on the linear weights, around the start's.
        network: The same for the hidden layer.
        cues: The same for the cue words.
        dropout: The share of inputs hidden at each step, so that no one of them is relied on.
        unexplained: The odds that a mark has nothing to do with the evidence.
    """

    units: int = 32
    linear: float = 30.0
    network: float = 15.0
    cues: float = 50.0
    dropout: float = 0.2
    unexplained: float = 0.2
    epochs: int = 20


class _Batch:
    """Some examples' rows, stacked."""

    def __init__(self, parts: Sequence[Rows]):
        self.dense = np.ascontiguousarray(np.concatenate([rows.dense for rows in parts]))
        self.cues = sparse.vstack([rows.cues for rows in parts], format="csr")
        self._credit = sparse.block_diag([rows.credit for rows in parts], format="csr")
        self._stands_for = np.concatenate([rows.stands_for for rows in parts])
        self._weights = np.concatenate([rows.weights for rows in parts])
        self._row_owner = np.repeat(np.arange(len(parts)), [len(rows.dense) for rows in parts])
        self._mark_owner = np.repeat(np.arange(len(parts)), [len(rows.weights) for rows in parts])
        self._firsts = np.flatnonzero(np.diff(self._row_owner, prepend=-1))
        sizes = np.bincount(self._row_owner, self._stands_for)
        self._by_chance = self._credit.sum(1) / sizes[self._mark_owner]

    def slope(self, scores: Singles, unexplained: float) -> Singles:
        """The derivative, by each row's score, of minus the log probability of the marks."""
        owner, firsts = self._row_owner, self._firsts
        odds = np.exp(
            (scores - np.maximum.reduceat(scores, firsts)[owner]).clip(-60), dtype=np.float64
        )
        shares = odds / np.add.reduceat(odds * self._stands_for, firsts)[owner]
        right = self._credit @ shares
        pull = self._weights / (right + unexplained * self._by_chance)
        push = np.bincount(self._mark_owner, pull * right)[owner] * self._stands_for
        return np.asarray(shares * (push - pull @ self._credit), np.float32)


def fit_scorer(
    all_rows: Sequence[Rows | None], start: Scorer, recipe: Recipe, rng: np.random.Generator
) -> Scorer:
    """The mean of the later half of the weights that Adam visits, from those of `start`."""
    used = [rows for rows in all_rows if rows is not None]
    if not used:
        return start
    groups = np.array_split(rng.permutation(len(used)), max(1, len(used) // _EXAMPLES_PER_BATCH))
    batches = [_Batch([used[index] for index in group]) for group in groups]
    cues = np.concatenate([[], *(table.weights.T.ravel() for table in start.cues.values())])
    parts = [start.linear, start.hidden.ravel(), start.bias, start.output, cues]
    sizes = list(map(len, parts))
    trust = _trust(batches, start, cues, recipe)
    edges, centre = (
        np.cumsum(sizes)[:-1],
        np.concatenate(parts) * np.repeat([trust, 1, 1, trust, trust], sizes),
    )
    precision = np.repeat([recipe.linear, *[recipe.network] * 3, recipe.cues], sizes) / len(batches)
    # Thousands of weights would learn a few meetings by heart. So with few marks, a weight moves
    # only if they pull on it harder than chance would, and then it may move far.
    marks = sum(rows.weights.sum() for rows in used)
    freedom = np.clip(_MANY_MARKS / marks, 1, _MOST_FREEDOM)
    friction = np.sqrt(marks) * (1 - 1 / freedom) / len(batches)
    loose = np.repeat([freedom, *[1 / freedom] * 3, freedom], sizes)
    if start.output.any():
        # A trained start has no opinion on a column that is new to it.
        loose[: edges[0]][start.linear == 0] = _FREEDOM_OF_NEW_COLUMNS
    precision, rate = precision / loose, _RATE * loose**0.7
    flat = centre.copy()
    if not start.output.any():
        flat[edges[0] : edges[3]] = rng.normal(0, 0.05, edges[3] - edges[0])

    # Masks are slices of one table, since drawing them anew would cost more than the step.
    longest = max(len(batch.dense) for batch in batches)
    masks = (
        (rng.random((2 * longest, len(start.columns))) >= recipe.dropout) / (1 - recipe.dropout)
    ).astype(np.float32)
    masks[:, [name.endswith("present") for name in start.columns]] = 1
    steps = max(_FEWEST_STEPS, recipe.epochs * len(batches))
    momentum, energy, total = np.zeros((3, len(flat)))
    for step in range(1, steps + 1):
        batch = batches[step % len(batches)]
        dense = batch.dense * masks[rng.integers(longest) :][: len(batch.dense)]
        linear, hidden, bias, output, cue_weights = np.split(flat.astype(np.float32), edges)
        units = np.maximum(dense @ hidden.reshape(start.hidden.shape) + bias, 0)
        slope = batch.slope(
            dense @ linear + units @ output + batch.cues @ cue_weights, recipe.unexplained
        )
        inner = (units > 0) * np.outer(slope, output)
        pieces = [
            slope @ dense,
            (dense.T @ inner).ravel(),
            inner.sum(0),
            slope @ units,
            slope @ batch.cues,
        ]
        gradient = np.concatenate(pieces) + precision * (flat - centre)
        gradient += friction * np.tanh((flat - centre) / rate)
        momentum += 0.1 * (gradient - momentum)
        energy += 0.01 * (gradient**2 - energy)
        flat -= rate * momentum / (1 - 0.9**step) / (np.sqrt(energy / (1 - 0.99**step)) + 1e-8)
        total += flat * (step > steps // 2)
    return _with_weights(start, np.split(total / (steps - steps // 2), edges))


def _trust(batches: Sequence[_Batch], start: Scorer, cues: Floats, recipe: Recipe) -> float:
    """The factor, from 0 to 1, on the start's scores that best explains the marks."""
    scores = [
        (start.network(batch.dense) + batch.cues @ cues).astype(np.float32) for batch in batches
    ]

    def slope(trust: float) -> float:
        pairs = zip(batches, scores, strict=True)
        pull = sum(float(b.slope(np.float32(trust) * s, recipe.unexplained) @ s) for b, s in pairs)
        return pull + _TRUST_PRECISION * (trust - 1)

    return next((trust for trust in np.linspace(1, 0.1, 10).tolist() if slope(trust) <= 0), 0.0)


def _with_weights(scorer: Scorer, parts: Sequence[Floats]) -> Scorer:
    linear, hidden, bias, output, cue_weights = parts
    pieces = np.split(
        cue_weights,
        np.cumsum([table.weights.size for table in scorer.cues.values()], dtype=np.int64),
    )
    cues = {
        name: attrs.evolve(table, weights=piece.reshape(table.weights.T.shape).T)
        for (name, table), piece in zip(scorer.cues.items(), pieces, strict=False)
    }
    return attrs.evolve(
        scorer,
        linear=linear,
        hidden=hidden.reshape(scorer.hidden.shape),
        bias=bias,
        output=output,
        cues=cues,
    )
