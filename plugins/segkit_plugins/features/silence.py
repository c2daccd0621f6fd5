"""Silence (Galley et al. 2003)."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.utterance_windows import (
    covered_fraction,
    seconds_parameter,
    typical_where_unknown,
)


def speech_intervals(timeline: segkit.Timeline) -> tuple[Floats, Floats]:
    """The start and end of each stretch of speech.

    A gap next to an estimated time is not known to be silent, so it counts as speech.
    """
    following = timeline.edges[1:]
    unknown_gap = ~timeline.end_measured | np.append(~timeline.start_measured[1:], False)
    return timeline.starts, np.where(
        unknown_gap, np.maximum(timeline.ends, following), timeline.ends
    )


@attrs.frozen
class Silence(segkit.Feature):
    """The fraction of the time before an utterance in which nobody speaks."""

    needs = frozenset({"ends"})
    default_likelihood = "ranks"
    reason = "a pause"

    window: segkit.Length = seconds_parameter(
        "30s", "How far the window reaches back from the start of the utterance."
    )

    def values(self, document: segkit.Document) -> Floats:
        starts, ends = speech_intervals(document.timeline)
        since = np.maximum(starts[0], starts - self.window.amount)
        return typical_where_unknown(1 - covered_fraction(starts, ends, 1, since, starts))
