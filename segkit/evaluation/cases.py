"""Meetings paired with the reference that they are trained on or scored against."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript
from segkit.errors import OptionError, unknown
from segkit.evaluation.scores import DocumentScores
from segkit.interfaces import Metric


@attrs.frozen
class Case:
    """A document, with the reference that is kept from the segmenter."""

    id: str
    document: Document
    reference: Segmentation

    @classmethod
    def joined(cls, cases: Sequence[Case]) -> Case:
        """The meetings as one sequence, in which each start is a boundary."""
        starts, offset = [], 0
        for case in cases:
            starts += [offset + segment.start_index for segment in case.reference.segments]
            offset += len(case.document)
        document = Document.joined([case.document for case in cases])
        return cls("joined", document, Segmentation.from_boundaries(starts[1:], offset))

    def scored(
        self, hypothesis: Segmentation | None, metrics: Mapping[str, Metric]
    ) -> DocumentScores:
        """The scores of a hypothesis, or of placing no boundary."""
        hypothesis = hypothesis or Segmentation.from_boundaries((), len(self.document))
        return DocumentScores.of(self.id, self.reference, hypothesis, self.document, metrics)


def with_reference(
    transcripts: Iterable[Transcript], reference: str, notes: list[str]
) -> Iterator[Transcript]:
    """The transcripts that have the reference. Says in `notes` how many do not."""
    available: set[str] = set()
    without, name = 0, "the corpus"
    for transcript in transcripts:
        available.update(transcript.references)
        if reference in transcript.references:
            notes += [f"{transcript.id}: {note}" for note in transcript.notes]
            yield transcript
        else:
            without, name = without + 1, "the corpus" if without else transcript.name
    if not available:
        raise OptionError(f'{name} has no topic marks; in JSON Lines, a "topic" key sets one')
    if reference not in available:
        raise unknown("reference", reference, available)
    if without:
        notes.append(f"left out {without} meeting(s) without the reference {reference!r}")


def at_level(segmentation: Segmentation, reference: str) -> Segmentation:
    """Sub-topics count only against the reference `all`."""
    if reference != "all":
        return segmentation
    return attrs.evolve(segmentation, segments=segmentation.flattened().segments)
