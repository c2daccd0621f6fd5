"""Turns the lines of a typed document into a transcript."""

import re
from collections import Counter
from collections.abc import Sequence

import segkit
from segkit_plugins.readers.clock import CLOCK
from segkit_plugins.readers.documents.line import Line, ends_sentence, left_out
from segkit_plugins.readers.exports.base import is_signature
from segkit_plugins.readers.freeform import panels
from segkit_plugins.readers.freeform.body import speech_end, speech_start
from segkit_plugins.readers.freeform.speakers import is_field, take_names
from segkit_plugins.readers.freeform.timestamps import (
    TypedLine,
    inline_times,
    take_stamps,
    untimed_title,
    without_numbers,
)
from segkit_plugins.readers.lines import document_lines
from segkit_plugins.readers.script import Script

# This matches Fathom's `ACTION ITEM: Ring Bo - WATCH: https://...` and TurboScribe's notices.
_INSERTION = re.compile(
    r"(?:^|(?<=\s\s))[^\W\da-z][^a-z:]{2,30}: .{0,500}? - [^\W\da-z]{3,20}: https?://\S+"
    r"|\([^()]{0,150}TurboScribe[^()]{0,150}\)"
)


def read_typed(source: segkit.Source, speakers: bool) -> segkit.Transcript:
    """Read a text, Markdown or Word file. Names are taken off only if `speakers` is true."""
    lines, notes = document_lines(source)
    entries = [TypedLine(line, line.text) for line in _with_table_turns(lines)]
    added = _take_insertions(entries)
    is_panel = panels.take_clock_first(entries) or panels.take_clock_last(entries)
    if not is_panel:
        entries = [
            TypedLine(line, line.text) for line in without_numbers([e.line for e in entries])
        ]
        take_stamps(entries)
    if speakers:
        take_names(entries)
    panels.mark_chapters_and_initials(entries, is_panel)
    named = [entry for entry in entries if entry.name is not None]
    # If the transcript itself is not a list, a bullet with a name is a chat message or a task.
    asides = 2 * sum(entry.line.item for entry in named) < len(named)
    turns = [
        index
        for index, entry in enumerate(entries)
        if (entry.name is not None or (entry.start and not named))
        and not (asides and entry.line.item)
    ]
    first = speech_start(entries, turns)
    end = speech_end(entries, max(first, turns[-1]) if turns else first, bool(named))
    script = Script(source, notes + left_out("above the transcript", _lines(entries[:first])))
    _add_speech(script, entries[first:end], asides, added)
    script.notes += left_out("below the transcript", _lines(entries[end:]))
    return script.transcript()


def _lines(entries: Sequence[TypedLine]) -> list[Line]:
    return [entry.line for entry in entries if entry.line.text]


def _take_insertions(entries: Sequence[TypedLine]) -> list[Line]:
    """Remove and return the text that a product put in the middle of the speech."""
    added = []
    for entry in entries:
        if "://" in entry.text or "Scribe" in entry.text:
            added += [entry.line._replace(text=t.strip()) for t in _INSERTION.findall(entry.text)]
            entry.text = _INSERTION.sub(" ", entry.text).strip()
            entry.line = entry.line._replace(text=entry.text)
    return added


def _add_speech(
    script: Script, entries: Sequence[TypedLine], asides: bool, remarks: list[Line]
) -> None:
    tables = []
    inline = inline_times(entries)
    speaker = None
    for entry in entries:
        line, text = entry.line, entry.text
        if line.cells:
            tables.append(line)
        elif line.level and not is_signature(line):
            script.heading(line.level, untimed_title(text))
        elif not entry.is_speech or (entry.name is None and not entry.start and is_signature(line)):
            remarks.append(line)
        else:
            if entry.name is not None:
                script.speaker = entry.name or None
                speaker = speaker if asides and line.item else script.speaker
            elif not line.item:
                script.speaker = speaker
            if entry.start:
                script.at(line, entry.start, entry.end)
            speech, *rest = inline.split(text) if inline else [text]
            is_new = line.opens and entry.name is None and not entry.start
            script.say(speech.strip(), apart=line.item or (is_new and not text[:1].islower()))
            for time, speech in zip(rest[::2], rest[1::2], strict=True):
                script.at(line, time)
                script.say(speech.strip())
    script.notes += left_out("of tables", tables) + left_out("that nobody said", remarks)


def _with_table_turns(lines: Sequence[Line]) -> Sequence[Line]:
    """Rewrite rows as typed turns, if the transcript is a table of times, names and speech."""
    rows = {index: line.cells for index, line in enumerate(lines) if line.cells}
    if 2 * sum(len(lines[index].text) for index in rows) <= sum(len(line.text) for line in lines):
        return lines
    is_time = re.compile(rf"[\[(]?{CLOCK}(?: ?[-–] ?{CLOCK})?[\])]?").fullmatch
    turns = {}
    for index, cells in rows.items():
        times = [cell.strip("[]()") for cell in cells[:-1] if is_time(cell)]
        words = [c.rstrip(":：") for c in cells[:-1] if not is_time(c) and not c.isdecimal()]
        if len(words) < 2 and (words or times):
            turns[index] = (" - ".join(times[:2]), "".join(words), cells[-1])
    counts = Counter(name for _, name, _ in turns.values())
    recurring = sum(count for name, count in counts.items() if count > 1)
    outside = sum(
        ": " in line.text[:40] and not is_field(line.text) for line in lines if not line.cells
    )
    if 2 * recurring < len(rows) - 1 or not recurring or outside > 1:
        return lines
    result = list(lines)
    for index, (time, name, speech) in turns.items():
        is_header = (
            index - 1 not in rows and not time and counts[name] == 1 and speech.count(" ") < 3
        )
        if not is_header or ends_sentence(speech):
            text = f"{f'[{time}] ' if time else ''}{f'{name}: ' if name else ''}{speech}"
            result[index] = Line(lines[index].number, text, bold=bool(name))
    return result
