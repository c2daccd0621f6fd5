"""Where topics begin. A boundary is the index of the utterance that opens a segment; 0 is none."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import attrs

if TYPE_CHECKING:
    from segkit.data.arrays import Floats


@attrs.frozen
class Segment:
    """The utterances `start_index` up to but not including `end_index`.

    Attributes:
        confidence: The chance that a topic opens at or near `start_index`, if known.
        subsegments: Nothing, or segments that tile this one, indexed like it.
        details: Plain data that the segmenter adds, such as a topic mixture.
        summary: A sentence or two about it, if the titler gives one.
    """

    start_index: int
    end_index: int
    title: str = ""
    keywords: tuple[str, ...] = ()
    confidence: float | None = None
    subsegments: tuple[Segment, ...] = ()
    details: Mapping[str, Any] = attrs.field(factory=dict, hash=False)
    summary: str = ""

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.start_index < self.end_index:
            raise ValueError(f"segment {self.start_index}:{self.end_index} is empty or negative")
        if self.subsegments:
            _check_tiling(self.subsegments, self.start_index, self.end_index)


def _check_tiling(segments: tuple[Segment, ...], start: int, end: int) -> None:
    starts = [segment.start_index for segment in segments]
    ends = [segment.end_index for segment in segments]
    if [*starts, end] != [start, *ends]:
        raise ValueError(f"segments must cover {start}:{end} in order, without gap or overlap")


@attrs.frozen
class Segmentation:
    """Segments that tile a transcript.

    Attributes:
        probabilities: Shape (utterances,): the chance that each opens a segment; entry 0 is 0.
        notes: What the user should know about this result.
        details: Plain data that the segmenter adds, such as diagnostics.
        provisional: Whether a passing fault, such as a server that was down, left it incomplete.
            A rerun over a folder then makes it again.
    """

    segments: tuple[Segment, ...]
    probabilities: Floats | None = attrs.field(default=None, eq=False, repr=False)
    notes: tuple[str, ...] = ()
    details: Mapping[str, Any] = attrs.field(factory=dict, hash=False)
    provisional: bool = False

    def __attrs_post_init__(self) -> None:
        if not self.segments:
            raise ValueError("a segmentation needs at least one segment")
        _check_tiling(self.segments, 0, self.size)

    @classmethod
    def from_boundaries(cls, boundaries: Iterable[int], size: int, **fields: Any) -> Segmentation:
        """Untitled segments of `size` utterances, cut at ascending `boundaries` in 1..size-1."""
        edges = [0, *map(operator.index, boundaries), size]
        return cls(tuple(Segment(start, end) for start, end in pairwise(edges)), **fields)

    @classmethod
    def from_marks(
        cls, topics: Mapping[int, str], size: int, subtopics: Mapping[int, str] | None = None
    ) -> Segmentation:
        """Titled segments from the titles of the utterances that open topics and sub-topics."""
        subtopics = subtopics or {}
        segments = []
        for start, end in pairwise(sorted({0, *topics, size})):
            inner = [index for index in range(start, end) if index in subtopics]
            edges = sorted({start, *inner, end}) if inner else []
            children = tuple(Segment(a, b, subtopics.get(a, "")) for a, b in pairwise(edges))
            segments.append(Segment(start, end, topics.get(start, ""), subsegments=children))
        return cls(tuple(segments))

    @property
    def size(self) -> int:
        """The number of utterances."""
        return self.segments[-1].end_index

    @property
    def boundaries(self) -> tuple[int, ...]:
        """The index that opens each top-level segment but the first."""
        return tuple(segment.start_index for segment in self.segments[1:])

    def flattened(self) -> Segmentation:
        """Sub-segments in place of their parents; an untitled one takes its parent's title."""
        return Segmentation(
            tuple(
                attrs.evolve(child, title=child.title or parent.title)
                for parent in self.segments
                for child in parent.subsegments or (parent,)
            )
        )
