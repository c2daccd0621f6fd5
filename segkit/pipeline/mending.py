"""Respells what a titler wrote with the user's terms, and leaves ordinary words alone."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import attrs

from segkit.data.document import Document
from segkit.data.segmentation import Segment
from segkit.data.spoken import Mention, find_terms

# A word that follows a determiner and ends its phrase this often is an ordinary noun.
_ORDINARY = 1 / 3
_MOST_USES = 200


class Mender:
    """Mends the topics of one document."""

    def __init__(self, terms: Sequence[str], document: Document):
        self._terms, self._document = tuple(terms), document
        self._taken: set[str] = set()
        self._verdicts: dict[str, bool] = {}

    def topics(self, given: Sequence[Segment], titled: Sequence[Segment]) -> tuple[Segment, ...]:
        """The titled segments, mended wherever the given ones were blank."""
        everything = [one for topic in titled for one in (topic, *topic.subsegments)]
        self._taken |= {segment.title for segment in everything}
        return tuple(map(self._topic, given, titled))

    def _topic(self, given: Segment, titled: Segment) -> Segment:
        keywords = tuple(dict.fromkeys(map(self._text, titled.keywords)))
        return attrs.evolve(
            titled,
            title=given.title or self._title(titled.title),
            keywords=given.keywords or keywords,
            summary=given.summary or self._text(titled.summary),
            subsegments=tuple(map(self._topic, given.subsegments, titled.subsegments)),
        )

    def _title(self, title: str) -> str:
        mended = self._text(title)
        if title[:1].isupper() and mended.split()[0].islower():
            mended = mended[0].upper() + mended[1:]
        if mended == title:
            return title
        # Two spellings of one name may have become the same.
        for conjunction in self._document.language.title_words.get("and", ()):
            first, _, second = mended.partition(f" {conjunction} ")
            mended = first if first.casefold() == second.casefold() else mended
        tried = (mended if number == 1 else f"{mended} ({number})" for number in count(1))
        mended = next(one for one in tried if one not in self._taken)
        self._taken.add(mended)
        return mended

    def _text(self, text: str) -> str:
        # A capital that only opens the text is no sign of a name.
        plain = text[:1].lower()[:1] + text[1:]
        found = {m.start: m for m in find_terms(self._terms, plain, alike=True)}
        for mention in find_terms(self._terms, text, alike=True)[:1]:
            if mention.start == 0 and self._is_name(text[: mention.end]):
                found = {0: mention} | {s: m for s, m in found.items() if s >= mention.end}
        for _, mention in sorted(found.items(), reverse=True):
            if self._is_mistake(plain[mention.start : mention.end], mention, text):
                text = text[: mention.start] + mention.term + text[mention.end :]
        return text

    def _is_mistake(self, written: str, mention: Mention, text: str) -> bool:
        language = self._document.language
        words = language.tokenize(written)
        is_function = [word in language.stop_words and len(word) > 1 for word in words]
        # "it" is not "IT", and the "s" of "it's" starts no term.
        if all(is_function) or text[: mention.start].endswith(("'", "’"), 1):
            return False
        if mention.exact:
            return True
        if any(is_function):
            return False
        if written not in self._verdicts:
            self._verdicts[written] = not self._is_ordinary(written)
        return self._verdicts[written]

    @cached_property
    def _speech(self) -> str:
        return "\n".join(self._document.speech)

    def _is_name(self, written: str) -> bool:
        """Whether the transcript gives these words their capital in the middle of a sentence."""
        return bool(re.search(rf"[\w,] {re.escape(written)}\b", self._speech))

    def _is_ordinary(self, written: str) -> bool:
        """Whether the transcript uses it as in "the last century", and not "century is free"."""
        language = self._document.language
        listed = language.title_words
        determiners = {*listed.get("article", ()), *listed.get("determiner", ())}
        around = rf"(?:\b(\w+)[ -])?\b({re.escape(written)})\b(?= ([\w']+)|)"
        uses = re.findall(around, self._speech, re.IGNORECASE)[:_MOST_USES]
        ordinary = sum(
            word.islower()
            and (
                before[:1].isdigit()
                or (before.lower() in determiners and (not after or after in language.stop_words))
            )
            for before, word, after in uses
        )
        return bool(uses) and ordinary >= _ORDINARY * len(uses)
