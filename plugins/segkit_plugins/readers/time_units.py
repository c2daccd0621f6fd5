"""The part of `timing` that finds the unit of a file's times and the moment they count from."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import segkit
from segkit_plugins.readers.clock import MILLISECONDS_IN, Kind
from segkit_plugins.readers.time_order import Span, median

_HOUR = 3600
_DAY = 24 * _HOUR
# Hardly any recording is silent for so long, and hardly any meeting starts earlier in the day.
_EARLIEST_TIME_OF_DAY = 6 * _HOUR
_EARLIEST_UNIX_TIME = 10**8
_FRAME_RATES = (25, 30, 50, 60, 100)
# A rate from fewer pieces than this is no reason to doubt a format's usual unit.
_ENOUGH_PIECES = 10


class UnclearUnit(Exception):
    """No unit gives a plausible rate of speech. The message lists the candidates."""


def to_seconds(
    spans: Sequence[Span], unit: str | None, usual_unit: str | None, remedy: str
) -> tuple[float, list[str]]:
    """Convert the spans to seconds. Return the seconds in a bare number, and the findings."""
    kinds = {span.kind for span in spans} | {span.end_kind for span in spans}
    findings: list[str] = []
    in_hours = unit == "min"
    if "pair" in kinds and not unit and _are_hours_and_minutes(spans):
        in_hours = True
        findings.append("read the times as hours and minutes, going by the rate of speech")
    if "number" in kinds and not unit:
        if len(kinds) == 1:
            unit = _unit_by_rate(spans, usual_unit, remedy, findings)
        # Among clock times, only small numbers and fractions are clearly seconds.
        elif not usual_unit:
            numbers = [span.start for span in spans if span.kind == "number"]
            numbers += [s.end for s in spans if s.end is not None and s.end_kind == "number"]
            if max(numbers) >= 60 and not any(number % 1 for number in numbers):
                raise UnclearUnit("seconds or milliseconds")
    milliseconds = MILLISECONDS_IN[unit or usual_unit or "s"]
    frames = [span.frames for span in spans if span.frames is not None]
    frames += [span.end_frames for span in spans if span.end_frames is not None]
    frame_rate = next(rate for rate in _FRAME_RATES if rate > max(frames, default=0))
    if frames:
        findings.append(f"read the timecodes at {frame_rate} frames a second")

    def convert(amount: float, kind: Kind, frames: int | None) -> float:
        if kind == "number":
            return amount if milliseconds == 1000 else amount * milliseconds / 1000
        if kind == "pair" and (in_hours or "day" in kinds):
            return amount * 60
        return amount + (frames or 0) / frame_rate

    if frames or milliseconds != 1000 or "pair" in kinds:
        for span in spans:
            span.start = convert(span.start, span.kind, span.frames)
            if span.end is not None:
                span.end = convert(span.end, span.end_kind, span.end_frames)
    return milliseconds / 1000, findings


def _speech_rate(spans: Sequence[Span]) -> tuple[float, float] | None:
    """The median characters per unit of time, and the median length of a piece in that unit."""
    pieces = [(s.end - s.start, s.size) for s in spans if s.end is not None and s.end > s.start]
    if not pieces:
        sizes: dict[float, int] = {}
        for span in spans:
            sizes[span.start] = sizes.get(span.start, 0) + span.size
        # Sorting would mix the parts of a file whose clock restarts.
        pieces = [(abs(later - start), sizes[start]) for start, later in pairwise(sizes)]
    rates = sorted([size / length for length, size in pieces if size])
    lengths = sorted([length for length, size in pieces if size])
    return (rates[len(rates) // 2], lengths[len(lengths) // 2]) if rates else None


def _are_hours_and_minutes(spans: Sequence[Span]) -> bool:
    """Whether times such as `14:05` leave too little time for the speech as minutes and seconds."""
    if any(span.kind != "pair" for span in spans) or not (measured := _speech_rate(spans)):
        return False
    starts = [span.start for span in spans]
    # Speech has about 15 characters a second. A late first time is further evidence.
    fastest = 40 if starts[0] * 60 >= _EARLIEST_TIME_OF_DAY else 150
    return measured[0] > fastest and median(starts) * 60 < _DAY


def _unit_by_rate(
    spans: Sequence[Span], usual: str | None, remedy: str, findings: list[str]
) -> str:
    """Speech has 3 to 25 characters a second, so its rates in the two units lie far apart."""
    numbers = [span.start for span in spans] + [span.end for span in spans if span.end is not None]
    is_whole = not any(number % 1 for number in numbers)
    if min(numbers) > 1000 * _EARLIEST_UNIX_TIME:
        usual = "ms"
    if not (measured := _speech_rate(spans)):
        if usual or max(numbers) < 1000 or not is_whole:
            return usual or "s"
        raise UnclearUnit("seconds or milliseconds")
    rate, length = measured
    too_fast = rate > 300
    slowest, shortest = (0.002, 150) if usual == "s" else (0.0003, 60)
    if slowest <= rate <= 0.04 and length >= shortest:
        found = "ms"
    elif (rate >= 0.3 or length < 60) and not too_fast:
        found = "s"
    else:
        readings = "seconds, minutes or a longer unit" if too_fast else "seconds or milliseconds"
        if (too_fast and usual != "s") or (is_whole and not usual):
            raise UnclearUnit(readings)
        found = usual or "s"
        if len(spans) >= _ENOUGH_PIECES and found == "s":
            speed = "fast" if too_fast else "slow"
            findings.append(
                f"the speech is far too {speed} for times in seconds; "
                f"if they have another unit, {remedy}"
            )
    if found == "ms" != usual:
        findings.append("read the times as milliseconds, going by the rate of speech")
    return found


def count_from_first(
    spans: Sequence[Span], of_day: bool | None, mend: Callable[[bool], list[str]]
) -> list[str]:
    """Make times of day and Unix times count from the first one, and return the findings.

    `mend` runs before the first time is taken, since that time may itself be mistyped.
    """
    if not spans:
        return []
    kinds = {span.kind for span in spans}
    opening = [span.start for span in spans[:3]]
    is_dated = "date" in kinds or median(opening) > _EARLIEST_UNIX_TIME
    is_known = bool(of_day) or "day" in kinds
    may_be_of_day = of_day is None and kinds <= {"clock", "pair"} and max(opening) < _DAY
    if may_be_of_day:
        wraps = len(opening) > 1 and (opening[1] - opening[0]) % (_DAY / 2) < 600
        of_day = (opening[0] if wraps else median(opening)) >= _EARLIEST_TIME_OF_DAY
    of_day = bool(of_day or is_known) and not is_dated
    if of_day:
        _pass_midnight(spans, kinds == {"day"})
    findings = mend(of_day or is_dated)
    if not (of_day or is_dated):
        # Spans come from a recording, but lone stamps may as well come from a clock on the wall.
        if may_be_of_day and spans[0].start >= _HOUR and spans[0].end is None:
            findings.append(
                f"the first time, {segkit.clock(spans[0].start)}, was read as time since the "
                "recording began; if it is a time of day, write AM or PM after it"
            )
        return findings
    first = min(span.start for span in spans)
    for span in spans:
        span.move(-first)
    if is_known:
        return findings
    what = "dates or Unix times" if is_dated else "times of day"
    return [
        f"the times are {what}, so they count from the first ({segkit.clock(first % _DAY)})",
        *findings,
    ]


def _pass_midnight(spans: Sequence[Span], has_am_or_pm: bool) -> None:
    """Let times of day run on past midnight, and past 12:59 on a twelve-hour clock."""
    is_whole_day = has_am_or_pm or all(span.start >= 13 * _HOUR for span in spans[:2])
    period = _DAY if is_whole_day else _DAY / 2
    opening = [span.start for span in spans[:3]]
    # The median of the last three times is not led astray by one mistyped time.
    recent = [opening[0]] * 3
    if len(opening) == 3 and abs(opening[2] - opening[1]) < 600 < abs(opening[1] - opening[0]):
        recent = [opening[1]] * 3
    for span in spans:
        span.move(-((span.start - median(recent) + period / 4) // period) * period)
        if span.end is not None:
            span.end -= (span.end - span.start + period / 4) // period * period
        recent = [*recent[1:], span.start]
