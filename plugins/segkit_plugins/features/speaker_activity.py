"""Change in who speaks (Galley et al. 2003)."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.compiled import kernel
from segkit_plugins.features.utterance_windows import (
    cut_short,
    each_side,
    needs_of,
    typical_where_unknown,
)


@attrs.frozen
class SpeakerActivity(segkit.Feature):
    """How much the speakers differ before and after an utterance's start.

    The value is the Jensen-Shannon divergence, in bits, between the fractions of the words that
    each speaker says in the two windows.
    """

    default_likelihood = "ranks"
    reason = "a change in who is speaking"

    window: segkit.Length = segkit.parameter(
        segkit.Length.parse("5s"), "How far the window reaches on each side."
    )

    @property
    def needs(self) -> frozenset[str]:
        return needs_of(self.window) | {"speakers"}

    def values(self, document: segkit.Document) -> Floats:
        speakers = document.speaker_ids
        values = np.full(len(document), np.nan)
        work = np.zeros((4, speakers.max() + 1), np.int64)
        _divergences(
            speakers, document.words.offsets, *each_side(document, self.window), work, values
        )
        values[cut_short(document, self.window)] = np.nan
        return typical_where_unknown(values.round(9))


@kernel
def _divergences(
    speakers: Ints, offsets: Ints, first: Ints, last: Ints, work: Ints, out: Floats
) -> None:
    before, after, listed, active = work[0], work[1], work[2], work[3]
    actives = tail = head = 0
    for u in range(len(speakers)):
        while head < last[u]:
            speaker = speakers[head]
            after[speaker] += offsets[head + 1] - offsets[head]
            if listed[speaker] == 0:
                listed[speaker], active[actives] = 1, speaker
                actives += 1
            head += 1
        while tail < first[u]:
            before[speakers[tail]] -= offsets[tail + 1] - offsets[tail]
            tail += 1
        words_before, words_after = offsets[u] - offsets[tail], offsets[head] - offsets[u]
        divergence, kept = 0.0, 0
        for slot in range(actives):
            speaker = active[slot]
            if before[speaker] + after[speaker] == 0:
                listed[speaker] = 0
                continue
            active[kept] = speaker
            kept += 1
            p, q = before[speaker] / words_before, after[speaker] / words_after
            divergence += p * math.log2(2 * p / (p + q)) if p > 0 else 0.0
            divergence += q * math.log2(2 * q / (p + q)) if q > 0 else 0.0
        actives = kept
        if words_before > 0 and words_after > 0:
            out[u] = divergence / 2
        after[speakers[u]] -= offsets[u + 1] - offsets[u]
        before[speakers[u]] += offsets[u + 1] - offsets[u]
