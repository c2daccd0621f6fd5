"""Tells when a topic is an introduction, a closing or a round of questions."""

from collections.abc import Iterable, Iterator, Mapping

import segkit

# For an introduction and a closing: the most words, and the largest fraction of the recording.
# Most training topics within these limits have such a title. A greeting or a farewell raises them.
_INTRODUCTION = {True: (400, 1 / 3), False: (150, 0.1)}
_CLOSING = {True: (250, 1 / 3), False: (100, 0.05)}
_EDGE_WORDS = 150
# Questions are invited at the start of a topic that runs into the last part of the recording.
_INVITATION_WORDS, _LATE = 40, 0.9
_FEWEST_QUESTIONS, _WORDS_A_QUESTION = 3, 200


def stock_titles(document: segkit.Document, segment: segkit.Segment) -> Iterator[str]:
    """The language's title for this kind of topic, if it is of such a kind."""
    listed, words = document.language.title_words, document.words
    low, high, total = words.offsets[[segment.start_index, segment.end_index, -1]].tolist()

    def said(start: int, end: int) -> str:
        tokens = words.ids[max(low, start) : min(high, end)].tolist()
        return f" {' '.join(map(words.vocabulary.__getitem__, tokens))} "

    def fits(limits: Mapping[bool, tuple[int, float]], start: int, role: str) -> bool:
        plain, cued = (min(most, part * total) for most, part in (limits[False], limits[True]))
        if not plain < high - low <= cued:
            return bool(0 < high - low <= plain)
        return bool(_after_any(listed.get(role, ()), said(start, start + _EDGE_WORDS)))

    if low == 0 and fits(_INTRODUCTION, 0, "greeting"):
        yield from listed.get("introduction", ())
    if high == total and fits(_CLOSING, high - _EDGE_WORDS, "farewell"):
        yield from listed.get("closing", ())
    if low > total / 3 and high > _LATE * total:
        rest = _after_any(listed.get("asking", ()), said(low, low + _INVITATION_WORDS))
        if not rest:
            return
        # "Any questions? Then the next item is..." only ends the topic before.
        rest += said(low + _INVITATION_WORDS, low + 2 * _INVITATION_WORDS)
        moves_on = _after_any(document.language.transitions.get("move", ()), rest)
        asked = "".join(document.speech[segment.start_index : segment.end_index]).count("?")
        if not moves_on and asked >= max(_FEWEST_QUESTIONS, (high - low) / _WORDS_A_QUESTION):
            yield from listed.get("questions", ())


def _after_any(phrases: Iterable[str], text: str) -> str:
    """The text from the space after one of the phrases, or nothing if it has none of them."""
    found = next((phrase for phrase in phrases if f" {phrase} " in text), None)
    return "" if found is None else " " + text.partition(f" {found} ")[2]
