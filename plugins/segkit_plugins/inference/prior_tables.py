"""Turns priors into tables, so that compiled kernels never have to call a plugin."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints

MAX_LENGTH_TABLE = 50_000_000


@attrs.frozen(eq=False)
class PriorTables:
    """The sum of some priors on one document.

    Attributes:
        counts: Shape (utterances + 1,): entry d is the log weight of d segments.
        lengths: A pair of positions and a table for each unit in use. The positions are whole
            numbers, with shape (utterances + 1,). The segment a:b has the log weight
            `table[positions[b] - positions[a]]`.
    """

    counts: Floats
    lengths: tuple[tuple[Ints, Floats], ...]

    @classmethod
    def of(cls, priors: Sequence[segkit.BoundaryPrior], document: segkit.Document) -> PriorTables:
        """Evaluate and add the priors."""
        size = document.size
        counts = np.zeros(len(document))
        tables: dict[segkit.Unit, Floats] = {}
        for prior in priors:
            counts += _evaluated(prior, prior.log_count, len(document), size)
            if prior.unit == "seconds" and size.seconds is None:
                name = segkit.name_of(prior)
                raise segkit.OptionError(
                    f"prior {name!r} needs times, and {document.name} has none"
                )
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
        return cls(np.append(-np.inf, counts), tuple(lengths))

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
        table = np.asarray(method(np.arange(1, largest + 1), size), np.float64)
        if table.shape != (largest,):
            raise ValueError(f"{method.__name__} returned shape {table.shape}, not ({largest},)")
        if not (table < np.inf).all():
            raise ValueError(f"{method.__name__} returned NaN or +inf")
    return table
