"""Cue phrases (Galley et al. 2003)."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.utterance_windows import around, needs_of


@attrs.frozen
class CuePhrases(segkit.Feature):
    """How many utterances in the window open with one of the language's cue phrases.

    The English phrases were chosen on the 25 ICSI meetings that Galley et al. marked, so scores on
    those meetings are optimistic.
    """

    default_likelihood = "poisson"
    reason = "a typical opening word"

    window: segkit.Length = segkit.parameter(
        segkit.Length.parse("5s"),
        "How far the window reaches on each side. Use 0w for the utterance alone.",
    )
    phrases: tuple[str, ...] = segkit.parameter(
        (), "The cue phrases to use instead of the language's own."
    )

    @property
    def needs(self) -> frozenset[str]:
        return needs_of(self.window)

    def values(self, document: segkit.Document) -> Floats:
        language = document.language
        cues = {tuple(language.tokenize(text)) for text in self.phrases or language.cue_phrases}
        words, opens = document.words, np.zeros(len(document), np.bool_)
        words = words.renamed(words.vocabulary)  # A word of two languages has two entries.
        numbers = {word: number for number, word in enumerate(words.vocabulary)}
        for cue in filter(None, cues):
            matching = np.flatnonzero(document.word_counts >= len(cue))
            for position, word in enumerate(cue):
                matching = matching[
                    words.ids[words.offsets[matching] + position] == numbers.get(word, -1)
                ]
            opens[matching] = True
        totals = np.append(0.0, np.cumsum(opens))
        first, last = around(document, self.window)
        return np.asarray(totals[last] - totals[first])
