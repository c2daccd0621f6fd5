"""The part of `timing` that explains each start that falls behind an earlier one.

The cause may be overlapping speech or a list for each channel, whose times are right. It may be a
few mistyped times, which are estimated again. Or the clock restarted, and then the times run on.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile
from math import prod

import segkit
from segkit_plugins.readers.clock import Kind
from segkit_plugins.readers.regroup import SPEECH_RATE

# A product may list a turn after one that began this many seconds later.
_LATE_LISTING = 60.0
_MOST_STRAYS_IN_A_ROW = 50
# A first or last time is mistyped if it lies this many seconds from all the others.
_FAR_OFF = 3000

# The fields of a `Time`. A plain tuple is much quicker to make.
Written = tuple[float, Kind, int | None]


class Span:
    """A row that has a start, with the characters that are spoken until the next such row."""

    def __init__(self, index: int, start: Written, end: Written | None, speaker: str | None):
        self.index, self.speaker = index, speaker
        self.end: float | None
        self.end_frames: int | None
        self.start, self.kind, self.frames = start
        self.end, self.end_kind, self.end_frames = end or (None, self.kind, None)
        self.size, self.shift = 0, 0.0
        self.stray = self.end_estimated = False

    @property
    def reach(self) -> float:
        """The end, or an early estimate of it if the end is missing or implausible."""
        if self.end is not None and 0 <= self.end - self.start <= 30 + self.size / 2:
            return self.end
        return self.start + self.size / SPEECH_RATE

    def move(self, seconds: float) -> None:
        """Add to both times."""
        if seconds:
            self.shift += seconds
            self.start = round(self.start + seconds, 6)
            self.end = None if self.end is None else round(self.end + seconds, 6)


def median(values: Sequence[float]) -> float:
    """The median. Importing `statistics` would take longer than timing an hour's meeting."""
    ordered, middle = sorted(values), len(values) // 2
    return (ordered[middle] + ordered[~middle]) / 2


def mend_order(spans: Sequence[Span], in_order: bool, of_day: bool) -> list[str]:
    """Change the times that contradict the order of the file, and return the findings."""
    falls = [index for index, (a, b) in enumerate(pairwise(spans), 1) if _falls(a, b, in_order)]
    lanes = [spans] if in_order or not falls else _lanes(spans, falls)
    restarts: list[Span] = []
    for lane in lanes if falls else ():
        restarts += _Walk(lane, in_order, of_day).restarts
    if len(lanes) == 1:
        _mark_far_ends([span for span in spans if not span.stray], of_day)
    strays = [span for span in spans if span.stray and span.size]
    first_stray = segkit.clock(strays[0].start) if strays else ""
    for lane in lanes:
        if any(span.stray for span in lane):
            _estimate_strays(lane)
    findings = []
    if restarts:
        count = f"{len(restarts)} times, first " if len(restarts) > 1 else ""
        when = segkit.clock(restarts[0].start - of_day * spans[0].start)
        findings.append(f"the clock restarts {count}after {when}, so the later times run on")
    if strays:
        findings.append(
            f"estimated {len(strays)} time(s) that were out of order, such as {first_stray}"
        )
    return findings


def _falls(last: Span, span: Span, in_order: bool) -> bool:
    # A recogniser that gives one piece for each window starts them all at zero.
    is_new_window = in_order and span.start == last.start == 0 and (last.end or 0) > 5
    return span.start < last.start or is_new_window


def _lanes(spans: Sequence[Span], falls: Sequence[int]) -> list[Sequence[Span]]:
    """Split rows that are listed by channel, or in no order at all, into ordered lists."""
    final = {span.speaker: index for index, span in enumerate(spans)}
    heard_until = list(accumulate((final[span.speaker] for span in spans), max))
    cuts = [
        index
        for index in falls
        if heard_until[index - 1] < index
        if index == 1 or spans[index].start < spans[index - 2].start
    ]
    if cuts:
        channels = [spans[low:high] for low, high in pairwise([0, *cuts, len(spans)])]
        collided, others, _ = _merged(channels)
        # Two recordings that were joined would talk over each other most of the time.
        lengths = sorted(lane[-1].reach - lane[0].start for lane in channels)
        if collided <= max(2, 0.6 * others, 0.2 * sum(lengths[:-1])):
            return channels
    runs = [spans[low:high] for low, high in pairwise([0, *falls, len(spans)])]
    collided, others, alternations = _merged(runs)
    starts = {span.start for span in spans}
    if len(falls) > max(2, len(spans) / 3) or len(falls) == len(spans) - 1 > 1:
        is_unsorted = collided <= 0.4 * others and 2 * len(starts) > len(spans)
    else:
        is_tiny = len(spans) == 3 and max(starts) - min(starts) <= _LATE_LISTING
        # People who take turns collide less often than two unrelated recordings would.
        take_turns = alternations > 50 and collided < 0.8 * _chance_collisions(runs)
        is_unsorted = (is_tiny or alternations > 3 * len(runs)) and collided <= 0.1 * others
        is_unsorted |= take_turns and all(span.end is not None for span in spans)
    return runs if is_unsorted else [spans]


