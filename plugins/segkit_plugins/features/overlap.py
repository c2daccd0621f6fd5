"""Overlapping speech (Galley et al. 2003)."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.utterance_windows import (
    covered_fraction,
    seconds_parameter,
    typical_where_unknown,
)


@attrs.frozen
class Overlap(segkit.Feature):
    """The fraction of the time after an utterance's start in which two or more people speak."""

    needs = frozenset({"ends", "speakers"})
    direction = "falls"
    default_likelihood = "ranks"
    reason = "little talking over each other"

    window: segkit.Length = seconds_parameter(
        "30s", "How long the window lasts, from the start of the utterance."
    )

    def values(self, document: segkit.Document) -> Floats:
        timeline = document.timeline
        starts, ends = [], []
        # Nobody overlaps with themselves, though their captions may.
        busy_until: dict[int, float] = {}
        measured = timeline.start_measured & timeline.end_measured
        columns = (document.speaker_ids, timeline.starts, timeline.ends)
        for speaker, start, end in zip(
            *(column[measured].tolist() for column in columns), strict=True
        ):
            starts.append(max(start, busy_until.get(speaker, start)))
            busy_until[speaker] = max(starts[-1], end)
            ends.append(busy_until[speaker])
        until = np.minimum(timeline.ends.max(), timeline.starts + self.window.amount)
        return typical_where_unknown(
            covered_fraction(np.array(starts), np.array(ends), 2, timeline.starts, until)
        )
