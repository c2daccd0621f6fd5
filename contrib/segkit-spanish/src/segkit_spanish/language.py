"""Spanish as people speak it in meetings."""

import math
from collections.abc import Mapping

import attrs

import segkit
from segkit_plugins.languages.snowball import Snowball
from segkit_spanish.word_lists import CUE_PHRASES, FILLERS, TRANSITIONS


@attrs.frozen
class Spanish(Snowball):
    """The stems and stop words of the built-in `es`, with fillers and cue phrases."""

    code = "es"

    # This is off by default, because the shipped model learned the weights of these phrases on
    # English, and they lower its scores on Spanish.
    with_transitions: bool = segkit.parameter(
        False, "Whether to use the phrases that steer a meeting."
    )

    @property
    def fillers(self) -> frozenset[str]:
        return FILLERS

    @property
    def cue_phrases(self) -> tuple[str, ...]:
        return CUE_PHRASES

    @property
    def transitions(self) -> Mapping[str, tuple[str, ...]]:
        return TRANSITIONS if self.with_transitions else {}

    def recognises(self, sample: str) -> float:
        # Beat `es` by the smallest possible amount. A higher score would also win text that is
        # Catalan or Portuguese.
        return math.nextafter(super().recognises(sample), 1)
