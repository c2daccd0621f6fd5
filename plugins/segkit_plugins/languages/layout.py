"""Where each token stands in the text, how it is capitalised, and what punctuation follows it."""

import unicodedata
from weakref import WeakKeyDictionary

import numpy as np

import segkit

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


def _mark(character: str) -> int:
    is_plain = character.isspace() or unicodedata.category(character)[0] in "LNM"
    return _MARKS.get(character, SPACE if is_plain else COMMA)


class Layout:
    """The arrays have shape (tokens,). Tokens are found by counting letters and digits.

    Attributes:
        text: All the speech, with an utterance on each line.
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
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        present = np.flatnonzero(np.bincount(codes))
        table = np.zeros(present[-1] + 1, np.uint8)

        def each(values: list[int]) -> segkit.Ints:
            table[present] = values
            return table.take(codes)

        characters = list(map(chr, present.tolist()))
        kinds = each([c.isalnum() + c.isupper() + 3 * c.isdecimal() for c in characters])
        letters = np.flatnonzero(kinds > 0)
        capitals = np.flatnonzero(kinds == 2)
        if len(capitals) > _SHOUTING * len(letters):
            self.text, capitals = self.text.replace("İ", "i").lower(), capitals[:0]

        lengths = np.fromiter(map(len, words.vocabulary), np.int64)
        counts = [len(w) if w.isalnum() else sum(map(str.isalnum, w)) for w in words.vocabulary]
        spelt = np.concatenate(([0], np.cumsum(np.array(counts, np.int64)[words.ids])))
        line_starts = np.cumsum([0, *(len(line) + 1 for line in document.speech)])
        drift = np.searchsorted(letters, line_starts) - spelt[words.offsets]
        line = words.utterance_of_token
        self.found = (np.diff(drift) == 0)[line]
        self.starts = letters.take(spelt[:-1] + drift[line], mode="clip")
        self.ends = np.minimum(self.starts + lengths[words.ids], len(codes) - 1)

        self.shapes = np.where(kinds[self.starts] == 4, DIGITS, LOWER)
        if len(words.ids):
            owner = np.maximum(np.searchsorted(self.starts, capitals, "right") - 1, 0)
            self.shapes[owner] = CAPITAL
            self.shapes[owner[self.starts[owner] != capitals]] = MIXED

        marks = each([_mark(character) for character in characters])
        at = np.flatnonzero(marks > 0)
        self.gaps = np.zeros(len(words.ids) + 1, np.uint8)
        after = np.searchsorted(self.ends, at, "right")
        # An apostrophe inside a token is not in the gap before it.
        between = at < np.append(self.starts, len(codes))[after]
        np.maximum.at(self.gaps, after[between], marks[at[between]])
        self.gaps = self.gaps[1:]
        close = np.flatnonzero((self.starts[1:] - self.ends[:-1] == 1) & (self.gaps[:-1] > LINE))
        glue = codes[self.ends[close]]
        is_stop = (glue == ord(".")) & (self.shapes[close + 1] == CAPITAL)
        self.gaps[close[(glue[:, None] == _GLUES).any(1) & ~is_stop]] = GLUE
        self.opens = np.roll((self.gaps >= STOP) | (np.diff(line, append=-1) != 0), 1)
