"""Finds the words in scripts that put spaces between them."""

import re
from collections import Counter
from functools import lru_cache

# Vowel signs and accents, which `\w` leaves out.
_MARKS = (
    "\u0300-\u036f\u0483-\u0487\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u064b-\u065f"
    "\u0670\u0900-\u0963\u0966-\u0df3\u0f71-\u0fbc\u200c\u200d"
)
_WORD = re.compile(rf"[^\W_](?:[^\W_]|[{_MARKS}])*+")


def spaced_words(text: str) -> list[str]:
    """The lower-case words of a script that puts spaces between them."""
    return _WORD.findall(text.replace("İ", "i").lower())


@lru_cache(maxsize=1)
def sample_words(sample: str) -> Counter[str]:
    """The `spaced_words` of a sample, cached because every language is asked about the same one."""
    return Counter(spaced_words(sample))
