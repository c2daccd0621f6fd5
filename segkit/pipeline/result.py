"""A segmented transcript, as users and writers see it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs

from segkit import defaults
from segkit.data.segmentation import Segment, Segmentation
from segkit.data.transcript import Transcript, Utterance, speakers_of
from segkit.interfaces import Writer
from segkit.registry.blame import blame
from segkit.registry.specs import Spec, build

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from segkit.data.arrays import Floats
    from segkit.data.document import Document


@attrs.frozen(kw_only=True)
class Topic:
    """A segment with its speech. It ends when the next begins; untimed, both times are None."""

    start_index: int
    end_index: int
    start: float | None
    end: float | None
    title: str
    keywords: tuple[str, ...]
    confidence: float | None
    utterances: tuple[Utterance, ...] = attrs.field(repr=False)
    subsegments: tuple[Topic, ...] = attrs.field(repr=False)
    details: Mapping[str, Any] = attrs.field(repr=False, hash=False)
    summary: str = ""

    @property
    def text(self) -> str:
        """The speech, one utterance a line."""
        return "\n".join(utterance.text for utterance in self.utterances)

    @property
    def speakers(self) -> tuple[str, ...]:
        """Who spoke, in order of first appearance."""
        return speakers_of(self.utterances)


@attrs.frozen(eq=False, slots=False)
class Result:
    """What `segkit.segment` returns.

    Attributes:
        transcript: The input, with any references.
        document: Its tokens and times.
        segmentation: The boundaries and titles.
        config: Every resolved parameter, and the version.
    """

    transcript: Transcript
    document: Document = attrs.field(repr=False)
    segmentation: Segmentation
    config: Mapping[str, Any] = attrs.field(repr=False)

    @cached_property
    def segments(self) -> tuple[Topic, ...]:
        """The topics, in order."""
        timed = "times" in self.document.provides
        edges = self.document.positions("seconds").tolist() if timed else None

        def topic(segment: Segment) -> Topic:
            first, last = segment.start_index, segment.end_index
            fields = attrs.asdict(segment, recurse=False)
            fields["subsegments"] = tuple(map(topic, segment.subsegments))
            return Topic(
                **fields,
                start=edges[first] if edges else None,
                end=edges[last] if edges else None,
                utterances=self.transcript.utterances[first:last],
            )

        return tuple(map(topic, self.segmentation.segments))

    @property
    def boundaries(self) -> tuple[int, ...]:
        """The index of the utterance that opens each topic but the first."""
        return self.segmentation.boundaries

    @property
    def probabilities(self) -> Floats | None:
        """Shape (utterances,): the chance that each opens a topic, if the segmenter knows."""
        return self.segmentation.probabilities

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader and the segmenter want the user to know."""
        return self.transcript.notes + self.segmentation.notes

    @property
    def details(self) -> Mapping[str, Any]:
        """Plain data that the segmenter adds, such as diagnostics."""
        return self.segmentation.details

    def to_dicts(self, *, subtopics: bool = False) -> list[dict[str, Any]]:
        """A flat row for each topic, ready for `pandas.DataFrame`.

        Args:
            subtopics: Whether each topic's row is followed by those of its sub-topics, which
                repeat its text. Their key `subtopic` is a number, where a topic's is None.
        """
        return [
            {
                "meeting": self.transcript.id,
                "topic": number,
                "subtopic": subnumber or None,
                "title": part.title,
                "summary": part.summary,
                "start": part.start,
                "end": part.end,
                "start_index": part.start_index,
                "end_index": part.end_index,
                "keywords": ", ".join(part.keywords),
                "confidence": part.confidence,
                "speakers": ", ".join(part.speakers),
                "text": part.text,
            }
            for number, topic in enumerate(self.segments, 1)
            for subnumber, part in enumerate((topic, *(topic.subsegments if subtopics else ())))
        ]

    def plot(self, **parameters: Any) -> Figure:
        """The timeline as a matplotlib figure. Needs the `plot` extra.

        Args:
            **parameters: Those of the writer `png`, such as `reference` and `width`.
        """
        writer: Any = build(Writer, {"name": defaults.PLOT_WRITER, **parameters})
        figure: Figure = writer.figure(self)
        return figure

    def _repr_html_(self) -> str:
        return str(build(Writer, defaults.NOTEBOOK_WRITER).write(self))


def write(result: Result, format: Spec = defaults.WRITER) -> str | bytes:
    """A result in an output format, such as `"json"`."""
    writer = build(Writer, format)
    with blame(writer):
        output = writer.write(result)
        if not isinstance(output, str | bytes):
            raise TypeError("write must return text or bytes")
    return output
