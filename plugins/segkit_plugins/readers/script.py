"""Gathers the speech and headings of a document, and makes a transcript of them."""

from collections.abc import Sequence

import attrs

import segkit
from segkit_plugins.readers.clock import parse_time
from segkit_plugins.readers.documents.line import Line, left_out
from segkit_plugins.readers.names import finished_transcript
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.timing import Row, read_times


class Script:
    """A transcript under construction.

    Attributes:
        speaker: Who says the next speech.
        notes: What to tell the user.
    """

    def __init__(self, source: segkit.Source, notes: Sequence[str] = ()):
        self.speaker: str | None = None
        self.notes = list(notes)
        self._source = source
        self._rows: list[Row] = []
        self._breaks: list[int] = []
        self._headings: list[tuple[int, int, str]] = []
        self._next = Row("")
        self._of_day: bool | None = None

    def at(self, line: Line, start: str, end: str | None = None, of_day: bool = False) -> None:
        """Time the next speech, in any form that `clock.parse_time` accepts.

        `of_day` says that the times are certainly times of day. Otherwise `timing` decides.
        """
        try:
            self._next = Row(
                "", parse_time(start), parse_time(end) if end else None, None, line.number
            )
        except ValueError as error:
            raise self._source.error(str(error), line.number) from None
        if of_day:
            self._of_day = True

    def say(self, text: str, *, apart: bool = False) -> None:
        """Add speech; `apart` keeps it out of the utterance before."""
        if not text:
            return
        if apart:
            self._breaks.append(len(self._rows))
        self._rows.append(self._next._replace(text=text, speaker=self.speaker))
        self._next = Row("")

    def heading(self, level: int, title: str) -> None:
        """Open a topic at the next speech."""
        self._headings.append((len(self._rows), level, " ".join(title.split())))

    def transcript(
        self, *, overlap: bool = False, one_topic: bool = False, as_cut: bool = False
    ) -> segkit.Transcript:
        """The speech, regrouped, with the headings as the reference `top`.

        Args:
            overlap: If it is true, turns that overlap are sorted by start. Otherwise the file's
                order always stays.
            one_topic: A single topic counts as a reference.
            as_cut: Each piece of speech is one utterance, without regrouping.
        """
        if not any(character.isalnum() for row in self._rows for character in row.text):
            raise self._source.error("; ".join(["holds no speech", *self.notes]))
        places = [place for place, _, _ in self._headings]
        pieces = self._timed_pieces(in_order=not overlap)
        utterances, opened = (pieces, places) if as_cut else regroup(pieces, places + self._breaks)
        headings = [
            (index, level, title)
            for index, (_, level, title) in zip(opened, self._headings, strict=False)
            if index < len(utterances)
        ]
        references = {}
        if any(index or one_topic for index, _, _ in headings):
            references["top"] = _segmentation(headings, len(utterances))
        topics = references["top"].segments if references else ()
        kept = {part.title for topic in topics for part in (topic, *topic.subsegments)}
        lost = [Line(0, title) for _, _, title in self._headings if title not in kept]
        self.notes += left_out("of headings that open no topic", lost)
        return finished_transcript(self._source, utterances, self.notes, references)

    def _timed_pieces(self, in_order: bool) -> list[segkit.Utterance]:
        timed = read_times(self._rows, self._source, of_day=self._of_day, in_order=in_order)
        self.notes += timed.notes
        pieces = timed.pieces
        for index in range(1, len(pieces)):
            last, piece = pieces[index - 1 : index + 1]
            if piece.start is None and last.end is not None:
                # A span covers every line of its turn.
                pieces[index] = attrs.evolve(piece, end=last.end, end_estimated=last.end_estimated)
                pieces[index - 1] = attrs.evolve(last, end=None, end_estimated=False)
        starts = [piece.start for piece in pieces if piece.start is not None]
        if starts and pieces[0].start is None:
            pieces[0] = attrs.evolve(pieces[0], start=min(0.0, *starts), start_estimated=True)
        return pieces


def _segmentation(headings: Sequence[tuple[int, int, str]], size: int) -> segkit.Segmentation:
    """The highest level that splits the speech gives the topics, and lower ones the sub-topics."""
    top = min((level for index, level, _ in headings if index), default=1)
    topics: dict[int, str] = {}
    subtopics: dict[int, str] = {}
    for index, level, title in headings:
        is_topic = level <= top or (not index and not topics)
        (topics if is_topic else subtopics)[index] = title
    return segkit.Segmentation.from_marks(topics, size, subtopics)
