"""Pk, WindowDiff and their extended forms: how often a sliding window shows an error.

A window at t holds the boundaries in (t, t + width]. What it holds changes only when a boundary
enters or leaves, so the scores sum over those events, whatever the length of the transcript. With
whole positions and widths, that sum counts exactly the pairs (i, i + width).
"""

from abc import abstractmethod
from typing import ClassVar

import attrs
import numpy as np

import segkit


def _cuts(segmentation: segkit.Segmentation, positions: segkit.Floats) -> segkit.Floats:
    """The distinct positions of the boundaries: a segment of no length is not a segment."""
    cuts = positions[list(segmentation.boundaries)]
    kept: segkit.Bools = (np.diff(cuts, prepend=positions[0]) > 0) & (cuts < positions[-1])
    return cuts[kept]


def _slide(
    expected: segkit.Floats, placed: segkit.Floats, width: float, first: float, last: float
) -> tuple[segkit.Ints, segkit.Ints, segkit.Floats]:
    """Each side's boundaries in the window, and for how long, as it moves from first to last."""
    runs = (expected - width, expected, placed - width, placed)
    events, sizes = np.concatenate(runs), [len(run) for run in runs]
    # A stable sort merges ascending runs in linear time.
    order = np.argsort(events, kind="stable")
    return (
        np.cumsum(np.repeat([1, -1, 0, 0], sizes)[order]),
        np.cumsum(np.repeat([0, 0, 1, -1], sizes)[order]),
        np.diff(np.clip(events[order], first, last), append=last),
    )


@attrs.frozen
class _WindowMetric(segkit.Metric):
    extended: ClassVar[bool] = False

    unit: segkit.Unit = segkit.parameter("utterances", "What the window slides over.")
    window: int | float | None = segkit.parameter(
        None, "The window's width in that unit; by default half the mean reference topic.", above=0
    )

    def __attrs_post_init__(self) -> None:
        if self.unit != "seconds" and self.window is not None and self.window % 1:
            raise ValueError(f"window must be a whole number of {self.unit}, not {self.window}")

    @abstractmethod
    def _disagree(self, expected: segkit.Ints, placed: segkit.Ints) -> segkit.Bools:
        """Which windows are errors, given the number of boundaries that each side has in them."""

    def score(
        self,
        reference: segkit.Segmentation,
        hypothesis: segkit.Segmentation,
        document: segkit.Document,
    ) -> float:
        positions = document.positions(self.unit)
        positions = positions - positions[0]
        length = float(positions[-1])
        expected, placed = _cuts(reference, positions), _cuts(hypothesis, positions)

        # Time is continuous; other boundaries lie at least one whole unit from each end.
        continuous = self.unit == "seconds"
        margin = 0 if continuous else 1
        half = length / (len(expected) + 1) / 2
        width = self.window or (half if continuous else max(1, round(half)))
        first, last = (margin - width, length - margin) if self.extended else (0, length - width)
        if last <= first:
            # The transcript fits in one window.
            return float(self._disagree(np.array([len(expected)]), np.array([len(placed)]))[0])

        in_expected, in_placed, stretches = _slide(expected, placed, width, first, last)
        errors = float(stretches[self._disagree(in_expected, in_placed)].sum())
        return min(1.0, errors / (last - first))


@attrs.frozen
class Pk(_WindowMetric):
    """The share of windows in which one side has a boundary and the other has none."""

    def _disagree(self, expected: segkit.Ints, placed: segkit.Ints) -> segkit.Bools:
        return np.not_equal(expected > 0, placed > 0)


@attrs.frozen
class WindowDiff(_WindowMetric):
    """The share of windows in which the two sides have different numbers of boundaries."""

    def _disagree(self, expected: segkit.Ints, placed: segkit.Ints) -> segkit.Bools:
        return np.not_equal(expected, placed)


@attrs.frozen
class ExtendedPk(Pk):
    """Pk with the window sliding past both ends, so that every gap is seen equally often."""

    extended = True


@attrs.frozen
class ExtendedWindowDiff(WindowDiff):
    """WindowDiff with the window sliding past both ends, so every gap is seen equally often."""

    extended = True
