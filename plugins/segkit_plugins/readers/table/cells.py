"""Finds the header and the cells of a CSV or TSV file, as spreadsheets and people write them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import segkit
from segkit_plugins.readers.json.node import shown
from segkit_plugins.readers.table.columns import role_of, roles_by_cells

_LABEL = re.compile(r"(\d+(?:[.,]\d+)?)\t(\d+(?:[.,]\d+)?)\t([^\t]*)")
_DELIMITERS = "\t;,"
_OPENING_LINES = 30
_OPENING_CHARACTERS = 50_000
_WHISPER_HEADERS = (["start", "end", "text"], ["start", "end", "speaker", "text"])

# The number of a row's first line, and its cells.
Record = tuple[int, list[str]]


class Header(NamedTuple):
    """The row that names the columns.

    Attributes:
        line: Its number. If the table has no header, it is that of the line above the first row.
        delimiter: The character between the cells.
        names: Its cells.
        columns: The index of the column for each role that has one.
        spaced: A space follows each delimiter.
        quoted: It has quotation marks.
        guessed: The roles were told from the cells, since no row names them.
    """

    line: int
    delimiter: str
    names: list[str]
    columns: dict[str, int]
    spaced: bool
    quoted: bool
    guessed: bool = False

    @property
    def is_whisper(self) -> bool:
        """Whether it is spelt just as Whisper and whisper.cpp spell it."""
        return self.names in _WHISPER_HEADERS

    def name_of(self, role: str) -> str:
        """The name of the column with that role, or "" if there is none."""
        return self.names[self.columns[role]] if role in self.columns else ""

    def cells(self, records: Sequence[Record], role: str) -> list[str]:
        """The tidied cells of the column with that role. They are blank if there is none."""
        index = self.columns.get(role)
        return ["" if index is None else " ".join(cells[index].split()) for _, cells in records]


def opening_rows(source: segkit.Source) -> Iterator[tuple[int, str]]:
    """The first lines that hold anything but delimiters, with their numbers."""
    lines = enumerate(source.text[:_OPENING_CHARACTERS].split("\n"), 1)
    return islice((pair for pair in lines if pair[1].strip('\t;," ')), _OPENING_LINES)


def find_header(source: segkit.Source, text_column: str | None = None) -> Header | None:
    """The first row with two known column names, or else the first that names the text."""
    if _holds_labels(source):
        return Header(0, "\t", _WHISPER_HEADERS[0], {"start": 0, "end": 1, "text": 2}, False, False)
    weak = None
    for number, line in opening_rows(source):
        headers = (_header(number, line, mark, text_column) for mark in _DELIMITERS)
        header = max(headers, key=lambda found: (len(found.columns), len(found.names)))
        if len(header.columns) > 1:
            if "text" in header.columns:
                return header
            if weak is None or len(header.columns) > len(weak.columns):
                weak = header
        elif "text" in header.columns and weak is None:
            weak = header
    if text_column is None and not (weak and "text" in weak.columns):
        return _guessed_header(source) or weak
    return weak


def _guessed_header(source: segkit.Source) -> Header | None:
    """The header of a table of speech whose columns have unknown names, or none."""
    opening = list(opening_rows(source))
    for mark in _DELIMITERS:
        # A title may stand above the table, and the last of the opening rows may be cut off.
        top = next((number for number, line in opening if line.count(mark) > 1), 0)
        lines = [pair for pair in opening[: _OPENING_LINES - 1] if pair[0] >= top > 0]
        if len(lines) < max(2, len(opening) / 2):
            continue
        table = csv.reader((line for _, line in lines), delimiter=mark, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in table]
        if len(set(map(len, rows))) > 1:
            continue
        is_named = not any(map(str.isdigit, lines[0][1]))
        roles = roles_by_cells(rows[is_named:])
        # A log or a meeting's text chat can have the same columns.
        if roles and source.structure in (None, "a table"):
            names = [f"column {number}" for number in range(1, len(rows[0]) + 1)]
            above = lines[is_named][0] - 1
            return Header(above, mark, names, roles, False, False, guessed=True)
    return None


def _holds_labels(source: segkit.Source) -> bool:
    """Whether the rows are Audacity labels that hold speech, and not the titles of chapters."""
    rows = [_LABEL.fullmatch(line) for _, line in opening_rows(source) if line[0] != "\\"]
    labels = [row for row in rows if row]
    if not labels or not all(rows[:-1]):
        return False
    speech = " ".join(label[3] for label in labels)
    seconds = sum(
        float(b.replace(",", ".")) - float(a.replace(",", "."))
        for a, b, _ in map(re.Match.groups, labels)
    )
    is_dense = speech.count(" ") >= 2 * len(labels) and 0 < seconds < len(speech) / 2
    return is_dense or source.suffix == ".aud" or speech.startswith("[[")


def _header(number: int, line: str, delimiter: str, text_column: str | None) -> Header:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    names = [cell.strip() for cell in cells]
    ranked = sorted((role, index) for index, name in enumerate(names) if (role := role_of(name)))
    columns = {role: index for (role, _), index in reversed(ranked)}
    if text_column is not None:
        chosen = [i for i, name in enumerate(names) if name.lower() == text_column.lower()][:1]
        columns = {role: i for role, i in columns.items() if role != "text" and i not in chosen}
        if chosen:
            columns["text"] = chosen[0]
    return Header(number, delimiter, names, columns, f"{delimiter} " in line, '"' in line)


def rows_under(source: segkit.Source, header: Header) -> list[Record]:
    """The rows that are not empty, each with its first line and as many cells as the header."""
    body = "\n".join(source.lines()[header.line :])
    # A Markdown fence may have opened above the header.
    body = body.rstrip("\n").removesuffix("\n```")
    width = max(index for index, name in enumerate(header.names) if name) + 1
    needed = header.columns["text"] + 1
    rows = []
    split = _split(source, header, body)
    for number, cells in split:
        # Audacity puts a label's frequencies on a row that opens with a backslash.
        if not "".join(cells).strip() or (cells[0] == "\\" and not header.line):
            continue
        if len(cells) > width and "".join(cells[width:]).strip():
            if needed < width or not _is_prose(header, cells[needed - 1 :]):
                cause = (
                    f"the row has {len(cells)} cells but the header has {width}; put quotation "
                    f"marks around any cell that holds {shown(header.delimiter)}"
                )
                raise source.error(cause, number)
            mark = header.delimiter + " " * header.spaced
            cells = [*cells[: needed - 1], mark.join(cells[needed - 1 :])]
        elif len(cells) < needed:
            is_last = number == split[-1][0]
            if is_last or not _is_wordless(header, cells):
                raise source.error("the row ends before its text; is it cut off?", number)
        rows.append((number, cells[:width] + [""] * (width - len(cells))))
    return rows


def _is_prose(header: Header, cells: list[str]) -> bool:
    """Whether surplus cells are one text with unquoted commas, not columns that have slid."""
    is_spaced = header.spaced or all(cell[:1] in ("", " ") for cell in cells[1:])
    return is_spaced and header.delimiter != "\t" and any(map(str.isalpha, cells[0]))


def _is_wordless(header: Header, cells: list[str]) -> bool:
    """Whether a short row holds only times or a heading, its empty last cells being trimmed."""
    fine = {index for role, index in header.columns.items() if role != "speaker"}
    return all(index in fine or not cell.strip() for index, cell in enumerate(cells))


def _dialect(header: Header, body: str) -> dict[str, Any]:
    """Choose how `csv.reader` is to treat quotation marks."""
    mark = header.delimiter
    opens = rf'(?<![^{mark}\n]){" *" * header.spaced}"'
    # In a TSV file, a cell that runs over tabs on a later line has swallowed rows.
    inside = r'(?:[^"\n]|"")*+(?:[^"\t]|"")*+' if mark == "\t" else '(?:[^"]|"")*+'
    cells = re.finditer(rf'{opens}({inside}"(?![^{mark}\n]))?', body) if '"' in body else ()
    is_standard = all(cell[1] for cell in cells)
    if mark != "\t":
        # Older whisper.cpp puts a backslash before a quotation mark.
        return {"escapechar": "\\"} if not is_standard and '\\"' in body else {}
    # Whisper quotes nothing, so the quotation marks in its file are part of the speech.
    is_quoted = header.quoted or (is_standard and (not header.is_whisper or _was_resaved(body)))
    return {} if is_quoted else {"quoting": csv.QUOTE_NONE}


def _was_resaved(body: str) -> bool:
    """Whether a spreadsheet has quoted the cells of Whisper's TSV."""
    if '"' not in body:
        return False
    lines = [line for line in body.split("\n") if line.strip()]
    with_commas = [line for line in lines if "," in line]
    return (
        '""' in body
        or any(line.count("\t") != lines[0].count("\t") or '"' in line[:1] for line in lines)
        or (len(with_commas) > 1 and all('\t"' in line and line[-1] == '"' for line in with_commas))
    )


