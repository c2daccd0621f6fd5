"""Reads the lines of a text file or a Word document."""

from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

import segkit
from segkit_plugins.readers.documents.line import Line, tidy

_OPENING_CHARACTERS = 20_000
_OPENING_LINES = 100

# Every reader asks for a document's opening, so it is unpacked once.
_documents: WeakKeyDictionary[segkit.Source, "list[Line] | str"] = WeakKeyDictionary()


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
        from segkit_plugins.readers.documents.docx import docx_lines

        try:
            _documents[source] = docx_lines(source)
        except segkit.InputError as error:
            _documents[source] = str(error)
    lines = _documents[source]
    if isinstance(lines, str):
        raise segkit.InputError(lines)
    return lines


def document_lines(source: segkit.Source) -> tuple[list[Line], list[str]]:
    """The lines of a text, Markdown or Word file without markup, and notes on what was dropped."""
    from segkit_plugins.readers.documents.markdown import without_markup

    lines = read_lines(source)
    return (lines, []) if is_docx(source) else without_markup(lines, source.text)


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
