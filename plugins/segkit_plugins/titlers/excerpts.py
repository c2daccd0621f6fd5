"""Picks a long topic's most telling sentences, for a model that can read only so many words."""

import re
from functools import cached_property

import numpy as np

import segkit

# The opening usually names the topic, so it gets this fraction of the words.
_OPENING = 0.43
# Speech without punctuation is cut into sentences of this many words.
_LONGEST = 40
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])")
# This is added to a sentence's length, so that a single rare word does not win.
_PADDING = 8


class Excerpts:
    """The excerpts of one document's topics."""

    def __init__(self, document: segkit.Document):
        self._document = document

    def of(self, segment: segkit.Segment, words: int) -> list[str]:
        """The opening and then the most particular sentences, in order, within `words` words."""
        speech = self._document.speech[segment.start_index : segment.end_index]
        longest = min(_LONGEST, words)
        sentences = [piece for text in speech for piece in self._sentences(text, longest)]
        lengths = np.array([len(tokens) for _, tokens in sentences])
        if lengths.sum() <= words:
            return [text for text, _ in sentences]
        worth = self._particularity(segment)
        totals = [
            sum(worth.get(word, 0) for word in dict.fromkeys(tokens)) for _, tokens in sentences
        ]
        scores = np.array(totals) / (lengths + _PADDING)
        # A sentence of fillers says nothing, even in the opening.
        useful = np.flatnonzero(scores > 0)
        opening = max(1, int(np.searchsorted(np.cumsum(lengths[useful]), _OPENING * words)))
        rest = useful[opening:]
        chosen: dict[str, int] = {}
        for index in (*useful[:opening], *rest[np.argsort(-scores[rest], kind="stable")]):
            if lengths[index] <= words and sentences[index][0] not in chosen:
                chosen[sentences[index][0]] = index
                words -= lengths[index]
        return sorted(chosen, key=chosen.__getitem__)

    def _sentences(self, text: str, longest: int) -> list[tuple[str, list[str]]]:
        """Each sentence of a text with its tokens. Long ones are halved until they fit."""
        found, waiting = [], _SENTENCE_END.split(" ".join(text.split()))[::-1]
        while waiting:
            sentence = waiting.pop()
            tokens = self._document.language.tokenize(sentence)
            if len(tokens) > longest:
                middle = len(sentence) // 2
                cut = max(0, sentence.find(" ", middle)) or middle
                waiting += [sentence[cut:].strip(), sentence[:cut]]
            elif tokens:
                found.append((sentence, tokens))
        return found

    @cached_property
    def _stem_counts(self) -> segkit.Ints:
        return np.bincount(self._document.stems.ids)

    def _particularity(self, segment: segkit.Segment) -> dict[str, float]:
        """For each content word of a segment, how much more it is used there than elsewhere."""
        document = self._document
        low, high = document.words.offsets[[segment.start_index, segment.end_index]]
        words, first = np.unique(document.words.ids[low:high], return_index=True)
        _, stem, counts = np.unique(
            document.stems.ids[low:high], return_inverse=True, return_counts=True
        )
        here, everywhere = counts[stem[first]], self._stem_counts[document.stems.ids[low + first]]
        worth = np.log1p(here) * here / (everywhere + 1) * document.is_content[words]
        spelt = map(document.words.vocabulary.__getitem__, words.tolist())
        return dict(zip(spelt, worth.tolist(), strict=True))
