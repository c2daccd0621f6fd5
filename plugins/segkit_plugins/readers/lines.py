"""Gives the lines of a text file or a Word document in one form that all readers can use."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import segkit
from segkit_plugins.readers.sentences import MARKS

_OPENING_CHARACTERS = 20_000
_OPENING_LINES = 100
_INVISIBLE = r"[\0\u200b\ufeff]|\x1b\[[\d;]*+m"  # The last are a terminal's colours.

# Every reader asks for a document's opening, so it is unpacked once.
_documents: WeakKeyDictionary[segkit.Source, "list[Line] | str"] = WeakKeyDictionary()


class Line(NamedTuple):
    """A line that is not blank.

    Attributes:
        number: Its number in a text file, or 0 in a Word document.
        text: Its text, without markup or outer spaces.
        opens: It is the first of a paragraph.
        level: Its level if it is a heading, counted from 1, and otherwise 0.
        bold: It begins in bold.
        item: It is a list item.
        cells: Its cells, if it is a row of a table.
    """

    number: int
    text: str
    opens: bool = True
    level: int = 0
    bold: bool = False
    item: bool = False
    cells: tuple[str, ...] = ()


def is_docx(source: segkit.Source) -> bool:
    """Whether this is a .docx, whatever it is called."""
    try:
        return source.is_container and source.structure == "a Word document"
    except segkit.InputError:
        return False


def read_lines(source: segkit.Source) -> list[Line]:
    """Every line of a text file as typed, or of a Word document."""
    if not is_docx(source):
        return list(_nonblank_lines(source.lines()))
    if source not in _documents:
        from segkit_plugins.readers.freeform.docx import docx_lines

        try:
            _documents[source] = docx_lines(source)
        except segkit.InputError as error:
            _documents[source] = str(error)
    lines = _documents[source]
    if isinstance(lines, str):
        raise segkit.InputError(lines)
    return lines


def opening(source: segkit.Source, count: int = _OPENING_LINES) -> list[Line]:
    """The first lines, for recognising a format. The list is empty if they cannot be read."""
    if is_docx(source):
        try:
            return read_lines(source)[:count]
        except segkit.InputError:
            return []
    texts = source.text[:_OPENING_CHARACTERS].split("\n", 2 * count)
    return list(_nonblank_lines(texts[: 2 * count]))


def _nonblank_lines(texts: Iterable[str]) -> Iterator[Line]:
    opens = True
    for number, raw in enumerate(texts, 1):
        text = tidy(raw)
        if text:
            yield Line(number, text, opens)
        opens = not text


def tidy(text: str) -> str:
    """A line without outer spaces or invisible codes, and with no-break spaces as plain ones."""
    if not text.isprintable():
        text = re.sub("[\xa0\u202f]", " ", re.sub(_INVISIBLE, "", text))
    return text.strip()


def ends_sentence(text: str) -> bool:
    """Whether a text closes with a sentence mark, perhaps inside quotes or brackets."""
    return text.rstrip("\"'”’»)]」 ").endswith(MARKS)


def count_words(text: str) -> int:
    """The number of words in a text. Two Chinese or Japanese characters count as one."""
    return len(re.findall(r"[\u3041-\u9fff]{1,2}|[^\s|\u3041-\u9fff]+", text))


def left_out(what: str, lines: Sequence[Line]) -> list[str]:
    """The note that counts the words of lines that are not speech, if there are any."""
    count = sum(count_words(line.text) for line in lines)
    if not count:
        return []
    place = f"line {lines[0].number}: " if lines[0].number else ""
    return [f"left out {count:,} word{'s' * (count > 1)} {what} ({place}{lines[0].text[:60]!r})"]
