"""Measures the gain from adapting the default model, by two-fold cross-validation on each set."""

from collections.abc import Iterator
from pathlib import Path

from quality_boundaries import cell
from sets import scored

import segkit


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Three sets whose marks are coarser than the shipped model's topics."""
    rows = [["set", "meetings to learn from", "adapted"]]
    for name in ("ethereum", "tinyrec", "vcsum"):
        meetings = scored(corpora, name)
        rows.append(
            [name, str(len(meetings) // 2), cell(segkit.evaluate(meetings, folds=2).summary)]
        )
    yield "Adapting", rows
