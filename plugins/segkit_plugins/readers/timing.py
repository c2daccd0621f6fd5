"""Decides what the times in a file mean, and mends a broken clock. Every reader uses it.

    timed = read_times([Row("Hello.", "14:00:05"), Row("Hi.", "14:00:09")])
    timed.pieces  # One utterance for each row, in the same order, at 0 s and 4 s.
    timed.notes   # At most one note, which sums up what was decided.

Sorting the pieces by start, as `regroup` does, then moves only speech that truly overlaps, that is
listed channel by channel, or that was never in order.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import segkit
from segkit_plugins.readers.clock import Kind, Time, parse_time
from segkit_plugins.readers.regroup import SPEECH_RATE
from segkit_plugins.readers.time_order import Span, Written, mend_order
from segkit_plugins.readers.time_units import UnclearUnit, count_from_first, to_seconds

# An end is mistyped if it lies this many seconds past the next start, or past the last speech.
_OVERRUN = 540
_LAST_OVERRUN = 3000


class Row(NamedTuple):
    """A piece of speech with its times as the file gives them.

    Attributes:
        text: The speech. A row without a start continues the row before it.
        start: A number, any text that `clock.parse_time` accepts, or None.
        end: The same for the end.
        speaker: Who speaks, which helps to tell overlapping speech from a broken clock.
        line: The line that an error names, or 0.
    """

    text: str
    start: float | str | Time | None = None
    end: float | str | Time | None = None
    speaker: str | None = None
    line: int = 0


class Timed(NamedTuple):
    """What `read_times` returns.

    Attributes:
        pieces: An utterance for each row, in the same order, with times in seconds.
        notes: At most one note for the user.
        scale: The seconds in one unit of the file's bare numbers.
        shifts: The seconds that were added to each row, or None if its start was replaced.
    """

    pieces: list[segkit.Utterance]
    notes: list[str]
    scale: float
    shifts: list[float | None]

    def within(self, index: int, number: float | None) -> float | None:
        """Convert another bare number in a row, such as the start of a word, to seconds."""
        shift = self.shifts[index]
        return None if number is None or shift is None else round(number * self.scale + shift, 6)


def of_day_parameter() -> Any:
    """Declare the reader's parameter with which a user overrules the guess about the clock."""
    return segkit.parameter(
        None, "Whether the clock shows the time of day. By default it does if it opens past 6:00."
    )


def read_times(
    rows: Sequence[Row],
    source: segkit.Source | None = None,
    *,
    unit: str | None = None,
    usual_unit: str | None = None,
    kind: Kind = "number",
    of_day: bool | None = None,
    in_order: bool = False,
    remedy: str = "write the times in seconds or as H:MM:SS",
) -> Timed:
    """Turn the times of all the rows of one recording into seconds from its beginning.

    Args:
        rows: The speech in the order of the file.
        source: The file, for errors to name.
        unit: The unit of bare numbers, if it is certain: "s", "ms" or "min".
        usual_unit: The unit that the format normally has. It holds unless only another unit gives
            a plausible rate of speech. With neither argument, an unclear unit is an error.
        kind: "clock" if the numbers are clock times that have already been parsed.
        of_day: Whether clock times are times of day. By default the times themselves tell.
        in_order: The rows are certainly in spoken order, so no start may fall.
        remedy: What the user can do about an unclear unit.

    Raises:
        InputError: A time cannot be parsed, or its unit is unclear.
    """
    row = Row("")
    try:
        spans: list[Span] = []
        for index, row in enumerate(rows):
            text, start, end, speaker, _ = row
            if start is not None:
                ending = None if end is None else _parsed(end, kind)
                spans.append(Span(index, _parsed(start, kind), ending, speaker))
            if spans:
                spans[-1].size += len(text.strip())
        try:
            scale, findings = to_seconds(spans, unit, usual_unit, remedy)
        except UnclearUnit as error:
            row = rows[max(spans, key=lambda span: span.start).index]
            shown = f"{row.start.amount:.15g}" if isinstance(row.start, Time) else row.start
            cause = f"cannot tell whether times such as {shown} are {error}; {remedy}"
            raise ValueError(cause) from None
        findings += count_from_first(spans, of_day, lambda day: mend_order(spans, in_order, day))
        findings += _mend_ends(spans)

        pieces, shifts = [], list[float | None]()
        timed = iter(spans)
        shift: float | None = 0.0
        for row in rows:
            if row.start is None:
                piece = segkit.Utterance(row.text, None, _lone_end(row, scale, shift), row.speaker)
            else:
                span = next(timed)
                shift = None if span.stray else span.shift
                piece = segkit.Utterance(
                    row.text, span.start, span.end, span.speaker, span.stray, span.end_estimated
                )
            pieces.append(piece)
            shifts.append(shift)
    except (ValueError, OverflowError, segkit.InputError) as error:
        if source:
            raise source.error(str(error), row.line) from None
        raise segkit.InputError(str(error)) from None
    return Timed(pieces, ["; ".join(findings)] if findings else [], scale, shifts)


def _parsed(time: float | str | Time, kind: Kind = "number") -> Written:
    if type(time) is float and -1e19 < time < 1e19:
        return time, kind, None
    if isinstance(time, Time):
        return time
    parsed = parse_time(time) if isinstance(time, str) else Time(float(time), kind)
    if not abs(parsed.amount) < 1e19:
        raise ValueError(f"{parsed.amount} is not a time in seconds")
    return parsed


def _lone_end(row: Row, scale: float, shift: float | None) -> float | None:
    if row.end is None or shift is None:
        return None
    amount, kind, _ = _parsed(row.end)
    return round(amount * (scale if kind == "number" else 1) + shift, 6)


def _mend_ends(spans: Sequence[Span]) -> list[str]:
    """Estimate each end that lies before its start, or far past the end of its speech."""
    wrong = []
    for index, span in enumerate(spans, 1):
        if span.end is None or 0 <= span.end - span.start < _OVERRUN:
            continue
        following = spans[index].start if index < len(spans) else None
        latest = span.start + span.size / 2
        limit = latest + _LAST_OVERRUN if following is None else max(latest, following) + _OVERRUN
        if not span.start <= span.end <= limit:
            span.end, span.end_estimated = round(span.start + span.size / SPEECH_RATE, 3), True
            if following is not None and following >= span.start:
                span.end = min(span.end, following)
            wrong += [span] if span.size else []
    if not wrong:
        return []
    return [
        f"estimated {len(wrong)} end(s) that lay before the start or far past the speech, "
        f"the first for the speech at {segkit.clock(wrong[0].start)}"
    ]
