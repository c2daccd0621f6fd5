"""Finds where the speech of a typed document begins and ends, among titles, notes and lists."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from segkit_plugins.readers.documents.line import count_words, ends_sentence
from segkit_plugins.readers.exports.base import is_signature
from segkit_plugins.readers.freeform.speakers import is_field
from segkit_plugins.readers.freeform.timestamps import (
    TypedLine,
)

_TRANSCRIPT = re.compile(
    r"(?i)\W*+(?:(?:full|meeting|call|raw) )?(?:trans[ck]ript(?:ion)?|transcripción|转录)\W*+"
)
_NOTES = (
    r"summary|overview|notes|minutes|action items|actions|decisions|next steps|chat(?: log)?"
    r"|(?:key )?takeaways|zusammenfassung|résumé|resumen|摘要"
)
_SECTION_TITLE = re.compile(
    r"(?i)\W*+(?:meeting |zoom |table of )?(?:attendees|attendance|participants|present|agenda"
    rf"|contents|next meeting.*|links|references|resources|{_NOTES})\W*+"
)
_TITLE_WORDS = 14
# This many words of prose above the first name are an opening talk, and not a preface.
_TALK_WORDS = 40


def speech_start(entries: Sequence[TypedLine], turns: Sequence[int]) -> int:
    """The index of the first line of speech, or of the topic headings just above it."""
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


def _opening_talk(entries: Sequence[TypedLine], first: int, turn: int) -> int:
    """The index at which a long talk without a name begins. If there is none, it is `turn`."""
    start, in_notes, paragraph = turn, False, first
    for index, entry in enumerate(entries[:turn]):
        line = entry.line
        is_label = line.level or _is_label(entry, _SECTION_TITLE)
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


def _opens_topic(entry: TypedLine, is_first: bool, levels: Counter[int]) -> bool:
    level = entry.line.level
    if not level or not levels or is_field(entry.text):
        return False
    return level in levels or (not is_first and level > 1)


def _is_label(entry: TypedLine, pattern: re.Pattern[str]) -> bool:
    """Whether a line serves as a heading and its text matches the pattern."""
    text = entry.text
    is_heading = entry.line.level or (entry.line.opens and not ends_sentence(text))
    return bool(is_heading and entry.name is None and len(text) < 80 and pattern.fullmatch(text))


def _after_front_matter(entries: Sequence[TypedLine], first: int, has_turns: bool) -> int:
    """The index of the first line that is not a title, field, table, agenda or list of people."""
    closers = [e for e, below in pairwise(entries) if below.line.opens]
    closers = [e for e in [*closers, *entries[-1:]] if not e.line.level and not e.line.item]
    # Without sentence marks, a short first line is as likely to be speech as a title.
    punctuated = has_turns or 2 * sum(ends_sentence(e.text) for e in closers) >= len(closers)
    in_list = False
    for index, entry in enumerate(entries[first:], first):
        line = entry.line
        if entry.name is not None or (entry.start and not in_list):
            return index
        if line.level or line.cells or _is_label(entry, _SECTION_TITLE):
            in_list = _is_label(entry, _SECTION_TITLE)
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


def _is_speech(entries: Sequence[TypedLine], first: int, turn: int) -> bool:
    """Whether the text between the front matter and the first turn is speech without a name."""
    between = entries[first:turn]
    if any(_is_label(entry, _SECTION_TITLE) for entry in entries[:turn]) and not _in_topic(
        entries, first
    ):
        return False
    if not any(ends_sentence(entry.text) or len(entry.text) > 100 for entry in between):
        return any(entry.start for entry in between) and not any(e.line.item for e in between)
    outweighs = sum(len(e.text) for e in between) > sum(len(e.text) for e in entries[turn:])
    is_plain = not any(e.line.level or e.line.cells or is_field(e.text) for e in between)
    is_timed = bool(between and between[0].start)
    return outweighs or is_timed or (is_plain and first == 0) or _in_topic(entries, first)


def _in_topic(entries: Sequence[TypedLine], index: int) -> bool:
    """Whether a line is right below a heading of the level that later divides the transcript."""
    if not index or not (level := entries[index - 1].line.level):
        return False
    is_section = _is_label(entries[index - 1], _SECTION_TITLE) or is_field(entries[index - 1].text)
    return not is_section and any(entry.line.level == level for entry in entries[index:])


def speech_end(entries: Sequence[TypedLine], last_turn: int, has_speakers: bool) -> int:
    """The index of the first section that follows the speech, such as a list of attendees."""
    end = len(entries)
    for index in range(len(entries) - 1, last_turn, -1):
        entry = entries[index]
        is_section = _is_label(entry, _SECTION_TITLE)
        if not (entry.line.level or is_section):
            continue
        if not entry.line.level and not (index + 1 < end and entries[index + 1].line.item):
            continue
        section = entries[index + 1 : end]
        is_list = all(e.line.item or e.line.cells for e in section)
        is_bare = is_list and not any(ends_sentence(e.text) for e in section)
        if entry.line.level:
            is_appendix = (is_section or is_bare) if has_speakers else (is_section and is_list)
            if section and not is_appendix:
                break
            end = index
        elif is_list:
            end = index
        else:
            break
    return end
