"""The reader of CSV and TSV files, and of Audacity labels."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import attrs

import segkit
from segkit_plugins.readers import precedence, timing
from segkit_plugins.readers.documents.line import Line, left_out, tidy
from segkit_plugins.readers.json.node import shown
from segkit_plugins.readers.json.own_data import (
    STANDS_FOR,
    column_values,
    is_field,
    perhaps_overlooked,
)
from segkit_plugins.readers.json.records import is_json
from segkit_plugins.readers.names import UNKNOWN, carried_forward, finished_transcript
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.table.cells import Header, Record, find_header, opening_rows, rows_under
from segkit_plugins.readers.table.times import timed_speech
from segkit_plugins.readers.word_times import joined_tokens

_LABEL_SPEAKER = re.compile(r"\s*(?:\[\[([^\[\]]*)\]\])?(.*)", re.DOTALL)
_SUFFIXES = (".csv", ".tsv")
_TWO_TIMES = re.compile(r'"?\d[\d:.,]{0,16}"?([\t;,]) ?"?\d[\d:.,]{0,16}"?\1(?=.*[^\W\d])')
# What `--format csv` writes beside each topic's times.
_RESULT_COLUMNS = frozenset({"title", "keywords"})


@attrs.frozen
class Table(segkit.CorpusReader):
    """Reads a table with a row for each piece of speech. A topic column becomes the reference."""

    unit: Literal["s", "ms", "min"] | None = segkit.parameter(
        None, "The unit of bare numbers. By default the header or the rate of speech tells."
    )
    text: str | None = segkit.parameter(None, "The name of the column that holds the speech.")
    of_day: bool | None = timing.of_day_parameter()

    def recognises(self, source: segkit.Source) -> float:
        if is_json(source):
            return 0.0
        header = find_header(source, self.text)
        lines = list(opening_rows(source))
        if header and header.guessed:
            return precedence.HEADLESS_TABLE
        if header and _heads_a_table(header, [line for n, line in lines if n > header.line]):
            return precedence.TABLE
        # These are claimed to be refused, since they would be misread as prose.
        timed = sum(bool(_TWO_TIMES.match(line)) for _, line in lines)
        named = source.suffix in _SUFFIXES and bool(lines)
        return precedence.HEADLESS_TABLE if named or 2 * timed > max(2, len(lines)) else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        header = _checked(source, find_header(source, self.text), self.text)
        every_row = rows_under(source, header)
        rows = [row for row in every_row if not _repeats(header, row[1])]
        if not any(cells[header.columns["text"]].strip() for _, cells in rows):
            raise source.error("holds no speech")
        header = _with_titles(header, rows)
        speech = _speech(header, rows)
        pieces, notes = timed_speech(source, header, rows, speech, self.unit, self.of_day)
        pieces = joined_tokens(pieces) if header.is_whisper else pieces
        if fields := _field_columns(header):
            pieces = _with_data(pieces, rows, fields)
            notes += perhaps_overlooked(pieces)
        notes = _left_out(source, header) + notes
        if repeats := len(every_row) - len(rows):
            notes.append(f"left out {repeats} repeat(s) of the header")
        utterances, references = _with_topics(header, rows, pieces)
        return [finished_transcript(source, utterances, notes, references)]


def _heads_a_table(header: Header, lines: Sequence[str]) -> bool:
    """Whether the lines below have its columns, so that it is not prose such as "Name, time"."""
    if len(header.names) < 2:
        return False
    filled = sum(line.count(header.delimiter) >= len(header.names) - 1 for line in lines)
    if len(header.columns) < 2:
        return not header.spaced and filled > 0.9 * len(lines)
    # Quoted cells can run over many lines.
    return 2 * filled > len(lines) or ("text" in header.columns and not header.spaced)


def _checked(source: segkit.Source, header: Header | None, text: str | None) -> Header:
    if header and {name.lower() for name in header.names} >= _RESULT_COLUMNS:
        cause = "is a table of topics, as --format csv writes it, not a transcript"
        raise segkit.NotATranscript(str(source.error(cause)))
    if header is None or "text" not in header.columns:
        number, line = next(opening_rows(source), (0, ""))
        found = shown(header.names if header else line, 100)
        error = source.error(
            f"no header row names a {shown(text or 'text')} column (found {found}); add a row "
            "such as start,end,speaker,text or name the column with --reader csv:text=NAME",
            header.line if header else number,
        )
        raise segkit.NotATranscript(str(error))
    names = [name.lower() for name in header.names]
    for index in header.columns.values():
        if names.count(names[index]) > 1:
            raise source.error(f"two columns are called {shown(names[index])}", header.line)
    return header


def _repeats(header: Header, cells: list[str]) -> bool:
    index = header.columns["text"]
    return (
        cells[index].strip() == header.names[index]
        and len(cells) > 1
        and [cell.strip(" \ufeff") for cell in cells] == header.names[: len(cells)]
    )


def _with_titles(header: Header, rows: Sequence[Record]) -> Header:
    """Topics may be numbered in one column and named in another, as `--format csv` writes them."""
    numbers, names = "".join(header.cells(rows, "topic")), [name.lower() for name in header.names]
    if not (numbers.isdecimal() and "title" in names):
        return header
    return header._replace(columns=header.columns | {"title": names.index("title")})


def _left_out(source: segkit.Source, header: Header) -> list[str]:
    above = [
        Line(number, line.strip("\t;, "))
        for number, line in opening_rows(source)
        if number < header.line + header.guessed and not line.lower().startswith(("sep=", '"sep='))
    ]
    used = {*header.columns.values(), *_field_columns(header).values()}
    unused = [name for index, name in enumerate(header.names) if name and index not in used]
    notes = left_out("above the first row" if header.guessed else "above the header", above)
    if header.guessed:
        roles = ", ".join(header.columns)
        notes.append(f"no known header names the columns, so they were read as {roles}")
    return notes + ([f"ignored the column(s) {shown(unused, 120)}"] if unused else [])


def _field_columns(header: Header) -> dict[str, int]:
    """The columns that become each utterance's data, by name."""
    present = frozenset(STANDS_FOR.get(role, role) for role in header.columns)
    return {
        name: index
        for index, name in enumerate(() if header.guessed else header.names)
        if index not in header.columns.values() and header.names.count(name) == 1
        if is_field(name, present)
    }


