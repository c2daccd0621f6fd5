"""Stop words from stopwords-iso."""

from functools import cache

import stopwordsiso


@cache
def stop_list(code: str) -> frozenset[str]:
    """The list for an ISO 639-1 code; empty if there is none."""
    return frozenset(stopwordsiso.stopwords(code))
