"""CSV and TSV: Whisper's, whisper.cpp's, and any spreadsheet with a header row."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import attrs

import segkit
from segkit_plugins.readers.json.node import shown
from segkit_plugins.readers.json.records import is_json
from segkit_plugins.readers.names import UNKNOWN, carried_forward, with_full_names
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.table.cells import Header, Row, find_header, opening_rows, rows_under
from segkit_plugins.readers.table.times import TableTimes
from segkit_plugins.readers.word_times import joined_tokens

_SUFFIXES = (".csv", ".tsv")
_TWO_TIMES = re.compile(r'"?\d[\d:.,]{0,16}"?([\t;,]) ?"?\d[\d:.,]{0,16}"?\1(?=.*[^\W\d])')
# What `--format csv` writes beside each topic's times.
_RESULT_COLUMNS = frozenset({"title", "keywords"})


@attrs.frozen
class Table(segkit.CorpusReader):
    """A row for each piece of speech, with the reference `top` if there is a topic column."""

    unit: Literal["s", "ms", "min"] | None = segkit.parameter(
        None, "The unit of bare numbers. By default the header or the pace of speech tells."
    )
    text: str | None = segkit.parameter(None, "The name of the column that holds the speech.")

    def recognises(self, source: segkit.Source) -> float:
        if is_json(source):
            return 0.0
        header = find_header(source, self.text)
        lines = list(opening_rows(source))
        if header and _heads_a_table(header, [line for n, line in lines if n > header.line]):
            return 0.92
        # These are claimed to be refused, since they would be misread as prose.
        timed = sum(bool(_TWO_TIMES.match(line)) for _, line in lines)
        named = source.suffix in _SUFFIXES and bool(lines)
        return 0.62 if named or 2 * timed > max(2, len(lines)) else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        header = _checked(source, find_header(source, self.text), self.text)
        every_row = rows_under(source, header)
        rows = [row for row in every_row if not _repeats(header, row[1])]
        if not any(cells[header.columns["text"]].strip() for _, cells in rows):
            raise source.error("holds no speech")
        times = TableTimes(source, header, rows, self.unit)
        pieces = _pieces(source, header, rows, times)
        notes = _left_out(source, header) + times.notes
        if repeats := len(every_row) - len(rows):
            starts = [piece.start for piece in pieces if piece.start is not None]
            if starts != sorted(starts):
                raise source.error("holds several tables, each with its clock; give each a file")
            notes.append(f"left out {repeats} repeat(s) of the header")
        utterances, references = _with_topics(header, rows, pieces)
        return [
            with_full_names(
                segkit.Transcript(utterances, source.stem, source.name, references, tuple(notes))
            )
        ]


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


def _left_out(source: segkit.Source, header: Header) -> list[str]:
    above = [
        line.strip("\t;, ")
        for number, line in opening_rows(source)
        if number < header.line and not line.lower().startswith(("sep=", '"sep='))
    ]
    used = header.columns.values()
    unused = [name for index, name in enumerate(header.names) if name and index not in used]
    notes = [f"left out {len(above)} line(s) above the header: {shown(above[0])}"] if above else []
    return notes + ([f"ignored the column(s) {shown(unused, 120)}"] if unused else [])


def _column(header: Header, rows: Sequence[Row], role: str) -> list[str]:
    index = header.columns.get(role)
    return ["" if index is None else " ".join(cells[index].split()) for _, cells in rows]


def _pieces(
    source: segkit.Source, header: Header, rows: Sequence[Row], times: TableTimes
) -> list[segkit.Utterance]:
    labels = _column(header, rows, "speaker")
    speakers = carried_forward(UNKNOWN if label == "?" else label or None for label in labels)
    pieces, index = [], header.columns["text"]
    for (number, cells), start, end, speaker in zip(rows, *times.spans(), speakers, strict=True):
        try:
            pieces.append(segkit.Utterance(cells[index], start, end, speaker))
        except segkit.InputError as error:
            raise source.error(str(error), number) from None
    return joined_tokens(pieces) if header.is_whisper else pieces


def _with_topics(
    header: Header, rows: Sequence[Row], pieces: list[segkit.Utterance]
) -> tuple[list[segkit.Utterance], dict[str, segkit.Segmentation]]:
    """A title holds until another is given, so it may stand on its first row or on every row."""
    if not header.columns.keys() & {"topic", "subtopic"}:
        return regroup(pieces).utterances, {}
    spoken, topic, subtopic, time = [], "", "", -math.inf
    titles = zip(_column(header, rows, "topic"), _column(header, rows, "subtopic"), strict=True)
    for piece, (title, subtitle) in zip(pieces, titles, strict=True):
        subtopic = subtitle or (subtopic if title in ("", topic) else "")
        topic = title or topic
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
        if topic != places[index][0]:
            topics[opener] = topic
        if subtopic:
            subtopics[opener] = subtopic
    if not changes:
        return utterances, {}
    return utterances, {"top": segkit.Segmentation.from_marks(topics, len(utterances), subtopics)}
