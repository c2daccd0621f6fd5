"""How well each stretch of talk fits each agenda item, as named columns and as their sum."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.segmenters.crf.agenda.mentions import Mentions, speakers_named

Columns = Iterator[tuple[str, Floats]]

_WORDS_A_MINUTE = 150
_KNOTS = (60, 150, 400, 1000)


class Match:
    """The evidence about some items at a lattice's nodes. Every column broadcasts over the items.

    A segment's score for an item is the weighted sum of the `opening` columns at its start, the
    `closing` columns at its end, and the `spanning` columns.
    """

    def __init__(
        self,
        items: Sequence[segkit.AgendaItem],
        document: segkit.Document,
        nodes: Ints,
        topics: float,
    ) -> None:
        """`topics` is the number that the lattice expects without the agenda."""
        self._surplus = np.clip(math.log(topics / len(items)), -1.2, 1.2)
        mentions, self._words = Mentions.of(items, document), max(1, document.size.words)
        offsets = document.words.offsets
        self.items, self.nodes = len(items), len(nodes)
        self._places, self._at = mentions.places, offsets[nodes]
        self._first_ends = np.minimum(offsets[np.minimum(nodes + 1, len(document))], self._at + 400)
        self._last_starts = np.maximum(offsets[np.maximum(nodes - 1, 0)], self._at - 400)
        self._totals = np.array([len(found) for found in self._places], np.float32)
        self._counts = self._said_before(self._at)

        said = mentions.weights[mentions.is_word].sum(axis=0)
        self._amount = said + mentions.unsaid
        self._said = said / np.maximum(self._amount, 1e-9)
        rarity = np.log1p(min(max(self._words, 3000), 30_000) / 300 / self._totals)
        telling = mentions.weights * rarity[:, None]
        # The first grows with an item's number of terms. The second sums to about 1 for each item.
        self._strength = (telling / np.sqrt(self._amount + 0.5) / 3).astype(np.float32)
        self._fraction = (telling / (telling.sum(0) + mentions.unsaid + 0.5)).astype(np.float32)

        words = mentions.weights * mentions.is_word[:, None] / np.maximum(self._amount, 1e-9)
        self._words_fraction = words.astype(np.float32)
        self._specific = np.minimum(self._amount, 1).astype(np.float32)
        # An item is often announced just before its topic starts.
        self._counts_early = self._said_before(self._at - 30)
        is_telling = mentions.is_telling.astype(np.float64)
        self._telling, self._telling_early = (
            self._counts @ is_telling,
            self._counts_early @ is_telling,
        )
        self.is_specific = mentions.is_specific

        self._owned = np.zeros((len(offsets), len(items)))
        for index, item in enumerate(items):
            if owners := speakers_named(item.owners, document):
                is_owner = np.isin(document.speaker_ids, owners)
                self._owned[1:, index] = np.cumsum(document.word_counts * is_owner)
        self._offsets = offsets
        minutes = np.array([item.minutes or np.nan for item in items], np.float64)
        self._has_minutes = ~np.isnan(minutes)
        planned = np.where(self._has_minutes, minutes, 1) * _WORDS_A_MINUTE
        if self._has_minutes.all():
            # Meetings run long or short as a whole, but the items may also be just a part of one.
            planned *= np.clip(self._words / planned.sum(), 0.5, 2)
        self._log_planned = np.log(planned)

    def _said_before(self, positions: Ints) -> Floats:
        """Shape (positions, terms): how often each term was said before each word."""
        counts = np.empty((len(positions), len(self._places)), np.float32)
        for term, found in enumerate(self._places):
            counts[:, term] = found.searchsorted(positions)
        return counts  # type: ignore[return-value]

    def _owned_before(self, positions: Ints) -> Floats:
        """Shape (positions, items): how many words the owners said before each word."""
        owned = np.zeros((len(positions), self.items))
        for item in np.flatnonzero(self._owned[-1]).tolist():
            owned[:, item] = np.interp(positions, self._offsets, self._owned[:, item])
        return owned

    def _running(self) -> Columns:
        """Sums whose rise over a segment says how far it has more than its usual amount."""
        passed = (self._at / self._words)[:, None]
        excess = self._counts - passed * self._totals
        yield "excess", excess / np.sqrt(self._totals) @ self._strength
        yield "excess fraction", excess / self._totals @ self._fraction
        owned = self._owned[-1]
        yield "owner's talk", (self._owned_before(self._at) - passed * owned) / (owned + 200)

    def opening(self) -> Columns:
        """Each broadcasts to (nodes, items): what is said around a segment's start."""
        reaches = (-400, -40, -15, 15, 40, 100, 250)
        positions = [*(self._at + reach for reach in reaches), self._first_ends, self._last_starts]
        *tables, first, last = np.split(
            self._said_before(np.concatenate(positions)), len(positions)
        )
        before, now = dict(zip(reaches, tables, strict=True)), self._counts
        is_fresh = now == before[-400]
        windows = {
            **{f"in {reach} words": before[reach] > now for reach in (15, 40, 100, 250)},
            "in the first utterance": first > now,
            "in the last utterance": now > last,
            "15 words before": now > before[-15],
            "40 words before": now > before[-40],
            "well before": before[-40] > before[-400],
            "fresh": (before[40] > now) & is_fresh,
            "fresh in 100 words": (before[100] > now) & is_fresh,
            "fresh in the first utterance": (first > now) & is_fresh,
            "fresh just before": (now > before[-40]) & (before[-40] == before[-400]),
            "first ever": (before[100] > 0) & (before[-15] == 0),
        }
        for name, is_said in windows.items():
            yield name, is_said @ self._strength
            yield f"fraction {name}", is_said @ self._fraction
        around = (before[100] > before[-40]) @ self._strength
        yield "against its best place", around - around.max(axis=0)
        yield "root around", np.sqrt(around)
        named = (np.maximum(before[40], first) > before[-40]) @ self._words_fraction
        yield "named", named * self._specific
        at_once = (before[15] > now) @ self._words_fraction
        yield "announced", at_once**3 * np.log1p(self._amount)
        yield "surplus of topics", self._surplus
        yield "specific", self._specific
        yield "specific and unsaid", self._specific * (1 - self._said)
        yield from ((name, -values) for name, values in self._running())
        owned = [self._owned_before(self._at + reach) / 150 for reach in (-150, 0, 150)]
        yield "owner starts", owned[2] - 2 * owned[1] + owned[0]
        is_start, is_first = (self._at == 0)[:, None] * 1.0, np.arange(self.items) == 0
        yield "start", is_start
        yield "first item at the start", is_start * is_first
        yield "said", self._said
        yield "unsaid words", np.log1p(self._amount * (1 - self._said))
        yield "strength", self._strength.sum(axis=0, dtype=np.float64)
        yield "total fraction", self._fraction.sum(axis=0, dtype=np.float64)
        yield "words for an item", np.array(math.log(self._words / self.items / 1000))

    def closing(self) -> Columns:
        """Each broadcasts to (nodes, items): what is said around a segment's end."""
        yield from self._running()
        before, after = (self._said_before(self._at + reach) for reach in (-150, 150))
        yield "still said", (self._counts > before) @ self._strength
        yield "said afterwards", (after > self._counts) @ self._strength
        is_end = (self._at == self._at[-1])[:, None] * 1.0
        yield "end", is_end
        yield "last item at the end", is_end * (np.arange(self.items) == self.items - 1)

    def spanning(self, starts: Ints, ends: Ints) -> Columns:
        """Each broadcasts to (segments, items): what is said inside a segment, and its length."""
        lengths = (self._at[ends] - self._at[starts])[:, None]
        logs = np.log(np.maximum(lengths, 20))
        relative = logs - math.log(self._words / self.items)
        yield "short for an item", np.minimum(relative, 0)
        yield "long for an item", np.maximum(relative, 0)
        yield "very long for an item", np.maximum(relative - 1, 0)
        yield from ((f"under {knot}", np.minimum(logs - math.log(knot), 0)) for knot in _KNOTS)
        if self._has_minutes.any():
            yield "off plan", (np.abs(logs - self._log_planned).clip(0, 2) - 1) * self._has_minutes
        counts = self._counts[ends]
        counts -= self._counts_early[starts]
        expected = ((lengths + 30) / self._words).astype(np.float32)
        is_said = np.minimum(counts, 1)
        covered = is_said @ self._words_fraction
        yield "strength covered", is_said @ self._strength
        yield "covered", covered * self._specific
        yield "missing", np.log1p((1 - covered) * self._amount.astype(np.float32))
        lift = (counts @ self._strength + 0.3) / (expected * (self._totals @ self._strength) + 0.3)
        yield "lift", np.log(lift)

    def unplanned(self, starts: Ints, ends: Ints) -> Columns:
        """Each of shape (segments,): where a segment that has no item lies, and its length."""
        logs = np.log(np.maximum(self._at[ends] - self._at[starts], 20))
        yield "unplanned at the start", (self._at[starts] == 0) * 1.0
        yield "unplanned at the end", (self._at[ends] == self._at[-1]) * 1.0
        relative = logs - math.log(self._words / self.items)
        yield "unplanned, with a surplus of topics", np.full(len(logs), self._surplus)
        yield "unplanned and short for an item", relative.clip(-2, 0)
        yield "unplanned and short", np.minimum(logs - math.log(400), 0)
        yield "unplanned and long", np.maximum(logs - math.log(400), 0)

    def is_silent(self, starts: Ints, ends: Ints) -> segkit.Bools:
        """Shape (segments, items): whether a segment has none of the words of a specific item."""
        return np.asarray((self._telling[ends] == self._telling_early[starts]) & self.is_specific)

    def overall(self) -> dict[str, float]:
        """What tells one way of keeping to the agenda from another, before any alignment."""
        return {
            "one": 1.0,
            "items": float(self.items),
            "log items": math.log(self.items),
            "said": float(self._said.sum()),
            "mean said": float(self._said.mean()),
            "strength": float(self._strength.sum()),
        }

    def scorer(self, weights: Mapping[str, float]) -> Callable[[Ints, Ints], Floats]:
        """A function of the nodes that segments start and end at, as `Chain` takes it."""

        def total(columns: Columns, shape: tuple[int, ...]) -> Floats:
            # Narrow columns are added up first, so that few sums run over the whole table.
            sums: dict[tuple[int, ...], Floats] = {}
            for name, values in columns:
                sums[values.shape] = sums.get(values.shape, 0) + weights.get(name, 0.0) * values
            return np.broadcast_to(sum(sorted(sums.values(), key=np.size)), shape)

        shape = (self.nodes, self.items)
        opening, closing = (
            np.pad(total(columns, shape), ((0, 0), (0, 1)))
            for columns in (self.opening(), self.closing())
        )

        def scores(starts: Ints, ends: Ints) -> Floats:
            table = opening[starts]
            table += closing[ends]
            table[:, :-1] += total(self.spanning(starts, ends), (len(starts), self.items))
            # Order alone must not force an item onto talk that is about something else.
            table[:, :-1][self.is_silent(starts, ends)] = -np.inf
            table[:, -1] = total(self.unplanned(starts, ends), (len(starts),))
            return table

        return scores
