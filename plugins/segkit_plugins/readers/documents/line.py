"""A line of a document, and the note that reports lines which are not speech."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from segkit_plugins.readers.sentences import MARKS

TOPIC_RULE = "=" * 10  # The line that stands between two topics in Choi's format.
_ENTITY = re.compile(r"&#?\w{1,30};")
_INVISIBLE = r"[\0\u200b\ufeff]|\x1b\[[\d;]*+m"  # The last are a terminal's colours.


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
        indent: In a Word document, about how many spaces it is indented by.
    """

    number: int
    text: str
    opens: bool = True
    level: int = 0
    bold: bool = False
    item: bool = False
    cells: tuple[str, ...] = ()
    indent: int = 0


def tidy(text: str) -> str:
    """A line without outer spaces or invisible codes, and with no-break spaces as plain ones."""
    if not text.isprintable():
        text = re.sub("[\xa0\u202f]", " ", re.sub(_INVISIBLE, "", text))
    return text.strip()


def without_entities(text: str) -> str:
    """Decode entities such as `&amp;`. One without its semicolon, as in `R&notes`, is text."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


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
