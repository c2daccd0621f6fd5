"""Text for people: safe on a terminal, times as on a clock, aligned tables."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one.
_BEFORE_FORMULA = re.compile('(?:^|(?<=;))(?="*[-+=@－＋＝＠])')


def printable(text: str) -> str:
    """One line, with a space for each character that could steer a terminal or reorder text."""
    return _CONTROL.sub(" ", text)


def clock(seconds: float) -> str:
    """`M:SS`, or `H:MM:SS` from one hour, rounded down."""
    minutes, second = divmod(int(abs(seconds)), 60)
    hour, minute = divmod(minutes, 60)
    sign = "-" if seconds <= -1 else ""
    return f"{sign}{hour}:{minute:02}:{second:02}" if hour else f"{sign}{minute}:{second:02}"


def table(rows: Iterable[Sequence[str]], align: str) -> str:
    """Aligned columns under a ruled first row. `align` has `l` or `r` for each column."""
    from rich.cells import cell_len

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, side: str) -> str:
        padding = " " * (width - cell_len(cell))
        return padding + cell if side == "r" else cell + padding

    return "".join("  ".join(map(padded, row, widths, align)).rstrip() + "\n" for row in cells)


def csv_table(rows: Iterable[Iterable[str | float | None]]) -> str:
    """CSV in which each text takes one line, and is escaped so that it never runs as a formula."""

    def safe(cell: str | float | None) -> str | float | None:
        if not isinstance(cell, str):
            return cell
        return _BEFORE_FORMULA.sub("'", " ".join(printable(cell).split()))

    stream = io.StringIO()
    csv.writer(stream).writerows(map(safe, row) for row in rows)
    text = stream.getvalue()
    # Without a byte order mark, Excel would read the file in the system's code page.
    return text if text.isascii() else "\ufeff" + text


def json_line(value: Any) -> str:
    """One line of readable JSON, in which no character can steer a terminal or break the line."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", _ENCODER.encode(value)) + "\n"
