"""Turns what a Python program has in hand into a file's bytes, so that the readers can read it.

No library is imported to recognise its objects: they are known by their methods.
"""

from __future__ import annotations

import csv
import io
import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from segkit.data.transcript import Transcript, Utterance
from segkit.errors import InputError
from segkit.io.source import Source

# One string of this many characters is a whole transcript, and not an utterance.
_WHOLE_TEXT = 1000
_CUE_TIMES = re.compile(r"\s*[\d:.,]+ --> \d")
_LIBRARY_NULLS = ("NAType", "NaTType")


def opened(data: Any) -> Source | Transcript:
    """One meeting's data as a source. Strings and utterances need no reader."""
    if isinstance(data, bytes | bytearray | memoryview):
        return Source.from_bytes(bytes(data), "<bytes>")
    if isinstance(data, io.IOBase):
        content = data.read()
        return text_source(content) if isinstance(content, str) else opened(content)
    if is_table(data):
        return text_source(_as_csv(data), "<table>.csv")
    if isinstance(data, Mapping) or hasattr(data, "model_dump"):
        return _as_json(data)
    if not isinstance(data, Iterable) or isinstance(data, Set):
        raise _refusal(type(data).__name__)
    items = list(data)
    if _is_segments_and_info(items):
        items = list(items[0])
    if all(isinstance(item, str | Utterance) for item in items):
        return _speech(items)
    if any(map(_is_whole_meeting, items)):
        raise InputError("this list holds whole transcripts; pass one of them at a time")
    if not all(map(_is_record, items)):
        kinds = list(dict.fromkeys(type(item).__name__ for item in items))[:3]
        raise _refusal(f"{type(data).__name__} of {' and '.join(kinds)}")
    return _as_json(items)


def meetings_in(corpus: Any) -> list[Any]:
    """The items of a list of meetings, or else the one meeting or path that it is."""
    one = (str, os.PathLike, bytes, bytearray, memoryview, io.IOBase, Mapping)
    if isinstance(corpus, one) or is_table(corpus) or not isinstance(corpus, Iterable):
        return [corpus]
    items = list(corpus)
    is_speech = items and all(_is_record(i) and not _is_whole_meeting(i) for i in items)
    return [items] if is_speech or _is_segments_and_info(items) else items


def text_source(text: str, name: str = "<text>") -> Source:
    """A string as if it were a file."""
    return Source.from_bytes(text.encode(errors="replace"), name)


def is_table(data: Any) -> bool:
    """Whether it is a data frame of pandas or Polars."""
    return hasattr(data, "to_dict") and hasattr(data, "columns")


def _refusal(kind: str) -> InputError:
    return InputError(
        f"cannot read a transcript from this {kind}. Give a path, a Transcript, a DataFrame, "
        "a recogniser's result, or a list of dicts or of strings"
    )


def _is_segments_and_info(items: list[Any]) -> bool:
    """Whether it is the pair that faster-whisper returns."""
    return len(items) == 2 and isinstance(items[0], Iterable) and hasattr(items[1], "language")


def _is_record(item: Any) -> bool:
    return isinstance(item, Mapping) or (hasattr(item, "start") and hasattr(item, "text"))


def _is_whole_meeting(item: Any) -> bool:
    if isinstance(item, Mapping):
        return "segments" in item or "chunks" in item
    return isinstance(item, os.PathLike | Source | Transcript) or is_table(item)


def _speech(items: list[Any]) -> Source | Transcript:
    """Each string is an utterance, unless the list is clearly something else."""
    texts = [item for item in items if isinstance(item, str)]
    if len(items) == len(texts) == 1 and (len(texts[0]) > _WHOLE_TEXT or "\n" in texts[0].strip()):
        return text_source(texts[0])
    if texts and all("." in text and os.path.isfile(text) for text in texts):  # noqa: PTH113
        raise InputError("this is a list of files; pass one at a time, or use segkit.segment_all")
    if any(map(_CUE_TIMES.match, texts)):
        raise InputError("these are the lines of a subtitle file; use segkit.read_text on its text")
    return Transcript(items)


def _as_json(data: Any) -> Source:
    try:
        return text_source(json.dumps(_plain(data), ensure_ascii=False), "<data>")
    except RecursionError:
        raise InputError("<data>: is nested too deeply, or holds itself") from None


def _as_csv(frame: Any) -> str:
    if any(name is not None for name in getattr(getattr(frame, "index", None), "names", ())):
        frame = frame.reset_index(drop=any(name in frame.columns for name in frame.index.names))
    names = list(frame.columns)
    if len(set(names)) < len(names):
        raise InputError("two columns of the DataFrame have the same name")
    if hasattr(frame, "to_dicts"):
        rows = frame.to_dicts()
    else:
        # By way of its digits, a float32 of 0.1 stays 0.1.
        short = [n for n, kind in getattr(frame, "dtypes", {}).items() if kind == "float32"]
        for kind in (str, float) if short else ():
            frame = frame.astype(dict.fromkeys(short, kind))
        rows = frame.to_dict("records")
    stream = io.StringIO()
    csv.writer(stream).writerows([names, *(map(_plain, row.values()) for row in rows)])
    return stream.getvalue()


def _plain(value: Any) -> Any:
    """The value in JSON's types, with None for anything that is missing."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        # A column of whole numbers, such as speakers' labels, turns to floats if one is missing.
        number = float(value)
        return int(number) if number.is_integer() else number if math.isfinite(number) else None
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if type(value).__name__ in _LIBRARY_NULLS:
        return None
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"  # With its unit, so that no reader has to guess.
    if isinstance(value, date | time):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return _plain(_from_numpy(value))
    if hasattr(value, "model_dump"):
        return _plain(value.model_dump())
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, Iterable):
        return [_plain(item) for item in value]
    return _plain(vars(value)) if hasattr(value, "__dict__") else str(value)


def _from_numpy(value: Any) -> Any:
    kind = getattr(getattr(value, "dtype", None), "kind", "")
    if kind in ("m", "M"):  # In nanoseconds, these would become bare integers.
        return value.astype(f"{kind}8[us]").tolist()
    return float(str(value)) if kind == "f" and value.ndim == 0 else value.tolist()
