"""A result made of a transcript's own topic marks, without segmenting."""

from __future__ import annotations

import attrs

from segkit import defaults
from segkit.data.document import Document
from segkit.data.segmentation import Segment, Segmentation
from segkit.data.transcript import Transcript
from segkit.errors import InputError, unknown
from segkit.interfaces import Titler
from segkit.pipeline.choose_language import chosen_language, detect_language
from segkit.pipeline.result import Result
from segkit.pipeline.settings import Settings
from segkit.pipeline.titling import with_titles
from segkit.registry.specs import build, describe
from segkit.version import __version__


def own_topics(transcript: Transcript, settings: Settings) -> Result:
    """The marks as they are, with keywords. Only a titler that the user names fills in titles."""
    marks = _marks(transcript, settings.reference)
    language = chosen_language(settings.language) or detect_language(transcript)
    document = Document(transcript, language)
    titler = None
    if settings.titler != "none":
        titler = build(Titler, settings.titler or defaults.TITLER)
        titled = with_titles(titler, document, marks, settings.listed_terms)
        segments = tuple(map(_with_keywords, marks.segments, titled.segments))
        marks = titled if settings.titler else attrs.evolve(marks, segments=segments)
    config = {
        "version": __version__,
        "reference": settings.reference,
        "language": describe(language),
        "titler": describe(titler),
        "terms": list(settings.listed_terms),
    }
    return Result(transcript, document, marks, config)


def _marks(transcript: Transcript, name: str) -> Segmentation:
    if not transcript.references:
        raise InputError(f"{transcript.name}: has no topics of its own; segkit segment finds some")
    if name not in transcript.references:
        raise unknown("reference", name, transcript.references)
    return transcript.references[name]


def _with_keywords(given: Segment, titled: Segment) -> Segment:
    return attrs.evolve(
        given,
        keywords=given.keywords or titled.keywords,
        subsegments=tuple(map(_with_keywords, given.subsegments, titled.subsegments)),
    )
