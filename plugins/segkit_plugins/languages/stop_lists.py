"""Stop words from stopwords-iso."""

from functools import cache


@cache
def stop_list(code: str) -> frozenset[str]:
    """The stop words for an ISO 639-1 language code, or an empty set if it has no list."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(code))
