"""Lengths as users type them: `90s`, `5m`, `10:00` or `400w`."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

import attrs

from segkit.errors import OptionError

Unit: TypeAlias = Literal["utterances", "words", "seconds"]

_TERM = r"(\d{1,12}(?:\.\d*)?|\.\d+)\s*([a-z]+)\s*"
_SUFFIXES: dict[str, tuple[float, Unit]] = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), (1, "seconds")),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), (60, "seconds")),
    **dict.fromkeys(("h", "hour", "hours"), (3600, "seconds")),
    **dict.fromkeys(("w", "word", "words"), (1, "words")),
    **dict.fromkeys(("u", "utterance", "utterances"), (1, "utterances")),
}


@attrs.frozen
class Length:
    """An amount of a transcript in one unit."""

    amount: float
    unit: Unit

    @classmethod
    def parse(cls, text: str | Length) -> Length:
        """Read a time such as `10:00` or `1h30m`, or a number with w (words) or u (utterances)."""
        if isinstance(text, Length):
            return text
        spelt = str(text).strip().lower()
        if clock := re.fullmatch(r"(?:(\d{1,6}):(?=\d\d:))?(\d{1,6}):([0-5]\d(?:\.\d+)?)", spelt):
            hours, minutes, seconds = map(float, clock.groups("0"))
            return cls(3600 * hours + 60 * minutes + seconds, "seconds")
        terms = re.findall(_TERM, spelt) if re.fullmatch(f"(?:{_TERM}){{1,3}}", spelt) else []
        known = [(float(number), *_SUFFIXES[unit]) for number, unit in terms if unit in _SUFFIXES]
        if len(known) < len(terms) or len({unit for *_, unit in known}) != 1:
            raise OptionError(f"{text!r} is not a length: write it like 90s, 5m, 10:00 or 400w")
        return cls(sum(number * factor for number, factor, _ in known), known[0][2])

    def __str__(self) -> str:
        return f"{self.amount:.12g}{self.unit[0]}"


@attrs.frozen
class Size:
    """How large a transcript is; `seconds` is None without times."""

    utterances: int
    words: int
    seconds: float | None = None
