"""What became of each item of the agenda, as the rows of a table that several writers show."""

from collections.abc import Iterator, Mapping
from typing import Any

import segkit
from segkit_plugins.writers.outline import counted, numbered_topics, one_line

_HEADER = ("Item", "Owner", "Planned", "Topic", "Start", "Time spent")


def agenda_table(result: segkit.Result) -> list[list[str]]:
    """A header and a row for each item, without empty columns; nothing if there is no agenda."""
    rows = list(_rows(result))
    used = [index for index in range(len(_HEADER)) if any(row[index] for row in rows)]
    header = [*_HEADER[:-1], _HEADER[-1] if "times" in result.document.provides else "Length"]
    return [[row[index] for index in used] for row in (header, *rows)] if rows else []


def _rows(result: segkit.Result) -> Iterator[list[str]]:
    topics = list(numbered_topics(result.segments))

    def row(item: Mapping[str, Any], is_subitem: bool) -> list[str]:
        own = {
            number: topic
            for number, topic in topics
            if topic.start_index in item["start_indexes"] and ("." in number) == is_subitem
        }
        # The whole seconds that are shown, so that the table agrees with the topics' lengths.
        seconds = sum(int(topic.end or 0) - int(topic.start or 0) for topic in own.values())
        spent = counted(item["words"], "word") if item["start"] is None else segkit.clock(seconds)
        return [
            "– " * is_subitem + one_line(item["title"]),
            one_line(", ".join(item["owners"])),
            f"{item['planned_minutes']:g} min" if item["planned_minutes"] else "",
            ", ".join(own) or item["status"],
            "" if item["start"] is None else segkit.clock(item["start"]),
            spent if own else "",
        ]

    for item in result.details.get("agenda", ()):
        yield row(item, False)
        yield from (row(subitem, True) for subitem in item.get("subitems", ()))
