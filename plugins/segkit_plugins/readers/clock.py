"""Parses one written time, such as `1:02:03.450`. `timing` decides what a file's times mean."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, NamedTuple

# To embed in other patterns: `[H:]M:S[.fraction]`, with no group of its own.
CLOCK = r"(?:-?\d{1,6}+:)?-?\d{1,6}+:-?\d{1,2}(?:[.,]\d{1,9})?"

MILLISECONDS_IN = {"ms": 1, "s": 1000, "min": 60_000}

Kind = Literal["number", "seconds", "pair", "clock", "day", "date"]

_CLOCK = re.compile(r"(-?\d{1,6}+(?::-?\d{1,6}+(?=:))?+):-?(\d{1,2}+)(?:[.,](\d{1,9}+))?+")
# These are compiled when first used, since subtitles need none of them.
_NUMBER = r"([-+]?(?:\d{1,19}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d\d?)?) ?(ms|s|sec|min)?"
# A length with units, such as `1h02m03s`, `PT2M3.5S` or `2分03秒`.
_WITH_UNITS = (
    r"(?:pt)?(?=\d)(?:(\d{1,9}) ?(?:h|小时|時間) ?)?(?:(\d{1,9}) ?(?:m|min|分) ?)?"
    r"(?:(\d{1,9}(?:\.\d+)?) ?(?:s|sec|秒))?"
)
_TIMECODE = r"(\d\d?[:;]\d\d[:;]\d\d)[:;](\d{2,3})"
_TIME_OF_DAY = r"(\d\d?)(:\d\d)(:\d\d(?:[.,]\d+)?)?\s?(?:([ap])\.? ?m\.?)?"
_DATE = r"\d{1,4}[-./]\d\d?[-./]\d{1,4}(?:t|,?\s+)"


class Time(NamedTuple):
    """A time as it is written.

    Attributes:
        amount: Its value, which is in seconds unless the kind is "number".
        kind: A "number" has no unit, and "seconds" had one. A "pair" is either `M:S` or `H:M`.
            A "clock" is either elapsed time or a time of day. A "day" is certainly a time of day,
            and a "date" counts from 1970.
        frames: The last field of a video timecode.
    """

    amount: float
    kind: Kind
    frames: int | None = None


def parse_time(written: str) -> Time:
    """Parse a number, a clock time, a time with units, a video timecode, or a time of day.

    Raises:
        ValueError: The text is none of these.
    """
    if len(written) < 20 and written.replace(".", "", 1).isdecimal():
        return Time(float(written), "number")
    text = written.strip("[]() ").lower()
    if _CLOCK.fullmatch(text):
        return Time(seconds(text), "pair" if len(text) < 6 and text[-3:-2] == ":" else "clock")
    if match := re.fullmatch(_NUMBER, text):
        amount = float(match[1].replace(",", "."))
        if not match[2]:
            return Time(amount, "number")
        return Time(amount * MILLISECONDS_IN.get(match[2], 1000) / 1000, "seconds")
    if match := re.fullmatch(_WITH_UNITS, text):
        hours, minutes, rest = map(float, match.groups("0"))
        return Time(3600 * hours + 60 * minutes + rest, "seconds")
    if match := re.fullmatch(_TIMECODE, text):
        whole = match[1].replace(";", ":")
        if len(match[2]) == 3:
            return Time(seconds(f"{whole}.{match[2]}"), "clock")
        return Time(seconds(whole), "clock", int(match[2]))
    if re.fullmatch(r"\d{4}-\d\d-\d\d[t ]\d\d:[\d:.,z+-]+", text):
        moment = datetime.fromisoformat(text.upper())
        return Time(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), "date")
    # Other dates may put the day or the month first, so only their time of day is used.
    if match := re.fullmatch(f"(?:{_DATE})?{_TIME_OF_DAY}", text):
        hour = int(match[1]) % 12 + 12 * (match[4] == "p") if match[4] else match[1]
        return Time(seconds(f"{hour}{match[2]}{match[3] or ':00'}"), "day")
    raise ValueError(f"{written[:60]!r} is not a number or a clock time")


def seconds(clock: str, *, whole_milliseconds: bool = False) -> float:
    """A clock time in seconds. A minus sign on any field makes the whole time negative.

    Args:
        clock: `[H:]M:S`, with an optional fraction after a point or a comma.
        whole_milliseconds: The fraction is a count of milliseconds, so `0:2.90` is 2.090 s.

    Raises:
        ValueError: It is no clock time, or a field is past 59 where it cannot be.
    """
    if match := _CLOCK.fullmatch(clock):
        larger, second, fraction = match.groups("")
        if whole_milliseconds:
            fraction = fraction.zfill(3)
        minutes, ticks, per_second = _minutes(larger), int(second + fraction), 10 ** len(fraction)
        # Writers that round 59.9996 up give a 60.
        if minutes is not None and ticks < 61 * per_second:
            value: float = (60 * minutes * per_second + ticks) / per_second
            return -value if "-" in clock else value
    raise ValueError(f"{clock!r} is not a clock time")


@lru_cache(maxsize=256)
def _minutes(fields: str) -> int | None:
    """`[H:]M` in minutes, or None if it cannot be. Many times in a row have the same."""
    hours, _, minutes = fields.replace("-", "").rpartition(":")
    return None if hours and int(minutes) > 60 else 60 * int(hours or 0) + int(minutes)
