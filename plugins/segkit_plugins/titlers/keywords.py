"""Titles and keywords from the phrases that set a topic apart from the rest of the meeting."""

from collections.abc import Iterator, Sequence
from itertools import islice

import attrs

import segkit
from segkit_plugins.titlers.phrases import Phrase, Ranking

# Another phrase joins the title only if its score is at least this fraction of the best one.
_WORTH_ADDING = 0.4


@attrs.frozen
class Keywords(segkit.Titler):
    """Makes titles and keywords from a topic's own phrases.

    A phrase ranks high if the topic uses it often and early, and the other topics seldom do.

    Fillers, stop words and the speakers' names are never used.
    """

    keywords: int = segkit.parameter(6, "The largest number of keywords for a topic.", least=0)
    title_words: int = segkit.parameter(4, "The largest number of words in a title.", least=1)

    def title(
        self, document: segkit.Document, segmentation: segkit.Segmentation
    ) -> segkit.Segmentation:
        ranking = Ranking(document)
        topics = segmentation.segments
        parts = segmentation.flattened().segments
        children = self._titled(ranking, parts) if parts != topics else iter(parts)
        titled = []
        for topic in self._titled(ranking, topics):
            own = tuple(islice(children, max(1, len(topic.subsegments))))
            titled.append(attrs.evolve(topic, subsegments=own if topic.subsegments else ()))
        return attrs.evolve(segmentation, segments=tuple(titled))

    def _titled(
        self, ranking: Ranking, segments: Sequence[segkit.Segment]
    ) -> Iterator[segkit.Segment]:
        for segment, ranked in zip(segments, ranking.of(segments, self.title_words), strict=True):
            phrases = list(islice(ranked, max(self.keywords, 3)))
            keywords = tuple(phrase.text for phrase in phrases[: self.keywords])
            yield attrs.evolve(segment, title=self._title(phrases), keywords=keywords)

    def _title(self, phrases: Sequence[Phrase]) -> str:
        chosen: list[str] = []
        words = 0
        for phrase in phrases[:3]:
            fits = words + phrase.words <= self.title_words and words < 3
            if not chosen or (fits and phrase.score >= _WORTH_ADDING * phrases[0].score):
                chosen.append(phrase.text)
                words += phrase.words
        title = ", ".join(chosen)
        # A name such as "iPhone" keeps its case.
        return title[0].upper() + title[1:] if title and title.split()[0].islower() else title
