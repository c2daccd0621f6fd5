"""Turns a table's time columns into seconds, or says why that would be a guess."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import segkit
from segkit_plugins.readers.clock import seconds
from segkit_plugins.readers.json.node import shown
from segkit_plugins.readers.pace import pace_of
from segkit_plugins.readers.table.cells import Header, Row, unit_of

Times = list[float | None]

_MILLISECONDS = {"ms": 1, "s": 1000, "min": 60_000}
_DAY = 86_400
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,\s'’])\d{3}(?:\1\d{3}){0,3}(?:(?!\1)[.,](\d+))?")
_WITH_UNIT = re.compile(r"(.*\d) ?(ms|s|sec|min)")
_FRAMES = re.compile(r"(\d\d?[:;]\d\d[:;]\d\d)[:;](\d\d)")
_HALF_DAY = re.compile(r"(\d\d?)(:\d\d)(:\d\d(?:[.,]\d+)?)?\s?([ap])\.?m\.?", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_LOWEST_FRAME_RATE = 25
_UNIT_ADVICE = "choose with --reader csv:unit=s, csv:unit=ms or csv:unit=min"


class _Value(NamedTuple):
    """One cell.

    Attributes:
        kind: "number" (of an unknown unit), "seconds", "pair" (M:S or H:M) or "moment" (of a day).
        amount: Its value.
        grouped: Its value if a mark that may be a decimal one groups thousands.
        frames: The last field of a video timecode.
    """

    kind: str
    amount: float
    grouped: float | None = None
    frames: int | None = None


def _value(cell: str) -> _Value:
    """Raises ValueError if the cell is no time."""
    if cell.isdecimal() and len(cell) < 16:
        return _Value("number", float(cell))
    grouped = None
    if match := _GROUPED.fullmatch(cell):
        whole = cell[: match.start(2) - 1] if match[2] else cell
        grouped = float(f"{whole.replace(match[1], '')}.{match[2] or 0}")
    if _NUMBER.fullmatch(cell):
        return _Value("number", float(cell.replace(",", ".")), grouped)
    if grouped is not None:
        return _Value("number", grouped)
    if match := _FRAMES.fullmatch(cell):
        return _Value("seconds", seconds(match[1].replace(";", ":")), frames=int(match[2]))
    if match := _HALF_DAY.fullmatch(cell):
        hour = int(match[1]) % 12 + 12 * (match[4].lower() == "p")
        return _Value("moment", seconds(f"{hour}{match[2]}{match[3] or ':00'}"))
    if _DATE.match(cell):
        moment = datetime.fromisoformat(cell)
        return _Value("moment", moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    if (match := _WITH_UNIT.fullmatch(cell)) and _NUMBER.fullmatch(match[1]):
        unit = _MILLISECONDS.get(match[2], 1000)
        return _Value("seconds", float(match[1].replace(",", ".")) * unit / 1000)
    return _Value("pair" if cell.count(":") == 1 else "seconds", seconds(cell.strip("[]()")))


class TableTimes:
    """The times of a table's rows.

    Attributes:
        notes: What had to be worked out, for the user to check.
    """

    def __init__(
        self, source: segkit.Source, header: Header, rows: Sequence[Row], unit: str | None
    ):
        self._source, self._header, self._rows, self._unit = source, header, rows, unit
        self.notes: list[str] = []
        roles = ["start", "end" if "end" in header.columns else "duration"]
        self._values = {role: self._column(role) for role in roles if role in header.columns}
        self._given = [value for column in self._values.values() for value in column if value]

    def _column(self, role: str) -> list[_Value | None]:
        index = self._header.columns[role]
        values: list[_Value | None] = []
        for number, cells in self._rows:
            cell = cells[index].strip()
            try:
                values.append(_value(cell) if cell else None)
            except ValueError:
                name = shown(self._header.names[index])
                cause = f"{name} is not a number or a clock time: {shown(cell)}"
                raise self._source.error(cause, number) from None
        return values

    def spans(self) -> tuple[Times, Times]:
        """Each row's start and end in seconds."""
        amounts = self._amounts(grouped=False)
        if any(value.grouped for value in self._given):
            # "4.640" has thousands if it counts milliseconds, or if the rows then run in order.
            grouped = self._amounts(grouped=True)
            is_ms = "ms" in map(self._stated, self._values)
            if is_ms or (self._in_order(grouped) and not self._in_order(amounts)):
                amounts = grouped
        unstated = [
            role for role in amounts if self._has(role, "number") and not self._stated(role)
        ]
        found = self._found_unit(amounts, unstated) if unstated else "s"
        for role, times in amounts.items():
            unit = self._stated(role) or found
            # In minutes, a clock time of two fields is hours and minutes.
            scales = {"number": _MILLISECONDS[unit], "pair": 60_000 if unit == "min" else 1000}
            amounts[role] = [
                None if time is None or not value else time * scales.get(value.kind, 1000) / 1000
                for time, value in zip(times, self._values[role], strict=True)
            ]
        starts, ends = self._paired(amounts)
        if self._has("start", "pair") and not self._stated("start"):
            pace = pace_of(zip(self._texts(), starts, ends, strict=True))
            if pace and pace.is_too_fast:
                raise self._doubt("start", "pair", "minutes and seconds, or hours and minutes")
        return self._from_zero(starts, ends)

    def _stated(self, role: str) -> str | None:
        return self._unit or unit_of(self._header.names[self._header.columns[role]])

    def _has(self, role: str, kind: str) -> bool:
        return any(value and value.kind == kind for value in self._values.get(role, ()))

    def _texts(self) -> list[str]:
        return [cells[self._header.columns["text"]] for _, cells in self._rows]

    def _amounts(self, *, grouped: bool) -> dict[str, Times]:
        frames = [value.frames for value in self._given if value.frames is not None]
        rate = max(_LOWEST_FRAME_RATE, max(frames, default=0) + 1)
        if frames and not self.notes:
            self.notes.append(f"read the timecodes at {rate} frames a second")
        return {
            role: [
                ((grouped and v.grouped) or v.amount + (v.frames or 0) / rate) if v else None
                for v in values
            ]
            for role, values in self._values.items()
        }

    def _paired(self, columns: dict[str, Times]) -> tuple[Times, Times]:
        nothing: Times = [None] * len(self._rows)
        starts = columns.get("start", nothing)
        if "duration" not in columns:
            return starts, columns.get("end", nothing)
        spans = zip(starts, columns["duration"], strict=True)
        return starts, [None if a is None or b is None else round(a + b, 6) for a, b in spans]

    def _in_order(self, columns: dict[str, Times]) -> bool:
        starts, ends = self._paired(columns)
        known = (start for start in starts if start is not None)
        spans = zip(starts, ends, strict=True)
        return all(a <= b for a, b in pairwise(known)) and all(
            a is None or b is None or a <= b for a, b in spans
        )

    def _found_unit(self, amounts: dict[str, Times], roles: list[str]) -> str:
        """The only unit in which the bare numbers give a pace of speech."""
        numbers = [
            time
            for role in roles
            for time, value in zip(amounts[role], self._values[role], strict=True)
            if time is not None and value and value.kind == "number"
        ]
        is_whole = not any(number % 1 for number in numbers)
        if len(numbers) < len(self._given):
            # Among clock times, or beside a column with a unit, only small numbers are clear.
            if max(numbers) < 60 or not is_whole:
                return "s"
            stated = {self._stated(role) for role in self._values} - {None}
            if len(stated) == 1 and all(value.kind == "number" for value in self._given):
                return stated.pop() or "s"
            raise self._doubt(roles[0], "number", "seconds or milliseconds")
        pace = pace_of(zip(self._texts(), *self._paired(amounts), strict=True))
        if pace is None:
            if max(numbers) < 1000 or not is_whole:
                return "s"
        elif pace.is_too_fast:
            raise self._doubt(roles[0], "number", "seconds, minutes or a longer unit")
        elif pace.fits_seconds or not (is_whole or pace.fits_milliseconds):
            return "s"
        elif is_whole and self._header.is_whisper:
            return "ms"
        elif is_whole and pace.fits_milliseconds:
            self.notes.append("read the times as milliseconds, going by the pace of speech")
            return "ms"
        raise self._doubt(roles[0], "number", "seconds or milliseconds")

    def _doubt(self, role: str, kind: str, readings: str) -> segkit.InputError:
        index = self._header.columns[role]
        pairs = zip(self._rows, self._values[role], strict=True)
        _, (number, cells) = max((v.amount, row) for row, v in pairs if v and v.kind == kind)
        cause = f"cannot tell whether times such as {shown(cells[index])} are {readings}"
        return self._source.error(f"{cause}; {_UNIT_ADVICE}", number)

    def _from_zero(self, starts: Times, ends: Times) -> tuple[Times, Times]:
        """Times of day as times since the first one, allowing for midnight."""
        known = [start for start in starts if start is not None]
        is_clock = known and max(known) < _DAY and not self._has("start", "number")
        wraps = is_clock and any(a - b > 0.75 * _DAY for a, b in pairwise(known))
        if not (wraps or self._has("start", "moment")):
            return starts, ends
        first = known[0] if wraps else min(known)
        self.notes.append("the times are times of day; counted from the first")

        def since(time: float | None) -> float | None:
            if time is None:
                return None
            return round(time - first + _DAY * (first - _DAY < time < first - _DAY / 2), 6)

        return list(map(since, starts)), list(map(since, ends))
