"""A short way to write lists of phrases."""

from itertools import product

__all__ = ["phrases"]


def phrases(patterns: str) -> tuple[str, ...]:
    """Expand patterns, separated by semicolons or line breaks, into all the phrases they match.

    `|` separates alternative words, and a final `?` makes a word optional. For example, `a|b c?`
    gives `a c`, `a`, `b c` and `b`.
    """
    found = []
    for pattern in patterns.replace("\n", ";").split(";"):
        slots = [
            slot.rstrip("?").split("|") + [""] * slot.endswith("?") for slot in pattern.split()
        ]
        found += [" ".join(filter(None, words)) for words in product(*slots)]
    return tuple(filter(None, found))
