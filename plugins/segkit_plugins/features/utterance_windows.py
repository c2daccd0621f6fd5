"""Windows of whole utterances around each utterance's start, which stop at the edges."""

from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Bools, Floats, Ints


def seconds_parameter(default: str, help: str) -> Any:
    """A parameter for a window that must be a time above 0, such as `30s`."""

    def check(_: object, field: "attrs.Attribute[Any]", value: segkit.Length) -> None:
        if value.unit != "seconds" or value.amount == 0:
            raise ValueError(f"{field.name} must be a time above 0, such as {default}")

    return attrs.field(
        default=segkit.Length.parse(default),
        converter=segkit.Length.parse,
        validator=check,
        metadata={"help": help},
    )


def needs_of(*lengths: segkit.Length) -> frozenset[str]:
    """What a document must provide for windows of these lengths."""
    return frozenset("times" for length in lengths if length.unit == "seconds")


def around(document: segkit.Document, reach: segkit.Length) -> tuple[Ints, Ints]:
    """For each utterance, the range of those that start within `reach` of its start."""
    starts = document.positions(reach.unit)[:-1]
    if reach.amount == 0:
        return np.arange(len(starts)), np.arange(len(starts)) + 1
    return np.searchsorted(starts, starts - reach.amount), np.searchsorted(
        starts, starts + reach.amount, "right"
    )


def each_side(document: segkit.Document, reach: segkit.Length) -> tuple[Ints, Ints]:
    """The utterances in the windows before and after each utterance's start.

    For utterance u, `first[u]:u` touch the window before and `u:last[u]` touch the window after.
    Each side holds at least one utterance, except the side before the first utterance.
    """
    starts, index = document.positions(reach.unit)[:-1], np.arange(len(document))
    first = np.searchsorted(starts, starts - reach.amount, "right") - 1
    last = np.searchsorted(starts, starts + reach.amount)
    return np.minimum(first, index - 1).clip(0), np.maximum(last, index + 1)


def cut_short(document: segkit.Document, reach: segkit.Length) -> Bools:
    """Whether each utterance is within a quarter of a window of the document's edge.

    Such a small sample of speech would differ from the other side by chance alone.
    """
    positions = document.positions(reach.unit)
    room = np.minimum(positions - positions[0], positions[-1] - positions)[:-1]
    return np.asarray((room < reach.amount / 4) | (room == 0))


def moving_average(values: Floats, document: segkit.Document, reach: segkit.Length) -> Floats:
    """The mean of the values within `reach` of each utterance."""
    first, last = around(document, reach)
    totals = np.append(0.0, np.cumsum(values))
    return np.asarray((totals[last] - totals[first]) / (last - first))


def covered_fraction(
    starts: Floats, ends: Floats, at_least: int, since: Floats, until: Floats
) -> Floats:
    """The fraction of each window that is covered by `at_least` of the intervals at once.

    An empty window gives NaN.
    """
    times = np.concatenate((starts, ends, since[:1]))
    order = np.argsort(times, kind="stable")
    changes = np.concatenate((np.ones(len(starts)), -np.ones(len(ends)), [0]))
    covering = np.cumsum(changes[order])[:-1] >= at_least
    covered = np.append(0.0, np.cumsum(np.diff(times[order]) * covering))
    inside = np.interp(until, times[order], covered) - np.interp(since, times[order], covered)
    fractions = inside / np.where(until > since, until - since, np.nan)
    # Rounding must not turn unbroken speech into a feature that varies.
    return np.asarray(fractions.round(6).clip(0, 1))


def typical_where_unknown(values: Floats) -> Floats:
    """Replace NaN with the median, so that an empty window is no evidence either way."""
    unknown = np.isnan(values)
    if not unknown.any():
        return values
    return np.where(unknown, 0.0 if unknown.all() else np.median(values[~unknown]), values)
