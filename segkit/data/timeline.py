"""A start and an end for every utterance of a timed transcript, with the gaps filled in."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

from segkit.data.arrays import Bools, Floats
from segkit.data.transcript import Utterance

# Ordinary speech; used only past the last known time.
_CHARACTERS_PER_SECOND = 15.0


@attrs.frozen(eq=False)
class Timeline:
    """Arrays of shape (utterances,), in seconds.

    Attributes:
        starts: Never falling.
        ends: Never before the start.
        start_measured: False where the start was interpolated.
        end_measured: False where the end was interpolated.
    """

    starts: Floats
    ends: Floats
    start_measured: Bools
    end_measured: Bools

    def __attrs_post_init__(self) -> None:
        for array in attrs.astuple(self, recurse=False):
            array.setflags(write=False)

    @classmethod
    def of(cls, utterances: Sequence[Utterance]) -> Timeline | None:
        """The timeline, or None unless at least half of the utterances have a start."""
        starts = np.array([u.start for u in utterances], np.float64)
        ends = np.array([u.end for u in utterances], np.float64)
        has_start, has_end = ~np.isnan(starts), ~np.isnan(ends)
        if 2 * has_start.sum() < len(utterances):
            return None
        durations = np.array([len(u.text) + 1 for u in utterances]) / _CHARACTERS_PER_SECOND
        spoken = np.cumsum(durations) - durations
        known = np.maximum.accumulate(starts[has_start])
        filled = np.interp(spoken, spoken[has_start], known)
        filled += np.maximum(0, spoken - spoken[has_start][-1])
        following = np.append(filled[1:], filled[-1] + durations[-1])
        return cls(
            filled,
            np.maximum(filled, np.where(has_end, ends, following)),
            has_start & ~np.array([u.start_estimated for u in utterances]),
            has_end & ~np.array([u.end_estimated for u in utterances]),
        )

    @classmethod
    def joined(cls, parts: Sequence[Timeline]) -> Timeline:
        """The parts one after another."""
        shifts, elapsed = [], 0.0
        for part in parts:
            shifts.append(elapsed - part.starts[0])
            elapsed = part.ends.max() + shifts[-1]
        shift = np.repeat(shifts, [len(part.starts) for part in parts])
        return cls(
            np.concatenate([part.starts for part in parts]) + shift,
            np.concatenate([part.ends for part in parts]) + shift,
            np.concatenate([part.start_measured for part in parts]),
            np.concatenate([part.end_measured for part in parts]),
        )

    @property
    def edges(self) -> Floats:
        """Shape (utterances + 1,): every start, then the largest end."""
        return np.append(self.starts, self.ends.max())
