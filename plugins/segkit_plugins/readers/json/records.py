"""Tells whether a file is JSON, and parses files that have one object on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import segkit

LINES_SUFFIXES = (".jsonl", ".ndjson")

_DECODER = json.JSONDecoder(strict=False)
_parse = _DECODER.decode
# Text can open with a bracket too, as in "[Music]" or "{laughs}".
_SURELY_JSON = re.compile(r"""(?:\[\s*)*\{\s*(?:["'}]|$)|\[\s*$|```\w*\s*(?:\[\s*)?\{\s*["]""")
_PERHAPS_JSON = re.compile(r'\[\s*[\["\]\d-]')


def opening(source: segkit.Source) -> str:
    """The first characters that are not blank; empty for a container."""
    return source.text[:4096].lstrip()


def first_record(source: segkit.Source) -> dict[str, Any] | None:
    """The object on the first line that is not blank, if that line holds just one."""
    line, _, rest = source.text.strip().partition("\n")
    try:
        record = _parse(line) if rest else _only_value(source)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _only_value(source: segkit.Source) -> Any:
    """The value in a file of one line. Whisper writes such files, and they are parsed only once."""
    try:
        return source.json
    except segkit.InputError:
        return _parse(source.text)


def records(source: segkit.Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Blank lines are passed over."""
    # Not splitlines, which also splits at characters that a JSON string may hold.
    for number, line in enumerate(source.text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            # Few lines have spaces around the object, and looking for them is slow.
            record, end = _DECODER.raw_decode(line) if line[0] == "{" else (None, 0)
            if end < len(line):
                record = _parse(line)
        except json.JSONDecodeError as error:
            cause = f"invalid or truncated JSON: {error.msg} (column {error.colno})"
            raise source.error(cause, number) from None
        except (RecursionError, ValueError):
            raise source.error("JSON with values nested too deeply, or too long", number) from None
        if not isinstance(record, dict):
            raise source.error("each line must hold one JSON object, {...}", number)
        yield number, record


def is_json(source: segkit.Source) -> bool:
    """Whether the file is JSON or JSON Lines, or is meant to be."""
    head = opening(source)
    if _SURELY_JSON.match(head):
        return True
    try:
        return bool(_PERHAPS_JSON.match(head)) and source.json is not None
    except segkit.InputError:
        return False
