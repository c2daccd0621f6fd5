"""Describes each topic's phrases with numbers, from which a network tells the best title."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit import Bools, Floats, Ints
from segkit_plugins.languages.arrays import before, grouped, indices, running_totals
from segkit_plugins.languages.classes import MODIFIER, PERSON
from segkit_plugins.languages.layout import (
    CAPITAL,
    COMMA,
    DIGITS,
    GLUE,
    MIXED,
    QUESTION,
    STOP,
)
from segkit_plugins.languages.vocabulary import WordRows, vocabulary_of
from segkit_plugins.titlers.noun_phrases import KINDS, LONGEST, NounPhrases
from segkit_plugins.titlers.word_classes import in_role

Table = NDArray[np.float32]
# A hand-over such as "next is the roof" may fall this many words before a boundary.
_HANDOVER = 40
_OPENING = 50
# A word that is missing from the rest of the meeting is assumed to occur once in this many words.
_UNSEEN = 10_000
# An everyday word has a higher value than this in the lexicon. Without one, it is a short word.
_COMMON, _SHORT = 0.6, 7
_CUES, _FAR = 4, 200


class Lexicon(NamedTuple):
    """What the training titles say of each English stem.

    Attributes:
        rows: Each stem's row in `values`. Row 0 is for all other stems.
        values: How common it is, how much its uses cluster in a few topics, and how often it is
            in titles.
    """

    rows: WordRows
    values: Table


class Candidates(NamedTuple):
    """The distinct phrases of each topic, in the order of the topics.

    Attributes:
        uses: Indices of phrases. Those of candidate i are `uses[offsets[i, 0]:offsets[i, 1]]`,
            and the most complete come first.
        counts: How often the topic uses each.
        own: The fraction of its uses that are in the topic.
        is_common_word: Whether it is one everyday word, such as "room", and not a name.
        support: The mean log of how often the topic uses its words.
        formula: The largest fraction of the other topics that open with one of its words.
    """

    topics: Ints
    counts: Ints
    own: Floats
    is_common_word: Bools
    support: Table
    formula: Table
    features: Table
    uses: Ints
    offsets: Ints


def _table(*columns: NDArray[Any]) -> Table:
    """Shape (columns, items)."""
    return np.array(columns, np.float32)


def _scrambled(numbers: Ints) -> NDArray[np.uint64]:
    """Numbers that look random, so that their sum identifies a set of them."""
    mixed = (numbers + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9))


class Features:
    """The features of one document's phrases. Without a lexicon, they suit any language."""

    def __init__(self, phrases: NounPhrases, salience: Floats, lexicon: Lexicon | None):
        self._phrases, self._salience = phrases, salience
        document = phrases.document
        self._stems = document.stems.ids
        self._places = indices(phrases.named)
        self._known = None
        if lexicon is not None:
            rows = lexicon.rows.of(vocabulary_of(document.stems).fingerprints())
            self._known = lexicon.values.take(rows, 0)
        sums = running_totals(_scrambled(self._stems.take(self._places)), np.uint64)
        named = running_totals(phrases.named)
        self._first_places = named[phrases.first]
        self._lengths = named[phrases.last + 1] - self._first_places
        self._keys = sums[self._first_places + self._lengths] - sums[self._first_places]
        self._settings = self._of_settings()

    def _of_settings(self) -> Table:
        """What surrounds each use of a phrase. The first `_CUES` rows say how it was brought up."""
        phrases, gaps = self._phrases, self._phrases.layout.gaps
        first, last = phrases.first, phrases.last
        ends = np.concatenate(([-1], indices(gaps >= STOP), [len(gaps) - 1]))
        sentence = np.searchsorted(ends, last)

        def distances(role: str) -> tuple[Ints, Ints]:
            """The number of words since the last word in a role, and until the next one."""
            found = indices(in_role(phrases.document, role))
            cues = np.concatenate(([-_FAR], found, [len(gaps) + _FAR]))
            following = np.searchsorted(cues, first)
            return np.minimum(first - cues[following - 1], _FAR), cues[following] - first

        since_move, until_move = distances("move")
        return _table(
            gaps[ends[sentence]] == QUESTION,
            np.exp(-distances("announce")[0] / 4),
            np.exp(-since_move / 10),
            until_move < 60,
            phrases.opens,
            phrases.closes,
            phrases.article[first - 1],
            gaps[first - 1] > GLUE,
            gaps[last] == COMMA,
            gaps[last] >= STOP,
            3 / (3 + first - ends[sentence - 1]),
            6 / (6 + ends[sentence] - ends[sentence - 1]),
        )

    def of(self, edges: Ints) -> Candidates:
        """The candidates of the topics that start at the tokens `edges[:-1]`."""
        phrases, stems = self._phrases, self._stems
        topic = np.searchsorted(edges, phrases.first, "right") - 1
        whole = phrases.opens & phrases.closes
        # One number sorts by topic, then by phrase, and then puts plain and whole uses first.
        shift = np.uint64(len(edges).bit_length() + 4)
        rank = 4 * ~whole + phrases.kinds
        keys = topic.astype(np.uint64) << (
            np.uint64(67) - shift
        ) | self._keys >> shift << np.uint64(3)
        uses = np.argsort(keys | rank.astype(np.uint64))
        first, last = phrases.first[uses], phrases.last[uses]
        starts = indices(np.append(True, keys[uses][1:] != keys[uses][:-1]))
        counts = np.append(starts[1:], len(uses)) - starts

        def varies(values: Ints) -> NDArray[np.bool_]:
            return np.asarray(
                np.maximum.reduceat(values, starts) > np.minimum.reduceat(values, starts)
            )

        # Part of a longer phrase stands alone only if it is said with different neighbours.
        stands = whole[uses[starts]] | (
            varies(np.where(phrases.opens[uses], -1 - first, stems[first - 1]))
            & varies(np.where(phrases.closes[uses], -1 - last, stems.take(last + 1, mode="clip")))
            & (counts > 2)
        )
        kept = indices(stands & phrases.says_something[uses[starts]])
        best = uses[starts[kept]]
        owner, low, high = topic[best], edges[topic[best]], edges[topic[best] + 1]

        into = first - edges[topic[uses]]
        early, fairly_early = np.exp(-into / 30), np.exp(-into / 150)
        settings = self._settings.take(uses, 1)
        totals = np.add.reduceat(
            np.concatenate(
                (settings, settings[:_CUES] * fairly_early, _table(early, fairly_early))
            ),
            starts,
            1,
        ).take(kept, 1)
        width, here = len(settings), counts[kept]
        earliest, latest = (f.reduceat(first, starts)[kept] for f in (np.minimum, np.maximum))
        _, same, _ = grouped(self._keys[uses[starts]])
        own = here / np.bincount(same, counts)[same[kept]]
        of_uses = _table(
            np.log(here),
            -np.log(own),
            np.log1p(earliest - low),
            np.log(high - earliest),
            (latest - earliest) / (high - low),
            np.log(high - low),
            owner == 0,
            self._lengths[best] == 1,
            self._lengths[best],
            *np.log1p(totals[-2:]),
            *(phrases.kinds[best] == kind for kind in KINDS[1:]),
        )
        means, most = self._of_words(edges, best)
        settings = np.concatenate((totals[:width] / here, np.arcsinh(totals[width:-2])))
        features = np.concatenate((of_uses, settings, means, most), dtype=np.float32)
        offsets = np.stack((starts[kept], starts[kept] + here), 1)
        is_common = self._is_common_word(best)
        return Candidates(owner, here, own, is_common, means[0], most[1], features.T, uses, offsets)

    def _is_common_word(self, best: Ints) -> Bools:
        phrases, first = self._phrases, self._phrases.first[best]
        if self._known is None:
            is_common = phrases.layout.ends[first] - phrases.layout.starts[first] <= _SHORT
        else:
            is_common = self._known[self._stems[first], 0] > _COMMON
        is_name = phrases.capitals[phrases.document.words.ids[first]] > 0
        return np.asarray(is_common & ~is_name & (first == phrases.last[best]))

    def _of_words(self, edges: Ints, best: Ints) -> tuple[Table, Table]:
        """For some phrases, the mean and the most of each feature of their words."""
        words, low, lengths = self._words(edges), self._first_places[best], self._lengths[best]
        total = words.take(low, 0)
        most = total.copy()
        for extra in range(1, LONGEST):
            longer = indices(lengths > extra)
            if not len(longer):
                break
            more = words.take(low[longer] + extra, 0)
            total[longer] = total.take(longer, 0) + more
            most[longer] = np.maximum(most.take(longer, 0), more)
        return total.T / lengths.astype(np.float32), most.T

    def _words(self, edges: Ints) -> Table:
        """Shape (named tokens, features): what each token's stem does in its topic."""
        phrases, places, layout = self._phrases, self._places, self._phrases.layout
        stems, types = self._stems[places], len(phrases.document.stems.vocabulary)
        topic = np.searchsorted(edges, places, "right") - 1
        first, term, counts = grouped(topic * types + stems)
        owner, stem = topic[first], stems[first]
        terms = owner * types + stem
        everywhere, size = np.bincount(stems, minlength=types)[stem], np.diff(edges)[owner]
        elsewhere = (everywhere - counts + 1) / (edges[-1] - size + _UNSEEN)
        handed = ((topic + 1) * types + stems)[edges[topic + 1] - places <= _HANDOVER]
        handed = np.append(np.sort(handed), len(edges) * types)
        previous = np.maximum(terms - types, 0)
        earlier = np.minimum(np.searchsorted(terms, previous), len(terms) - 1)

        def fraction(values: NDArray[Any]) -> Floats:
            return np.asarray(np.bincount(stems, values[places], types)[stem] / (everywhere + 1))

        alone = (layout.gaps > GLUE) & before(layout.gaps > GLUE)
        into = places[first] - edges[owner]
        opening = into < _OPENING
        columns = [
            np.log(counts),
            (np.bincount(stem, opening)[stem] - opening) / (len(edges) + 2),
            np.log1p(counts / (size + 100) / elsewhere),
            counts / everywhere,
            np.bincount(stem)[stem] / (len(edges) + 2),
            np.log1p(into),
            handed[np.searchsorted(handed, terms)] == terms,
            np.log1p(counts[earlier] * (terms[earlier] == previous) * (owner > 0)),
            fraction(before(phrases.article)),
            fraction(alone),
            everywhere / np.bincount(self._stems)[stem],
        ]
        own = []
        if self._known is not None:
            columns += [
                *self._known.take(stem, 0).T,
                fraction((layout.shapes == CAPITAL) & ~layout.opens),
                fraction(self._salience),
            ]
            own = [layout.shapes[places] == shape for shape in (MIXED, DIGITS)]
            own += [phrases.letters[places] == letter for letter in (MODIFIER, PERSON)]
        return np.column_stack((_table(*columns).T.take(term, 0), *own))
