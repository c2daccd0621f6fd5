"""Typed access to parsed JSON, with errors that name the path, such as `segments[3].start`."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import segkit

# Times past this are not times, in any unit; NaN fails the comparison too.
_LARGEST = 1e15
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Node:
    """A value and its place. Errors are `InputError`s that do not yet name the file."""

    __slots__ = ("key", "parent", "value")

    def __init__(self, value: Any, parent: Node | None = None, key: str | int = ""):
        self.value = value
        self.parent = parent
        self.key = key

    @property
    def path(self) -> str:
        """The way here from the top; empty at the top."""
        if self.parent is None:
            return ""
        step = f"[{self.key}]" if isinstance(self.key, int) else f".{self.key}"
        return (self.parent.path + step).lstrip(".")

    def error(self, cause: str) -> segkit.InputError:
        """An error whose sentence has this place as its subject."""
        return segkit.InputError(f"{self.path or 'the JSON'} {cause}")

    def _wrong(self, kind: str) -> segkit.InputError:
        if self.value is None:
            return self.error("is missing")
        return self.error(f"is not {kind}: {shown(self.value)}")

    def get(self, key: str) -> Any:
        """This object's plain value under a key, or None."""
        try:
            return self.value.get(key)
        except AttributeError:
            raise self._wrong("an object") from None

    def fields(self) -> dict[str, Any]:
        """This object's plain values."""
        if not isinstance(self.value, dict):
            raise self._wrong("an object")
        return self.value

    def holding(self, value: Any) -> Node:
        """Another value in this place."""
        return Node(value, self.parent, self.key)

    def __getitem__(self, key: str) -> Node:
        return Node(self.get(key), self, key)

    def __iter__(self) -> Iterator[Node]:
        if not isinstance(self.value, list):
            raise self._wrong("a list")
        return (Node(item, self, index) for index, item in enumerate(self.value))

    def each(self, key: str) -> Iterator[Node]:
        """The items of a list that may be absent."""
        return iter(()) if self.get(key) is None else iter(self[key])

    def text(self, key: str, default: str | None = None) -> str:
        """A string, or a number as one. It must be there unless there is a default."""
        value = self.get(key)
        if type(value) is str and value.isascii():
            return value
        try:
            text = as_text(value, key)
        except segkit.InputError:
            raise self[key]._wrong("text") from None
        if text is not None:
            return text
        if default is None:
            raise self[key]._wrong("text")
        return default

    def label(self, key: str) -> str | None:
        """A speaker or a channel, if any. `0` is one."""
        value = self.get(key)
        if value is None or value != value:  # pandas writes a missing one as NaN.
            return None
        return str(value) if type(value) is int else self.text(key).strip() or None

    def as_number(self) -> float:
        """This number, which may be written as a string."""
        if not isinstance(self.value, bool):
            try:
                if abs(number := float(self.value)) < _LARGEST:
                    return number
            except (TypeError, ValueError, OverflowError):
                pass
        raise self._wrong("a number")

    def number(self, key: str) -> float:
        """A number that must be there."""
        value = self.get(key)
        if (type(value) is float or type(value) is int) and -_LARGEST < value < _LARGEST:
            return value
        return self[key].as_number()

    def optional_number(self, key: str) -> float | None:
        """A number that may be absent."""
        return None if self.get(key) is None else self.number(key)


def as_text(value: Any, key: str) -> str | None:
    """A string as it is, a number as a string, and null as None. Anything else is refused."""
    if value is None:
        return None
    if isinstance(value, str):
        # JSON can spell half a character, which no output could encode.
        return value if value.isascii() else _LONE_SURROGATE.sub("\ufffd", value)
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))  # pandas writes speaker 1 as 1.0 once any is missing.
    if type(value) is float and math.isfinite(value):
        return str(value)
    raise segkit.InputError(f'"{key}" must be text, not {shown(value)}')


def shown(value: Any, most: int = 40) -> str:
    """A value as JSON, cut short for a message."""
    text = _LONE_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))
    return text if len(text) <= most else f"{text[: most - 3]}..."
