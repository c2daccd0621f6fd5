"""Reads the text exports of Zoom, Otter and Rev AI."""

from collections.abc import Sequence

import attrs

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.documents.line import Line
from segkit_plugins.readers.exports.base import NAME_AND_TIME, TIME, BlockReader, count_labelled
from segkit_plugins.readers.lines import opening


@attrs.frozen
class ZoomCaptions(BlockReader):
    """Reads the captions that Zoom saves during a meeting. Times count from the first one."""

    header = r"\[(?P<name>.{0,120})\]\s++(?P<time>\d\d?:\d\d:\d\d(?: ?[AaPp][Mm])?)"
    example = "[Name] 14:59:45"
    time_of_day = True

    def recognises(self, source: segkit.Source) -> float:
        lines = opening(source)
        headers = self.headers(lines)
        return precedence.EXPORT if _open_most_turns(list(headers), lines) else 0.0


@attrs.frozen
class Otter(BlockReader):
    """Reads Otter's text and Word exports."""

    header = NAME_AND_TIME
    example = "Name  0:03"


@attrs.frozen
class RevText(BlockReader):
    """Reads Rev AI's text output."""

    header = rf"(?![\d.]+\s)(?P<name>\S.{{0,119}}?)\s\s++(?P<time>{TIME})(?:\s\s++(?P<text>.+))?"
    example = "Speaker 0    00:00:01    speech"

    def recognises(self, source: segkit.Source) -> float:
        lines = opening(source)
        turns = [index for index, match in self.headers(lines).items() if match["text"]]
        return precedence.TURN_ROWS if _open_most_turns(turns, lines) else 0.0


def _open_most_turns(headers: Sequence[int], lines: Sequence[Line]) -> bool:
    """Whether the headers are the file's way to open a turn, and not a quotation in it."""
    if not headers or (len(headers) == 1 and headers[0] > 2):
        return False
    body = lines[headers[0] :]
    others = max(sum(line.opens for line in body), count_labelled(body))
    return 3 * len(headers) >= others
