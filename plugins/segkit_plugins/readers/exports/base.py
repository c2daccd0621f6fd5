"""The shared code for exports in which each turn opens with a header of a name and a time."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar

import segkit
from segkit_plugins.readers import names, precedence
from segkit_plugins.readers.documents.line import Line, left_out
from segkit_plugins.readers.lines import opening, read_lines
from segkit_plugins.readers.script import Script

TIME = r"\d{1,3}:\d\d(?::\d\d)?"
NAME_AND_TIME = rf"(?:(?P<name>\S.{{0,119}}?)(?:\s\s|\t)\s*+)?(?P<time>{TIME})"

_SIGNATURES = (
    r"(?i)(?:transcribed|this transcript was generated) by (?:https?://)?\w+\.(?:ai|com|io)/?\.?$"
    r"|[^?!:]{1,80} (?:started|stopped) transcription$"
    r"|(?:transcription|meeting) ended after \d+:\d\d:\d\d\W*$"
    r"|this editable transcript was computer generated"
)


def is_signature(line: Line) -> bool:
    """Whether this is a line that a product adds, such as `Transcribed by https://otter.ai`."""
    text = line.text[:120].lower()
    return ("transcri" in text or "ended" in text) and bool(re.match(_SIGNATURES, line.text))


class BlockReader(segkit.CorpusReader):
    """A reader of turns that each open with a header.

    Attributes:
        header: Matches a whole header line, with the groups `name`, `time` and perhaps `text`.
        example: A header, for messages.
        time_of_day: Whether the times are times of day, which count from the first one.
    """

    header: ClassVar[str]
    example: ClassVar[str]
    time_of_day: ClassVar[bool] = False

    def recognises(self, source: segkit.Source) -> float:
        lines = opening(source)
        headers = self.headers(lines)
        # A header is followed by speech, unlike the rows of an agenda.
        named = [
            index
            for index, match in headers.items()
            if match["name"] and ("text" in match.groupdict() or index + 1 not in headers)
        ]
        if not named:
            return 0.0
        labelled = count_labelled(lines[named[0] :])
        marked_up = any(line.text.startswith(("#", "**", "__")) for line in lines)
        is_regular = len(named) > labelled and (len(named) > 1 or named[0] == 0)
        return precedence.TURN_HEADERS if is_regular and not marked_up else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        lines = read_lines(source)
        headers = self.headers(lines)
        if not self._are_its_own(headers.values(), lines):
            raise source.error(f"holds no line like {self.example!r}")
        first = min(headers)
        script = Script(source, left_out("above the first turn", lines[:first]))
        stems = {match.string[: match.start("time")].rstrip() for match in headers.values()}
        remarks = []
        for index, line in enumerate(lines[first:], first):
            if match := headers.get(index):
                script.speaker = " ".join((match["name"] or "").split()) or None
                script.at(line, match["time"], of_day=self.time_of_day)
                script.say(match.groupdict().get("text") or "")
            elif line.level:
                script.heading(line.level, line.text)
            elif index - 1 in headers and "text" not in headers[index - 1].groupdict():
                script.say(line.text)
            elif index + 1 in headers and names.are_initials(line.text, headers[index + 1]["name"]):
                remarks.append(line)
            elif line.opens and _is_broken(line.text, stems, index == len(lines) - 1):
                cause = f"broken or truncated line {line.text[:60]!r}"
                raise source.error(f"{cause}; expected one like {self.example!r}", line.number)
            elif line.opens and _is_remark(line):
                remarks.append(line)
            else:
                script.say(line.text)
        last = headers.get(len(lines) - 1)
        if last and not last.groupdict().get("text"):
            script.notes.append("the last turn is empty, so the file may be truncated")
        script.notes += left_out("that nobody said", remarks)
        return [script.transcript(overlap=True)]

    def _are_its_own(self, headers: Collection[re.Match[str]], lines: Sequence[Line]) -> bool:
        if headers and "(?P<text>" in self.header:
            return any(match["text"] for match in headers)
        # Lone times between `Name: text` lines are another format.
        return any(m["name"] for m in headers) or len(headers) > count_labelled(lines)

    def headers(self, lines: Sequence[Line]) -> dict[int, re.Match[str]]:
        """The header lines by index. Speech that merely ends in a time is not a header."""
        fits = re.compile(self.header).fullmatch
        matches = {index: match for index, line in enumerate(lines) if (match := fits(line.text))}
        known = names.plausible(match["name"] for match in matches.values())
        headers: dict[int, re.Match[str]] = {}
        for index, match in matches.items():
            in_place = lines[index].opens and index - 1 not in headers
            is_sure = match["name"] in known
            if in_place or is_sure or match.string[0] == "[" or match.groupdict().get("text"):
                headers[index] = match
        return headers


def _is_remark(line: Line) -> bool:
    # Teams' rows that start and stop transcription open with a bold name in every language.
    return (line.bold and ": " not in line.text and len(line.text) < 200) or is_signature(line)


def count_labelled(lines: Sequence[Line]) -> int:
    """The number of lines that open with `Name: `."""
    return sum(names.is_labelled(line.text) for line in lines)


def _is_broken(text: str, stems: set[str], is_last: bool) -> bool:
    """Whether a line begins as a known header does, but has no whole time."""
    stem, _, time = text.rpartition(" ")
    if stem and stem.rstrip() in stems and len(time) < 12 and (":" in time or is_last):
        return time[0].isdigit()
    return is_last and any(stem.startswith(text) for stem in stems)
