"""Precision, recall and F1 of boundaries that are matched one to one within a tolerance."""

from abc import abstractmethod
from collections.abc import Sequence

import attrs

import segkit

# In binary floating point, 42.2 - 12.2 is a little more than 30.
_ROUNDING_SECONDS = 1e-6


def _count_matches(first: Sequence[float], second: Sequence[float], tolerance: float) -> int:
    """The size of a maximum matching of two ascending sequences.

    A greedy pass is enough, because pairing the earliest two points that are close enough never
    loses a match.
    """
    matches = i = j = 0
    while i < len(first) and j < len(second):
        if abs(first[i] - second[j]) <= tolerance:
            matches, i, j = matches + 1, i + 1, j + 1
        elif first[i] < second[j]:
            i += 1
        else:
            j += 1
    return matches


@attrs.frozen
class _MatchingMetric(segkit.Metric):
    seconds: float = segkit.parameter(
        30.0,
        "How many seconds apart two boundaries may be and still match, if every utterance has "
        "a start and an end.",
        least=0,
    )
    utterances: int = segkit.parameter(
        2,
        "How many utterances apart two boundaries may be and still match, in any other transcript.",
        least=0,
    )

    @abstractmethod
    def _possible(self, expected: int, placed: int) -> float:
        """The number of matches that would score 1, given each side's number of boundaries."""

    def score(
        self,
        reference: segkit.Segmentation,
        hypothesis: segkit.Segmentation,
        document: segkit.Document,
    ) -> float:
        expected, placed = list(reference.boundaries), list(hypothesis.boundaries)
        if not expected or not placed:
            return float(expected == placed)
        if all(u.start is not None and u.end is not None for u in document.utterances):
            times = document.positions("seconds")
            matches = _count_matches(
                times[expected].tolist(), times[placed].tolist(), self.seconds + _ROUNDING_SECONDS
            )
        else:
            matches = _count_matches(expected, placed, self.utterances)
        return matches / self._possible(len(expected), len(placed))


@attrs.frozen
class Precision(_MatchingMetric):
    """The fraction of the placed boundaries that match a boundary in the reference."""

    def _possible(self, expected: int, placed: int) -> float:
        return placed


@attrs.frozen
class Recall(_MatchingMetric):
    """The fraction of the reference's boundaries that match a placed boundary."""

    def _possible(self, expected: int, placed: int) -> float:
        return expected


@attrs.frozen
class F1(_MatchingMetric):
    """The harmonic mean of precision and recall. It is 1 if neither side has a boundary."""

    def _possible(self, expected: int, placed: int) -> float:
        return (expected + placed) / 2