def _merged(lanes: Sequence[Sequence[Span]]) -> tuple[float, float, int]:
    """Measure how well lists fit together when they are sorted by start.

    Returns:
        The seconds of speech that collide, the seconds of speech outside the fullest list, and
        how often the list changes.
    """
    merged = sorted((s.start, s.reach, number) for number, lane in enumerate(lanes) for s in lane)
    pairs = zip(merged[1:], accumulate((reach for _, reach, _ in merged), max), strict=False)
    collided = sum(max(0, min(reach, reached) - start) for (start, reach, _), reached in pairs)
    spoken = sorted(sum(span.reach - span.start for span in lane) for lane in lanes)
    return collided, sum(spoken[:-1]), sum(a[2] != b[2] for a, b in pairwise(merged))


def _chance_collisions(lanes: Sequence[Sequence[Span]]) -> float:
    """The seconds of speech that would collide if the lists had nothing to do with each other."""
    length = max(lane[-1].reach for lane in lanes) - min(lane[0].start for lane in lanes) or 1
    busy = [min(1, sum(span.reach - span.start for span in lane) / length) for lane in lanes]
    return length * (sum(busy) - 1 + prod(1 - fraction for fraction in busy))


class _Walk:
    """Goes through the spans once, marks the strays, and moves those that follow a restart."""

    def __init__(self, spans: Sequence[Span], in_order: bool, of_day: bool):
        self.restarts: list[Span] = []
        self._spans, self._in_order = spans, in_order
        self._spoken = list(accumulate((span.size for span in spans), initial=0))
        steps = [(b.start - a.start) / a.size for a, b in pairwise(spans) if a.size]
        self._seconds_a_character = median([step for step in steps if step > 0] or [0])
        # The spans since the last restart whose starts rise.
        self._kept: list[int] = []
        self._latest: dict[str | None, float] = {}
        falls = sum(b.start < a.start for a, b in pairwise(spans))
        self._rarely_falls = 20 * falls <= len(spans)
        self._shifts = [0.0] * len(spans)
        index, shift = 0, 0.0
        while index < len(spans):
            span, step = spans[index], 1
            if not self._kept or not self._is_behind(index):
                self._kept.append(index)
                self._latest[span.speaker] = span.start
            elif not (step := self._explain(index)):
                last = spans[self._kept[-1]]
                is_from_zero = not of_day and span.start <= last.start / 2
                shift += last.reach - (0 if is_from_zero else span.start)
                shift = round(shift - min(0, span.start) * is_from_zero, 3)
                self.restarts.append(span)
                self._kept, self._latest = [], {}
            self._shifts[index : index + step] = [shift] * step
            index += step
        for span, shift in zip(spans, self._shifts, strict=True):
            span.move(shift)

    def _is_behind(self, index: int) -> bool:
        if self._kept[-1] == index - 1:
            return _falls(self._spans[index - 1], self._spans[index], self._in_order)
        return self._spans[index].start < self._spans[self._kept[-1]].start

    def _explain(self, index: int) -> int:
        """Explain a fall, and return how many spans that settles; 0 means a restart."""
        spans, kept = self._spans, self._kept
        span, last, first = spans[index], spans[kept[-1]], spans[kept[0]]
        if span.start == last.start:
            return 0
        after, limit = index + 1, min(len(spans), index + _MOST_STRAYS_IN_A_ROW)
        while after < limit and spans[after].start < last.start:
            after += 1
        behind = spans[index:after]
        repeats = self._repeats_opening(index)
        if not (self._in_order or repeats) and self._overlaps(index, after):
            self._latest.update((late.speaker, late.start) for late in behind)
            return len(behind)
        # Either the last spans that were kept lie too late, or those behind them lie too early.
        ahead = 1
        while ahead < min(len(kept), _MOST_STRAYS_IN_A_ROW):
            if spans[kept[-ahead - 1]].start <= span.start:
                break
            ahead += 1
        too_early = not repeats and after < len(spans) and self._has_room(kept[-1], after)
        if ahead < len(kept):
            is_fewer = ahead <= len(behind) or after < len(spans)
            too_late = is_fewer and self._has_room(kept[-ahead - 1], index)
        else:
            too_late = ahead == 1 and not too_early and not self.restarts and len(behind) > 1
        if too_late and not (too_early and len(behind) <= ahead):
            for stray in kept[-ahead:]:
                spans[stray].stray = True
                self._latest.pop(spans[stray].speaker, None)
            kept[-ahead:] = [index]
            self._latest[span.speaker] = span.start
            return 1
        is_far = last.start - span.start > min(_LATE_LISTING, max(5, last.start / 2))
        goes_back = repeats or span.start <= first.start or (is_far and len(behind) > 1)
        if goes_back and not too_early and last.reach - span.start > 2:
            return 0
        for early in behind:
            early.stray = True
        return len(behind)

    def _repeats_opening(self, index: int) -> bool:
        """Whether the speech from here on covers the same times again, from their beginning."""
        spans, first, last = self._spans, self._kept[0], self._spans[self._kept[-1]]
        if spans[index].start > spans[first].start + 5 or first == self._kept[-1]:
            return False
        until = max(last.start, last.reach - 1)
        following = spans[index : index + _MOST_STRAYS_IN_A_ROW]
        again = list(takewhile(lambda span: span.start < until, following))
        above = self._spoken[index] - self._spoken[first]
        return len(again) > 1 and 2 * sum(span.size for span in again) >= above

    def _has_room(self, before: int, after: int) -> bool:
        """Whether the speech from one span up to another fits between their starts."""
        seconds = self._spans[after].start - self._spans[before].start
        if after - before == 2 and len(self._kept) > 2:
            return seconds >= 0
        characters = self._spoken[after] - self._spoken[before]
        return seconds > 0 and seconds >= characters * min(self._seconds_a_character, 0.2) / 2

    def _overlaps(self, index: int, after: int) -> bool:
        """Whether the spans that fall behind were spoken during the speech listed above them."""
        spans = self._spans
        opening, last = spans[self._kept[0]].start, spans[self._kept[-1]]
        behind = spans[index:after]
        if last.end is not None and last.end < last.start:
            return False
        # A mistyped time leaves a silence where its speech belongs.
        length = sum(span.reach - span.start for span in behind)
        leaves_hole = after < len(spans) and spans[after].start - last.reach >= max(1.5, length)
        for span in behind:
            if span.end is not None and span.end > last.start:
                if self._rarely_falls and self._starts_too_early(span, last):
                    return False
                if span.end == span.reach:
                    continue
            if last.start - span.start > _LATE_LISTING or (leaves_hole and span.end is not None):
                return False
            if span.speaker is None:
                if span.end is None or len(behind) > 2 or span.start <= opening:
                    return False
            # People do not go back on their own speech, nor begin the recording twice.
            elif span.speaker in self._latest and (
                span.start < self._latest[span.speaker] or span.start < opening + 2
            ):
                return False
        return True

    def _starts_too_early(self, span: Span, last: Span) -> bool:
        """Whether a span is too long for its speech, which fits into the time after the last."""
        needed = span.size * min(self._seconds_a_character, 0.2)
        length, rest = (span.end or 0) - span.start, (span.end or 0) - last.reach
        return length > 2 * needed + 5 or (length > 1.3 * needed + 1 and rest > needed / 2)


