"""Where each token stands in the text, how it is capitalised, and what punctuation follows it."""

import unicodedata
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

import segkit
from segkit_plugins.languages.arrays import (
    before,
    grouped,
    indices,
    running_totals,
)
from segkit_plugins.languages.vocabulary import code_points, vocabulary_of

# What follows a token. A hyphen glues, and `LINE` is an utterance that ends without punctuation.
SPACE, GLUE, LINE, COMMA, STOP, QUESTION = GAPS = range(6)
# `CAPITAL` is "Roof", and `MIXED` is "NASA" or "iPhone".
LOWER, CAPITAL, MIXED, DIGITS = SHAPES = range(4)

_MARKS = {
    **dict.fromkeys("+#$%£€", SPACE),
    **dict.fromkeys(".!…。！।", STOP),
    **dict.fromkeys("?？؟", QUESTION),
    "\n": LINE,
}
_GLUES = [ord(mark) for mark in "-‑./_'’&·"]
# A transcript with a higher fraction of capitals than this is read in lower case.
_SHOUTING = 0.6
_layouts: WeakKeyDictionary[segkit.Document, "Layout"] = WeakKeyDictionary()


def layout_of(document: segkit.Document) -> "Layout":
    """The document's layout, which is worked out once."""
    if document not in _layouts:
        _layouts[document] = Layout(document)
    return _layouts[document]


def _traits(character: str) -> int:
    """A character's mark times 8, plus 1 for a letter, 2 for a capital or 4 for a digit."""
    is_plain = character.isspace() or unicodedata.category(character)[0] in "LNM"
    mark = _MARKS.get(character, SPACE if is_plain else COMMA)
    return 8 * mark + character.isalnum() + character.isupper() + 3 * character.isdecimal()


_ASCII_TRAITS = bytes(_traits(chr(code)) for code in range(128)).ljust(256)


def _traits_in(text: str, codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Shape (characters,): the `_traits` of each."""
    traits = np.frombuffer(bytearray(text, "ascii", "replace").translate(_ASCII_TRAITS), np.uint8)
    if not text.isascii():
        places = indices(codes > 127)
        first, same, _ = grouped(codes[places])
        traits[places] = np.array([_traits(text[at]) for at in places[first].tolist()])[same]
    return traits


class Layout:
    """The arrays have shape (tokens,). Tokens are found by counting letters and digits.

    Attributes:
        text: All the speech, with an utterance on each line.
        lines: Shape (utterances + 1,), where each utterance starts in `text`.
        starts: Where each token starts in `text`.
        ends: Where it ends.
        found: False in an utterance whose tokens do not spell out its text.
        gaps: What follows each token, as one of `GAPS`.
        shapes: One of `SHAPES`.
        opens: Whether a token may open a sentence, so that its capital says nothing.
    """

    def __init__(self, document: segkit.Document):
        words = document.words
        self.text = "\n".join([*document.speech, "0"])
        codes = code_points(self.text)
        traits = _traits_in(self.text, codes)
        kinds = traits & 7
        letters = indices(kinds > 0)
        capitals = indices(kinds == 2)
        if len(capitals) > _SHOUTING * len(letters):
            self.text, capitals = self.text.replace("İ", "i").lower(), capitals[:0]

        vocabulary = vocabulary_of(words)
        counts = vocabulary.lengths.copy()
        for word in indices(~vocabulary.where(str.isalnum)).tolist():
            counts[word] = sum(map(str.isalnum, words.vocabulary[word]))
        spelt, sizes = running_totals(counts.take(words.ids)), document.word_counts
        lengths = np.fromiter(map(len, document.speech), np.int64, len(document))
        self.lines = running_totals(lengths + 1)
        drift = letters.searchsorted(self.lines) - spelt.take(words.offsets)
        self.found = (drift[1:] == drift[:-1]).repeat(sizes)
        self.starts = letters.take(spelt[:-1] + drift[:-1].repeat(sizes), mode="clip")
        self.ends = np.minimum(self.starts + vocabulary.lengths.take(words.ids), len(codes) - 1)

        self.shapes = np.full(len(words.ids), LOWER, np.uint8)
        self.shapes[kinds.take(self.starts) == 4] = DIGITS
        if len(words.ids):
            owner = np.maximum(np.searchsorted(self.starts, capitals, "right") - 1, 0)
            self.shapes[owner] = CAPITAL
            self.shapes[owner[self.starts[owner] != capitals]] = MIXED

        at = indices(traits >= 8)
        self.gaps = np.zeros(len(words.ids) + 1, np.uint8)
        following = np.searchsorted(self.ends, at, "right")
        # An apostrophe inside a token is not in the gap before it.
        between = at < np.append(self.starts, len(codes))[following]
        np.maximum.at(self.gaps, following[between], traits[at[between]] >> 3)
        self.gaps = self.gaps[1:]
        close = indices((self.starts[1:] - self.ends[:-1] == 1) & (self.gaps[:-1] > LINE))
        glue = codes[self.ends[close]]
        is_stop = (glue == ord(".")) & (self.shapes[close + 1] == CAPITAL)
        self.gaps[close[(glue[:, None] == _GLUES).any(1) & ~is_stop]] = GLUE
        self.opens = before(self.gaps >= STOP)
        self.opens[words.offsets[:-1][sizes > 0]] = True
