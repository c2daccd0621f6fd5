"""Fits the engine's weights by the conditional likelihood of whole segmentations."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import optimize

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference import DEFAULT_SPAN, Lattice, solve
from segkit_plugins.segmenters.crf import potentials
from segkit_plugins.segmenters.crf.network import Float32s
from segkit_plugins.segmenters.crf.potentials import Weights
from segkit_plugins.segmenters.crf.state import EngineWeights

# Where a fit from scratch starts; every other weight starts at 0.
FIRST_WEIGHTS = {"one": 4.0, "unit": -0.8, "share": 0.8, "recurring": 0.01, "content": 0.05}
# How many meetings the starting weights are worth: a trained model's, and a guess.
_PRIOR_STRENGTH_OF_MODEL = 3.0
_PRIOR_STRENGTH_OF_GUESS = 0.1


@attrs.frozen(eq=False)
class LatticeExample:
    """One example's lattice, with every potential's value on every allowed segment.

    Attributes:
        cells: The flat indexes of the allowed segments in `lattice.scores`.
        values: Shape (potentials, cells).
        marked: Which of the cells make up the reference, moved to the nearest candidates.
    """

    lattice: Lattice
    cells: Ints
    names: list[str]
    values: Float32s
    marked: Ints
    weight: float

    @classmethod
    def of(
        cls,
        document: segkit.Document,
        marks: Sequence[int],
        scores: Floats,
        weight: float,
        options: segkit.Options,
        spacing: int,
    ) -> LatticeExample | None:
        """The lattice, or None if the priors forbid the reference or there is nothing to choose."""
        places, offsets = potentials.peaks(document, scores, spacing), document.words.offsets
        if len(places) == 0:
            return None
        marked = np.array(marks, np.int64)

        def path_through(places: Ints) -> Ints:
            return np.unique(
                [0, *potentials.nearest(document, places, marked) + 1, len(places) + 1]
            )

        path = path_through(places)
        longest = np.diff(offsets[np.concatenate(([0], places, [len(document)]))[path]]).max()
        lattice = solve(
            document, options, lambda lattice: lattice, places, max(DEFAULT_SPAN, int(longest))
        )
        # A prior on position may add candidates, and a mark moves to one that it allows.
        places, band = lattice.nodes[1:-1], lattice.scores.shape[1]
        allowed = np.flatnonzero(np.isfinite(lattice.scores[1:-1]).any(1)) + 1
        if len(allowed) == 0:
            return None
        path = np.array([0, *allowed, len(places) + 1])[path_through(lattice.nodes[allowed])]
        cells = np.flatnonzero(np.isfinite(lattice.scores))
        wanted = path[1:] * band + np.diff(path) - 1
        if not np.isin(wanted, cells).all():
            return None
        ends, back = np.divmod(cells, band)
        columns = dict(
            potentials.length_columns(
                document, offsets[lattice.nodes[ends]] - offsets[lattice.nodes[ends - 1 - back]]
            )
        )
        for name, values in potentials.boundary_columns(document, scores, places).items():
            columns[name] = np.pad(values, 1)[ends]
        for name in potentials.COHESIONS:
            blank = attrs.evolve(lattice, scores=np.zeros(lattice.scores.shape))
            potentials.add_cohesion(blank, document, {name: 1.0})
            # Scoring each block alone takes out a part that every segmentation shares.
            alone = np.cumsum(blank.scores[:, 0])
            columns[name] = blank.scores.flat[cells] - (alone[ends] - alone[ends - 1 - back])
        table = np.array(list(columns.values()), np.float32)
        return cls(lattice, cells, list(columns), table, np.searchsorted(cells, wanted), weight)

    def weighted(self, weights: Weights) -> Lattice:
        """The lattice under some weights."""
        scores = self.lattice.scores.copy()
        scores.ravel()[self.cells] += (
            np.array([weights[name] for name in self.names], np.float32) @ self.values
        )
        return attrs.evolve(self.lattice, scores=scores)

    def loss(self, weights: Weights) -> tuple[float, Floats]:
        """Minus the log probability of the reference, and its gradient in the order of `names`."""
        lattice = self.weighted(weights)
        probabilities, total = lattice.marginals()
        surplus = probabilities.ravel()[self.cells].astype(np.float32)
        surplus[self.marked] -= 1
        count = 0.0 if lattice.counts is None else lattice.counts[len(self.marked)]
        return total - count - lattice.scores.ravel()[self.cells[self.marked]].sum(), np.asarray(
            self.values @ surplus, np.float64
        )


def fit_potentials(lattices: Sequence[LatticeExample], start: EngineWeights) -> EngineWeights:
    """The level with the weights of highest posterior, under a normal prior around its own."""
    names = list(
        dict.fromkeys(
            [*start.weights, *(n for marked_lattice in lattices for n in marked_lattice.names)]
        )
    )
    centre = np.array([start.weights.get(name, 0.0) for name in names])
    slots = [[names.index(name) for name in marked_lattice.names] for marked_lattice in lattices]
    weights = np.array([marked_lattice.weight for marked_lattice in lattices])

    def losses(flat: Floats) -> tuple[Floats, Floats]:
        named = dict(zip(names, flat.tolist(), strict=True))
        values, gradients = np.zeros(len(lattices)), np.zeros((len(lattices), len(names)))
        for index, marked_lattice in enumerate(lattices):
            values[index], gradients[index, slots[index]] = marked_lattice.loss(named)
        return values, gradients

    # The gradients' spread approximates the curvature, which scales the prior and the steps.
    _, gradients = losses(centre)
    curvature = (gradients.T * weights) @ gradients
    per_meeting = dict(
        zip(names, (np.diag(curvature) / max(weights.sum(), 1e-9)).tolist(), strict=True)
    )
    strength = _PRIOR_STRENGTH_OF_MODEL if start.curvatures else _PRIOR_STRENGTH_OF_GUESS
    per_meeting |= start.curvatures
    precision = strength * np.array(list(per_meeting.values())) + 0.1
    whitening = np.linalg.inv(np.linalg.cholesky(curvature + np.diag(precision))).T

    def loss(step: Floats) -> tuple[float, Floats]:
        shift = whitening @ step
        values, gradients = losses(centre + shift)
        return weights @ values + precision @ shift**2 / 2, (
            weights @ gradients + precision * shift
        ) @ whitening

    step = optimize.minimize(
        loss,
        0 * centre,
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 25, "maxcor": 25, "ftol": 1e-5},
    ).x
    found = dict(zip(names, (centre + whitening @ step).round(5).tolist(), strict=True))
    return EngineWeights(
        found, {name: round(value, 5) for name, value in per_meeting.items()}, start.calibration
    )
