"""Reads the Word documents that Microsoft Teams exports."""

from collections import Counter
from collections.abc import Iterable, Sequence

import attrs

import segkit
from segkit_plugins.readers import names, precedence
from segkit_plugins.readers.documents.line import Line
from segkit_plugins.readers.exports.base import NAME_AND_TIME, BlockReader
from segkit_plugins.readers.lines import is_docx, opening, read_lines
from segkit_plugins.readers.subtitles.cues import HEADER, is_timing, read_cues
from segkit_plugins.readers.subtitles.reader import read_subtitles, transcript_of, voiced


@attrs.frozen
class Teams(BlockReader):
    """Reads the current and legacy Word exports of Teams, and subtitles pasted into Word."""

    header = NAME_AND_TIME
    example = "Name   0:04"

    def recognises(self, source: segkit.Source) -> float:
        lines = opening(source)
        if not is_docx(source):
            return precedence.EXPORT if _is_legacy(lines) else 0.0
        if any(is_timing(line.text) for line in lines):
            return precedence.EXPORT
        # A turn is one paragraph, which holds its header and its speech.
        below = [i + 1 for i, match in self.headers(lines).items() if match["name"]]
        return (
            precedence.EXPORT if any(i < len(lines) and not lines[i].opens for i in below) else 0.0
        )

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        lines = opening(source)
        if not any(is_timing(line.text) for line in lines):
            return super().read(source)
        if is_docx(source):
            text = "\n".join(line.text for line in read_lines(source))
            source = segkit.Source.from_bytes(text.encode("utf-8-sig"), source.name)
        return [_read_legacy(source) if _is_legacy(lines) else read_subtitles(source)]


def _is_legacy(lines: Sequence[Line]) -> bool:
    """Whether timing lines, unpadded as Teams writes them, are each followed by a name."""
    timed = [
        index for index, line in enumerate(lines) if "->" in line.text and is_timing(line.text)
    ]
    if not timed or any(HEADER.match(line.text) for line in lines[: timed[0]]):
        return False
    if "," in lines[timed[0]].text or lines[timed[0]].text[0] == "[":
        return False
    ends = [*timed[1:], len(lines)]
    firsts = [lines[i + 1].text for i, end in zip(timed, ends, strict=True) if end - i > 2]
    counts = Counter(firsts)
    named = sum(
        (counts[text] > 1 or names.looks_like_name(text)) and not names.is_clause(text)
        for text in firsts
        if "<" not in text and not text.endswith((".", ","))
    )
    return 2 * named > len(timed)


def _read_legacy(source: segkit.Source) -> segkit.Transcript:
    cues, notes = read_cues(source)
    known = names.plausible(cue.lines[0] for cue in cues if len(cue.lines) > 1)
    for cue in cues:
        name = cue.lines.pop(0) if cue.lines and cue.lines[0] in known else None
        cue.lines = [voiced(name, " ".join(cue.lines))]
    return transcript_of(source, cues, notes)
