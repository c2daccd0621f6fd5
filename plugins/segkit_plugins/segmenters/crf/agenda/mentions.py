"""Finds where a transcript says the words of an agenda, and which speakers own its items."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints

# One word, or two neighbours.
Term = tuple[str, ...]

_MOST_WORDS = 40
# A word that is never said matches those that share this many first letters with it.
_PREFIX = 6
_LONGEST_SPELLING = 12
_SUBITEM_WEIGHT, _OWNER_WEIGHT = 0.6, 0.5
# A word such as "update" or "introduction" may be said anywhere, or not at all.
_STOCK_WEIGHT = 0.15
_STOCK_ROLES = ("heading", "introduction", "closing", "questions")
_LETTERS_OR_DIGITS = re.compile(r"\d+|\D+")
_TAIL = re.compile(r"(.+?)\s*(?:\s[-–—]\s|[(\[,:]\s*|\sby\s)([^-–—(\[:]+?)[)\]]?")
_NAME_JOINS = re.compile(r"\s*(?:[,&/+]|\band\b)\s*")


def _plain(word: str) -> str:
    """A word without its accents, which people often leave out."""
    if word.isascii():
        return word
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word))


def speakers_named(names: Iterable[str], document: segkit.Document) -> list[int]:
    """The numbers of the speakers whose labels hold all the words of any of the names."""

    def words(name: str) -> set[str]:
        return set(re.findall(r"[^\W_]+", _plain(name.casefold())))

    wanted = list(filter(None, map(words, names)))
    labels = dict.fromkeys(u.speaker for u in document.utterances) if wanted else ()
    return [n for n, label in enumerate(labels) if any(w <= words(label or "") for w in wanted)]


def with_owners(item: segkit.AgendaItem, document: segkit.Document) -> segkit.AgendaItem:
    """The item with the speakers' names that end its title, as in "Budget - Ann", as its owners.

    Only the transcript can tell that from "Budget - Marketing".
    """
    item = attrs.evolve(item, subitems=tuple(with_owners(one, document) for one in item.subitems))
    if not item.owners and (tail := _TAIL.fullmatch(item.title[:300])) and len(item.title) < 300:
        names = _NAME_JOINS.split(tail[2].strip())
        if all(
            not n.islower() and not n.isdigit() and speakers_named([n], document) for n in names
        ):
            return attrs.evolve(item, title=tail[1], owners=tuple(names))
    return item


@attrs.frozen(eq=False)
class Mentions:
    """The terms of some items that the transcript says.

    Attributes:
        places: For each term, its ascending positions among the transcript's words.
        weights: Shape (terms, items): how much a term says about an item, before its rarity.
        unsaid: Shape (items,): the weight of an item's words that are never said.
        is_word: Shape (terms,): whether it is a word, and not a pair.
        is_telling: Shape (terms, items): whether it is one of an item's words, and no stock word.
        is_specific: Shape (items,): whether an item has such a word, be it said or not.
    """

    places: Sequence[Ints]
    weights: Floats
    unsaid: Floats
    is_word: segkit.Bools
    is_telling: segkit.Bools
    is_specific: segkit.Bools

    @classmethod
    def of(cls, items: Sequence[segkit.AgendaItem], document: segkit.Document) -> Mentions:
        """Look for every item's words and pairs of words, and those of its sub-items and owners."""
        terms: dict[Term, Floats] = defaultdict(lambda: np.zeros(len(items)))
        for index, item in enumerate(items):
            texts = [(item.title, 1.0), *((owner, _OWNER_WEIGHT) for owner in item.owners)]
            texts += [(subitem.title, _SUBITEM_WEIGHT) for subitem in item.subitems]
            for text, weight in texts:
                for term, salience in _terms(text, document.language).items():
                    terms[term][index] = max(terms[term][index], weight * salience)
        places = _places(list(terms), document)
        weights = np.array(list(terms.values())).reshape(-1, len(items))
        is_word = np.array([len(term) == 1 for term in terms], np.bool_)
        is_telling = (weights > _STOCK_WEIGHT) & is_word[:, None]
        # A term that several items share cannot tell them apart.
        weights /= np.sqrt(np.count_nonzero(weights, axis=1).clip(1))[:, None]
        is_said = np.array([len(found) > 0 for found in places], np.bool_)
        return cls(
            [found for found in places if len(found)],
            weights[is_said],
            weights[is_word & ~is_said].sum(axis=0),
            is_word[is_said],
            is_telling[is_said],
            np.count_nonzero(is_telling, axis=0) > 0,
        )


