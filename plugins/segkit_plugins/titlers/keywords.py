"""Titles and keywords from the phrases that set a topic apart from the rest of the meeting."""

from collections.abc import Iterator, Sequence

import attrs

import segkit
from segkit_plugins.titlers.base import Naming, TopicTitler, Untitled, capitalised
from segkit_plugins.titlers.keyword_ranking import Phrase

# Another phrase joins the title only if its score is at least this fraction of the best one.
_WORTH_ADDING = 0.4


@attrs.frozen
class Keywords(TopicTitler):
    """Makes titles and keywords from a topic's own phrases.

    A phrase ranks high if the topic uses it often and early, and the other topics seldom do.

    Fillers, stop words and the speakers' names are never used.
    """

    title_words: int = segkit.parameter(4, "The largest number of words in a title.", least=1)

    @property
    def keyword_length(self) -> int:
        return self.title_words

    def name(self, document: segkit.Document, topics: Sequence[Untitled]) -> Iterator[Naming]:
        for topic in topics:
            yield Naming([self._title(topic.phrases[skip:]) for skip in range(3)])

    def _title(self, phrases: Sequence[Phrase]) -> str:
        chosen: list[str] = []
        words = 0
        for phrase in phrases[:3]:
            fits = words + phrase.words <= self.title_words and words < 3
            if not chosen or (fits and phrase.score >= _WORTH_ADDING * phrases[0].score):
                chosen.append(phrase.text)
                words += phrase.words
        return capitalised(", ".join(chosen))
