"""Finds every run of tokens that could be a title, and spells it as the transcript does."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

import segkit
from segkit import Bools, Floats, Ints
from segkit_plugins.languages.arrays import (
    after,
    before,
    indices,
    running_totals,
)
from segkit_plugins.languages.classes import (
    ING_FORM,
    LAST_NOUN,
    MODIFIER,
    NOUN,
    NUMBER,
    OTHER,
    PERSON,
)
from segkit_plugins.languages.layout import CAPITAL, DIGITS, GLUE, LOWER, SPACE, layout_of
from segkit_plugins.titlers.word_classes import in_role, word_classes

# The kinds of phrase, as in "book sale", "sale of books", "books and maps" and "selling books".
PLAIN, LINKED, PAIRED, GERUND = KINDS = range(4)
LONGEST_RUN, LONGEST = 5, 7
# A phrase needs a word with more salience than this, on each side of its link.
_WEAK = 0.15
_SIGNS = re.compile(r"\+\+?|[#%]")
_MOST_SPELLINGS = 20


class NounPhrases:
    """The phrases of a document. Phrase i covers the tokens `first[i]` to `last[i]`, inclusive.

    Parts of longer phrases are listed too, since "sale" is also used in "book sale".

    Attributes:
        letters: Shape (tokens,), the word classes.
        named: Shape (tokens,): whether a token names something, and is not a word such as "of".
        kinds: One of `KINDS` for each phrase.
        opens: Whether a phrase has all of its modifiers.
        closes: Whether it runs to its last noun.
        says_something: Whether it is more than vague words and numbers.
    """

    def __init__(self, document: segkit.Document, salience: Floats):
        self.document, self.layout = document, layout_of(document)
        self.letters = letters = word_classes(document)
        self.article = in_role(document, "article")
        inside, goes_on = self._runs()
        self.named = inside | (letters == ING_FORM)
        close, glued = self.layout.gaps <= GLUE, self.layout.gaps == GLUE
        link, conjunction = in_role(document, "link"), in_role(document, "and")
        may_start = inside & ~before(glued & ~self.article & ~link)
        may_start &= (letters != NUMBER) | ~before(goes_on)
        may_end = inside & (letters != MODIFIER) & ~glued
        opens, closes = ~before(goes_on), ~goes_on
        is_strong = (salience > _WEAK) & (letters != NUMBER) & (letters != MODIFIER)
        is_strong &= (self.layout.ends - self.layout.starts > 1) & ~in_role(document, "vague")
        strong = running_totals(is_strong)

        firsts, lasts, starts = [], [], indices(may_start)
        for extra in range(LONGEST_RUN):
            firsts.append(starts[may_end[starts + extra]])
            lasts.append(firsts[-1] + extra)
            starts = starts[goes_on[starts + extra]]
        first, last = np.concatenate(firsts), np.concatenate(lasts)
        says = strong[last + 1] > strong[first]
        whole = says & opens[first] & closes[last]

        end_from = np.full(len(letters) + 2, -1)
        end_from[first[whole]] = last[whole]

        def reach(tokens: Ints) -> Ints:
            """The last token of the whole phrase that follows each, after any article, or -1."""
            skips = self.article.take(tokens + 1, mode="wrap") & close.take(tokens + 1, mode="wrap")
            return np.where(close[tokens], end_from[tokens + 1 + skips], -1)

        lefts = indices(whole & close[last])
        joints = last[lefts] + 1
        ends = reach(joints)
        is_joined = (link | conjunction)[joints] & (ends >= 0)
        # "Roof and the budget" is lopsided, and is usually two clauses.
        is_joined &= ~(conjunction & after(self.article))[joints]
        is_joined &= ends - first[lefts] < LONGEST
        is_joined &= document.stems.ids[ends] != document.stems.ids[last[lefts]]
        lefts, joints = lefts[is_joined], joints[is_joined]
        gerunds = indices((letters == ING_FORM) & ~before(glued))
        gerunds = gerunds[reach(gerunds) >= 0]

        self.first: Ints = np.concatenate((first, first[lefts], gerunds))
        self.last: Ints = np.concatenate((last, ends[is_joined], reach(gerunds)))
        self.kinds: Ints = np.concatenate(
            (
                np.full(len(first), PLAIN),
                np.where(conjunction[joints], PAIRED, LINKED),
                np.full(len(gerunds), GERUND),
            )
        )
        self.opens: Bools = opens[self.first]
        self.closes: Bools = closes[self.last]
        self.says_something: Bools = np.append(says, np.ones(len(joints) + len(gerunds), np.bool_))

    def _runs(self) -> tuple[Bools, Bools]:
        """For each token, whether it is in a noun phrase, and whether that phrase goes on."""
        letters, layout, stems = self.letters, self.layout, self.document.stems.ids
        spaced, glued = layout.gaps == SPACE, layout.gaps == GLUE
        lengths = layout.ends - layout.starts
        is_word = (letters != OTHER) & (letters != ING_FORM) & (letters != NUMBER)
        # A lone small letter is a false start.
        is_word &= (lengths > 1) | (layout.shapes != LOWER) | glued | before(glued)
        is_name = (layout.shapes != LOWER) & ~layout.opens & is_word
        # A number belongs in "layer 2" and "32-bit words", but not in "gave users 20 coins".
        is_number = letters == NUMBER
        labels = is_number & before(spaced & is_word & (letters != MODIFIER))
        labels &= (layout.shapes == DIGITS) | before(letters == NOUN)
        labels &= before(is_name) | ~(spaced & after(is_word | is_number))
        inside = is_word | labels | is_number & (glued | before(glued))
        leads = (letters != LAST_NOUN) & ~is_number
        leads |= is_name & after(is_name) | is_number & before(glued)
        goes_on = spaced & (leads & after(is_word) | after(labels)) & (stems != after(stems))
        return inside, (goes_on | glued) & inside & after(inside)

    def spelt(self, uses: Sequence[int]) -> str:
        """The most common spelling of some uses of one phrase, as it would be within a sentence."""
        layout, spellings = self.layout, []
        for use in uses[:_MOST_SPELLINGS]:
            first, end = self.first[use], layout.ends[self.last[use]]
            signs = _SIGNS.match(layout.text, end)
            text = " ".join(
                layout.text[layout.starts[first] : signs.end() if signs else end].split()
            )
            if layout.opens[first] and layout.shapes[first] == CAPITAL:
                votes = self.capitals[self.document.words.ids[first]]
                # A word that only ever opens a sentence is a name if the next word has a capital.
                if votes < 0 or (votes == 0 and not any(map(str.istitle, text.split()[1:2]))):
                    text = text[0].lower() + text[1:]
            spellings.append(text)
        return max(spellings, key=spellings.count)

    @cached_property
    def capitals(self) -> Floats:
        """For each word: 1 if it mostly has a capital within sentences, -1 if not, or else 0."""
        is_lower = self.layout.shapes == LOWER
        votes = (~is_lower & (~self.layout.opens | (self.letters == PERSON))) - 1.0 * is_lower
        return np.sign(np.bincount(self.document.words.ids, votes))
