"""Tells apart the meetings whose files all have a name such as `transcript.vtt`.

An id depends on the file's own path alone, so it stays the same as an archive grows.
"""

import re
from pathlib import PurePath

# Recorders and recognisers give these names to every meeting's file. A language or a format
# may follow, as in `captions.en` or `transcript.vtt`.
_WORD = (
    "transcript(?:ion)?s?|captions?|subtitles?|subs|cc|closed|saved|audio|video|only|recording|"
    "output|zoom"
)
_STOCK_NAME = re.compile(
    rf"(?:meeting[ _-]?)?(?:(?:{_WORD})[ ._-]?)+(?:\.[a-z]{{2,3}}(?:-[a-z]+)?|\.jsonl?)*", re.I
)


def with_folder(name: str, path: str) -> str:
    """The id for a meeting of that name in that file: a stock name gains its folder's."""
    if name != PurePath(path).stem:
        return name
    parts = [name]
    for folder in PurePath(path).parents:
        if folder.name in ("", "..") or not _STOCK_NAME.fullmatch(parts[0]):
            break
        parts.insert(0, folder.name)
    return "/".join(parts)


def without_folder(meeting: str) -> str:
    """The name that `with_folder` was given."""
    name = meeting.rpartition("/")[2]
    return name if _STOCK_NAME.fullmatch(name) else meeting
