"""Finds the recordings that need no transcribing, since another input is the same meeting."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from segkit.errors import NotATranscript, SegkitError
from segkit.io.decoding import RECORDING_ENDINGS
from segkit.io.source import Source
from segkit.reading.choose_reader import recognised

_ENDINGS = "|".join(map(re.escape, sorted(RECORDING_ENDINGS)))
# A transcript's name may keep the recording's ending, or add a word or a language to it.
_NAME = re.compile(
    rf"(.+?)(?:{_ENDINGS})?(?:[._-]transcript|\.cc)?(?:\.[a-z]{{2}}(?:-[a-z]+)?)?\.[^.]+"
)
# Zoom saves the sound and each view of one meeting, in the cloud and on a computer.
_ZOOM = re.compile(
    r"(gmt\d{8}-\d{6}_recording)(?:(?:_[a-z]+)?_\d+x\d+)?|(?:audio|video)(\d{9,})", re.I
)


class Duplicates:
    """Looks beside each recording, among the files for which `is_input` is true."""

    def __init__(self, is_input: Callable[[Path], bool] = lambda path: True):
        self._is_input = is_input
        self._meetings_in = lru_cache(maxsize=8)(_meetings_in)

    def check(self, source: Source) -> None:
        """Raise `NotATranscript` for a recording whose meeting another file stands for."""
        if not (source.path and source.size and source.is_recording and recognised(source)):
            return
        own, meetings = source.path, self._meetings_in(source.path.parent)
        files = [path for path in meetings[_meeting(own.stem)] if self._is_input(path)]
        for path in files:
            if path.suffix.lower() not in RECORDING_ENDINGS and _is_transcript(path):
                raise NotATranscript(f"{source.name}: has a transcript beside it, {path.name}")
        if _ZOOM.fullmatch(own.stem):
            recordings = [path for path in files if path.suffix.lower() in RECORDING_ENDINGS]
            first = min([own, *recordings], key=lambda path: (path.suffix != ".m4a", path.name))
            if first.name != own.name:
                raise NotATranscript(f"{source.name}: is the same meeting as {first.name}")


def _meeting(stem: str) -> str:
    zoom = _ZOOM.fullmatch(stem)
    return (zoom[1] or zoom[2] if zoom else stem).lower()


def _meetings_in(folder: Path) -> defaultdict[str, list[Path]]:
    """A folder's files, under each meeting that they may belong to."""
    meetings: defaultdict[str, list[Path]] = defaultdict(list)
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            name = _NAME.fullmatch(path.name.lower())
            for meeting in {_meeting(path.stem), _meeting(name[1] if name else path.stem)}:
                meetings[meeting].append(path)
    return meetings


def _is_transcript(path: Path) -> bool:
    """Whether it reads as one. A video's metadata or a broken file does not."""
    with suppress(SegkitError):
        source = Source.from_path(path)
        if source.size and not source.is_recording and (reader := recognised(source)):
            return any(True for _ in reader.read(source))
    return False
