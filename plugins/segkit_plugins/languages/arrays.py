"""Array helpers for the tagger and the titlers, where NumPy's general ones cost too much."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit import Bools, Ints


def before(values: NDArray[Any]) -> NDArray[Any]:
    """For each token, the value of the one before it. The first gets the last one's."""
    return np.concatenate((values[-1:], values[:-1]))


def after(values: NDArray[Any]) -> NDArray[Any]:
    """For each token, the value of the one after it. The last gets the first one's."""
    return np.concatenate((values[1:], values[:1]))


def indices(chosen: Bools) -> Ints:
    """Where a row of truth values is true."""
    return chosen.nonzero()[0]


def running_totals(values: NDArray[Any], dtype: type = np.int64) -> NDArray[Any]:
    """The sum of the values from a up to b is `totals[b] - totals[a]`."""
    totals: NDArray[Any] = np.zeros(len(values) + 1, dtype)
    totals[1:] = values
    return totals.cumsum(out=totals)


def grouped(keys: NDArray[Any]) -> tuple[Ints, Ints, Ints]:
    """Groups equal keys, in their order: each group's first item, each item's group, the sizes."""
    order = keys.argsort()
    ordered, is_new = keys.take(order), np.ones(len(keys), np.bool_)
    is_new[1:] = ordered[1:] != ordered[:-1]
    group = np.empty_like(order)
    group[order] = running_totals(is_new)[1:] - 1
    return np.minimum.reduceat(order, indices(is_new)), group, np.bincount(group)


def best_of_each(
    owners: Ints, scores: NDArray[Any], count: int, most: int
) -> tuple[Ints, list[int]]:
    """The `most` best items of each of `count` owners, and where each owner's items start."""
    order, sizes = np.lexsort((-scores, owners)), np.bincount(owners, minlength=count)
    ranks = np.arange(len(order)) - running_totals(sizes)[:-1].repeat(sizes)
    return order[ranks < most], running_totals(np.minimum(sizes, most)).tolist()


def save_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Save arrays as the fields of one record, which loads several times as fast as an archive."""
    fields = [(name, array.dtype, array.shape) for name, array in arrays.items()]
    np.save(path, np.array(tuple(arrays.values()), fields))


def load_arrays(path: Path) -> dict[str, Any]:
    """The arrays that `save_arrays` wrote."""
    record = np.load(path)
    return {name: record[name].copy() for name in record.dtype.names}