def _split(source: segkit.Source, header: Header, body: str) -> list[Record]:
    reader = csv.reader(
        io.StringIO(body),
        delimiter=header.delimiter,
        skipinitialspace=header.spaced,
        strict=True,
        **_dialect(header, body),
    )
    # A stray quotation mark swallows the rows up to the next one, times and all.
    mark = header.delimiter
    swallowed = re.compile(r"\t" if mark == "\t" else rf"(?m)(?:^|{mark})\d[\d:.,]{{0,16}}{mark}\S")
    may_swallow = not header.quoted and (mark == "\t" or "start" in header.columns)
    cause = 'a quotation mark is not closed, or is not doubled ("") inside a quoted cell'
    records, done = [], 0
    # The limit belongs to the whole process, so it is put back. One cell may hold a whole talk.
    limit = csv.field_size_limit(max(len(body), csv.field_size_limit()))
    try:
        for cells in reader:
            if may_swallow and reader.line_num > done + 1:
                for later in (cell.partition("\n")[2] for cell in cells):
                    if later.count(mark) >= len(header.names) - 1 and swallowed.search(later):
                        raise csv.Error
            if cells:
                records.append((header.line + done + 1, cells))
            done = reader.line_num
    except csv.Error:
        raise source.error(cause, header.line + done + 1) from None
    finally:
        csv.field_size_limit(limit)
    return records
