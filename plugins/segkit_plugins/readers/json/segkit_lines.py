"""segkit JSON Lines: one utterance a line, read exactly as cut."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

import attrs

import segkit
from segkit_plugins.readers.json.node import as_text, shown
from segkit_plugins.readers.json.records import LINES_SUFFIXES, first_record, opening, records
from segkit_plugins.readers.json_formats import UNKNOWN, format_of

_KEYS = frozenset({"text", "start", "end", "speaker", "topic", "subtopic", "estimated"})
_MOST_KEYS_NAMED = 8


@attrs.frozen
class JsonLines(segkit.CorpusReader):
    """One transcript a file, with the reference `top` if a line has a `topic` or `subtopic`."""

    def recognises(self, source: segkit.Source) -> float:
        # Never certain: other formats also come as JSON Lines, or hold a key called "text".
        if source.suffix in LINES_SUFFIXES:
            return 0.5 if opening(source) else 0.0
        record = first_record(source) if format_of(source) == UNKNOWN else None
        fields = {_plain(key): value for key, value in (record or {}).items()}
        # A speech recogniser's whole output can be one line with "text" and a list of parts.
        # A segment with its tokens or words has a start.
        has_parts = any(isinstance(fields[key], list | dict) for key in fields.keys() - _KEYS)
        return 0.5 if "text" in fields and ("start" in fields or not has_parts) else 0.0

    def read(self, source: segkit.Source) -> Iterator[segkit.Transcript]:
        utterances: list[segkit.Utterance] = []
        marks: dict[str, dict[int, str]] = {"topic": {}, "subtopic": {}}
        ignored: set[str] = set()
        for number, record in records(source):
            try:
                fields = record if record.keys() <= _KEYS else _known_fields(record, ignored)
                for key, titles in marks.items():
                    if (title := as_text(fields.get(key), key)) is not None:
                        titles[len(utterances)] = title
                utterances.append(_utterance(fields))
            except segkit.InputError as error:
                raise source.error(str(error), number) from None
        if not any(utterance.text.strip() for utterance in utterances):
            raise source.error("holds no speech")
        references = {}
        if any(marks.values()):
            references["top"] = segkit.Segmentation.from_marks(
                marks["topic"], len(utterances), marks["subtopic"]
            )
        yield segkit.Transcript(utterances, source.stem, source.name, references, _notes(ignored))


def _plain(key: str) -> str:
    return key.strip().lower()


@lru_cache(maxsize=1024)
def _resembled(name: str) -> str | None:
    return next(iter(get_close_matches(name, _KEYS, n=1, cutoff=0.8)), None)


def _known_fields(record: dict[str, Any], ignored: set[str]) -> dict[str, Any]:
    """The known keys in any case. Others are added to `ignored`, unless they look misspelt."""
    fields: dict[str, Any] = {}
    present = set(map(_plain, record))
    for key, value in record.items():
        name = _plain(key)
        if value is None:
            continue
        if name in _KEYS:
            if fields.setdefault(name, value) != value:
                raise segkit.InputError(f'"{name}" is given twice, with different values')
        elif (meant := _resembled(name)) and meant not in present:
            raise segkit.InputError(f'unknown key {shown(key)}. Did you mean "{meant}"?')
        else:
            ignored.add(key)
    return fields


def _notes(ignored: set[str]) -> tuple[str, ...]:
    names = ", ".join(map(shown, sorted(ignored)[:_MOST_KEYS_NAMED]))
    more = ", ..." if len(ignored) > _MOST_KEYS_NAMED else ""
    return (f"ignored the unknown key(s) {names}{more}",) if ignored else ()


def _utterance(fields: dict[str, Any]) -> segkit.Utterance:
    text = as_text(fields.get("text"), "text")
    if text is None:
        raise segkit.InputError('"text" is missing')
    estimated = fields.get("estimated")
    if estimated is None:
        estimated = []
    if not isinstance(estimated, list) or any(key not in ("start", "end") for key in estimated):
        raise segkit.InputError(
            f'"estimated" must list "start", "end" or both, not {shown(estimated)}'
        )
    return segkit.Utterance(
        text,
        _seconds(fields.get("start"), "start"),
        _seconds(fields.get("end"), "end"),
        as_text(fields.get("speaker"), "speaker") or None,
        "start" in estimated,
        "end" in estimated,
    )


def _seconds(value: Any, key: str) -> float | None:
    if value is None:
        return None
    if not isinstance(value, bool):
        with suppress(TypeError, ValueError, OverflowError):
            return float(value)
    raise segkit.InputError(f'"{key}" must be a number of seconds, not {shown(value)}')
