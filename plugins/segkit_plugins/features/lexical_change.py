"""Measures how the vocabulary changes, in any language."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.utterance_windows import moving_average
from segkit_plugins.features.word_windows import (
    dissimilarity,
    gaps,
    order_by_term,
    standardised,
    window_means,
)

_REACHES = (30, 80, 200, 500, 1200)
# Two uses of a word that are further apart than this many words count as unrelated.
_MEMORY = 1500
_BLOCK = 200
_LONG_MEETING = 15_000


class _Content:
    """The content words of a document, and their places among all its words.

    Attributes:
        stream: Shape (words,): the id of each content word. All other words get one spare id.
        weights: How rare each id is in the meeting. The spare id has the weight 0.
    """

    def __init__(self, document: segkit.Document):
        self._ids, self._total = document.content.ids, document.size.words
        self._places = document.content_places
        types = len(document.content.vocabulary)
        self._back, self._ahead = gaps(self._ids, self._places, types, self._total)
        # Rarity is like an inverse document frequency: it falls with the fraction of the meeting
        # that is near a use of the word.
        covered = np.bincount(self._ids, np.minimum(self._ahead, _BLOCK), types)
        rarity = np.log((self._total + _BLOCK) / covered)
        rarity[np.bincount(self._ids, minlength=types) == 1] *= 0.5
        self.weights = np.append(rarity, 0.0)
        self.stream = np.full(self._total, types)
        self.stream[self._places] = self._ids

    def _by_word(self, values: Floats) -> Floats:
        spread = np.zeros(self._total)
        spread[self._places] = values
        return spread

    def bursts(self) -> Floats:
        """For each word, the log ratio of the gap since its last use to the gap until its next."""
        return self._by_word(np.log(self._back.clip(20, _MEMORY) / self._ahead.clip(20, _MEMORY)))

    def leanings(self, reach: int) -> Floats:
        """For each word, the log ratio of its uses in the next and the previous `reach` words."""
        order = order_by_term(self._ids)
        keys = (self._ids * (self._total + 2 * reach) + self._places)[order]
        own, ratios = np.arange(len(keys)), np.zeros(len(keys))
        before, after = (
            own - np.searchsorted(keys, keys - reach),
            np.searchsorted(keys, keys + reach) - own - 1,
        )
        ratios[order] = np.log((after + 0.5) / (before + 0.5))
        return self._by_word(ratios)


@attrs.frozen
class LexicalChange(segkit.Feature):
    """How much the content words differ before and after an utterance's start.

    Further columns show where a word's run of uses begins or ends.
    """

    default_likelihood = "ranks"
    reason = "a change of vocabulary"

    def values(self, document: segkit.Document) -> Floats:
        content = _Content(document)
        return dissimilarity(document, content.stream, content.weights, 200).round(9)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        content = _Content(document)
        columns = {
            f"unlike {reach}": dissimilarity(document, content.stream, content.weights, reach)
            for reach in _REACHES
        }
        for parts in (8, 20):
            reach = max(10, min(document.size.words, _LONG_MEETING) // parts)
            columns[f"unlike 1/{parts}"] = dissimilarity(
                document, content.stream, content.weights, reach
            )
        # These columns keep stop words and fillers, which change with the kind of talk.
        stems = document.stems
        for reach in (100, 400):
            columns[f"all unlike {reach}"] = dissimilarity(
                document, stems.ids, (np.bincount(stems.ids) + 2.0) ** -0.5, reach
            )
        near = standardised(columns["unlike 80"]) + standardised(columns["unlike 200"])
        columns["peak"] = near - moving_average(near, document, segkit.Length(400, "words"))
        bursts = content.bursts()
        columns |= window_means(
            document,
            "starting",
            bursts.clip(0),
            (-100, -25),
            (-25, 0),
            (0, 20),
            (20, 60),
            (60, 200),
        )
        columns |= window_means(
            document, "stopping", (-bursts).clip(0), (-200, -60), (-60, 0), (0, 40), (40, 150)
        )
        for reach in (300, 1200):
            columns |= window_means(
                document,
                f"leaning {reach}",
                content.leanings(reach),
                (-150, -30),
                (-30, 0),
                (0, 25),
                (25, 120),
            )
        return {name: standardised(values) for name, values in columns.items()}
