"""Turns priors into tables, so that compiled kernels never have to call a plugin."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference.lattice import Lattice

# The engine applies every method that a prior can define.
PRIOR_METHODS = frozenset({"log_count", "log_length", "log_position", "segment_scorer"})

MAX_LENGTH_TABLE = 50_000_000
# A difference in log weight that makes a position worth a candidate of its own.
_CLEARLY = 0.5


@attrs.frozen(eq=False)
class PriorTables:
    """The sum of some priors on one document.

    Attributes:
        counts: Shape (utterances + 1,): entry d is the log weight of d segments.
        lengths: A pair of positions and a table for each unit in use. The positions are whole
            numbers, with shape (utterances + 1,). The segment a:b has the log weight
            `table[positions[b] - positions[a]]`.
        openings: Shape (utterances + 1,): the log weight of a boundary before each utterance. The
            first and the last are 0.
        scorers: Functions that give the log weights of whole segments.
    """

    counts: Floats
    lengths: tuple[tuple[Ints, Floats], ...]
    openings: Floats
    scorers: tuple[Callable[[Ints, Ints], Floats], ...]

    @classmethod
    def of(cls, priors: Sequence[segkit.BoundaryPrior], document: segkit.Document) -> PriorTables:
        """Evaluate and add the priors."""
        size = document.size
        counts = np.zeros(len(document))
        tables: dict[segkit.Unit, Floats] = {}
        openings = np.zeros(len(document) + 1)
        for prior in priors:
            if "log_position" in prior.defined_methods:
                openings[:-1] += _position_weights(prior, document)
            counts += _evaluated(prior, prior.log_count, len(document), size)
            longest = max(1, int(_whole_positions(document, prior.unit)[-1]))
            if longest > MAX_LENGTH_TABLE:
                raise segkit.OptionError(
                    f"{document.name}: priors handle at most {MAX_LENGTH_TABLE:,} {prior.unit}"
                )
            table = _evaluated(prior, prior.log_length, longest, size)
            if table.any():
                tables[prior.unit] = tables.get(prior.unit, 0.0) + table
        # A segment that has no words, or lasts under a second, gets the weight of length 1.
        lengths = [(_whole_positions(document, u), np.append(t[0], t)) for u, t in tables.items()]
        scorers = (_scorer(p, document) for p in priors if "segment_scorer" in p.defined_methods)
        return cls(np.append(-np.inf, counts), tuple(lengths), openings, tuple(scorers))

    def add_to(self, lattice: Lattice) -> None:
        """Add every term but the counts to the scores of the lattice's segments."""
        for positions, table in self.lengths:
            lattice.add_by_length(positions, table)
        if self.openings.any():
            # A boundary is charged to the segment that it ends, since segmenters set `openings`.
            lattice.scores[:] += self.openings[lattice.nodes, None]
        for scorer in self.scorers:
            lattice.add_by_segment(scorer)

    def allows(self, boundaries: Ints) -> bool:
        """Whether no prior forbids the segmentation with these boundaries."""
        edges = np.concatenate(([0], boundaries, [len(self.openings) - 1]))
        terms = [self.counts[len(edges) - 1], self.openings[edges]]
        terms += [table[np.diff(positions[edges])] for positions, table in self.lengths]
        terms += [scorer(edges[:-1], edges[1:]) for scorer in self.scorers]
        return all(np.isfinite(term).all() for term in terms)

    def with_favoured(self, boundaries: Ints) -> Ints:
        """The candidate boundaries, and the positions that the priors clearly prefer to them.

        Each candidate stands for the utterances nearest to it, and gains at most one of them.
        """
        if len(boundaries) == 0 or not self.openings.any():
            return boundaries
        places = np.arange(1, len(self.openings) - 1)
        owners = np.searchsorted((boundaries[1:] + boundaries[:-1]) / 2, places)
        order = np.lexsort((-self.openings[places], owners))
        best = places[order[np.diff(owners, prepend=-1) > 0]]
        return np.union1d(
            boundaries, best[self.openings[best] > self.openings[boundaries] + _CLEARLY]
        )

    @property
    def per_segment(self) -> float | None:
        """The log weight that each further segment adds, or None if that is not constant.

        When it is constant, inference does not need to track the number of segments.
        """
        if not np.isfinite(self.counts[1:]).all():
            return None
        steps = np.diff(self.counts[1:])
        if len(steps) == 0:
            return 0.0
        return float(steps[0]) if np.allclose(steps, steps[0], rtol=1e-8, atol=1e-9) else None


def _whole_positions(document: segkit.Document, unit: segkit.Unit) -> Ints:
    positions = document.positions(unit)
    return np.asarray(np.rint(positions - positions[0]), np.int64)


def _evaluated(
    prior: segkit.BoundaryPrior,
    method: Callable[[Ints, segkit.Size], Floats],
    largest: int,
    size: segkit.Size,
) -> Floats:
    with segkit.blame(prior):
        return _checked(method(np.arange(1, largest + 1), size), largest, method.__name__)


def _position_weights(prior: segkit.BoundaryPrior, document: segkit.Document) -> Floats:
    """A prior's `log_position`, checked, and computed separately for each joined recording."""
    with segkit.blame(prior):
        tables = [_checked(prior.log_position(p), len(p), "log_position") for p in document.parts]
    return np.concatenate([np.append(0.0, table[1:]) for table in tables])


def _scorer(
    prior: segkit.BoundaryPrior, document: segkit.Document
) -> Callable[[Ints, Ints], Floats]:
    with segkit.blame(prior):
        scorer = prior.segment_scorer(document)

    def checked(starts: Ints, ends: Ints) -> Floats:
        with segkit.blame(prior):
            return _checked(scorer(starts.copy(), ends.copy()), len(starts), "segment_scorer")

    return checked


def _checked(weights: Floats, size: int, method: str) -> Floats:
    table = np.asarray(weights, np.float64)
    if table.shape != (size,):
        raise ValueError(f"{method} returned shape {table.shape}, not ({size},)")
    if not (table < np.inf).all():
        raise ValueError(f"{method} returned NaN or +inf")
    return table


def support_of(prior: segkit.BoundaryPrior) -> segkit.BoundaryPrior:
    """A prior that forbids what `prior` forbids, and weighs everything else alike."""

    def allowed(weights: Floats) -> Floats:
        return np.where(np.isfinite(weights), 0.0, -np.inf)

    class Support(segkit.BoundaryPrior):
        unit = prior.unit
        defined_methods = prior.defined_methods

        def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
            return allowed(prior.log_count(counts, size))

        def log_length(self, lengths: Ints, size: segkit.Size) -> Floats:
            return allowed(prior.log_length(lengths, size))

        def log_position(self, document: segkit.Document) -> Floats:
            return allowed(prior.log_position(document))

        def segment_scorer(self, document: segkit.Document) -> Callable[[Ints, Ints], Floats]:
            scorer = prior.segment_scorer(document)
            return lambda starts, ends: allowed(scorer(starts, ends))

    return Support()
