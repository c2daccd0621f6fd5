"""Pauses and the rate of speech."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.silence import speech_intervals
from segkit_plugins.features.word_windows import standardised, word_range

_WINDOWS = ((-100, -30), (-30, -8), (-8, 0), (0, 8), (8, 30), (30, 100))


@attrs.frozen
class Pace(segkit.Feature):
    """How slowly the words around an utterance's start are spoken, and the pauses nearby.

    The rate of speech needs only start times. It therefore reveals pauses even in a file whose
    captions each end where the next begins.
    """

    needs = frozenset({"times"})
    default_likelihood = "ranks"
    reason = "the timing of the speech"

    def values(self, document: segkit.Document) -> Floats:
        return self._slowness(document, -8, 0).round(9)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        columns = {
            f"slow {a}:{b}": standardised(self._slowness(document, a, b)) for a, b in _WINDOWS
        }
        starts, ends = speech_intervals(document.timeline)
        pauses = np.log1p(np.append(0, starts[1:] - np.maximum.accumulate(ends)[:-1]).clip(0, 20))
        columns["pause"] = pauses - pauses.mean()
        overlapping = (
            np.mean(starts[1:] < document.timeline.ends[:-1] - 0.1) if len(starts) > 1 else 0
        )
        columns["crosstalk"] = np.full(len(document), overlapping)
        columns["unusual pause"] = columns["pause"] / (pauses.std() + 0.1)
        totals, places = np.append(0, np.cumsum(pauses**2)), document.words.offsets[:-1]
        own = np.arange(len(document))
        earlier, later = (
            np.searchsorted(places, places - 25),
            np.searchsorted(places, places + 25, "right"),
        )
        for name, nearby in (
            ("before", totals[own] - totals[earlier]),
            ("after", totals[later] - totals[own + 1]),
        ):
            columns[f"pauses {name}"] = np.sqrt(nearby.clip(0)) - np.sqrt(nearby.clip(0)).mean()
        return columns

    def _slowness(self, document: segkit.Document, since: int, until: int) -> Floats:
        """The log ratio of the time that a window's words take to the meeting's average time."""
        offsets, edges = document.words.offsets, document.timeline.edges
        usual = (edges[-1] - edges[0] + 1) / (offsets[-1] + 1)
        first, last = word_range(document, since, until)
        taken = np.interp(last, offsets, edges) - np.interp(first, offsets, edges)
        return np.asarray(np.log((taken / usual + 2) / (last - first + 2)).clip(-2, 3))
