"""Writes minutes as a Word document."""

from __future__ import annotations

import io
import zipfile
from typing import TYPE_CHECKING

import attrs

import segkit
from segkit_plugins.writers.outline import (
    length_of,
    numbered_topics,
    one_line,
    paragraphs,
    summary,
    title_of,
)

if TYPE_CHECKING:
    from segkit_plugins.writers.word_document import WordDocument


@attrs.frozen
class Docx(segkit.Writer):
    """Minutes for Word: linked contents, then each topic's heading, times, summary and speech."""

    suffix = ".docx"

    transcript: bool = segkit.parameter(True, "Whether to add what was said under each heading.")

    def write(self, result: segkit.Result) -> bytes:
        # Every writer is loaded to learn its suffix, which must not wait for python-docx.
        from segkit_plugins.writers.word_document import WordDocument

        name = one_line(result.transcript.id)
        document = WordDocument(name, segkit.name_of(result.document.language))
        document.add("Title", name)
        document.add("Details", ", ".join(summary(result)))
        if speakers := result.transcript.speakers:
            document.add("Details", one_line(f"Speakers: {', '.join(speakers)}"))
        document.add("TOC Heading", "Contents")
        topics = list(numbered_topics(result.segments))
        for number, topic in topics:
            place = length_of(result, topic) if topic.start is None else segkit.clock(topic.start)
            entry = f"{_heading(number, topic)}\t{place}"
            document.add_link(f"toc {_level(number)}", entry, _bookmark(number))
        for number, topic in topics:
            self._add_topic(document, number, topic)
        return _without_dates(document.saved())

    def _add_topic(self, document: WordDocument, number: str, topic: segkit.Topic) -> None:
        document.add_target(f"Heading {_level(number)}", _heading(number, topic), _bookmark(number))
        details = [one_line(", ".join(topic.speakers))]
        if topic.start is not None and topic.end is not None:
            details.insert(0, f"{segkit.clock(topic.start)} to {segkit.clock(topic.end)}")
        if any(details):
            document.add("Details", " · ".join(filter(None, details)))
        if gist := one_line(topic.summary):
            document.add("Quote", gist)
        for said in paragraphs(topic) if self.transcript and not topic.subsegments else ():
            time, speaker = said.time and f"[{said.time}] ", said.speaker and f"{said.speaker}: "
            document.add_speech(time, speaker, said.text)


def _level(number: str) -> int:
    return min(number.count(".") + 1, 2)


def _heading(number: str, topic: segkit.Topic) -> str:
    return f"{number}{'' if '.' in number else '.'} {title_of(number, topic)}"


def _bookmark(number: str) -> str:
    return f"topic_{number.replace('.', '_')}"


def _without_dates(package: bytes) -> bytes:
    """The zip without the time at which it was made, so that equal minutes are equal bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as dated, zipfile.ZipFile(stream, "w") as undated:
        for name in dated.namelist():
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
    return stream.getvalue()
