"""Each token's class, from the language or guessed from its word lists, and without people."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import segkit
from segkit import Bools, Ints
from segkit_plugins.languages.arrays import (
    after,
    before,
    grouped,
    indices,
)
from segkit_plugins.languages.classes import LAST_NOUN, MODIFIER, NOUN, NUMBER, OTHER, PERSON
from segkit_plugins.languages.layout import CAPITAL, DIGITS, GLUE, LOWER, layout_of
from segkit_plugins.languages.vocabulary import vocabulary_of

Letters = NDArray[Any]
# What follows a name in a speaker's label, as in "Ana Ruiz (Acme)", may well be a subject.
_NAME = re.compile(r"[^(|,\[@/]*")
_SURNAMES = 3
# A name is a person's if it is often followed by "says", or by "he" within this many words.
_PRONOUN_WITHIN = 15
# The least fractions of a word's uses that must follow a form of address, or be in a full name.
_OFFICE, _SURNAME = 0.1, 0.3


def among(document: segkit.Document, listed: Iterable[str]) -> Bools:
    """Shape (tokens,): whether each token is listed."""
    return vocabulary_of(document.words).among(listed).take(document.words.ids)


def in_role(document: segkit.Document, role: str) -> Bools:
    """Shape (tokens,): whether each token has a role in the language's `title_words`."""
    return among(document, document.language.title_words.get(role, ()))


def word_classes(document: segkit.Document) -> Letters:
    """Shape (tokens,): the letters of `Language.word_classes`, with `-` for what no title holds."""
    language, layout, ids = document.language, layout_of(document), document.words.ids
    given = language.word_classes(document)
    letters = np.frombuffer(given.encode(), np.uint8).copy() if given else _guessed(document)
    if len(letters) != len(ids):
        raise ValueError(f"word_classes returned {len(letters)} letters for {len(ids)} tokens")
    is_person, is_speaker = _people(document, letters)
    letters[is_person & (letters != OTHER)] = PERSON
    letters[is_speaker | in_role(document, "courtesy") | among(document, language.fillers)] = OTHER
    # A word that is glued to itself, as in "da-da-da", is a stammer or a noise.
    stammers = (layout.gaps == GLUE) & (ids == after(ids)) & (layout.shapes != DIGITS)
    letters[stammers | before(stammers)] = OTHER
    letters[~layout.found] = OTHER
    return letters


def _people(document: segkit.Document, letters: Letters) -> tuple[Bools, Bools]:
    """For each token, whether it names a person, and whether that is one of the speakers."""
    layout, ids = layout_of(document), document.words.ids

    def count(chosen: Bools | Ints) -> Ints:
        return np.bincount(ids[chosen], minlength=len(document.words.vocabulary))

    is_capital, close = layout.shapes == CAPITAL, layout.gaps <= GLUE
    is_named, address = is_capital & ~layout.opens, in_role(document, "address")
    uses, capitals = np.bincount(ids, minlength=len(document.words.vocabulary)), count(is_capital)
    # A word that is also written in lower case is no name, unless nothing has capitals.
    is_common = count(layout.shapes == LOWER) > capitals / 2
    is_name = count(before(address) & is_named) > 0
    named = indices(is_named)
    pronouns = np.append(indices(in_role(document, "pronoun")), len(ids) + _PRONOUN_WITHIN)
    is_referred = pronouns[pronouns.searchsorted(named)] - named <= _PRONOUN_WITHIN
    referred = count(named[is_referred | after(in_role(document, "reporting"))[named]])
    is_name |= (referred > 1) & (referred >= uses / 2)
    # People are also addressed by their office, as in "señora ministra".
    addressed = count(before(address & close))
    is_office = (addressed > 2) & (addressed > _OFFICE * uses)
    is_speaker = among(document, _speakers_names(document))
    is_speaker &= ~(is_common & is_capital.any()).take(ids)
    is_person = (letters == PERSON) | (is_name & ~is_common | is_office).take(ids) | is_speaker
    for _ in range(_SURNAMES):
        is_person |= before(is_person & close) & is_capital
    # A surname is a person's name when it stands alone too.
    is_surname = (count(is_person) >= _SURNAME * uses) & ~is_common
    return is_person | is_surname.take(ids), is_speaker


def _speakers_names(document: segkit.Document) -> set[str]:
    labels = {utterance.speaker or "" for utterance in document.utterances}
    names = (_NAME.findall(label.partition(" - ")[0])[0] for label in labels)
    words = {w for name in names for w in document.language.tokenize(name) if not w.isdigit()}
    return words | {f"{word}'s" for word in words}


def _ends_as(document: segkit.Document, role: str) -> Bools:
    endings, words = document.language.title_words.get(role, ()), document.words
    return vocabulary_of(words).ending(*endings).take(words.ids)


def _guessed(document: segkit.Document) -> Letters:
    """Nouns are the words that follow an article somewhere. A phrase goes on only with evidence."""
    layout, words, listed = layout_of(document), document.words, document.language.title_words
    ids, close = words.ids, layout.gaps <= GLUE
    article, lengths = in_role(document, "article"), layout.ends - layout.starts
    is_function = article | in_role(document, "link") | in_role(document, "and")
    is_content = document.is_content[ids] & ~is_function & (lengths > 1)
    is_named = (layout.shapes != LOWER) & ~layout.opens
    uses, introduced = np.bincount(ids)[ids], np.bincount(ids, before(article & close))[ids]
    is_linked = before(in_role(document, "link") & close)
    is_noun = ((introduced > uses / 8) | is_linked) & ~(
        _ends_as(document, "verb") & (introduced < uses / 2)
    )
    is_noun = is_content & (is_noun | is_named | ("article" not in listed))
    # Stop lists also hold nouns, such as "trabajo". Those nearly always follow an article or "of".
    is_noun |= (
        ~is_function
        & (lengths > 4)
        & (introduced > uses / 3)
        & (np.bincount(ids, ~close | after(is_function))[ids] > uses / 3)
    )
    is_adjective = _ends_as(document, "adjective")
    pairs = document.stems.ids * len(ids) + after(document.stems.ids)
    _, pair, counts = grouped(pairs)
    recurs = counts[pair] > np.maximum(
        1 + ("adjective" in listed), np.minimum(uses, after(uses)) / 4
    )
    may_follow = after(is_adjective | is_named) | recurs | (layout.gaps == GLUE)
    may_follow |= after(is_noun) & ("article" in listed)
    goes_on = close & may_follow & after(is_content | is_noun)
    inside = is_noun | before(is_noun & goes_on)
    inside |= before(inside & goes_on)
    letters = np.where(inside, np.where(goes_on, NOUN, LAST_NOUN), OTHER)
    # In a language that gives every noun a capital, a word without one cannot end a phrase.
    introduced_here = before(article & close) & is_content
    if (is_named & introduced_here).sum() > introduced_here.sum() / 2:
        letters[inside] = np.where(layout.shapes == LOWER, MODIFIER, LAST_NOUN)[inside]
    letters[layout.shapes == DIGITS] = NUMBER
    return letters.astype(np.uint8)
