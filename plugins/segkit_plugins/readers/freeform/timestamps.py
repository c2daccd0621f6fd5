"""Finds the times that people type into a transcript, and tells them from times that are said."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

import attrs

from segkit_plugins.readers import names
from segkit_plugins.readers.clock import parse_time
from segkit_plugins.readers.documents.line import Line, ends_sentence

_DATE = r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?)(?:T|,? )"
_FRAMES = r"\d\d[:;]\d\d[:;]\d\d[:;]\d{2,3}"
_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6}(?![\d:]))?(?: ?[AaPp][Mm]\b)?"
_HOURS, _MINUTES = r"\d\d?(?:h|小时|時間)", r"\d{1,3}(?:min|m|分)"
_SECONDS = r"\d{1,5}(?:\.\d{1,3})?(?:s|秒)"
_TWO_UNITS = rf"(?:{_HOURS} ?)?{_MINUTES} ?{_SECONDS}|{_HOURS} ?(?:{_MINUTES}|{_SECONDS})"
# These may as well be speech: one unit, either end of `3.5 - 7.0`, and Unix time in brackets.
_DOUBTFUL = (
    rf"(?:{_HOURS}|{_MINUTES}|{_SECONDS})(?![a-z])|(?<=\[)1\d{{9}}(?:\.\d{{1,6}})?(?=\])"
    r"|\d{1,5}\.\d{1,3}(?= ?(?:[-–]|--?>) ?\d+\.\d)|(?:(?<=[-–>])|(?<=[-–>] ))\d{1,5}\.\d{1,3}"
)
_TIME = rf"(?:{_FRAMES}|{_DATE}{_CLOCK}(?:Z|[+-]\d\d:\d\d(?!:))?|{_CLOCK}|{_TWO_UNITS}|{_DOUBTFUL})"
_SPELT_DATE = r"(?:[A-Z][a-z]{2,8}\.? \d\d?,?|\d\d?\.? [^\W\d]{3,9}) \d{4},? (?:at )?"
_SPAN = (
    rf"(?:{_SPELT_DATE})?(?P<start>{_TIME})(?: ?(?:[-–—,]|--?>) ?(?P<end>{_TIME}))?(?: UTC| GMT)?"
)
_NAME = r"(?P<name>[^\s\d\[(][^:：\[]{0,79}?)"
_GAP = r"\s*+(?:[-–—|:]\s++|[:：]$|：)?"
_BEFORE_TIME = r"(?:(?: [-–—|•@]|[,:\]])?\s++|(?<=[^\W\d]))"
# The ways to stamp a line, in the order that they are tried.
_FORMS = {
    "before": rf"[\[(（【#]{_SPAN}[\])）】#]{_GAP}",
    "within": rf"\[{_NAME} {_SPAN}\]{_GAP}",
    "after": rf"(?:\[(?=[^\[\]]*\]:? *[\[(（]))?{_NAME}\]?[:：]? *+[\[(（]{_SPAN}[\])）]{_GAP}",
    "bare": rf"@?{_SPAN}(?:(?!\S*\w)|(?=[A-Z][a-z ']|[\u3041-\u9fff])(?![時时分点])){_GAP}",
    "header": rf"\[?{_NAME}{_BEFORE_TIME}{_SPAN}(?:[:：](?:\s++|$)|$|\s\s++)",
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _FORMS.items()}
_CLOCK_LIKE = re.compile(r"\d(?:[:;]\d\d|[hms]\b|[hm]\d|min\b|[秒分]|\.\d+ ?[-–]|\d{9})")
_TITLE_TIME = re.compile(rf"^[\[(]{_SPAN}[\])] ?")
_TITLE_END_TIME = re.compile(rf" ?[\[(]{_SPAN}[\])]$")
_DATED = re.compile(f"{_DATE}|{_SPELT_DATE}")
_NOISE = re.compile(r"(?i)inaudible|unintelligible|cross ?talk")

# The form and the match of each line that may hold a stamp, by index.
_Found = dict[int, tuple[str, re.Match[str]]]

_NUMBER = re.compile(r"[\[(#A-Z]?(\d{1,5})(?:[.):\]]\s*+(?=\D)|[.)\]]?\s++(?![:：])|$)")


@attrs.define
class TypedLine:
    """A line of a typed document, with the name and the time that were taken off it.

    Attributes:
        line: The line as read.
        text: What is left of it.
        name: Its speaker. It is `names.UNKNOWN` for an unknown one, and None if there is no label.
        start: Its time, as typed.
        end: The end of its span, as typed.
        is_speech: False for a line that a product added.
    """

    line: Line
    text: str
    name: str | None = None
    start: str | None = None
    end: str | None = None
    is_speech: bool = True


def untimed_title(title: str) -> str:
    """A heading without the time in brackets that may open or close it."""
    return _TITLE_END_TIME.sub("", _TITLE_TIME.sub("", title))


def inline_times(entries: Sequence[TypedLine]) -> re.Pattern[str] | None:
    """The pattern that splits speech at the times within it, if the document has such times."""
    # `(3:16)` is a time only in a document that opens its lines that way.
    round_too = any(e.start and e.line.text.startswith(f"({e.start})") for e in entries)
    time = rf"\d\d?(?::\d\d){{1,3}}(?:\.\d{{1,3}})?|{_TWO_UNITS}"
    pattern = re.compile(rf"[\[#{'(' * round_too}]({time})(?:[\])]|(?:-\d)?#)")
    count = sum(len(pattern.findall(entry.text)) + bool(entry.start) for entry in entries)
    return pattern if count > 1 else None


def without_numbers(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines without the running numbers that some transcripts give their turns or lines."""
    found = {i: match for i, line in enumerate(lines) if (match := _NUMBER.match(line.text))}
    rests = {i: lines[i]._replace(text=lines[i].text[match.end() :]) for i, match in found.items()}
    steps = {j for i, j in pairwise(found) if int(found[j][1]) == int(found[i][1]) + 1}
    # A number on a line of its own belongs to the line below it.
    opened = {i: r if r.text else lines[min(i + 1, len(lines) - 1)] for i, r in rests.items()}
    turns = {i for i, line in opened.items() if names.is_labelled(line.text) or _stamp(line)}
    speakers = {names.prefix_of(opened[i].text).speaker for i in turns}
    if len(speakers) == len(turns) and not all(_stamp(opened[i]) for i in turns):
        return lines  # A numbered list, since no name recurs.
    if len(turns) < 2 or 2 * len(steps) < len(found):
        return lines
    if len(turns) < 0.6 * sum(names.is_labelled(line.text) for line in lines):
        return lines
    numbered = found if len(found) > 0.8 * len(lines) else turns
    result = (rests[index] if index in numbered else line for index, line in enumerate(lines))
    return [line for line in result if line.text or line.level]


