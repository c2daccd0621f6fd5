"""Turns words, captions or whole turns into utterances of about a sentence."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, islice, pairwise
from operator import mul
from typing import Any, NamedTuple

import segkit
from segkit_plugins.readers.sentences import sentence_starts

__all__ = ["Regrouped", "regroup"]

SPEECH_RATE = 15.0  # Ordinary speech has this many characters a second.
SHORT_PAUSE = 0.2
LONG_PAUSE = 1.5
MAX_WORDS = 40
MAX_CHARACTERS = 50_000_000
MAX_SENTENCES = 2_000_000

# Speech of more than MAX_WORDS without a break is cut every _RUN words, plus or minus _LEEWAY.
_RUN = 20
_LEEWAY = 10
_CLAUSE_MARKS = ",;:…—，、；：،"

# Without spaces, two Chinese or Japanese characters or four Thai letters count as a word.
_HAN = "\u3041-\u30ff\u3400-\u9fff"
_THAI = "\u0e01-\u0e30\u0e32\u0e33\u0e40-\u0e46"
_REST = f"[^ {_HAN}{_THAI}]"
_PERHAPS_UNSPACED = "[^\0-\u0e00\u2000-\u2bff]"  # This is far quicker to compile.
_WORD = f"[{_HAN}]{{1,2}}{_REST}*|(?:[{_THAI}]{_REST}*){{1,4}}|{_REST}+"


class Regrouped(NamedTuple):
    """What `regroup` returns.

    Attributes:
        utterances: The utterances in order. The list is empty if no piece holds a word.
        breaks: For each requested break, the index of the utterance that it opens. It is
            `len(utterances)` if no word follows the break.
    """

    utterances: list[segkit.Utterance]
    breaks: list[int]


def regroup(pieces: Iterable[segkit.Utterance], breaks: Iterable[int] = ()) -> Regrouped:
    """Sort, merge and split pieces of speech so that each utterance is about a sentence.

    The parts of a split piece all get its `data`. Where pieces merge, numbers are averaged by their
    pieces' characters, a boolean is true if any is, and any other field keeps its first value.

    Args:
        pieces: Words, caption fragments, sentences or turns. Any time or speaker may be missing.
        breaks: Indexes of pieces that must open an utterance, such as those after headings.

    Raises:
        InputError: There is far more speech than any recording holds.
    """
    given = list(pieces)
    if sum([len(piece.text) for piece in given]) > MAX_CHARACTERS:
        raise segkit.InputError(f"holds more than the limit of {MAX_CHARACTERS:,} characters")
    speech = _Speech(given)
    forced = [speech.offset_of(index) for index in breaks]
    size = len(speech.text)
    if not size:
        return Regrouped([], [0] * len(forced))
    sentences = list(islice(sentence_starts(speech.text), MAX_SENTENCES))
    if len(sentences) == MAX_SENTENCES:
        raise segkit.InputError(f"holds more than the limit of {MAX_SENTENCES:,} utterances")
    edges = sorted({0, size + 1, *forced, *speech.turns(), *sentences})
    # A word has a character at least, so a shorter stretch needs no further cut.
    long = [(low, high) for low, high in pairwise(edges) if high - low > MAX_WORDS]
    cuts = sorted(edges + [cut for low, high in long for cut in speech.runs(low, high)])
    utterances = list(speech.utterances(cuts))
    return Regrouped(utterances, [bisect_left(cuts, offset) for offset in forced])


def _time_order(pieces: Sequence[segkit.Utterance]) -> list[int]:
    """The indexes of the pieces, sorted by start. A piece without a start keeps its place."""
    keys, latest = [], -math.inf
    for piece in pieces:
        if piece.start is not None:
            latest = piece.start
        keys.append(latest)
    return sorted(range(len(pieces)), key=keys.__getitem__)


def _merged(weighted: Sequence[tuple[Any, int]]) -> Any:
    """The weighted mean of numbers, whether any boolean is true, or else the first value."""
    values, weights = zip(*weighted, strict=True)
    kinds = set(map(type, values))
    if kinds == {bool}:
        return any(values)
    if not kinds <= {int, float} or min(values) == max(values) or max(map(abs, values)) > 1e100:
        return values[0]
    mean = sum(map(mul, values, weights)) / sum(weights)
    return float(f"{mean:.12g}")


class _Speech:
    """All the pieces joined into one text.

    An offset is the position of a character in that text. A cut is an offset at which an utterance
    begins.

    Attributes:
        pieces: The pieces that are not blank, in order of time.
        offsets: The offset at which each piece begins, and then the offset after the last one.
    """

    def __init__(self, given: Sequence[segkit.Utterance]):
        self._order = _time_order(given)
        ordered = [given[index] for index in self._order]
        texts = [" ".join(piece.text.split()) for piece in ordered]
        self._lengths = [len(text) + 1 if text else 0 for text in texts]
        self.pieces = list(compress(ordered, texts))
        self.offsets = list(accumulate(filter(None, self._lengths), initial=0))
        self.text = " ".join(filter(None, texts))

    def offset_of(self, index: int) -> int:
        """The offset of the caller's piece with this index. A blank piece gets the next one's."""
        return self._given_offsets.get(index, self.offsets[-1])

    @cached_property
    def _given_offsets(self) -> dict[int, int]:
        return dict(zip(self._order, accumulate(self._lengths, initial=0), strict=False))

    @cached_property
    def _pauses(self) -> list[float]:
        """The measured silence before each piece, or 0 if it is unknown."""
        pauses, reached, has_ended = [], -math.inf, False
        for piece in self.pieces:
            start, end = piece.start, piece.end
            is_measured = has_ended and not piece.start_estimated
            pauses.append(start - reached if is_measured and start is not None else 0.0)
            has_ended = end is not None and not piece.end_estimated
            if has_ended and end is not None and end > reached:
                reached = end
        return pauses

    def turns(self) -> Iterator[int]:
        """The cuts at a change of speaker or a long pause."""
        speaker = self.pieces[0].speaker
        for offset, piece, pause in zip(self.offsets, self.pieces, self._pauses, strict=False):
            if pause >= LONG_PAUSE or piece.speaker != speaker:
                speaker = piece.speaker
                yield offset

    def runs(self, low: int, high: int) -> Iterator[int]:
        """Cut between `low` and `high` as often as keeps each utterance within MAX_WORDS."""
        stretch = self.text[low:high]
        if not stretch.isascii() and re.search(_PERHAPS_UNSPACED, stretch):
            words = [low + word.start() for word in re.finditer(_WORD, stretch)]
        elif stretch.count(" ") < MAX_WORDS:
            return
        else:
            words = [low + word.start() for word in re.finditer("[^ ]+", stretch)]
        if len(words) <= MAX_WORDS:
            return
        done = 0
        while (left := len(words) - done) > _RUN + _LEEWAY:
            even = done + round(left / round(left / _RUN))
            choices = range(done + _RUN - _LEEWAY, done + min(_RUN + _LEEWAY, left - _LEEWAY) + 1)
            *_, done = max([(self._merit(words[at]), -abs(at - even), at) for at in choices])
            yield words[done]

    def _merit(self, cut: int) -> float:
        """Score a cut. A pause is best, then a comma, then the start of a piece or a space."""
        index = bisect_left(self.offsets, cut)
        opens_piece = self.offsets[index] == cut
        if opens_piece and self._pauses[index] >= SHORT_PAUSE:
            return 5 + round(self._pauses[index], 3)
        spaced = self.text[cut - 1] == " "
        return 2 * (self.text[cut - 1 - spaced] in _CLAUSE_MARKS) + spaced + opens_piece

    def utterances(self, cuts: Sequence[int]) -> Iterator[segkit.Utterance]:
        """Make an utterance of the text from each cut to the next."""
        offsets, pieces = self.offsets, self.pieces
        firsts = [bisect_right(offsets, cut) - 1 for cut in cuts]
        starts = list(self._starts(cuts[:-1], firsts))
        has_data = any(piece.data for piece in pieces)
        for index, (low, high) in enumerate(pairwise(cuts)):
            first, following = firsts[index], firsts[index + 1]
            text, piece = self.text[low:high].rstrip(), pieces[first]
            is_whole = low == offsets[first] and high == offsets[first + 1] and text == piece.text
            if is_whole and piece.start is not None and piece.end is not None:
                yield piece
                continue
            start, start_estimated = starts[index]
            end, end_estimated = None, False
            if high != offsets[following]:
                if pieces[following].end is not None:
                    end, end_estimated = starts[index + 1][0], True
            elif pieces[following - 1].end is not None:
                end = -math.inf
            if end is not None:
                for piece in pieces[first:following]:
                    if piece.end is not None and piece.end > end:
                        end, end_estimated = piece.end, piece.end_estimated
                if start is not None and end < start:
                    end, end_estimated = start, True
            yield segkit.Utterance(
                text,
                start,
                end,
                pieces[first].speaker,
                start_estimated,
                end_estimated and end is not None,
                self._data(first, low, high) if has_data else pieces[first].data,
            )

    def _data(self, first: int, low: int, high: int) -> Mapping[str, Any]:
        """The data of the text `low:high`, which begins in the piece `first`."""
        offsets = self.offsets
        if high <= offsets[first + 1]:
            return self.pieces[first].data
        found: dict[str, list[tuple[Any, int]]] = {}
        for index in range(first, bisect_left(offsets, high)):
            characters = min(high, offsets[index + 1]) - max(low, offsets[index])
            for name, value in self.pieces[index].data.items():
                found.setdefault(name, []).append((value, characters))
        return {name: _merged(weighted) for name, weighted in found.items()}

    def _starts(
        self, cuts: Sequence[int], firsts: Sequence[int]
    ) -> Iterator[tuple[float | None, bool]]:
        """The time of each cut, and whether it is an estimate. The times never go backwards."""
        latest = None
        for cut, first in zip(cuts, firsts, strict=False):
            piece = self.pieces[first]
            if cut == self.offsets[first] and piece.start is not None:
                latest = piece.start
                yield latest, piece.start_estimated
            elif (estimate := self._estimate(cut)) is None:
                yield None, False
            else:
                latest = estimate if latest is None else max(latest, estimate)
                yield latest, True

    @cached_property
    def _known(self) -> tuple[list[int], list[float]]:
        """The offsets whose time is known, and those times. An end is capped at the next start."""
        places, times, ceiling = [], [], math.inf
        for index in reversed(range(len(self.pieces))):
            piece = self.pieces[index]
            if piece.end is not None:
                places.append(self.offsets[index + 1] - 1)
                times.append(ceiling if ceiling < piece.end else piece.end)
            if piece.start is not None:
                ceiling = piece.start
                places.append(self.offsets[index])
                times.append(ceiling)
        return places[::-1], times[::-1]

    def _estimate(self, cut: int) -> float | None:
        """Interpolate the time at an offset. There is no estimate before the first known time."""
        places, times = self._known
        after = bisect_right(places, cut)
        if not after:
            return None
        time, characters = times[after - 1], cut - places[after - 1]
        if after == len(places):
            return round(time + characters / SPEECH_RATE, 3)
        fraction = characters / (places[after] - places[after - 1])
        return min(round(time + fraction * (times[after] - time), 3), max(time, times[after]))
