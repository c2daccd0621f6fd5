"""Finds the speech in a typed document, between its title and notes and its appendices."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import segkit
from segkit_plugins.readers.clock import CLOCK
from segkit_plugins.readers.exports.base import is_signature
from segkit_plugins.readers.freeform import panels
from segkit_plugins.readers.freeform.markdown import document_lines
from segkit_plugins.readers.freeform.speakers import is_field, take_names
from segkit_plugins.readers.freeform.timestamps import (
    Entry,
    inline_times,
    take_stamps,
    untimed_title,
    without_numbers,
)
from segkit_plugins.readers.lines import Line, count_words, ends_sentence, left_out
from segkit_plugins.readers.script import Script

_TRANSCRIPT = re.compile(
    r"(?i)\W*+(?:(?:full|meeting|call|raw) )?(?:trans[ck]ript(?:ion)?|transcripción|转录)\W*+"
)
_NOTES = (
    r"summary|overview|notes|minutes|action items|actions|decisions|next steps|chat(?: log)?"
    r"|(?:key )?takeaways|zusammenfassung|résumé|resumen|摘要"
)
_MATTER = re.compile(
    r"(?i)\W*+(?:meeting |zoom |table of )?(?:attendees|attendance|participants|present|agenda"
    rf"|contents|next meeting.*|links|references|resources|{_NOTES})\W*+"
)
# Fathom's `ACTION ITEM: Ring Bo - WATCH: https://...`, and TurboScribe's notices in any language.
_INSERTION = re.compile(
    r"(?:^|(?<=\s\s))[^\W\da-z][^a-z:]{2,30}: .{0,500}? - [^\W\da-z]{3,20}: https?://\S+"
    r"|\([^()]{0,150}TurboScribe[^()]{0,150}\)"
)
_TITLE_WORDS = 14
# This many words of prose above the first name are an opening talk, and not a preface.
_TALK_WORDS = 40


def read_typed(source: segkit.Source, speakers: bool) -> segkit.Transcript:
    """The transcript in a text, Markdown or Word file."""
    lines, notes = document_lines(source)
    entries = [Entry(line, line.text) for line in _with_table_turns(lines)]
    added = _take_insertions(entries)
    is_panel = panels.take_clock_first(entries) or panels.take_clock_last(entries)
    if not is_panel:
        entries = [Entry(line, line.text) for line in without_numbers([e.line for e in entries])]
        take_stamps(entries)
    if speakers:
        take_names(entries)
    panels.mark_chapters_and_initials(entries, is_panel)
    named = [entry for entry in entries if entry.name is not None]
    # In a transcript that is no list, a bullet with a name is a chat message or a task.
    asides = 2 * sum(entry.line.item for entry in named) < len(named)
    turns = [
        index
        for index, entry in enumerate(entries)
        if (entry.name is not None or (entry.start and not named))
        and not (asides and entry.line.item)
    ]
    first = _first(entries, turns)
    end = _end(entries, max(first, turns[-1]) if turns else first, bool(named))
    script = Script(source, notes + left_out("above the transcript", _lines(entries[:first])))
    _speak(script, entries[first:end], asides, added)
    script.notes += left_out("below the transcript", _lines(entries[end:]))
    return script.transcript()


def _lines(entries: Sequence[Entry]) -> list[Line]:
    return [entry.line for entry in entries if entry.line.text]


def _take_insertions(entries: Sequence[Entry]) -> list[Line]:
    """Remove and return the text that a product put in the middle of the speech."""
    added = []
    for entry in entries:
        if "://" in entry.text or "Scribe" in entry.text:
            added += [entry.line._replace(text=t.strip()) for t in _INSERTION.findall(entry.text)]
            entry.text = _INSERTION.sub(" ", entry.text).strip()
            entry.line = entry.line._replace(text=entry.text)
    return added


def _speak(script: Script, entries: Sequence[Entry], asides: bool, remarks: list[Line]) -> None:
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


def _first(entries: Sequence[Entry], turns: Sequence[int]) -> int:
    """Where the speech begins, with the headings just above it."""
    marked = next(
        (
            index + 1
            for index, entry in enumerate(entries[: turns[-1] if turns else -1])
            if _is_label(entry, _TRANSCRIPT)
        ),
        0,
    )
    # A heading called "Transcript" that comes after most turns is a topic.
    if 2 * sum(turn < marked for turn in turns) > len(turns) or (
        not turns and marked and not entries[marked - 1].line.level and marked > 5
    ):
        marked = 0
    first = _after_front_matter(entries, marked, bool(turns))
    turn = next((turn for turn in turns if turn >= marked), None)
    if turn is not None and (turn < first or not (marked or _is_speech(entries, first, turn))):
        first = _opening_talk(entries, first, turn)
    while first > marked and entries[first - 1].start and not entries[first - 1].text:
        first -= 1
    levels = Counter(entry.line.level for entry in entries[first:] if entry.line.level)
    while first > marked and _opens_topic(entries[first - 1], first == 1, levels):
        first -= 1
        if entries[first].line.level <= min(levels) or not entries[first - 1].line.level:
            break
    return first


def _opening_talk(entries: Sequence[Entry], first: int, turn: int) -> int:
    """Where a long speech without a name begins above the first turn, or else that turn."""
    start, in_notes, paragraph = turn, False, first
    for index, entry in enumerate(entries[:turn]):
        line = entry.line
        is_label = line.level or _is_label(entry, _MATTER)
        if is_label and re.search(f"(?i){_NOTES}", entry.text):
            start, in_notes = turn, True
        elif is_label:
            in_notes &= line.level > 2
        if is_label or line.item or line.cells or is_field(entry.text) or index < first:
            paragraph = index + 1
            continue
        paragraph = index if line.opens else paragraph
        if not in_notes and (ends_sentence(entry.text) or len(entry.text) > 100):
            start = min(start, paragraph)
    prose = " ".join(e.text for e in entries[start:turn] if not (e.line.item or e.line.cells))
    return start if count_words(prose) >= _TALK_WORDS else turn


def _opens_topic(entry: Entry, is_first: bool, levels: Counter[int]) -> bool:
    level = entry.line.level
    if not level or not levels or is_field(entry.text):
        return False
    return level in levels or (not is_first and level > 1)


def _is_label(entry: Entry, pattern: re.Pattern[str]) -> bool:
    """Whether a line is a heading, or stands as one, with one of these titles."""
    text = entry.text
    is_heading = entry.line.level or (entry.line.opens and not ends_sentence(text))
    return bool(is_heading and entry.name is None and len(text) < 80 and pattern.fullmatch(text))


def _after_front_matter(entries: Sequence[Entry], first: int, has_turns: bool) -> int:
    """The first line that is no title, field, table, or part of an agenda or list of people."""
    closers = [e for e, below in pairwise(entries) if below.line.opens]
    closers = [e for e in [*closers, *entries[-1:]] if not e.line.level and not e.line.item]
    # Without sentence marks, a short first line is as likely speech as a title.
    punctuated = has_turns or 2 * sum(ends_sentence(e.text) for e in closers) >= len(closers)
    in_list = False
    for index, entry in enumerate(entries[first:], first):
        line = entry.line
        if entry.name is not None or (entry.start and not in_list):
            return index
        if line.level or line.cells or _is_label(entry, _MATTER):
            in_list = _is_label(entry, _MATTER)
            continue
        is_short = len(entry.text) < 100 and entry.text.count(" ") < _TITLE_WORDS
        if (in_list and line.item) or is_signature(line):
            continue
        if is_field(entry.text) and (is_short or has_turns) and index + 1 < len(entries):
            continue
        below = entries[index + 1] if index + 1 < len(entries) else None
        alone = below and (below.line.opens or below.name or below.start or is_field(below.text))
        is_title = punctuated and is_short and not ends_sentence(entry.text) and not line.item
        is_title &= has_turns or " " in entry.text or not entry.text.isascii()
        is_topical = index and entries[index - 1].line.level > 1 and not in_list
        if not (is_title and alone and not is_topical and entry.text[-1:] not in ",，"):
            return index
    return len(entries)


def _is_speech(entries: Sequence[Entry], first: int, turn: int) -> bool:
    """Whether the text between the front matter and the first turn is speech without a name."""
    between = entries[first:turn]
    if any(_is_label(entry, _MATTER) for entry in entries[:turn]) and not _in_topic(entries, first):
        return False
    if not any(ends_sentence(entry.text) or len(entry.text) > 100 for entry in between):
        return any(entry.start for entry in between) and not any(e.line.item for e in between)
    outweighs = sum(len(e.text) for e in between) > sum(len(e.text) for e in entries[turn:])
    is_plain = not any(e.line.level or e.line.cells or is_field(e.text) for e in between)
    is_timed = bool(between and between[0].start)
    return outweighs or is_timed or (is_plain and first == 0) or _in_topic(entries, first)


def _in_topic(entries: Sequence[Entry], index: int) -> bool:
    """Whether a line is right below a heading of the kind that later parts the transcript."""
    if not index or not (level := entries[index - 1].line.level):
        return False
    is_matter = _is_label(entries[index - 1], _MATTER) or is_field(entries[index - 1].text)
    return not is_matter and any(entry.line.level == level for entry in entries[index:])


def _end(entries: Sequence[Entry], last_turn: int, has_speakers: bool) -> int:
    """Where the sections begin that follow the speech, such as a list of those present."""
    end = len(entries)
    for index in range(len(entries) - 1, last_turn, -1):
        entry = entries[index]
        is_matter = _is_label(entry, _MATTER)
        if not (entry.line.level or is_matter):
            continue
        if not entry.line.level and not (index + 1 < end and entries[index + 1].line.item):
            continue
        section = entries[index + 1 : end]
        is_list = all(e.line.item or e.line.cells for e in section)
        is_bare = is_list and not any(ends_sentence(e.text) for e in section)
        if entry.line.level:
            is_appendix = (is_matter or is_bare) if has_speakers else (is_matter and is_list)
            if section and not is_appendix:
                break
            end = index
        elif is_list:
            end = index
        else:
            break
    return end


def _with_table_turns(lines: Sequence[Line]) -> Sequence[Line]:
    """Rows of a time, a name and speech as typed turns, if the transcript is such a table."""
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
