"""CSV that a spreadsheet can open safely."""

from collections.abc import Iterator, Sequence
from typing import Literal

import attrs

import segkit
from segkit_plugins.writers.outline import numbered_topics

Row = dict[str, str | float | None]


@attrs.frozen
class Csv(segkit.Writer):
    """A CSV table with a row for each topic or for each utterance.

    Text is escaped, so that a spreadsheet never runs a cell as a formula.
    """

    suffix = ".csv"

    rows: Literal["topics", "utterances"] = segkit.parameter(
        "topics", "Whether to write a row for each topic or for each utterance."
    )

    def write(self, result: segkit.Result) -> str:
        return self.combine([self._rows(result)])

    def part(self, result: segkit.Result) -> list[Row]:
        meeting: Row = {"meeting": result.transcript.id, "source": result.transcript.source}
        return [meeting | row for row in self._rows(result)]

    def combine(self, parts: Sequence[list[Row]]) -> str:
        cells = (map(_rounded, row.values()) for rows in parts for row in rows)
        return segkit.csv_table([parts[0][0], *cells])

    def _rows(self, result: segkit.Result) -> list[Row]:
        return list((_topics if self.rows == "topics" else _utterances)(result))


def _rounded(value: str | float | None) -> str | float | None:
    return round(value, 3) if isinstance(value, float) else value


def _numbers(number: str) -> Row:
    # The number takes two columns, because a spreadsheet would read 1.10 as 1.1.
    topic, _, subtopic = number.partition(".")
    return {"topic": topic, "subtopic": subtopic}


def _topics(result: segkit.Result) -> Iterator[Row]:
    for number, topic in numbered_topics(result.segments):
        yield _numbers(number) | {
            "start": topic.start,
            "end": topic.end,
            "start_index": topic.start_index,
            "end_index": topic.end_index,
            "title": topic.title,
            "keywords": ", ".join(topic.keywords),
            "confidence": topic.confidence,
            "speakers": ", ".join(topic.speakers),
        }


def _utterances(result: segkit.Result) -> Iterator[Row]:
    for number, topic in numbered_topics(result.segments):
        if topic.subsegments:
            continue
        for index, utterance in enumerate(topic.utterances, topic.start_index):
            yield _numbers(number) | {
                "title": topic.title,
                "index": index,
                "start": utterance.start,
                "end": utterance.end,
                "speaker": utterance.speaker,
                "text": utterance.text,
            }
