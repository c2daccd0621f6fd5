"""Lengths as users type them: `90s`, `5m`, `1h` or `400w`."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

import attrs

from segkit.errors import OptionError

Unit: TypeAlias = Literal["utterances", "words", "seconds"]

_SUFFIXES: dict[str, tuple[float, Unit]] = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), (1, "seconds")),
    **dict.fromkeys(("m", "min", "minute", "minutes"), (60, "seconds")),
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
        """Read a number followed by s, m, h, w (words) or u (utterances)."""
        if isinstance(text, Length):
            return text
        match = re.fullmatch(r"\s*(\d{1,12}(?:\.\d*)?|\.\d+)\s*([a-z]+)\s*", str(text).lower())
        if not match or match[2] not in _SUFFIXES:
            raise OptionError(f"{text!r} is not a length: write it like 90s, 5m or 400w")
        factor, unit = _SUFFIXES[match[2]]
        return cls(float(match[1]) * factor, unit)

    def __str__(self) -> str:
        return f"{self.amount:.12g}{self.unit[0]}"


@attrs.frozen
class Size:
    """How large a transcript is; `seconds` is None without times."""

    utterances: int
    words: int
    seconds: float | None = None
