"""The links between repeated words, which show where even a short topic ends."""

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.features.utterance_windows import moving_average
from segkit_plugins.features.word_windows import gaps, standardised, window_means

_REACHES = (25, 70, 200, 600)
_FAR = 1000


def _crossing(document: segkit.Document, places: Ints, ahead: Floats, weights: Floats) -> Floats:
    """For each utterance, the weight of the links from a word before it to its next use."""
    size = document.size.words + 2
    ends = np.minimum(places + ahead.astype(np.int64), size - 2)
    steps = np.bincount(places + 1, weights, size) - np.bincount(ends + 1, weights, size)
    return np.asarray(np.cumsum(steps)[document.words.offsets[:-1]].clip(0))


@attrs.frozen
class WordLinks(segkit.Feature):
    """How many links between two uses of a word cross the gap, and where nearby words link."""

    direction = "falls"
    default_likelihood = "ranks"
    reason = "a change of vocabulary"

    def values(self, document: segkit.Document) -> Floats:
        return np.asarray(self.columns(document)["crossing 200"]).round(9)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        ids, places, total = document.content.ids, document.content_places, document.size.words
        types = len(document.content.vocabulary)
        back, ahead = gaps(ids, places, types, total)
        is_first, is_last = back > places, ahead >= total - places
        # A link says more the less likely it is by chance, given how common its word is.
        rates = np.bincount(ids, minlength=types)[ids] / (total + 2000)
        surprise = -np.log(-np.expm1(-rates * (ahead + 10))) * ~is_last
        surprise_back = -np.log(-np.expm1(-rates * (back + 10))) * ~is_first

        columns = {}
        for reach in _REACHES:
            crossing = np.sqrt(
                _crossing(document, places, ahead, surprise * np.exp(-ahead / reach))
            )
            usual = moving_average(crossing, document, segkit.Length(3 * reach, "words"))
            columns[f"crossing {reach}"] = standardised(crossing)
            columns[f"dip {reach}"] = standardised(crossing - usual)
            columns[f"drop {reach}"] = standardised(crossing - np.roll(crossing, 1))
            columns[f"rise {reach}"] = standardised(np.roll(crossing, -1) - crossing)

        owner = document.content.utterance_of_token
        offsets, sizes = document.words.offsets, np.sqrt(np.diff(document.content.offsets) + 2)
        for name, values in {
            "links back": surprise_back * (places - back < offsets[owner]),
            "links ahead": surprise * (places + ahead >= offsets[owner + 1]),
            "introduces": surprise * (is_first | (back > _FAR)),
            "concludes": surprise_back * (is_last | (ahead > _FAR)),
        }.items():
            spread = np.zeros(total)
            spread[places] = values
            own = standardised(np.bincount(owner, values, len(document)) / sizes)
            columns |= {f"{name} {shift}": np.roll(own, -shift) for shift in (-1, 0, 1)}
            means = window_means(document, name, spread, (-60, 0), (0, 12), (0, 60))
            columns |= {key: standardised(mean) for key, mean in means.items()}
        return columns
