"""Finds where sentences begin, in any script."""

import re
from collections.abc import Iterator

_SPACED = ".!?…‼⁇⁈⁉\u037e։؟۔।॥።፧။។"
_UNSPACED = "。！？｡"
MARKS = tuple(_SPACED + _UNSPACED)
_CLOSERS = "\"'”’“»«)\\]」』）】》"
_MARK = f"[{_SPACED}{_UNSPACED}]"
# A pattern that opens with a single character, and not with a repeat, is found far sooner.
_END = re.compile(rf"({_MARK}{_MARK}*+)((?:[{_CLOSERS}]| »(?= ))*+)( ?)(?!{_MARK})")
_CAPITALISED_OPENER = re.compile(
    r"(?:All|Also|And|Any|But|He|How|I|If|It|Let|Next|No|Now|OK|Okay|Right|She|So|Thanks|That|The"
    r"|Then|There|They|This|We|Well|What|Why|Yeah|Yes|You)\b(?!\.)"
)
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_LONGEST_ABBREVIATION = 12

# These abbreviations stand before a name or an example, so they never end a sentence.
_LEADING = frozenset(
    """
    approx bzw capt cf dr dra e.g evtl fr ggf gov hr i.e inkl lt mlle mme mr mrs ms mt mx prof
    rev sgt sr sra srta vgl viz vs z.b
    """.split()
)
# These abbreviations end a sentence only if the next word is one that often opens a sentence.
_TRAILING = frozenset(
    """
    al apr aug ave ca co corp dec dept esp etc feb govt inc incl jr jul ltd nov oct sep sept st
    usw
    """.split()
)
# These are abbreviations only if a number follows, as in "no. 5".
_BEFORE_NUMBERS = frozenset("art ch eq fig jan mar max min no nos nr pp sec tel vol".split())
# German writes a point after the day in a date, as in "3. Mai".
_AFTER_ORDINALS = tuple(
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split()
)


def sentence_starts(text: str) -> Iterator[int]:
    """Find the offset of each sentence after the first. Words must be one space apart."""
    for match in _END.finditer(text):
        marks, closers, space = match.groups()
        point, at = match.span()
        following = text[at : at + 1]
        if not following:
            return
        if marks[-1] in _UNSPACED:
            # An opening quotation mark belongs to the next sentence.
            yield at - closers.endswith("“") if not space else at
        elif not space:
            if marks[-1] in "!?" and "\u3040" <= following <= "\u9fff":
                yield at
        elif marks == "." and not closers:
            if _is_full_stop(text, point, at):
                yield at
        elif not (following.islower() and (closers or marks[-1] in ".…")):
            yield at


def _is_full_stop(text: str, point: int, following: int) -> bool:
    """Whether the point at this offset ends a sentence, and not an abbreviation or an ordinal."""
    before, _, word = text[max(0, point - _LONGEST_ABBREVIATION) : point].rpartition(" ")
    word = word.lstrip("(\"'“").lower()
    if word in _LEADING:
        return False
    if word in _BEFORE_NUMBERS:
        return not text[following].isdigit()
    if word.isdigit():
        is_figure = before.rpartition(" ")[2].lower().removesuffix(".") in _BEFORE_NUMBERS
        numbers_a_list = point == len(word) or (before.endswith((".", ":")) and not is_figure)
        is_ordinal = text[following].islower() or text.startswith(_AFTER_ORDINALS, following)
        return len(word) > 2 or not (numbers_a_list or is_ordinal)
    is_initial = len(word) == 1 and word.islower()
    if is_initial or word in _TRAILING or ("." in word and _DOTTED.fullmatch(word)):
        return bool(_CAPITALISED_OPENER.match(text, following))
    return True
