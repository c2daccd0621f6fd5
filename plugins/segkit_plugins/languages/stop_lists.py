"""Stop words from stopwords-iso."""

from functools import cache


@cache
def stop_list(code: str) -> frozenset[str]:
    """The list for an ISO 639-1 code; empty if there is none."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(code))