def take_stamps(entries: Sequence[TypedLine]) -> None:
    """Move each line's time, and any name that stands before the time, out of its text."""
    lines = [entry.line for entry in entries]
    found = {i: stamp for i, line in enumerate(lines) if (stamp := _stamp(line))}
    # A date or two among other times tell when the meeting was.
    dated = [i for i, (_, match) in found.items() if _DATED.search(match[0])]
    if len(dated) < max(3, len(found) / 2) and len(dated) < len(lines):
        found = {index: stamp for index, stamp in found.items() if index not in dated}
    found = _without_doubtful(found, len(lines))
    # Headings that are mostly times, alone or after recurring names, open turns and not topics.
    headings = [index for index, line in enumerate(lines) if line.level]
    timed = [i for i in headings if i in found and found[i][1].end() == len(lines[i].text)]
    titles = Counter(found[index][1].groupdict().get("name") for index in timed)
    if 2 * sum(n for title, n in titles.items() if n > 1 or not title) < len(timed):
        timed = []
    for index in set(headings) - set(timed if 2 * len(timed) >= len(headings) else ()):
        found.pop(index, None)
    for index in _stamped_lines(found, lines):
        entry, match = entries[index], found[index][1]
        entry.line = entry.line._replace(level=0)
        entry.text, entry.name = entry.text[match.end() :], match.groupdict().get("name")
        entry.start, entry.end = match["start"], match["end"]


def _without_doubtful(found: _Found, lines: int) -> _Found:
    """Drop times such as `(0.5s)`, which can be a pause, unless they rise through the file."""
    starts = {index: match["start"] for index, (_, match) in found.items()}
    if any(re.fullmatch(_TWO_UNITS, start) for start in starts.values()):
        return found
    doubtful = {index for index, start in starts.items() if not re.search("[:;]", start)}
    # "60s music" and "5m of rope" open with a whole number that nothing sets apart.
    apart = {i for i in doubtful if "." in starts[i] or _kind(*found[i], Counter()) == "sure"}
    rises = sum(earlier < later for earlier, later in pairwise(_times(apart, found).values()))
    if rises > 1 and rises >= 0.8 * (len(apart) - 1) and 10 * len(apart) >= lines:
        doubtful -= apart
    return {index: stamp for index, stamp in found.items() if index not in doubtful}


def _stamp(line: Line) -> tuple[str, re.Match[str]] | None:
    if line.cells or not _CLOCK_LIKE.search(line.text, 0, 100):
        return None
    matches = ((form, pattern.match(line.text)) for form, pattern in _PATTERNS.items())
    return next(((form, match) for form, match in matches if match), None)


