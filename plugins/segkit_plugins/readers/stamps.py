"""Finds the times that people type into a transcript, and tells them from times that are said."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import attrs

from segkit_plugins.readers import names
from segkit_plugins.readers.clock import seconds
from segkit_plugins.readers.lines import Line, ends_sentence

_TIME = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3}(?![\d:]))?(?: ?[AaPp][Mm]\b)?"
_SPAN = rf"(?P<start>{_TIME})(?: ?(?:[-–—,]|--?>) ?(?P<end>{_TIME}))?"
_NAME = r"(?P<name>[^\s\d\[(][^:：\[]{0,79}?)"
_GAP = r"\s*+(?:[-–—|:]\s++|[:：]$|：)?"
# In the order that they are tried. The first three cannot be speech.
_FORMS = {
    "before": rf"[\[(（【#]{_SPAN}[\])）】#]{_GAP}",
    "within": rf"\[{_NAME} {_SPAN}\]{_GAP}",
    "after": rf"{_NAME}[:：]? *+[\[(（]{_SPAN}[\])）]{_GAP}",
    "bare": rf"{_SPAN}(?!\S*\w){_GAP}",
    "header": rf"{_NAME}(?: [-–—|•@]|,)?\s++{_SPAN}(?:[:：](?:\s++|$)|$|\s\s++)",
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _FORMS.items()}
_CLOCK_LIKE = re.compile(r"\d:\d\d")
_TITLE_TIME = re.compile(rf"^[\[(]{_SPAN}[\])] ?")
_TITLE_END_TIME = re.compile(rf" ?[\[(]{_SPAN}[\])]$")

INLINE = re.compile(r"\[(\d{1,2}:\d\d(?::\d\d)?(?:\.\d{1,3})?)\]")


@attrs.define
class Entry:
    """A line, and what has been taken off its front.

    Attributes:
        line: The line as read.
        text: What is left of it.
        name: Its speaker: `names.UNKNOWN` for nobody in particular, None if it names none.
        start: Its time, as typed.
        end: The end of its span, as typed.
    """

    line: Line
    text: str
    name: str | None = None
    start: str | None = None
    end: str | None = None


def untimed_title(title: str) -> str:
    """A heading without the time in brackets that may open or close it."""
    return _TITLE_END_TIME.sub("", _TITLE_TIME.sub("", title))


def take_stamps(lines: Sequence[Line]) -> list[Entry]:
    """Each line without its time, nor a name that stands before the time."""
    entries = [Entry(line, line.text) for line in lines]
    found = {i: stamp for i, line in enumerate(lines) if (stamp := _stamp(line))}
    # Headings that are only times, as in Meet, part no topics; a few among others do.
    headings = [index for index, line in enumerate(lines) if line.level]
    timed = [i for i in headings if i in found and found[i][1].end() == len(lines[i].text)]
    timed = [index for index in timed if not found[index][1].groupdict().get("name")]
    for index in set(headings) - set(timed if 2 * len(timed) >= len(headings) else ()):
        found.pop(index, None)
    believed = _believed(found, lines)
    for index in believed:
        entry, match = entries[index], found[index][1]
        entry.line = entry.line._replace(level=0)
        entry.text, entry.name = entry.text[match.end() :], match.groupdict().get("name")
        entry.start, entry.end = match["start"], match["end"]
    return entries


def _stamp(line: Line) -> tuple[str, re.Match[str]] | None:
    if line.cells or not _CLOCK_LIKE.search(line.text, 0, 100):
        return None
    matches = ((form, pattern.match(line.text)) for form, pattern in _PATTERNS.items())
    return next(((form, match) for form, match in matches if match), None)


def _believed(found: dict[int, tuple[str, re.Match[str]]], lines: Sequence[Line]) -> list[int]:
    """The lines whose time is a stamp. The whole file decides."""
    counts = Counter(match.groupdict().get("name") for _, match in found.values())
    sure, bare, headers = [], [], []
    for index, (form, match) in found.items():
        name, rest = match.groupdict().get("name"), match.string[match.end() :]
        if name is not None:
            is_name = counts[name] > 1 or names.looks_like_name(name)
            has_colon = match[0].rstrip().endswith((":", "：")) or match[0][len(name)] in ":："
            is_noise = form == "within" and name.lower().startswith(("inaud", "cross", "unint"))
            if is_noise or ends_sentence(name) or not (is_name or has_colon):
                continue
            if names.is_clause(name) and counts[name] < 2:
                continue
            (sure if form != "header" and (has_colon or not rest) else headers).append(index)
        elif form == "before" or _is_named(rest):
            sure.append(index)
        elif rest:
            bare.append(index)
        elif not (index and lines[index - 1].text.endswith(":")):
            sure.append(index)
    # "Lunch 12:30" can be an agenda's row: turns are many, and speech follows each.
    turns = [i for i in headers if i + 1 not in found or found[i][1].end() < len(lines[i].text)]
    labelled = sum(_is_named(line.text) for line in lines) if turns or bare else 0
    if len(turns) > max(1, labelled) or (turns and len(sure) > len(turns)):
        sure += turns
    if bare:
        if sure and 2 * len(sure) >= labelled:
            sure += _in_step(bare, sure, found)
        elif len(bare) > max(1, labelled) and _are_captions(bare, lines):
            sure += bare
    return sure if len(sure) > 1 or min(sure, default=0) < 3 else []


def _is_named(text: str) -> bool:
    name = names.prefix_of(text).speaker
    return bool(names.machine_label(text) or (name and not names.is_clause(name)))


def _are_captions(bare: Sequence[int], lines: Sequence[Line]) -> bool:
    """Whether leading times run through the text, and are not an agenda above it."""
    paragraphs = sum(line.opens for line in lines[bare[0] :])
    spread = bare[-1] - bare[0] + 1
    return 2 * spread >= len(lines) - bare[0] and (
        4 * len(bare) >= spread or len(bare) >= paragraphs
    )


def _in_step(
    bare: Sequence[int], sure: Sequence[int], found: dict[int, tuple[str, re.Match[str]]]
) -> list[int]:
    """The bare times that are spelt as the stamps are, and lie between their neighbours."""
    times = {}
    for index in sorted([*bare, *sure]):
        with suppress(ValueError):
            times[index] = seconds(found[index][1]["start"])
    certain = set(sure)
    ceilings, ceiling = {}, None
    for index in reversed(times):
        ceilings[index] = ceiling
        if index in certain:
            ceiling = times[index]
    kept, last = [], None
    for index, time in times.items():
        if index not in certain:
            if last is None or not _is_alike(found[last], found[index]):
                continue
            # After the last stamp, the next is at most ten minutes on.
            ceiling = ceilings[index]
            if not times[last] <= time <= (times[last] + 600 if ceiling is None else ceiling):
                continue
            kept.append(index)
        last = index
    return kept


def _is_alike(stamp: tuple[str, re.Match[str]], other: tuple[str, re.Match[str]]) -> bool:
    has_speech = stamp[1].end() < len(stamp[1].string)
    return stamp[0] == other[0] and has_speech and len(stamp[1]["start"]) == len(other[1]["start"])
