"""Finds the cues of a WebVTT or SRT file, however loosely it keeps to either format."""

import re
from itertools import chain

import attrs

import segkit
from segkit_plugins.readers.clock import CLOCK, seconds
from segkit_plugins.readers.documents.line import Line, left_out

HEADER = re.compile(r"\ufeff?(?:WEBVTT(?:\s|$)|(?i:webvtt)$)")
WEBEX_ID = re.compile(r'\d+\s"(.*)"\s\(\d+\)')

_TIMING = re.compile(rf"\[?({CLOCK})\s*-->\s*({CLOCK})(?:\]|(?:\s+\w+:\S+)++$|\s|$)(.*)")
_BROKEN_TIMING = re.compile(
    rf"(?=\S{{0,20}}\d:)[\w:.,-]{{1,24}}\s*+(?:[-–—=]{{1,4}} ?>|→)"
    rf"|\S{{0,24}}\s*+-->\s*+\S{{0,9}}\d:\d"
    rf"|\d+:\d+:\d+[.,]\d+[\s–—-]*+(?:{CLOCK})?$"
)
_EXACT_CLOCK = re.compile(r"\d:\d\d[.,]\d{3}")
_UNPADDED = re.compile(r":-?\d(?!\d)")
_COMMENT = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|X-TIMESTAMP-MAP=")
_DIGITS = re.compile(r"\d+")
# Most lines are spared those patterns by their first character.
_OPENS_HEADER, _OPENS_COMMENT = "Ww\ufeff", "NSRX"


@attrs.define
class Cue:
    """One caption.

    Attributes:
        line: The number of its timing line.
        id: The line above that, or "".
        start: When it appears, in seconds.
        end: When it disappears, in seconds.
        lines: Its lines that are not blank, markup included.
        last_row_blank: A line of spaces follows them, as where a rolling caption has moved up.
    """

    line: int
    id: str
    start: float = 0.0
    end: float = 0.0
    lines: list[str] = attrs.Factory(list)
    last_row_blank: bool = False


def is_timing(line: str) -> bool:
    """Whether a stripped line is a timing line, or was meant as one."""
    match = _TIMING.match(line)
    if _EXACT_CLOCK.search(line):
        return "->" in line and bool(match or _BROKEN_TIMING.match(line))
    # An agenda can hold "10:00 --> 11:00".
    return bool(match and not match[3] and len(_DIGITS.findall(match[1])) > 2)


def read_cues(source: segkit.Source) -> tuple[list[Cue], list[str]]:
    """The cues in the order of the file with their times as written, and notes for the user."""
    parser = _Parser(source)
    parser.parse()
    parser.parse_times()
    return parser.cues, parser.notes