def _with_data(
    pieces: Sequence[segkit.Utterance], rows: Sequence[Record], fields: dict[str, int]
) -> list[segkit.Utterance]:
    columns = (column_values([cells[index] for _, cells in rows]) for index in fields.values())
    return [
        attrs.evolve(piece, data=dict(zip(fields, values, strict=True)))
        for piece, *values in zip(pieces, *columns, strict=True)
    ]


def _speech(header: Header, rows: Sequence[Record]) -> list[tuple[str | None, str]]:
    """The speaker and the text of each row."""
    labels, texts = header.cells(rows, "speaker"), [row[header.columns["text"]] for _, row in rows]
    if not (header.line or header.guessed):
        # WhisperX opens each Audacity label with [[speaker]], if it knows who speaks.
        matches = map(_LABEL_SPEAKER.match, map(tidy, texts))
        return [(match[1] or None, match[2]) for match in matches if match]
    speakers = carried_forward(UNKNOWN if label == "?" else label or None for label in labels)
    return list(zip(speakers, texts, strict=True))


def _with_topics(
    header: Header, rows: Sequence[Record], pieces: list[segkit.Utterance]
) -> tuple[list[segkit.Utterance], dict[str, segkit.Segmentation]]:
    """A title holds until another is given, so it may stand on its first row or on every row."""
    if not header.columns.keys() & {"topic", "subtopic"}:
        return regroup(pieces).utterances, {}
    spoken, topic, subtopic, time = [], "", "", -math.inf
    titles = zip(header.cells(rows, "topic"), header.cells(rows, "subtopic"), strict=True)
    named: dict[tuple[str, str], str] = {}
    marks = zip(pieces, titles, header.cells(rows, "title"), strict=True)
    for piece, (title, subtitle), name in marks:
        subtopic = subtitle or (subtopic if title in ("", topic) else "")
        topic = title or topic
        named[topic, subtopic] = named.get((topic, subtopic)) or name
        if piece.text.strip():
            time = time if piece.start is None else piece.start
            spoken.append((time, piece, (topic, subtopic)))
    spoken.sort(key=lambda row: row[0])
    places = [("", ""), *(place for _, _, place in spoken)]
    changes = [index for index in range(len(spoken)) if places[index] != places[index + 1]]
    utterances, openers = regroup((piece for _, piece, _ in spoken), changes)
    topics, subtopics = {}, {}
    for index, opener in zip(changes, openers, strict=True):
        topic, subtopic = places[index + 1]
        is_new = topic != places[index][0]
        if "title" in header.columns:
            topic, subtopic = named.get((topic, ""), ""), named[topic, subtopic]
        if is_new:
            topics[opener] = topic
        if places[index + 1][1]:
            subtopics[opener] = subtopic
    if not changes:
        return utterances, {}
    return utterances, {"top": segkit.Segmentation.from_marks(topics, len(utterances), subtopics)}
