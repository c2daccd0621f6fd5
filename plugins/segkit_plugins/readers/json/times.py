"""Sends the times of JSON records, and of the words in them, through `timing`."""

import math
from collections.abc import Sequence

from segkit_plugins.readers.clock import Time
from segkit_plugins.readers.json.fields import Said
from segkit_plugins.readers.timing import Row, Timed, read_times

# A word may lie this many seconds outside its record.
_LEEWAY = 1.0
_EDGES = ("start", "end")


def settle(records: Sequence[Said], usual_unit: str, in_order: bool) -> list[str]:
    """Set the times of one channel's records and words in seconds, and return the notes."""
    rows = list(map(row_of, records))
    only_ends = all(row.start is None and row.end is not None for row in rows)
    if only_ends:
        starts = [0, *(row.end for row in rows)]
        rows = [row._replace(start=start) for row, start in zip(rows, starts, strict=False)]
    timed = read_times(rows, usual_unit=usual_unit, in_order=in_order)
    for index, (record, piece) in enumerate(zip(records, timed.pieces, strict=True)):
        record.start, record.end = piece.start, piece.end
        record.estimated = only_ends or piece.start_estimated, piece.end_estimated
        shift = timed.shifts[index]
        low = math.inf if piece.start is None or shift is None else piece.start - _LEEWAY
        high = math.inf if piece.end is None else piece.end + _LEEWAY
        is_moved = shift or timed.scale != 1
        for word in record.words:
            if is_moved:
                word.start, word.end = (_moved(word.written(e), timed, index) for e in _EDGES)
            start, end = word.start, word.end
            if start is not None and not low <= start <= high:
                word.start = None
            if end is not None and not low <= end <= high:
                word.end = None
        if piece.start_estimated and record.text:
            record.words = ()
    return timed.notes


def row_of(record: Said) -> Row:
    """A record as `timing` takes it. Its words supply a text or a time that it lacks."""
    words, start, end = record.words, record.written("start"), record.written("end")
    if not words:
        return Row(record.text or "", start, end, record.speaker)
    spoken = (word for word in reversed(words) if (word.text or "").strip(" .,?!"))
    return Row(
        record.text or " ".join(word.text or "" for word in words),
        start or next(filter(None, (word.written("start") for word in words)), None),
        end or next((word.written("end") for word in spoken), None),
        record.speaker or words[0].speaker,
    )


def _moved(time: Time | None, timed: Timed, index: int) -> float | None:
    """A word's time, converted and shifted as its record's start was."""
    if time is None:
        return None
    return timed.within(index, time.amount / (1 if time.kind == "number" else timed.scale))
