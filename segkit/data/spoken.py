"""Finds written terms where a speech recogniser spelt them its own way, as in "e i p 4844"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from segkit.data.sounds import sounds, sounds_alike

# A word, with the signs of "C++" and "C#", or one character of a script without spaces.
_WORD = re.compile(r"[\u3040-\u9fff]|(?:[^\W_\u3040-\u9fff]|[\u0300-\u036f])+(?:\+\+?|#(?!\w))?")
_JOINS = re.compile(r"[ _./-]?| #")
_NUMBERS = {
    word: str(number)
    for number, word in [
        *enumerate(
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
            "fifteen sixteen seventeen eighteen nineteen".split()
        ),
        *zip(
            range(20, 100, 10),
            "twenty thirty forty fifty sixty seventy eighty ninety".split(),
            strict=True,
        ),
    ]
}
_SIGNS = ("dot", "point", "dash", "slash")
_MOST_WORDS_ALIKE = 3


class Mention(NamedTuple):
    """The characters `start` up to `end` of a text, which say `term`.

    Attributes:
        exact: Whether they have the term's letters and digits, and do not merely sound like it.
    """

    start: int
    end: int
    term: str
    exact: bool


def find_terms(terms: Iterable[str], text: str, *, alike: bool = False) -> list[Mention]:
    """Where a text says any of some terms, in order and without overlap.

    Capitals, accents, spaces, hyphens and dots are ignored, and numbers may be English words, so
    "e i p forty eight forty four" says "EIP-4844". With `alike`, words that sound like a term in
    English count too, such as "century" for "Sentry". Those may be ordinary words.
    """
    exact, by_sound = _index(tuple(terms))
    words, found, index = list(_WORD.finditer(text)), [], 0
    longest = max(map(len, exact), default=0)
    while index < len(words):
        start, spans = words[index].start(), list(_spans(text, words, index, longest))
        matches = [
            (last, exact[key], True)
            for last, spellings in reversed(spans)
            for key in spellings
            if key in exact
        ]
        if alike and not matches:
            for last, (key, _) in spans[:_MOST_WORDS_ALIKE]:
                heard = sounds(key)
                is_name = not text[start : words[last].end()].islower()
                matches += [
                    (last, term, False)
                    for meant, term in by_sound.get(heard[:1], ())
                    if sounds_alike(heard, meant, loosely=is_name)
                ]
        for last, term, is_exact in matches[:1]:
            found.append(Mention(start, words[last].end(), term, is_exact))
            index = last
        index += 1
    return found


def term_parts(terms: Iterable[str]) -> set[str]:
    """Every word, in lower case and without accents, that an exact mention of a term may hold.

    To search a long text quickly, give `find_terms` only the runs of these words.
    """
    keys = _index(tuple(terms))[0]
    parts = {key[a:b] for key in keys for a, b in combinations(range(len(key[:40]) + 1), 2)}
    return parts.union(_NUMBERS, _SIGNS) if any(map(str.isdigit, parts)) else parts.union(_SIGNS)


def _plain(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))


@lru_cache(maxsize=4)
def _index(terms: tuple[str, ...]) -> tuple[Mapping[str, str], Mapping[str, list[tuple[str, str]]]]:
    """The terms by their letters and digits, and with their sounds by their first sound."""
    exact = {"".join(map(_plain, _WORD.findall(term))): term for term in reversed(terms)}
    by_sound = defaultdict(list)
    for key, term in exact.items():
        if meant := sounds(key):
            by_sound[meant[0]].append((meant, term))
    return exact, by_sound


def _spans(
    text: str, words: list[re.Match[str]], first: int, longest: int
) -> Iterator[tuple[int, tuple[str, str]]]:
    """Each run of words from the first: its last word, and its spelling as written and as meant."""
    written = meant = previous = ""
    for last in range(first, len(words)):
        gap = text[words[last - 1].end() : words[last].start()] if last > first else ""
        is_joined = _JOINS.fullmatch(gap) or (gap == ". " and len(previous) == 1)
        if len(meant) > longest or last - first > 2 * longest or not is_joined:
            return
        word = _plain(words[last][0])
        written += word
        if word in _SIGNS and last > first:
            yield last, (written, written)
            continue
        digits = _NUMBERS.get(word, word)
        is_unit = word in _NUMBERS and len(digits) == 1
        # In "forty eight", the eight takes the place of the zero.
        meant = (
            meant[:-1] if is_unit and previous in _NUMBERS and previous.endswith("ty") else meant
        )
        meant, previous = meant + digits, word
        yield last, (written, meant)
