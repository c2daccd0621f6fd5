"""Finds English noun phrases with a small network. `contrib/titles/build_tagger.py` trains it."""

from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import segkit
from segkit_plugins.languages.classes import (
    ING_FORM,
    LAST_NOUN,
    MODIFIER,
    NOUN,
    NUMBER,
    OTHER,
    PERSON,
)
from segkit_plugins.languages.english_salience import VAGUE
from segkit_plugins.languages.layout import GAPS, GLUE, LOWER, SHAPES, SPACE, Layout, layout_of

MODEL = Path(__file__).with_name("english-tagger.npz")
# The word classes that the network tells apart; see `Language.word_classes`.
CLASSES = "-neadg"
WINDOW = range(-2, 3)
LOOKS = 2 * len(SHAPES) * len(GAPS)
ENDING = 3
_BATCH = 20_000
_VAGUE_MODIFIERS = (VAGUE - {"real", "hard", "long"}) | frozenset(
    """
    actual additional awkward bigger biggest certain coolest crazy decent entire exact exciting
    extensive further hot huge ideal incredible larger main major massive mentioning mighty minor
    multiple neat newer overall particular previous random related serious several short smaller
    switching tiny typical ultimate usual valuable various weird whole wonderful
    """.split()
)
# Like a participle, these cannot end a phrase.
_SPOKEN_SIGNS = frozenset(("dot", "slash"))
# Stop words that also open compounds, such as "use case".
_IN_COMPOUNDS = frozenset(("use", "back", "look", "make", "go", "mean"))


def looks(layout: Layout) -> segkit.Ints:
    """Shape (tokens,): one number below `LOOKS` for each token's capitals and punctuation."""
    return np.asarray((2 * layout.shapes + layout.opens) * len(GAPS) + layout.gaps, np.int64)


@cache
def _model() -> dict[str, Any]:
    with np.load(MODEL) as file:
        model = dict(file)
    for name in ("words", "endings", "names"):
        listed = model[name].tobytes().decode().split("\n")
        model[name] = dict(zip(listed, range(1, len(listed) + 1), strict=True))
    return model


def word_classes(document: segkit.Document) -> str:
    """A letter for each token: one of `CLASSES`, or `h` for a person's name."""
    model, words, layout = _model(), document.words, layout_of(document)
    rows = np.array([model["words"].get(word, 0) for word in words.vocabulary], np.int64)
    endings = [model["endings"].get(word[-ENDING:], 0) for word in words.vocabulary]
    vectors = model["uses"][rows] @ model["by_use"] + model["by_ending"][endings]
    # Only the most common words, which come first, have vectors of their own.
    vectors += model["by_word"][rows * (rows < len(model["by_word"]))]
    edge = WINDOW[-1]
    ids, look = (np.concatenate(([0] * edge, a, [0] * edge)) for a in (words.ids, looks(layout)))
    letters = np.full(len(words.ids), OTHER, np.uint8)
    asked = np.flatnonzero((rows >= model["closed"])[words.ids] | (rows == 0)[words.ids])
    for low in range(0, len(asked), _BATCH):
        places = asked[low : low + _BATCH]
        near = slice(places[0], places[-1] + len(WINDOW))
        tokens = vectors.take(ids[near], 0) + model["by_look"].take(look[near], 0)
        around = tokens.take((places - places[0])[:, None] + np.arange(len(WINDOW)), 0)
        hidden = np.maximum(around.reshape(len(places), -1) @ model["hidden"] + model["bias"], 0)
        best = (hidden @ model["output"] + model["prior"]).argmax(1)
        letters[places] = np.frombuffer(CLASSES.encode(), np.uint8)[best]
    names = np.array([word in model["names"] for word in words.vocabulary], np.bool_)
    letters[names[words.ids] & ((layout.shapes != LOWER) | (letters != OTHER))] = PERSON
    return _corrected(document, letters).tobytes().decode()


def _corrected(document: segkit.Document, letters: NDArray[Any]) -> NDArray[Any]:
    """The network's classes, made fit for titles."""
    words, gaps = document.words, layout_of(document).gaps

    def where(listed: Container[str]) -> segkit.Bools:
        return np.fromiter(map(listed.__contains__, words.vocabulary), np.bool_)[words.ids]

    # The "other" and the "thing" of a phrase are left out.
    is_vague = where(_VAGUE_MODIFIERS)
    is_empty = ~document.is_content[words.ids] & ~(where(_IN_COMPOUNDS) & (letters == NOUN))
    is_empty |= is_vague & ((letters == MODIFIER) | (letters == ING_FORM))
    letters[is_empty & (letters != NUMBER)] = OTHER
    # A word with hyphens stays whole.
    glued, is_outside = gaps == GLUE, (letters == OTHER) | (letters == ING_FORM)
    chain = np.cumsum(~glued) - ~glued
    is_lost = is_outside & (np.bincount(chain, ~is_outside) > 0)[chain]
    before_noun = (gaps == SPACE) & np.roll((letters == NOUN) | (letters == LAST_NOUN), -1)
    letters[is_lost] = np.where(glued | before_noun, MODIFIER, LAST_NOUN)[is_lost]
    # A singular noun straight before another is nearly always a compound, as in "holiday cover".
    is_singular = ~where({word for word in words.vocabulary if word[-1] == "s"})
    is_compound = before_noun & is_singular & ~is_vague & ~np.roll(is_vague, -1)
    letters[(letters == LAST_NOUN) & is_compound] = NOUN
    unfinished = {w for w in words.vocabulary if w[-2:] == "ed" and w[-3:] != "eed" and len(w) > 4}
    is_noun = (letters == NOUN) | (letters == LAST_NOUN)
    letters[where(unfinished | _SPOKEN_SIGNS) & is_noun] = MODIFIER
    return letters
