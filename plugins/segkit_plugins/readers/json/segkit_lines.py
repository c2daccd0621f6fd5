"""JSON Lines with one utterance on each line. The utterances are not regrouped."""

from collections.abc import Iterator
from typing import Any

import attrs

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.json.fields import kind_of, said_with_words
from segkit_plugins.readers.json.marks import opening_titles, references
from segkit_plugins.readers.json.node import Node, as_text, shown
from segkit_plugins.readers.json.own_data import (
    KEYS,
    LEVELS,
    STANDS_FOR,
    SUMMARIES,
    is_field,
    json_fields,
    perhaps_overlooked,
    resembled,
)
from segkit_plugins.readers.json.records import LINES_SUFFIXES, first_record, opening, records
from segkit_plugins.readers.json.times import row_of
from segkit_plugins.readers.timing import Row, read_times

_MOST_KEYS_NAMED = 8
_PLAIN_TIMES = (float, int, type(None))


@attrs.frozen
class JsonLines(segkit.CorpusReader):
    """Reads one transcript from a file. Its `topic` and `subtopic` keys become the reference."""

    def recognises(self, source: segkit.Source) -> float:
        first = first_record(source) if opening(source).startswith("{") else None
        keys, is_named = set(map(_plain, first or ())), source.suffix in LINES_SUFFIXES
        if is_named and "text" in keys and keys <= KEYS:
            return precedence.SIGNATURE
        # This is imported late, so that segkit's own files are read without it.
        from segkit_plugins.readers.json.reader import claim

        roles = set(map(kind_of, keys))
        has_speech = "text" in keys or ("text" in roles and roles & {"start", "speaker"})
        is_lines = has_speech or (is_named and opening(source))
        return precedence.JSON_LINES if is_lines and not claim(source)[1] else 0

    def read(self, source: segkit.Source) -> Iterator[segkit.Transcript]:
        rows: list[Row] = []
        titles: dict[str, dict[int, str]] = {level: {} for level in LEVELS}
        sure: dict[str, set[int]] = {level: set() for level in LEVELS}
        summaries: dict[tuple[str, int], str] = {}
        estimated: dict[int, list[str]] = {}
        data: dict[int, dict[str, Any]] = {}
        ignored: set[str] = set()
        for index, (number, record) in enumerate(records(source)):
            try:
                fields = record if KEYS.issuperset(record) else _known_fields(record, ignored)
                rows.append(_row(fields, record, number, ignored))
                if "data" in fields:
                    data[index] = fields["data"]
                if "estimated" in fields:
                    estimated[index] = _listed(fields, "estimated", ("start", "end"))
                for level in LEVELS:
                    if level in fields and (title := as_text(fields[level], level)) is not None:
                        titles[level][index] = title
                        if summary := as_text(fields.get(SUMMARIES[level]), SUMMARIES[level]):
                            summaries[level, index] = summary
                        if level in _listed(fields, "opens", LEVELS):
                            sure[level].add(index)
            except segkit.InputError as error:
                raise source.error(str(error), number) from None
        if not any(row.text.strip() for row in rows):
            raise source.error("holds no speech")
        utterances, notes, _, _ = read_times(rows, source, usual_unit="s")
        for index in estimated.keys() | data.keys():
            u, edges = utterances[index], estimated.get(index, ())
            flags = u.start_estimated or "start" in edges, u.end_estimated or "end" in edges
            utterances[index] = segkit.Utterance(
                u.text, u.start, u.end, u.speaker, *flags, data.get(index, u.data)
            )
        notes += perhaps_overlooked(utterances) if data else []
        topics = opening_titles(titles["topic"], len(rows), sure["topic"])
        subtopics = opening_titles(titles["subtopic"], len(rows), {*sure["subtopic"], *topics})
        marks = references(topics, subtopics, len(rows))
        if summaries:
            marks["top"] = segkit.Segmentation(_summarised(marks["top"].segments, summaries))
        yield segkit.Transcript(
            utterances, source.stem, source.name, marks, (*notes, *_notes(ignored))
        )


def _summarised(
    segments: tuple[segkit.Segment, ...],
    summaries: dict[tuple[str, int], str],
    level: str = "topic",
) -> tuple[segkit.Segment, ...]:
    return tuple(
        attrs.evolve(
            segment,
            summary=summaries.get((level, segment.start_index), ""),
            subsegments=_summarised(segment.subsegments, summaries, "subtopic"),
        )
        for segment in segments
    )


def _plain(key: str) -> str:
    return key.strip().lower()


def _known_fields(record: dict[str, Any], ignored: set[str]) -> dict[str, Any]:
    """The format's own keys, in any case, and the record's `data`. Others go to `ignored`."""
    fields: dict[str, Any] = {}
    present, others = set(map(_plain, record)), []
    for key, value in record.items():
        name, role = _plain(key), kind_of(key)
        if value is None:
            continue
        if name in KEYS:
            if name in fields and fields[name] != value:
                raise segkit.InputError(f'"{name}" is given twice, with different values')
            fields[name] = value
        elif role in STANDS_FOR and STANDS_FOR[role] not in present:
            fields.setdefault("renamed", []).append(key)
        elif (meant := resembled(name)) and meant not in present:
            raise segkit.InputError(f'unknown key {shown(key)}. Did you mean "{meant}"?')
        else:
            others.append(key)
    given = frozenset(fields)
    if data := json_fields(record, (key for key in others if is_field(key, given))):
        fields["data"] = data
    ignored.update(key for key in others if key.strip() not in data)
    return fields


def _notes(ignored: set[str]) -> tuple[str, ...]:
    names = ", ".join(map(shown, sorted(ignored)[:_MOST_KEYS_NAMED]))
    more = ", ..." if len(ignored) > _MOST_KEYS_NAMED else ""
    return (f"ignored the key(s) {names}{more}",) if ignored else ()


def _listed(fields: dict[str, Any], key: str, choices: tuple[str, str]) -> list[str]:
    value = fields.get(key)
    if value is not None and not (isinstance(value, list) and all(v in choices for v in value)):
        first, second = choices
        raise segkit.InputError(
            f'"{key}" must list "{first}", "{second}" or both, not {shown(value)}'
        )
    return value or []


def _row(fields: dict[str, Any], record: dict[str, Any], line: int, ignored: set[str]) -> Row:
    start, end = fields.get("start"), fields.get("end")
    text, speaker = as_text(fields.get("text"), "text"), fields.get("speaker")
    is_plain = type(start) in _PLAIN_TIMES and type(end) in _PLAIN_TIMES
    if is_plain and "renamed" not in fields and not isinstance(speaker, dict):
        speaker = as_text(speaker, "speaker") or None
    else:
        other = said_with_words(Node(record))
        whole, start, end, speaker, _ = row_of(other)
        if text is None and (whole or other.text is not None):
            text = whole
        if start is None:
            ignored.update(key for key in fields.get("renamed", ()) if kind_of(key) == "start")
    if text is None:
        raise segkit.InputError('"text" is missing')
    return Row(text, start, end, speaker, line)