def _stamped_lines(found: _Found, lines: Sequence[Line]) -> list[int]:
    """The indexes of the lines whose time is a timestamp, judging by the whole file."""
    counts = Counter(match.groupdict().get("name") for _, match in found.values())
    kinds: dict[str | None, list[int]] = defaultdict(list)
    for index, (form, match) in found.items():
        kinds[_kind(form, match, counts)].append(index)
    sure, lone, bare = kinds["sure"], kinds["lone"], kinds["bare"]
    # "Lunch 12:30" can be a row of an agenda. Real headers are many, and speech follows each.
    rows = {i for i in kinds["header"] if found[i][1].end() == len(lines[i].text)}
    headers = [i for i in kinds["header"] if not {i, i + 1} <= rows or len(rows) == len(lines)]
    # A time with AM or PM among times without it tells when the meeting was.
    elapsed = [index for index in headers if found[index][1]["start"][-1].isdigit()]
    headers = elapsed if 2 * len(elapsed) > len(headers) else headers
    stamped = {*rows, *bare}
    others = (line for index, line in enumerate(lines) if index not in stamped)
    labelled = sum(names.is_labelled(line.text) for line in others) if headers or bare else 0
    if len(headers) > max(1, labelled, len(sure)):
        sure += headers
    elif sure:
        sure += [index for index in headers if counts[found[index][1]["name"]] > 1]
    # A lone "10:30" can be an answer, unless lone times are how the file is stamped.
    sure += [i for i in lone if len(lone) > max(1, len(sure)) or lines[i].text.count(":") > 1]
    if bare and sure and 2 * len(sure) >= labelled:
        sure += _in_step(bare, sure, found)
    elif len(bare) > max(1, labelled):
        sure += _captions(bare, found, lines)
    is_stray = len(sure) == 1 and sure[0] > 2 and sure[0] not in lone
    return [] if is_stray else sure


def _kind(form: str, match: re.Match[str], counts: Counter[str | None]) -> str | None:
    """Whether a time is a `sure` stamp, in a `header`, `lone` on its line, `bare`, or speech."""
    name, rest = match.groupdict().get("name"), match.string[match.end() :]
    if name is None:
        return "sure" if form == "before" or names.is_labelled(rest) else "bare" if rest else "lone"
    if ends_sentence(name) or _NOISE.match(name) or (names.is_clause(name) and counts[name] < 2):
        return None
    has_colon = match[0].rstrip()[-1] in ":：" or match[0][len(name)] in ":："
    if not (counts[name] > 1 or has_colon or names.looks_like_name(name)):
        return None
    return "sure" if form != "header" and (has_colon or not rest) else "header"


def _times(indexes: Iterable[int], found: _Found) -> dict[int, float]:
    times = {}
    for index in sorted(indexes):
        with suppress(ValueError):
            times[index] = parse_time(found[index][1]["start"]).amount
    return times


def _longest_rise(values: dict[int, float]) -> list[int]:
    """The keys of the longest subsequence that never falls. A tie goes to the earlier one."""
    heads: list[float] = []
    keys: list[int] = []
    following: dict[int, int | None] = {}
    for key in reversed(values):
        length = bisect_right(heads, -values[key])
        following[key] = keys[length - 1] if length else None
        heads[length : length + 1], keys[length : length + 1] = [-values[key]], [key]
    kept, at = [], keys[-1] if keys else None
    while at is not None:
        kept.append(at)
        at = following[at]
    return kept


def _captions(bare: Sequence[int], found: _Found, lines: Sequence[Line]) -> list[int]:
    """The lines that open with a rising time, if they run through the text, unlike an agenda."""
    if all(found[index][1]["start"].count(":") > 1 for index in bare[:2]):
        bare = [index for index in bare if found[index][1]["start"].count(":") > 1]
    if len(bare) > max(3, 0.8 * len(lines)):
        return list(bare)  # Every line is stamped, even if the clock restarts or passes midnight.
    rising = _longest_rise(_times(bare, found))
    if len(rising) < 2 or not (lines[rising[0]].opens or len(rising) > 2):
        return []
    spread = rising[-1] - rising[0] + 1
    paragraphs = sum(line.opens for line in lines[rising[0] :])
    is_dense = 4 * len(rising) >= spread or 2 * len(rising) >= paragraphs > 1
    return rising if is_dense and 2 * spread >= len(lines) - rising[0] else []


def _in_step(bare: Sequence[int], sure: Sequence[int], found: _Found) -> list[int]:
    """The bare times that are spelt as the stamps are, and that rise along with them."""
    spellings = {
        len(found[i][1]["start"])
        for i in sure
        if found[i][0] == "bare" and found[i][1].end() < found[i][1].endpos
    }
    alike = [index for index in bare if len(found[index][1]["start"]) in spellings]
    times = _times([*alike, *sure], found)
    rising = _longest_rise(times)
    # After the last stamp, the next is at most ten minutes on.
    last, certain = max(sure), set(sure)
    steps = (j for i, j in pairwise(rising) if j < last or times[j] - times[i] <= 600)
    return [index for index in steps if index not in certain]
