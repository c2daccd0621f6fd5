"""Finds tokens in the text that a reader sees."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

import segkit
from segkit_plugins.writers.outline import one_line


class Phrase(NamedTuple):
    """Some words of an utterance, which begin at the character `start` of its one-line text."""

    utterance: int
    start: int
    text: str


def phrases_of(document: segkit.Document, tokens: Collection[int]) -> Iterator[Phrase]:
    """The tokens at these places in `document.words`. Neighbours in one clause make one phrase."""
    words = document.words
    for index, _ in groupby((np.searchsorted(words.offsets, sorted(tokens), "right") - 1).tolist()):
        text = one_line(document.utterances[index].text)
        plain = "".join(character.lower()[0] for character in text).replace("’", "'")
        spans: list[tuple[int, int]] = []
        end = 0
        for token in range(words.offsets[index], min(words.offsets[index + 1], max(tokens) + 1)):
            word = words.vocabulary[words.ids[token]]
            # A language may spell a token otherwise than the text does.
            if (start := plain.find(word, end)) < 0:
                continue
            end = start + len(word)
            if token in tokens:
                goes_on = spans and not text[spans[-1][1] : start].strip()
                spans.append((spans.pop()[0] if goes_on else start, end))
        yield from (Phrase(index, first, text[first:last]) for first, last in spans)
