"""Gathers the speech and headings of a document, and makes a transcript of them."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import attrs

import segkit
from segkit_plugins.readers.clock import seconds
from segkit_plugins.readers.lines import Line
from segkit_plugins.readers.regroup import regroup

_HALF_DAY = 12 * 3600


class Script:
    """A transcript under construction.

    Attributes:
        speaker: Who says the next speech.
        notes: What to tell the user.
    """

    def __init__(self, source: segkit.Source, notes: Sequence[str] = ()):
        self.speaker: str | None = None
        self.notes = list(notes)
        self._source = source
        self._pieces: list[segkit.Utterance] = []
        self._breaks: list[int] = []
        self._headings: list[tuple[int, int, str]] = []
        self._times: tuple[float | None, float | None] = (None, None)
        self._last_start = self._days = 0.0
        self._origin: float | None = None

    def at(self, line: Line, start: str, end: str | None = None, of_day: bool = False) -> None:
        """Time the next speech. A time of day counts from the first one, also past midnight."""
        try:
            first, last = _seconds(start), _seconds(end) if end else None
        except ValueError as error:
            raise self._source.error(str(error), line.number) from None
        if last is not None and last < first:
            raise self._source.error(f"the end ({end}) is before the start ({start})", line.number)
        if self._last_start - first > _HALF_DAY and self._last_start < 2 * _HALF_DAY:
            self._days += 2 * _HALF_DAY
        self._last_start = first
        if self._origin is None:
            self._origin = first if of_day or start[-1] in "mM" else 0.0
        shift = self._days - self._origin
        self._times = (first + shift, None if last is None else last + shift)

    def say(self, text: str, *, apart: bool = False) -> None:
        """Add speech; `apart` keeps it out of the utterance before."""
        if not text:
            return
        if apart:
            self._breaks.append(len(self._pieces))
        start, end = self._times
        if start is None and self._pieces and (last := self._pieces[-1]).end is not None:
            # A span covers every line of its turn.
            self._pieces[-1], end = attrs.evolve(last, end=None), last.end
        self._pieces.append(segkit.Utterance(text, start, end, self.speaker))
        self._times = (None, None)

    def heading(self, level: int, title: str) -> None:
        """Open a topic at the next speech."""
        self._headings.append((len(self._pieces), level, " ".join(title.split())))

    def transcript(
        self, *, overlap: float = 0.0, one_topic: bool = False, as_cut: bool = False
    ) -> segkit.Transcript:
        """The speech, regrouped, with the headings as the reference `top`.

        Args:
            overlap: Turns are sorted by start if no start falls back by more seconds than this.
                Otherwise the file's order is trusted, and not its times.
            one_topic: A single topic counts as a reference.
            as_cut: Each piece of speech is one utterance, without regrouping.
        """
        if not any(character.isalnum() for piece in self._pieces for character in piece.text):
            raise self._source.error("; ".join(["holds no speech", *self.notes]))
        self._keep_order(overlap)
        places = [place for place, _, _ in self._headings]
        pieces = self._pieces
        utterances, opened = (pieces, places) if as_cut else regroup(pieces, places + self._breaks)
        headings = [
            (index, level, title)
            for index, (_, level, title) in zip(opened, self._headings, strict=False)
            if index < len(utterances)
        ]
        references = {}
        if any(index or one_topic for index, _, _ in headings):
            references["top"] = _segmentation(headings, len(utterances))
        elif titles := [title for _, _, title in self._headings if title]:
            self.notes.append(f"left out the heading {titles[0][:60]!r}")
        source = self._source
        return segkit.Transcript(
            utterances, source.stem, source.name, references, tuple(self.notes)
        )

    def _keep_order(self, overlap: float) -> None:
        pieces = self._pieces
        starts = {i: piece.start for i, piece in enumerate(pieces) if piece.start is not None}
        times = list(starts.values())
        if any(last - time > overlap for last, time in pairwise(times)):
            kept = longest_rise(starts)
            strays = [index for index in starts if index not in kept]
            self.notes.append(
                f"ignored {len(strays)} time(s) out of order, the first at "
                f"{segkit.clock(starts[strays[0]])} ({pieces[strays[0]].text[:40]!r})"
            )
            stray = False
            for index, piece in enumerate(pieces):
                if stray := (index not in kept if index in starts else stray):
                    pieces[index] = attrs.evolve(piece, start=None, end=None)
        if times and pieces[0].start is None:
            pieces[0] = attrs.evolve(pieces[0], start=min(0.0, *times), start_estimated=True)


def _seconds(time: str) -> float:
    """A clock time, perhaps with AM or PM, or a number of seconds such as `4.5s`."""
    if time[-1] == "s":
        return float(time[:-1])
    if time[-1] not in "mM":
        return seconds(time)
    clock = time[:-2].strip()
    since_twelve = seconds(clock if clock.count(":") == 2 else f"{clock}:00") % _HALF_DAY
    return since_twelve + _HALF_DAY * (time[-2] in "pP")


def longest_rise(values: dict[int, float]) -> set[int]:
    """The keys of a longest subsequence that never falls; of two, the one that opens earlier."""
    heads: list[float] = []
    keys: list[int] = []
    following: dict[int, int | None] = {}
    for key in reversed(values):
        length = bisect_right(heads, -values[key])
        following[key] = keys[length - 1] if length else None
        heads[length : length + 1], keys[length : length + 1] = [-values[key]], [key]
    kept, at = set(), keys[-1] if keys else None
    while at is not None:
        kept.add(at)
        at = following[at]
    return kept


def _segmentation(headings: Sequence[tuple[int, int, str]], size: int) -> segkit.Segmentation:
    """The highest level that parts the speech gives the topics, and lower ones the sub-topics."""
    top = min((level for index, level, _ in headings if index), default=1)
    topics: dict[int, str] = {}
    subtopics: dict[int, str] = {}
    for index, level, title in headings:
        is_topic = level <= top or (not index and not topics)
        (topics if is_topic else subtopics)[index] = title
    return segkit.Segmentation.from_marks(topics, size, subtopics)
