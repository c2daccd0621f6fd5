"""Turns NXT's tokens back into running text."""

import re
from collections.abc import Iterable

from segkit_plugins.readers.xml import Element

_JOINS_LEFT = frozenset([*".,?!:;", "'s", "'m", "'re", "'ll", "'ve", "'d"])
_MARKS = frozenset("\"'-@")
_SPELT_LETTER = re.compile(r"(?<=[A-Z])_")
_WORD = re.compile(r"\w")


def running_text(elements: Iterable[Element]) -> str:
    """Join the words and punctuation among `elements`. The text is empty if it has no word."""
    pieces = []
    space = ""
    for element in elements:
        token = element.text
        if not token or element.tag != "w":
            continue
        if token in _JOINS_LEFT:
            pieces.append(token)
        elif token not in _MARKS:
            pieces.append(space + token)
        elif token != "@":  # ICSI writes this for speech that nobody understood.
            kind = element.get("c")
            pieces.append(token if kind in ("HYPH", "RQUOTE") else space + token)
            if kind in ("HYPH", "LQUOTE"):
                space = ""
                continue
        space = " "
    text = " ".join("".join(pieces).split())
    if "_" in text:
        text = _SPELT_LETTER.sub("", text)
    return text if _WORD.search(text) else ""
