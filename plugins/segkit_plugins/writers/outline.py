"""Helpers for several writers: topic numbers, titles, a summary, and speech in paragraphs."""

from collections.abc import Collection, Iterator, Sequence

import attrs

import segkit

_PARAGRAPH_CHARACTERS = 600


def one_line(text: str) -> str:
    """Text without control characters, and with single spaces."""
    return " ".join((text if text.isprintable() else segkit.printable(text)).split())


def numbered_topics(
    topics: Sequence[segkit.Topic], prefix: str = ""
) -> Iterator[tuple[str, segkit.Topic]]:
    """Topics and sub-topics in reading order, numbered 1, 1.1, 1.2, 2 and so on."""
    for number, topic in enumerate(topics, 1):
        yield f"{prefix}{number}", topic
        yield from numbered_topics(topic.subsegments, f"{prefix}{number}.")


def title_of(number: str, topic: segkit.Topic | segkit.Segment) -> str:
    """The topic's title on one line, or a name such as `Topic 3` if it has no title."""
    return one_line(topic.title) or f"Topic {number}"


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as `1 topic` or `1,200 words`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summary(result: segkit.Result) -> list[str]:
    """The numbers of topics, words and speakers, and the duration, where known."""
    size, speakers = result.document.size, len(result.transcript.speakers)
    return [
        counted(len(result.segments), "topic"),
        *([] if size.seconds is None else [segkit.clock(_shown_seconds(result))]),
        counted(size.words, "word"),
        *([counted(speakers, "speaker")] if speakers else []),
    ]


def length_of(result: segkit.Result, topic: segkit.Topic) -> str:
    """A topic's duration, or its number of words if it has no times.

    The duration is the difference of the whole seconds that are shown as its start and end.
    """
    if topic.start is not None and topic.end is not None:
        return segkit.clock(int(topic.end) - int(topic.start))
    offsets = result.document.words.offsets
    return counted(int(offsets[topic.end_index] - offsets[topic.start_index]), "word")


@attrs.frozen
class Paragraph:
    """A piece of one speaker's turn, which starts at the utterance `index`.

    An unknown time or speaker is an empty string.
    """

    index: int
    time: str
    speaker: str
    text: str


def paragraphs(topic: segkit.Topic, breaks: Collection[int] = ()) -> Iterator[Paragraph]:
    """A topic's speech as one paragraph for each turn.

    A long turn is split between utterances. Each utterance in `breaks` also starts a paragraph.
    """
    first, length, utterances = 0, 0, topic.utterances
    for end, utterance in enumerate(utterances, 1):
        length += len(utterance.text)
        if (
            end == len(utterances)
            or length >= _PARAGRAPH_CHARACTERS
            or utterances[end].speaker != utterance.speaker
            or topic.start_index + end in breaks
        ):
            start = utterances[first].start
            yield Paragraph(
                topic.start_index + first,
                "" if start is None else segkit.clock(start),
                one_line(utterance.speaker or ""),
                one_line(" ".join(said.text for said in utterances[first:end])),
            )
            first, length = end, 0


def _shown_seconds(result: segkit.Result) -> int:
    """The total duration, rounded so that it equals the sum of the durations that are shown."""
    edges = result.document.positions("seconds")
    return int(edges[-1]) - int(edges[0])
