"""The table of topics, which is the default output."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

import attrs
from rich.cells import cell_len, chop_cells

import segkit
from segkit_plugins.writers.outline import length_of, numbered_topics, one_line, summary

_GAP = 2
_NARROWEST_TITLE = 12


@attrs.frozen
class Table(segkit.Writer):
    """A table with each topic's start, length, confidence, title and further keywords."""

    streams = True

    keywords: int = segkit.parameter(
        4, "The largest number of keywords to show for a topic.", least=0
    )
    width: int | None = segkit.parameter(
        None,
        "The width of the table in characters, or 0 for no limit. By default it is the width "
        "of the terminal.",
        least=0,
    )

    def write(self, result: segkit.Result) -> str:
        numbers, topics = zip(*numbered_topics(result.segments), strict=True)
        timed = "times" in result.document.provides
        columns = {
            "#": list(numbers),
            "start" if timed else "utterance": [
                str(t.start_index) if t.start is None else segkit.clock(t.start) for t in topics
            ],
            "length": [length_of(result, topic) for topic in topics],
            "conf.": ["" if t.confidence is None else f"{t.confidence:.0%}" for t in topics],
        }
        columns = {name: cells for name, cells in columns.items() if any(cells)}
        room = self._width() - sum(_widest([name, *columns[name]]) + _GAP for name in columns)
        titles = [
            _wrapped(one_line(topic.title), max(room, _NARROWEST_TITLE), number.count("."))
            for number, topic in zip(numbers, topics, strict=True)
        ]
        room -= _widest(["title", *(line for lines in titles for line in lines)]) + _GAP
        keywords = [self._keywords(topic, room) for topic in topics]
        if room < len("keywords") or not any(keywords):
            keywords = [""] * len(topics)
        rows = [[*columns, "title", "keywords"]]
        for *cells, lines, words in zip(*columns.values(), titles, keywords, strict=True):
            rows.append([*cells, lines[0], words])
            rows += [[*[""] * len(cells), line, ""] for line in lines[1:]]
        align = "l" + "r" * (len(columns) - 1) + ("ll" if any(keywords) else "l")
        heading = segkit.printable(f"{result.transcript.name}: {', '.join(summary(result))}")
        return f"{heading}\n\n{segkit.table((row[: len(align)] for row in rows), align)}\n"

    def _width(self) -> int:
        if self.width is None and sys.stdout and sys.stdout.isatty():
            return shutil.get_terminal_size().columns
        return self.width or sys.maxsize

    def _keywords(self, topic: segkit.Topic, room: int) -> str:
        title = f" {topic.title.lower().replace(',', ' ')} "
        further = [one_line(word) for word in topic.keywords if f" {word.lower()} " not in title]
        words = further[: self.keywords]
        while words and cell_len(", ".join(words)) > room:
            words.pop()
        return ", ".join(words)


def _widest(cells: Sequence[str]) -> int:
    return max(map(cell_len, cells))


def _wrapped(title: str, width: int, depth: int) -> list[str]:
    indent = "  " * depth
    width = max(2, width - len(indent))
    # textwrap counts characters, and some take two cells.
    lines = [part for line in textwrap.wrap(title, width) for part in chop_cells(line, width)]
    return [indent + line for line in lines] or [""]
