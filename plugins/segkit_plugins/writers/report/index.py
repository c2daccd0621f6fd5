"""The page that lists the topics of a folder of reports, and finds words in all of them."""

import base64
import gzip
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any
from urllib.parse import quote

import attrs
import numpy as np

from segkit_plugins.writers.outline import one_line
from segkit_plugins.writers.report import embedded
from segkit_plugins.writers.report.lanes import Axis
from segkit_plugins.writers.report.page import render

_TERM = re.compile(r"\d+|[^\W\d_]+")


@attrs.frozen
class _Entry:
    """A topic or sub-topic in the list."""

    number: str
    title: str
    place: str


@lru_cache(maxsize=100_000)
def _terms(word: str) -> list[str]:
    """A word's runs of letters and of digits, without case or accents, as index.js finds them."""
    letters = unicodedata.normalize("NFD", word)
    bare = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    return _TERM.findall(bare.lower().replace("ς", "σ"))


def _entries(meeting: dict[str, Any], texts: list[str]) -> Iterator[tuple[_Entry, Counter[str]]]:
    """Each topic with the count of its terms. Speech counts for its sub-topic, if it has one."""
    edges, marks = np.array(meeting["edges"]), meeting["marks"]
    axis, topic, subtopic = Axis(meeting["unit"], edges, edges[1:]), 0, 0
    for mark, end in zip(marks, [*(mark["index"] for mark in marks[1:]), len(texts)], strict=True):
        topic, subtopic = (topic, subtopic + 1) if mark["depth"] else (topic + 1, 0)
        number = f"{topic}.{subtopic}" if subtopic else str(topic)
        title = one_line(mark["title"])
        spoken = " ".join(texts[mark["index"] : end]).split()
        counts = Counter(chain.from_iterable(map(_terms, spoken)))
        for term in chain.from_iterable(map(_terms, title.split())):
            counts.setdefault(term, 1)
        yield _Entry(number, title or f"Topic {number}", axis.place(mark["index"])), counts


def _packed(postings: dict[str, "array[int]"]) -> str:
    """A line for each term, compressed. Each topic's number is stored as a step from the last."""
    lines = []
    for term, pairs in postings.items():
        numbers = np.array(pairs, np.int64)
        numbers[2::2] -= numbers[:-2:2].copy()
        lines.append(f"\n{term}\t{str(numbers.tolist()).replace(' ', '')}")
    return base64.b64encode(gzip.compress("".join(lines).encode(), 4, mtime=0)).decode()


def index_page(reports: Iterable[tuple[str, bytes]]) -> str:
    """The index of reports, each given by its path from the index and its content."""
    meetings, total = [], 0
    # For each term, the number of each topic that has it, followed by how often.
    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    for path, page in reports:
        # A report without readable data, such as one of an earlier release, is only linked to.
        name, facts, entries = path.removesuffix(".html"), [], []
        with suppress(KeyError, ValueError):
            meeting, texts = embedded.read(page)
            name, facts, entries = meeting["name"], meeting["facts"], [*_entries(meeting, texts)]
        for _, counts in entries:
            for term, count in counts.items():
                postings[term].extend((total, count))
            total += 1
        meetings.append(
            {
                "name": one_line(name),
                "folder": one_line(path.rpartition("/")[0]),
                "address": quote(path, errors="surrogateescape"),
                "facts": facts,
                "entries": [entry for entry, _ in entries],
            }
        )
    return render(
        "index.html",
        styles=("base", "index"),
        scripts=("dom", "index"),
        language="en",
        meetings=meetings,
        postings=_packed(postings),
    )
