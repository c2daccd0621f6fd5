"""Knows a meeting again after it is renamed, re-cut or lightly corrected, without its words."""

import heapq
import re
import zlib
from collections.abc import Collection

from segkit.document import Document

_HASHES = 16
_RUN = 4
# Runs of Latin letters and digits; in other scripts, which may lack spaces, single characters.
_TOKEN = re.compile(r"[0-9a-z\u00df-\u024f]+|[^\W_]")


def sketch(document: Document) -> list[int]:
    """The smallest hashes of the runs of four words. It must not change between releases."""
    tokens = _TOKEN.findall(" ".join(u.text for u in document.utterances).lower())
    runs = (
        " ".join(tokens[start : start + _RUN]) for start in range(max(1, len(tokens) - _RUN + 1))
    )
    return heapq.nsmallest(_HASHES, {zlib.crc32(run.encode(errors="replace")) for run in runs})


def same_meeting(first: Collection[int], second: Collection[int]) -> bool:
    """Whether two sketches share at least half of their hashes."""
    return 2 * len(set(first).intersection(second)) >= max(len(first), len(second))
