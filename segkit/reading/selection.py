"""The meetings that `--meetings` names."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from segkit.errors import OptionError, unknown
from segkit.io.source import Source
from segkit.reading.meeting_ids import without_folder

_MOST_SUGGESTED = 2000


class Selection:
    """Names, patterns, and `@file` lists of them. With none, every meeting is selected."""

    def __init__(self, meetings: str | Sequence[str]):
        self.patterns: list[str] = []
        for item in [meetings] if isinstance(meetings, str) else meetings:
            self.patterns += listed(item[1:], "meeting") if item.startswith("@") else [item]
        self._names = set(self.patterns)
        self._wildcards = [pattern for pattern in self.patterns if set(pattern) & set("*?[")]
        self._matched: set[str] = set()
        self._seen: set[str] = set()

    def wants(self, name: str) -> bool:
        """Whether the meeting is selected."""
        if not self.patterns:
            return True
        if len(self._seen) < _MOST_SUGGESTED:
            self._seen.add(name)
        spellings = {name, without_folder(name)}
        matches = {p for p in self._wildcards for s in spellings if fnmatchcase(s, p)}
        matches |= spellings & self._names
        self._matched |= matches
        return bool(matches)

    def check_all_matched(self) -> None:
        """Refuse a pattern that matched nothing: it is probably misspelt."""
        for pattern in self.patterns:
            if pattern not in self._matched:
                raise unknown("meeting", pattern, self._seen)


def listed(path: str, what: str) -> list[str]:
    """The lines of a file that lists things, without blank lines and comments."""
    lines = (line.strip() for line in Source.from_path(path).text.split("\n"))
    names = [line for line in lines if line and not line.startswith("#")]
    if not names:
        raise OptionError(f"{path}: lists no {what}")
    return names
