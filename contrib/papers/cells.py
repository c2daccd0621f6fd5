"""Keeps each finished table cell on disk, so that an interrupted reproduction can resume."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from joblib import Memory

# Takes everything that a value depends on, and a function that computes the value if it is missing.
Cells = Callable[[Mapping[str, Any], Callable[[], Any]], Any]


def _cell(settings: Mapping[str, Any], compute: Callable[[], Any]) -> Any:
    return compute()


def cells_in(folder: Path) -> Cells:
    """A cache of cells in a folder, which is created if it does not exist."""
    cells: Cells = Memory(folder, verbose=0).cache(_cell, ignore=["compute"])
    return cells
