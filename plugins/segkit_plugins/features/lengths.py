"""The mean and median length of the utterances nearby (Dowman et al. 2008)."""

from bisect import bisect_left, insort

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.features.utterance_windows import seconds_parameter


@attrs.frozen
class _Lengths(segkit.Feature):
    needs = frozenset({"ends"})
    default_likelihood = "ranks"
    reason = "the length of the remarks"

    window: segkit.Length = seconds_parameter(
        "30s", "How far the window reaches on each side of the utterance's start."
    )

    def _traffic(self, document: segkit.Document) -> tuple[Floats, Ints, Floats, Ints]:
        """Describe how utterances enter and leave the window as it slides.

        The first array holds the durations in the order in which they enter. The second says how
        many have entered when the window is at each utterance. The last two arrays say the same
        about leaving.
        """
        starts, ends = document.timeline.starts, document.timeline.ends
        by_end = np.argsort(ends, kind="stable")
        entered = np.searchsorted(starts, starts + self.window.amount, "right")
        left = np.searchsorted(ends[by_end], starts - self.window.amount)
        durations = (ends - starts).round(6)
        return durations, entered, durations[by_end], left


@attrs.frozen
class MeanLength(_Lengths):
    """The mean duration, in seconds, of the utterances that touch the window."""

    def values(self, document: segkit.Document) -> Floats:
        entering, entered, leaving, left = self._traffic(document)
        total = np.append(0, np.cumsum(entering))[entered] - np.append(0, np.cumsum(leaving))[left]
        return np.asarray(total / (entered - left)).round(6)


@attrs.frozen
class MedianLength(_Lengths):
    """The median duration, in seconds, of the utterances that touch the window."""

    def values(self, document: segkit.Document) -> Floats:
        entering, entered, leaving, left = (array.tolist() for array in self._traffic(document))
        inside: list[float] = []
        medians, came, went = [], 0, 0
        for now_came, now_went in zip(entered, left, strict=True):
            for duration in sorted(entering[came:now_came]):
                insort(inside, duration)
            for duration in leaving[went:now_went]:
                del inside[bisect_left(inside, duration)]
            came, went = now_came, now_went
            medians.append((inside[len(inside) // 2] + inside[(len(inside) - 1) // 2]) / 2)
        return np.array(medians)
