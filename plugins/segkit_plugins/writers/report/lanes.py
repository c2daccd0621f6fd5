"""The timeline that the report and the plots both draw, as lanes over one axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.writers.outline import counted, numbered_topics, one_line, title_of

# However long the meeting, a lane holds at most this many marks.
RESOLUTION = 10_000
COLOURS = ("#4f8fdc", "#e8933f", "#3fae8f", "#b07ad8", "#e06c7d", "#a3ab3c", "#42b0cf", "#b98a67")
REFERENCE_COLOUR = "#8b95a5"

_MOST_SPEAKER_LANES = 10
_BREATH_SECONDS = 1.0  # A shorter pause does not break a speaker's bar.
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600)
_DECIMAL_STEPS = tuple(digit * 10**power for power in range(12) for digit in (1, 2, 5))


def reference_parameter() -> Any:
    """The field that picks the topic marks to show beside the result."""
    return segkit.parameter("top", "The name of the reference to show beside the result, or none.")


@attrs.frozen(eq=False)
class Axis:
    """The horizontal axis, in seconds, or in words if the transcript has no times.

    Utterance u runs from `edges[u]` to `ends[u]`.
    """

    unit: segkit.Unit
    edges: Floats
    ends: Floats

    @classmethod
    def of(cls, document: segkit.Document) -> Axis:
        """The axis in seconds, words or utterances: the first unit that gives it a length."""
        if document.size.seconds:
            return cls("seconds", document.positions("seconds"), document.timeline.ends)
        unit: segkit.Unit = "words" if document.size.words else "utterances"
        return cls(unit, document.positions(unit), document.positions(unit)[1:])

    @property
    def length(self) -> float:
        """The distance from the first edge to the last, which is always above 0."""
        return float(self.edges[-1] - self.edges[0])

    def fraction(self, position: Any) -> Any:
        """How far along the axis a position is, as a fraction from 0 to 1."""
        return (position - self.edges[0]) / self.length

    def amount(self, value: float) -> str:
        """A distance, such as `1:05` or `40 words`."""
        return (
            segkit.clock(value) if self.unit == "seconds" else counted(int(value), self.unit[:-1])
        )

    def place(self, index: int) -> str:
        """Where an utterance starts, such as `1:05` or `word 41`."""
        value = self.edges[index]
        return (
            self.amount(value) if self.unit == "seconds" else f"{self.unit[:-1]} {value + 1:,.0f}"
        )

    def ticks(self, most: int) -> list[tuple[int, str]]:
        """Round positions with their labels, no closer than `length / most`."""
        timed = self.unit == "seconds"
        steps = (*_CLOCK_STEPS, *(36000 * s for s in _DECIMAL_STEPS)) if timed else _DECIMAL_STEPS
        step = next(step for step in steps if step * most >= self.length)
        values = range(int(np.ceil(self.edges[0] / step)) * step, int(self.edges[-1]) + 1, step)
        return [(value, segkit.clock(value) if timed else f"{value:,}") for value in values]


@attrs.frozen
class Block:
    """A topic on the axis, from the utterance `index` up to `end_index`."""

    number: str
    title: str
    colour: str
    index: int
    end_index: int


@attrs.frozen(eq=False)
class Voice:
    """A speaker's lane: their fraction of all the words, and when they spoke.

    `spans` has the shape (spans, 2), and holds starts and ends on the axis.
    """

    name: str
    fraction: float
    spans: Floats


@attrs.frozen(eq=False)
class Lanes:
    """All that a timeline shows. Lanes that the result cannot fill are empty.

    Attributes:
        subtopics: The sub-topics of every level.
        peaks: Shape (marks, 2): a position, and the highest boundary probability there.
    """

    axis: Axis
    topics: Sequence[Block]
    subtopics: Sequence[Block]
    reference: Sequence[Block]
    peaks: Floats | None
    voices: Sequence[Voice]

    @classmethod
    def of(cls, result: segkit.Result, reference: str) -> Lanes:
        """The lanes of a result, beside the topic marks called `reference`."""
        axis = Axis.of(result.document)
        blocks = [
            _block(number, topic, COLOURS[(int(number.partition(".")[0]) - 1) % len(COLOURS)])
            for number, topic in numbered_topics(result.segments)
        ]
        if reference == result.config.get("reference"):
            reference = "none"  # These marks are the result itself.
        marks = enumerate(_marks(result.transcript, reference), 1)
        return cls(
            axis,
            [block for block in blocks if "." not in block.number],
            [block for block in blocks if "." in block.number],
            [_block(str(number), segment, REFERENCE_COLOUR) for number, segment in marks],
            None if result.probabilities is None else _peaks(axis, result.probabilities),
            _voices(axis, result) if result.transcript.speakers else [],
        )

    @property
    def rows(self) -> dict[str, Sequence[Block]]:
        """The lanes that hold blocks, by name."""
        rows = {"Topics": self.topics, "Sub-topics": self.subtopics, "Reference": self.reference}
        return {name: blocks for name, blocks in rows.items() if blocks}


def _block(number: str, topic: segkit.Topic | segkit.Segment, colour: str) -> Block:
    return Block(number, title_of(number, topic), colour, topic.start_index, topic.end_index)


def _marks(transcript: segkit.Transcript, name: str) -> Sequence[segkit.Segment]:
    if name in transcript.references:
        return transcript.references[name].segments
    if name in ("top", "none"):
        return ()
    known = ", ".join(sorted(transcript.references)) or "none"
    raise segkit.OptionError(f"{transcript.name}: has no reference {name!r}; it has {known}")


def _peaks(axis: Axis, probabilities: Floats) -> Floats:
    columns = np.rint(axis.fraction(axis.edges[:-1]) * RESOLUTION)
    firsts = np.flatnonzero(np.diff(columns, prepend=-1))
    peaks = np.column_stack([axis.edges[firsts], np.maximum.reduceat(probabilities, firsts)])
    visible: Floats = peaks[peaks[:, 1] >= 0.005]
    return visible


def _voices(axis: Axis, result: segkit.Result) -> list[Voice]:
    """A lane for each speaker, with the most talkative first.

    If there are too many speakers, the quietest ones are merged into the last lane.
    """
    ids, words = result.document.speaker_ids, result.document.word_counts
    names = list(dict.fromkeys(utterance.speaker for utterance in result.transcript.utterances))
    order = np.argsort(-np.bincount(ids, words), kind="stable").tolist()
    own = len(order) if len(order) <= _MOST_SPEAKER_LANES else _MOST_SPEAKER_LANES - 1
    groups = [(one_line(names[who] or "") or "Unknown", [who]) for who in order[:own]]
    if others := order[own:]:
        groups.append((f"{len(others):,} others", others))
    breath = _BREATH_SECONDS if axis.unit == "seconds" else 0
    voices = []
    for name, members in groups:
        theirs = np.isin(ids, members)
        starts, ends = axis.edges[:-1][theirs], np.maximum.accumulate(axis.ends[theirs])
        apart = starts[1:] - ends[:-1] > max(breath, axis.length / RESOLUTION)
        spans = np.column_stack([starts[np.append(True, apart)], ends[np.append(apart, True)]])
        voices.append(Voice(name, float(words[theirs].sum() / max(1, words.sum())), spans))
    return voices
