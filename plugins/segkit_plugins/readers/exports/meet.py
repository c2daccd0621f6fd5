"""Reads Google Meet's transcripts, downloaded as .docx, .txt or .md."""

import re
from collections.abc import Iterable, Sequence

import attrs

import segkit
from segkit_plugins.readers import names, precedence
from segkit_plugins.readers.documents.line import Line, left_out
from segkit_plugins.readers.exports.base import is_signature
from segkit_plugins.readers.lines import document_lines, is_docx, opening
from segkit_plugins.readers.script import Script

# Gemini's notes come first, and can be long.
_OPENING_CHARACTERS = 200_000
_OPENING_PARAGRAPHS = 2000

_TIME = r"\d\d:\d\d:\d\d"
# "Transcript" in the languages that Meet writes it in.
_TITLE = r"[-–] (?:Trans[ck]ri\w+|Trascrizione|文字起こし|스크립트)[* ]*+(?:\{#[^{}\n]*+\})?"
_START = rf"{_TITLE}\s++[#* ]*+{_TIME}[* ]*+(?:\{{#[\d:]*+\}})?[^\S\n]*+\n"


def _lists_attendees(lines: Sequence[Line]) -> bool:
    """Whether this is the layout without notes: `... - Transcript`, attendees, `Transcript`."""
    texts = [line.text.strip("#* ") for line in lines[:6]]
    if len(texts) < 6 or not texts[0].endswith((f"- {texts[3]}", f"– {texts[3]}")):
        return False
    return any(re.fullmatch(_TIME, t) or t.partition(":")[0] in texts[2] for t in texts[4:])


@attrs.frozen
class Meet(segkit.CorpusReader):
    """Reads a Google Meet transcript, without the attendees or Gemini's notes above it."""

    def recognises(self, source: segkit.Source) -> float:
        if is_docx(source):
            text = "\n".join(line.text for line in opening(source, _OPENING_PARAGRAPHS))
        else:
            text = source.text[:_OPENING_CHARACTERS]
        is_titled = any(word in text for word in (" Tra", " 文字起こし", " 스크립트"))
        is_meet = (is_titled and re.search(_START, text)) or _lists_attendees(opening(source, 6))
        return precedence.EXPORT if is_meet else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        lines, notes = document_lines(source)
        is_time = re.compile(_TIME).fullmatch
        labels = [names.prefix_of(line.text) for line in lines]
        timed = [index for index, line in enumerate(lines) if is_time(line.text)]
        titled = [i for i in timed if i and re.search(f"{_TITLE}$", lines[i - 1].text)]
        if not titled and _lists_attendees(lines):
            titled = [i for i in range(4, len(lines)) if labels[i][0] or is_time(lines[i].text)]
        if not (titled or timed):
            raise source.error("holds no line with just a time, like '00:01:14'")
        first = (titled or timed)[0]
        script = Script(source, notes + left_out("above the transcript", lines[:first]))
        lines, labels = lines[first:], labels[first:]
        known = names.plausible(name for name, _ in labels)
        last = max((index for index, (name, _) in enumerate(labels) if name in known), default=0)
        closing = (
            index
            for index, line in enumerate(lines[last + 1 :], last + 1)
            if is_signature(line) or re.search(rf"\S {_TIME}\D{{0,20}}$", line.text)
        )
        end = next(closing, len(lines))
        remarks = []
        for line, (name, speech) in zip(lines[:end], labels, strict=False):
            if is_time(line.text):
                script.at(line, line.text)
            elif line.level:
                script.heading(line.level, line.text)
            elif name in known:
                script.speaker = name
                script.say(speech)
            elif is_signature(line):
                remarks.append(line)
            else:
                script.say(line.text)
        script.notes += left_out("that nobody said", remarks + lines[end:])
        if end == len(lines):
            script.notes.append("the closing line is missing, so the file may be truncated")
        return [script.transcript(overlap=True)]