class _Parser:
    def __init__(self, source: segkit.Source):
        self.source = source
        self.cues: list[Cue] = []
        self.notes: list[str] = []
        self._clocks: list[tuple[str, str]] = []
        self._after_header: set[int] = set()
        # Lines above the first cue gather in this one.
        self._cue = Cue(0, "")
        # How many of the cue's last lines a blank line has split from it; None if none has come.
        self._loose: int | None = 0

    def parse(self) -> None:
        skipping = False
        for number, raw in enumerate(self.source.lines(), 1):
            line, cue = raw.strip(), self._cue
            if not line:
                if raw and cue.lines:
                    cue.last_row_blank = True
                # A line of spaces is an empty row of a caption, or a separator typed untidily.
                if not raw or cue.lines or cue.id or skipping:
                    if self._loose:
                        self._check_block(number)
                    self._loose, skipping = 0, False
            elif "-->" in line and (timing := self._timing(line)):
                self._open(timing, number)
                skipping = False
            elif line[0] in _OPENS_HEADER and self._is_header(line):
                self._after_header.add(len(self.cues))
                skipping = True
            elif ":" in line and self._is_broken_timing(line, skipping):
                raise self._broken(line, number)
            elif skipping:
                # With no blank line below the header, the first cue's id lies within it.
                if not self.cues and ":" not in line and _DIGITS.search(line):
                    cue.id = line
            elif self._loose == 0 and line[0] in _OPENS_COMMENT and self._is_comment(line):
                skipping = True
            else:
                cue.lines.append(line)
                if self._loose is not None:
                    self._loose += 1
        self._check_end()

    def _timing(self, line: str) -> re.Match[str] | None:
        match = _TIMING.match(line)
        if match is None:
            return None
        start, end, rest = match.groups()
        start_exact, end_exact = "." in start or "," in start, "." in end or "," in end
        if start_exact and end_exact:
            return match if not rest or line[0] == "[" or self._at_head() else None
        # "10:00 --> 11:00" can be speech.
        return match if start_exact == end_exact and not rest and self._at_head() else None

    def _is_header(self, line: str) -> bool:
        return bool(HEADER.match(line)) and (self._loose == 0 or not self.cues or line == "WEBVTT")

    def _at_head(self) -> bool:
        """Whether this is where a timing line belongs: atop a block, or below its id."""
        return not self.cues or (self._loose is not None and self._loose <= 1)

    def _is_broken_timing(self, line: str, skipping: bool) -> bool:
        may_be = ">" in line or "→" in line or line[0].isdecimal()
        if not (may_be and _BROKEN_TIMING.match(line)):
            return False
        if _EXACT_CLOCK.search(line):
            return True
        awaits_speech = self.cues and not self._cue.lines
        return self._at_head() and not skipping and not awaits_speech

    def _is_comment(self, line: str) -> bool:
        awaits_speech = self.cues and not self._cue.lines and not self._after_header
        is_srt = self.cues and "," in self._clocks[-1][0]
        return bool(_COMMENT.match(line)) and not awaits_speech and not is_srt

    def _broken(self, line: str, number: int) -> segkit.InputError:
        if number > self.source.text.rstrip().count("\n"):
            return self.source.error(f"the file is truncated: it ends in {line[:60]!r}", number)
        return self.source.error(
            f"broken timing line {line[:60]!r}; expected one like 00:01:02.000 --> 00:01:05.500",
            number,
        )

    def _open(self, timing: re.Match[str], number: int) -> None:
        last = self._cue
        name = last.lines.pop() if self._ends_in_id() else ""
        if not self.cues:
            name = name or last.id
            if last.lines:
                self.notes += left_out("above the first cue", [Line(0, t) for t in last.lines])
        start, end, rest = timing.groups()
        self._cue = Cue(number, name, 0.0, 0.0, [rest.strip()] if rest.strip() else [])
        self.cues.append(self._cue)
        self._clocks.append((start, end))
        self._loose = None

    def _ends_in_id(self) -> bool:
        """Whether the last line seen names the cue that opens now, and so is not speech."""
        cue = self._cue
        if not cue.lines:
            return False
        line, only = cue.lines[-1], len(cue.lines) == 1
        if self._loose == 1:
            if cue.id or not only or not self.cues or line.isdecimal():
                return True
            return bool(WEBEX_ID.fullmatch(line))
        if WEBEX_ID.fullmatch(line) or _follows(cue.id, line):
            return True
        if not self.cues or self._loose == 0:
            return not self.cues and line.isdecimal()
        same_shape = _DIGITS.sub("0", line) == _DIGITS.sub("0", cue.id)
        return same_shape and not (only and line.isdecimal())

    def _check_block(self, number: int) -> None:
        """Refuse a block that has the next index and speech, but no timing line."""
        lines, loose = self._cue.lines, self._loose
        if loose and loose > 1 and _follows(self._cue.id, lines[-loose]):
            raise self.source.error("a cue's timing line is missing or broken", number - loose + 1)

    def _check_end(self) -> None:
        cue = self._cue
        if not self.cues:
            raise self.source.error("holds no cue (a line like 00:01:02.000 --> 00:01:05.500)")
        text = self.source.text.rstrip()
        number = text.count("\n") + 1
        if not cue.lines:
            self.notes.append(f"the last cue (line {cue.line}) is empty: is the file truncated?")
            return
        block = text[text.rfind("\n\n") :].split("\n")[2:]
        line = cue.lines[-1]
        if block and block[-1].strip() == line and len(block) <= 2 and len(cue.lines) > len(block):
            is_id = cue.id and (block[0].startswith(cue.id[:8]) or cue.id.startswith(block[0]))
            if is_id or re.fullmatch(r'[\d:.,\s>-]+(?:".*)?', line):
                raise self._broken(line, number)
        if re.search(r"<(?:/?[vc]\b[^<>]{0,200}|/|\d\d:[\d:.]*)$", line[-210:]):
            raise self._broken(line, number)
        self._check_block(number + 1)

    def parse_times(self) -> None:
        whole = _counts_milliseconds(list(chain.from_iterable(self._clocks)))
        for cue, (first, last) in zip(self.cues, self._clocks, strict=True):
            try:
                cue.start = seconds(first, whole_milliseconds=whole)
                cue.end = seconds(last, whole_milliseconds=whole)
            except ValueError as error:
                raise self.source.error(str(error), cue.line) from None
        for index in sorted(self._after_header - {0, len(self.cues)}):
            last_cue, cue = self.cues[index - 1 : index + 1]
            if self._clocks[index - 1] == self._clocks[index] and last_cue.lines == cue.lines:
                cue.lines = []  # A stream repeats the cue that spans two of its parts.


def _follows(index: str, line: str) -> bool:
    numbers = index.isdecimal() and line.isdecimal() and len(index) + len(line) < 20
    return numbers and int(line) == int(index) + 1


def _counts_milliseconds(clocks: list[str]) -> bool:
    """Whether times are unpadded as Teams writes them, where `0:0:2.90` is 2.090 s."""
    joined = " ".join(clocks)
    if not re.search(r"\.(?!\d{3}\b)", joined):
        return False
    has_three = bool(re.search(r"\.\d{3}\b", joined))
    hours = [clock for clock in clocks if clock.count(":") == 2]
    return any(map(_UNPADDED.search, hours)) or (has_three and any(c[1] == ":" for c in hours))
