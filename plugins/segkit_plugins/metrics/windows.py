"""Pk, WindowDiff and their extended forms: how often a sliding window shows an error.

A window at position t holds the boundaries in (t, t + width]. Its contents change only when a
boundary enters or leaves, so a score is a sum over those events, and its cost does not depend on
the length of the transcript. When positions and widths are whole numbers, that sum counts exactly
the pairs (i, i + width).
"""

from abc import abstractmethod
from typing import ClassVar

import attrs
import numpy as np

import segkit


def _cuts(segmentation: segkit.Segmentation, positions: segkit.Floats) -> segkit.Floats:
    """The distinct positions of the boundaries. A segment of length 0 is ignored."""
    cuts = positions[list(segmentation.boundaries)]
    kept: segkit.Bools = (np.diff(cuts, prepend=positions[0]) > 0) & (cuts < positions[-1])
    return cuts[kept]


def _slide(
    expected: segkit.Floats, placed: segkit.Floats, width: float, first: float, last: float
) -> tuple[segkit.Ints, segkit.Ints, segkit.Floats]:
    """Slide the window from `first` to `last`, and describe each stretch between two events.

    The arrays hold the number of expected boundaries in the window, the number of placed ones, and
    the length of the stretch.
    """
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

    unit: segkit.Unit = segkit.parameter(
        "utterances", "The unit in which the window is measured and moved."
    )
    window: int | float | None = segkit.parameter(
        None,
        "The width of the window in that unit. By default it is half the mean length of the "
        "reference's topics.",
        above=0,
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

        # Time is continuous. In any other unit, a boundary is at least one whole unit from each
        # end.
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
    """The fraction of windows in which one segmentation has a boundary and the other has none."""

    def _disagree(self, expected: segkit.Ints, placed: segkit.Ints) -> segkit.Bools:
        return np.not_equal(expected > 0, placed > 0)


@attrs.frozen
class WindowDiff(_WindowMetric):
    """The fraction of windows in which the segmentations have different numbers of boundaries."""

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
