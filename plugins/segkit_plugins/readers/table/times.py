"""Parses a table's time columns, as spreadsheets write them, and hands them to `timing`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import attrs

import segkit
from segkit_plugins.readers import timing
from segkit_plugins.readers.clock import MILLISECONDS_IN, Time, parse_time
from segkit_plugins.readers.json.node import shown
from segkit_plugins.readers.table.cells import Header, Record
from segkit_plugins.readers.table.columns import unit_of

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([.,\s'’])\d{3}(?:\1\d{3}){0,3}(?:(?!\1)[.,](\d+))?")
_REMEDY = "choose with --reader csv:unit=s, csv:unit=ms or csv:unit=min"

_Column = list[Time | None]


def timed_speech(
    source: segkit.Source,
    header: Header,
    records: Sequence[Record],
    speech: Sequence[tuple[str | None, str]],
    unit: str | None,
    of_day: bool | None,
) -> tuple[list[segkit.Utterance], list[str]]:
    """Give each record's speaker and text their times. Return the pieces and the notes."""
    roles = "start", "end" if "end" in header.columns else "duration"
    units = [unit or unit_of(header.name_of(role)) for role in roles]
    starts, ends = (_column(source, header, records, role, False) for role in roles)
    if any(_THOUSANDS.fullmatch(cell) for role in roles for cell in header.cells(records, role)):
        # "4.640" has thousands if it counts milliseconds, or if only then the rows are in order.
        grouped = [_column(source, header, records, role, True) for role in roles]
        if "ms" in units or (_rise(grouped, roles[1]) and not _rise([starts, ends], roles[1])):
            starts, ends = grouped
    if units[1] and units[1] != units[0]:
        ends = [_in_unit(end, units[1]) for end in ends]
    times = [time for time in starts + ends if time]
    lengths: _Column = []
    if roles[1] == "duration" and all(time.kind == "number" for time in times):
        pairs = zip(starts, ends, strict=True)
        ends = [a and b and Time(round(a.amount + b.amount, 6), "number") for a, b in pairs]
    elif roles[1] == "duration":
        lengths, ends = ends, [None] * len(ends)
    is_whisper = header.line and header.is_whisper and not any(time.amount % 1 for time in times)
    columns = zip(speech, starts, ends, records, strict=True)
    timed = timing.read_times(
        [timing.Row(text, a, b, speaker, line) for (speaker, text), a, b, (line, _) in columns],
        source,
        unit=units[0],
        usual_unit="ms" if is_whisper else None,
        of_day=of_day,
        remedy=_REMEDY,
    )
    return _with_lengths(timed.pieces, lengths) if any(lengths) else timed.pieces, timed.notes


def _column(
    source: segkit.Source, header: Header, records: Sequence[Record], role: str, grouped: bool
) -> _Column:
    """The times in a column. `grouped` reads a lone point or comma as a mark of thousands."""
    times: _Column = []
    for (line, _), cell in zip(records, header.cells(records, role), strict=True):
        match = _THOUSANDS.fullmatch(cell)
        if match and (grouped or not re.fullmatch(r"-?\d+[.,]\d+", cell)):
            whole = cell[: match.start(2) - 1] if match[2] else cell
            cell = f"{whole.replace(match[1], '')}.{match[2] or 0}"
        try:
            times.append(parse_time(cell) if cell else None)
        except ValueError:
            cause = f"{shown(header.name_of(role))} is not a number or a clock time: {shown(cell)}"
            raise source.error(cause, line) from None
    return times


def _rise(columns: Sequence[_Column], second_role: str) -> bool:
    pairs = [*pairwise(filter(None, columns[0]))]
    spans = zip(*columns, strict=True) if second_role == "end" else ()
    return all(a.amount <= b.amount for a, b in [*pairs, *spans] if a and b)


def _in_unit(time: Time | None, unit: str) -> Time | None:
    if time and time.kind == "number":
        return Time(time.amount * MILLISECONDS_IN[unit] / 1000, "seconds")
    return time


def _with_lengths(pieces: Sequence[segkit.Utterance], lengths: _Column) -> list[segkit.Utterance]:
    """End each piece after its duration. Bare durations in the hundreds count milliseconds."""
    unit = "ms" if median(length.amount for length in lengths if length) >= 300 else "s"
    return [
        attrs.evolve(piece, end=round(piece.start + length.amount, 6))
        if length and length.amount >= 0 and piece.start is not None
        else piece
        for piece, length in zip(pieces, (_in_unit(n, unit) for n in lengths), strict=True)
    ]