def _terms(text: str, language: segkit.Language) -> dict[Term, float]:
    """A text's content words and their pairs. "EIP4844" is two words, as "EIP-4844" is."""
    tokens = language.tokenize(text)[:_MOST_WORDS]
    words = [part for token in tokens for part in _LETTERS_OR_DIGITS.findall(token)]
    ids = np.arange(len(words))
    saliences = language.salience(segkit.Terms(ids, np.array([0, len(words)]), words)).tolist()
    dropped = language.stop_words | language.fillers
    stock = {word.lower() for role in _STOCK_ROLES for word in language.title_words.get(role, ())}
    weights: dict[Term, float] = {
        (word,): _STOCK_WEIGHT if word in stock else 0.3 + 0.7 * salience
        for word, salience in zip(words, saliences, strict=True)
        if word not in dropped
    }
    pairs = [pair for pair in pairwise(words) if any((word,) in weights for word in pair)]
    return weights | {pair: 0.5 * sum(weights.get((w,), 0) for w in pair) for pair in pairs}


def _places(terms: Sequence[Term], document: segkit.Document) -> list[Ints]:
    words = list(dict.fromkeys(word for term in terms for word in term))
    spelt = _spelt_out([term[0] for term in terms if len(term) == 1], document)
    ids, vocabulary = document.words.ids, document.words.vocabulary
    entries = _entries(words, [term for term in terms if len(term) == 2], spelt, document)
    is_wanted = np.zeros(len(vocabulary), np.bool_)
    is_wanted[[entry for found in entries.values() for entry in found]] = True
    said = np.flatnonzero(is_wanted[ids])
    by_entry = defaultdict(list)
    for entry, place in zip(ids[said].tolist(), said.tolist(), strict=True):
        by_entry[entry].append(place)
    places = {
        word: {place for entry in entries[word] for place in by_entry[entry]} | spelt[word]
        for word in words
    }

    def of(term: Term) -> Iterable[int]:
        if len(term) == 1:
            return places[term[0]]
        first, second = map(places.__getitem__, term)
        # A pair may be written as one word, or have another between its two.
        return [at for at in first if at in second or at + 1 in second or at + 2 in second]

    return [np.array(sorted(of(term)), np.int64) for term in terms]


def _entries(
    words: Sequence[str],
    pairs: Sequence[Term],
    spelt: dict[str, set[int]],
    document: segkit.Document,
) -> dict[str, list[int]]:
    """For each word, the entries of the transcript's vocabulary that say it."""
    vocabulary = list(map(_plain, document.words.vocabulary))
    stem_of = np.zeros(len(vocabulary), np.int64)
    stem_of[document.words.ids] = document.stems.ids
    stems = list(map(_plain, document.stems.vocabulary))
    by_form, by_initial = defaultdict(list), defaultdict(list)
    for entry, (said, stem) in enumerate(zip(vocabulary, stem_of.tolist(), strict=True)):
        parts = () if said.isalpha() else _LETTERS_OR_DIGITS.findall(said)
        for form in (said, stems[stem], *parts):
            by_form[form].append(entry)
        by_initial[said[:2]].append(entry)
    entries = {
        word: by_form[_plain(word)] + by_form[_plain(stem)]
        for word, stem in zip(words, document.language.stem(words), strict=True)
    }
    for pair in pairs:
        for word in pair:
            entries[word] += by_form[_plain("".join(pair))]
    for word, found in entries.items():
        plain = _plain(word)
        if found or spelt[word] or len(plain) < _PREFIX - 1 or not plain.isalpha():
            continue
        near = [entry for entry in by_initial[plain[:2]] if document.is_content[entry]]
        found += [entry for entry in near if vocabulary[entry].startswith(plain[:_PREFIX])] or [
            entry
            for entry in near
            if abs(len(vocabulary[entry]) - len(plain)) <= 1
            and segkit.find_terms([plain], vocabulary[entry], alike=True)
        ]
    return entries


def _spelt_out(words: Sequence[str], document: segkit.Document) -> dict[str, set[int]]:
    """Where words are said in pieces or as number words, as in "e i p forty eight forty four"."""
    ids, vocabulary = document.words.ids, document.words.vocabulary
    parts = segkit.term_parts(words)
    is_part = np.array([_plain(word) in parts for word in vocabulary], np.bool_)
    runs = np.flatnonzero(np.diff(is_part[ids], prepend=False, append=False)).reshape(-1, 2)
    # A run of one word matters only if it may be a number.
    has_numbers, known = any(map(str.isdigit, words)), set(words)
    starts = defaultdict(list)
    for first, last in runs[np.diff(runs)[:, 0] > (not has_numbers)].tolist():
        for start in range(first, last, _LONGEST_SPELLING):
            said = ids[start : min(last, start + 2 * _LONGEST_SPELLING)].tolist()
            starts[" ".join(map(vocabulary.__getitem__, said))].append(start)
    places: dict[str, set[int]] = defaultdict(set)
    for text in starts.keys() - known:
        for mention in segkit.find_terms(words, text):
            skipped = text.count(" ", 0, mention.start)
            places[mention.term].update(start + skipped for start in starts[text])
    return places
