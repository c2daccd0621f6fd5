"""Adding a titler's work to a segmentation, without letting it change the topics."""

from collections.abc import Sequence

import attrs

from segkit.data.document import Document
from segkit.data.segmentation import Segment, Segmentation
from segkit.interfaces import Titler
from segkit.pipeline.mending import Mender
from segkit.registry.blame import blame


def with_titles(
    titler: Titler, document: Document, segmentation: Segmentation, terms: Sequence[str]
) -> Segmentation:
    """The titler fills in the titles that are missing, and adds its own notes and details."""
    with blame(titler):
        titled = titler.title(document, segmentation)
        segments = tuple(map(_merged, segmentation.segments, titled.segments))
    if terms:
        segments = Mender(terms, document).topics(segmentation.segments, segments)
    notes = tuple(dict.fromkeys(segmentation.notes + titled.notes))
    details = {**segmentation.details, **titled.details}
    provisional = segmentation.provisional or titled.provisional
    return attrs.evolve(
        segmentation, segments=segments, notes=notes, details=details, provisional=provisional
    )


def _merged(given: Segment, titled: Segment) -> Segment:
    if (given.start_index, given.end_index) != (titled.start_index, titled.end_index):
        raise ValueError("it moved a boundary")
    return attrs.evolve(
        titled,
        title=given.title or titled.title,
        keywords=given.keywords or titled.keywords,
        summary=given.summary or titled.summary,
        confidence=given.confidence,
        subsegments=tuple(map(_merged, given.subsegments, titled.subsegments)) or given.subsegments,
        details={**given.details, **titled.details},
    )
