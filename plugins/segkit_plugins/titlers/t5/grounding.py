"""Whether a written title keeps to what was said."""

import segkit

# A heading may use these words although nobody said them, since they name nothing.
_HEADING_WORDS = """
    advantages agenda alternatives announcements answers approach audience background basics
    benefits challenges choosing closing comparison concerns conclusion creating definition demo
    design details differences discussion example exercise explained features feedback final future
    goals history ideas implementation improvements intro introducing introduction issues
    limitations meeting motivation new news next opening options outro overview plans problems
    progress proposal q questions recap remarks report results review started status steps summary
    thoughts update versus vs welcome work wrap
"""


def content_stems(language: segkit.Language, text: str) -> list[str]:
    """The stem of each content word of a text, in order."""
    stop_words, fillers = language.stop_words, language.fillers
    words = [w for w in language.tokenize(text) if w not in stop_words and w not in fillers]
    return list(language.stem(words))


def unsaid(language: segkit.Language, title: str, said: set[str]) -> set[str]:
    """The stems that a title adds to those that were said, apart from the words of headings."""
    return set(content_stems(language, title)) - said - set(language.stem(_HEADING_WORDS.split()))
