"""The default output."""

from collections.abc import Iterator, Sequence

import attrs

import segkit


def numbered(
    topics: Sequence[segkit.Topic], prefix: str = ""
) -> Iterator[tuple[str, segkit.Topic]]:
    """Topics and sub-topics in reading order, numbered 1, 1.1, 1.2, 2 and so on."""
    for number, topic in enumerate(topics, 1):
        yield f"{prefix}{number}", topic
        yield from numbered(topic.subsegments, f"{prefix}{number}.")


@attrs.frozen
class Table(segkit.Writer):
    """Each topic's start, length, confidence, title and keywords."""

    streams = True

    keywords: int = segkit.parameter(4, "The most keywords to show for a topic.", least=0)

    def write(self, result: segkit.Result) -> str:
        size, words = result.document.size, result.document.words.offsets
        timed = size.seconds is not None
        rows = [
            [
                "#",
                "start" if timed else "utterance",
                "length" if timed else "words",
                "conf.",
                "title",
                "keywords",
            ]
        ]
        for number, topic in numbered(result.segments):
            if topic.start is None or topic.end is None:
                place = [
                    str(topic.start_index),
                    str(words[topic.end_index] - words[topic.start_index]),
                ]
            else:
                place = [segkit.clock(topic.start), segkit.clock(int(topic.end) - int(topic.start))]
            confidence = "" if topic.confidence is None else f"{topic.confidence:.0%}"
            title = "  " * number.count(".") + topic.title
            rows.append(
                [number, *place, confidence, title, ", ".join(topic.keywords[: self.keywords])]
            )
        facts = [
            _counted(len(result.segments), "topic"),
            "" if size.seconds is None else segkit.clock(size.seconds),
            _counted(size.words, "word"),
            _counted(len(result.transcript.speakers), "speaker"),
        ]
        heading = segkit.printable(f"{result.transcript.name}: {', '.join(filter(None, facts))}")
        return f"{heading}\n\n{segkit.table(rows, 'lrrrll')}\n"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}" if number else ""
