"""Finds English noun phrases with a small network. `contrib/titles/build_tagger.py` trains it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import segkit
from segkit_plugins.languages.arrays import after, before, indices, load_arrays, running_totals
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
from segkit_plugins.languages.layout import (
    DIGITS,
    GAPS,
    GLUE,
    LOWER,
    SHAPES,
    SPACE,
    Layout,
    layout_of,
)
from segkit_plugins.languages.vocabulary import WordRows, vocabulary_of

MODEL = Path(__file__).with_name("english-tagger.npy")
# The word classes that the network tells apart; see `Language.word_classes`.
CLASSES = "-neadg"
WINDOW = range(-2, 3)
LOOKS = 2 * len(SHAPES) * len(GAPS)
ENDING = 3
# A small batch stays in the processor's cache.
_BATCH = 1000
_VAGUE_MODIFIERS = (VAGUE - {"real", "hard", "long"}) | frozenset(
    """
    actual additional awkward bigger biggest certain coolest crazy decent entire exact exciting
    extensive further hot huge ideal incredible larger main major massive mentioning mighty minor
    multiple neat newer overall particular previous random related serious several short smaller
    switching tiny typical ultimate usual valuable various weird whole wonderful
    concerning considering excluding following including named regarding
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
    model = load_arrays(MODEL)
    return model | {name: WordRows(model[name]) for name in ("words", "endings", "names")}


def word_classes(document: segkit.Document) -> str:
    """A letter for each token: one of `CLASSES`, or `h` for a person's name."""
    model, words, layout = _model(), document.words, layout_of(document)
    vocabulary = vocabulary_of(words)
    fingerprints = vocabulary.fingerprints()
    rows = model["words"].of(fingerprints)
    vectors = model["uses"].take(rows, 0).astype(np.float32) @ model["by_use"]
    vectors += model["by_ending"].take(model["endings"].of(vocabulary.fingerprints(ENDING)), 0)
    # Only the most common words, which come first, have vectors of their own.
    vectors += model["by_word"].take(rows * (rows < len(model["by_word"])), 0)
    edge = np.zeros(WINDOW[-1], np.int64)
    ids, look = (np.concatenate((edge, a, edge)) for a in (words.ids, looks(layout)))
    letters = np.full(len(words.ids), OTHER, np.uint8)
    asked = indices(((rows >= model["closed"]) | (rows == 0)).take(words.ids))
    for low in range(0, len(asked), _BATCH):
        places = asked[low : low + _BATCH]
        near = slice(places[0], places[-1] + len(WINDOW))
        tokens = vectors.take(ids[near], 0)
        tokens += model["by_look"].take(look[near], 0)
        around = tokens.take((places - places[0] + np.arange(len(WINDOW))[:, None]).T, 0)
        hidden = around.reshape(len(places), -1) @ model["hidden"]
        hidden += model["bias"]
        scores = np.maximum(hidden, 0, out=hidden) @ model["output"] + model["prior"]
        letters[places] = np.frombuffer(CLASSES.encode(), np.uint8).take(scores.argmax(1))
    is_name = (model["names"].of(fingerprints) > 0).take(words.ids)
    letters[is_name & ((layout.shapes != LOWER) | (letters != OTHER))] = PERSON
    return _corrected(document, letters).tobytes().decode()


def _corrected(document: segkit.Document, letters: NDArray[Any]) -> NDArray[Any]:
    """The network's classes, made fit for titles."""
    layout = layout_of(document)
    ids, gaps = document.words.ids, layout.gaps
    vocabulary = vocabulary_of(document.words)
    # The "other" and the "thing" of a phrase are left out.
    is_vague = vocabulary.among(_VAGUE_MODIFIERS).take(ids)
    opens_compound = vocabulary.among(_IN_COMPOUNDS).take(ids) & (letters == NOUN)
    is_empty = ~(document.is_content.take(ids) | opens_compound)
    is_empty |= is_vague & ((letters == MODIFIER) | (letters == ING_FORM))
    np.putmask(letters, is_empty & (letters != NUMBER), OTHER)
    # A word with hyphens stays whole.
    glued, is_outside = gaps == GLUE, (letters == OTHER) | (letters == ING_FORM)
    chained = indices(glued | before(glued))
    chain = running_totals(~glued[chained])[:-1]
    lost = chained[is_outside[chained] & (np.bincount(chain, ~is_outside[chained]) > 0)[chain]]
    before_noun = (gaps == SPACE) & after((letters == NOUN) | (letters == LAST_NOUN))
    letters[lost] = np.where(glued[lost] | before_noun[lost], MODIFIER, LAST_NOUN)
    # A singular noun straight before another is nearly always a compound, as in "holiday cover".
    is_singular = ~vocabulary.ending("s").take(ids)
    is_compound = before_noun & is_singular & ~is_vague & ~after(is_vague)
    letters[(letters == LAST_NOUN) & is_compound] = NOUN
    unfinished = vocabulary.ending("ed") & ~vocabulary.ending("eed") & (vocabulary.lengths > 4)
    is_noun = (letters == NOUN) | (letters == LAST_NOUN)
    letters[(unfinished | vocabulary.among(_SPOKEN_SIGNS)).take(ids) & is_noun] = MODIFIER
    is_ordinal = vocabulary.ending("1st", "2nd", "3rd", "th").take(ids) & (layout.shapes == DIGITS)
    letters[is_ordinal & (letters != OTHER)] = NUMBER
    return letters
