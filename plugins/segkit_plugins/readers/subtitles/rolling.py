"""Removes the repeats from captions that show the same words in several cues."""

from collections.abc import Sequence
from itertools import pairwise

from segkit_plugins.readers.subtitles.cues import Cue

# A cue of fewer seconds than this holds no new speech. It only moves the finished line up.
_FLASH = 0.1


def unroll(cues: Sequence[Cue]) -> None:
    """Keep each line of rolling captions only in the first cue that shows it.

    In rolling captions, a line appears at the bottom and then moves up in the next cue. Other
    captions are left as they are. A repeat is known by its position as well as its text, because
    people also repeat themselves. The markup must already have been removed from the cues.
    """
    if not _are_rolling(cues):
        return
    live = any(len(cue.lines) > 2 for cue in cues)
    shown: list[str] = []
    writing: Cue | None = None
    for cue in cues:
        lines = cue.lines
        if _only_holds(shown, cue):
            cue.lines, writing = [], None
        elif live and writing and _extends(shown, lines):
            writing.lines[-1], writing.end = lines[-1], max(writing.end, cue.end)
            cue.lines = []
        else:
            cue.lines = lines[_overlap(shown, lines) :]
            writing = cue if lines else None
        shown = lines


def drop_highlights(cues: Sequence[Cue]) -> None:
    """Keep one of the cues in which Whisper repeats a caption to underline each word in turn."""
    kept: Cue | None = None
    caption, underlined = "", -1
    for cue in cues:
        text = "\n".join(cue.lines)
        place, plain = text.find("<u>"), text.replace("<u>", "").replace("</u>", "")
        moves_on = place > underlined >= 0 or place < 0 <= underlined
        if kept and plain == caption and moves_on and abs(cue.start - kept.end) < _FLASH:
            kept.end, cue.lines = max(kept.end, cue.end), []
            underlined = max(underlined, place)
        else:
            kept, caption, underlined = cue, plain, place


def _are_rolling(cues: Sequence[Cue]) -> bool:
    scrolls = flashes = 0
    for last, cue in pairwise(cues):
        if cue.lines and cue.lines[0] in last.lines:
            if cue.end - cue.start < _FLASH and _only_holds(last.lines, cue):
                flashes += 1
            elif _overlap(last.lines, cue.lines):
                scrolls += 1
    spoken = (bool(cue.lines) for cue in cues)
    return (flashes > 0 or scrolls > 1) and 3 * (scrolls + flashes) >= sum(spoken)


def _only_holds(shown: list[str], cue: Cue) -> bool:
    """Whether a cue only keeps finished lines on the screen, and adds nothing."""
    resting = cue.last_row_blank or cue.end - cue.start < _FLASH
    return resting and shown[-len(cue.lines) :] == cue.lines


def _extends(shown: list[str], lines: list[str]) -> bool:
    """Whether the last line has grown, as in a live stream."""
    return bool(lines) and lines[:-1] == shown[:-1] and lines[-1].startswith(shown[-1])


def _overlap(shown: list[str], lines: list[str]) -> int:
    """Count the lines that have moved up from the previous cue. The last line is always new."""
    most = min(len(shown), len(lines) - 1, 4)
    return next((count for count in range(most, 0, -1) if shown[-count:] == lines[:count]), 0)