def _mark_far_ends(spans: Sequence[Span], of_day: bool) -> None:
    """Mark a first or last time that is far from the rest, which no later time contradicts."""
    if len(spans) < 6:
        return
    # A recording may well open with a long silence, but not with one of six hours.
    edges = (0, 0, 1 if of_day else 7), (-1, -2, 1)
    for edge, before, factor in edges:
        if (gap := spans[before + 1].start - spans[before].reach) > factor * _FAR_OFF:
            spans[edge].stray = gap > 10 * max(b.start - a.start for a, b in pairwise(spans[1:-1]))


def _estimate_strays(spans: Sequence[Span]) -> None:
    """Place each run of strays between its neighbours, in proportion to the text."""
    anchors = [index for index, span in enumerate(spans) if not span.stray]
    last: Span | None = None
    for low, high in pairwise([-1, *anchors, len(spans)]):
        if low >= 0 and (last is None or spans[low].start >= last.start):
            last = spans[low]
        if not (strays := spans[low + 1 : high]):
            continue
        size = sum(span.size for span in strays) or 1
        if last is None:
            end = spans[high].start
            start = max(min(0, end), end - size / SPEECH_RATE)
        elif high == len(spans):
            start, end = last.reach, last.reach + size / SPEECH_RATE
        else:
            end = max(last.start, spans[high].start)
            start = last.start + (end - last.start) * last.size / (last.size + size)
            if last.end is not None and last.start <= last.end < end:
                start = last.end
        done = 0
        for span in strays:
            span.start = min(max(start, round(start + (end - start) * done / size, 3)), end)
            done += span.size
            if span.end is not None:
                span.end = max(span.start, round(start + (end - start) * done / size, 3))
                span.end_estimated = True
