"""Files of JSON objects, one a line, and the checks on their values."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import segkit

LINES_SUFFIXES = (".jsonl", ".ndjson")

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def opening(source: segkit.Source) -> str:
    """The first characters that are not blank, decoded as JSON is; empty for a container."""
    if source.is_container:
        return ""
    head = source.data[:4096]
    return head.decode(json.detect_encoding(head), errors="ignore").lstrip()


def opens_with_object(source: segkit.Source) -> bool:
    """Whether the file begins like a JSON object, judged without decoding all of it."""
    return opening(source).startswith("{")


def first_record(source: segkit.Source) -> dict[str, Any] | None:
    """The object on the first line that is not blank, if that line holds just one."""
    text = source.data.decode(json.detect_encoding(source.data), errors="replace").lstrip()
    try:
        record = json.loads(text.partition("\n")[0].partition("\r")[0], strict=False)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def records(source: segkit.Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Blank lines are passed over."""
    # Not splitlines, which also splits at characters that a JSON string may hold.
    for number, line in enumerate(source.text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False)
        except json.JSONDecodeError as error:
            cause = f"invalid or truncated JSON: {error.msg} (column {error.colno})"
            raise source.error(cause, number) from None
        except (RecursionError, ValueError):
            raise source.error("JSON with values nested too deeply, or too long", number) from None
        if not isinstance(record, dict):
            raise source.error("each line must hold one JSON object, {...}", number)
        yield number, record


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
    text = json.dumps(value)
    return text if len(text) <= most else f"{text[: most - 3]}..."
