"""What titlers share: the walk over topics and sub-topics, keywords, and distinct titles."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import count, islice

import attrs

import segkit
from segkit_plugins.titlers.excerpts import Excerpts
from segkit_plugins.titlers.keyword_ranking import Phrase, Ranking

__all__ = ["Naming", "TopicTitler", "Untitled"]


@attrs.frozen(eq=False)
class Untitled:
    """A topic or sub-topic that needs a title.

    Attributes:
        parent: The topic that holds it, if it is a sub-topic.
        phrases: Its best keywords, with their scores.
    """

    segment: segkit.Segment
    parent: segkit.Segment | None
    phrases: Sequence[Phrase]
    _excerpts: Excerpts
    _default_titles: Callable[[], Iterable[str]]

    def sentences(self, words: int = 230) -> list[str]:
        """Its opening and then its most particular sentences, in order, within `words` words."""
        return self._excerpts.of(self.segment, words)

    def default_titles(self) -> Iterable[str]:
        """The titles that the default titler would try, best first."""
        return self._default_titles()


@attrs.frozen
class Naming:
    """What a titler has to say about one topic.

    Attributes:
        titles: Best first. The topic gets the first that no other topic has. If there is none, it
            gets the default titler's.
        note: Something that the user should know. Equal notes are shown once.
        summary: A sentence or two about the topic.
        provisional: Whether a passing fault kept the titler from doing its work.
    """

    titles: Iterable[str] = ()
    note: str = ""
    summary: str = ""
    provisional: bool = False


@attrs.frozen
class TopicTitler(segkit.Titler):
    """A titler that only has to write `name`. Given titles stay, and no title is used twice."""

    keywords: int = segkit.parameter(6, "The largest number of keywords for a topic.", least=0)

    @abstractmethod
    def name(self, document: segkit.Document, topics: Sequence[Untitled]) -> Iterable[Naming]:
        """One naming for each topic. The top-level topics come first, and then the sub-topics."""

    @property
    def summarises(self) -> bool:
        """Whether `name` also gets the topics that have a title but no summary."""
        return False

    @property
    def keyword_length(self) -> int:
        """The largest number of words in a keyword."""
        return 3

    def title(
        self, document: segkit.Document, segmentation: segkit.Segmentation
    ) -> segkit.Segmentation:
        topics = list(self._walk(document, segmentation))
        untitled = [
            topic
            for topic in topics
            if not topic.segment.title or (self.summarises and not topic.segment.summary)
        ]
        namings = self.name(document, untitled) if untitled else ()
        named = dict(zip(untitled, namings, strict=True))
        taken = {topic.segment.title.casefold() for topic in topics}
        done = []
        for topic in topics:
            segment = topic.segment
            if topic in named and not segment.summary:
                segment = attrs.evolve(segment, summary=named[topic].summary)
            keywords = tuple(phrase.text for phrase in topic.phrases[: self.keywords])
            title = segment.title or _unused(topic, named[topic].titles, taken)
            taken.add(title.casefold())
            done.append(attrs.evolve(segment, title=title, keywords=segment.keywords or keywords))
        children = iter(done[len(segmentation.segments) :])
        segments = tuple(
            attrs.evolve(parent, subsegments=tuple(islice(children, len(parent.subsegments))))
            for parent in done[: len(segmentation.segments)]
        )
        notes = dict.fromkeys([*segmentation.notes, *(n.note for n in named.values() if n.note)])
        provisional = segmentation.provisional or any(n.provisional for n in named.values())
        return attrs.evolve(
            segmentation, segments=segments, notes=tuple(notes), provisional=provisional
        )

    def _walk(
        self, document: segkit.Document, segmentation: segkit.Segmentation
    ) -> Iterator[Untitled]:
        """Every topic, and then every sub-topic. Each is set against the others of its level."""
        ranking, excerpts, top = Ranking(document), Excerpts(document), segmentation.segments
        levels: list[list[tuple[segkit.Segment, segkit.Segment | None]]] = [
            [(segment, None) for segment in top]
        ]
        if any(segment.subsegments for segment in top):
            levels.append([(child, p) for p in top for child in p.subsegments or (p,)])
        for level in levels:
            segments = [segment for segment, _ in level]
            ranked = ranking.of(segments, self.keyword_length)
            for (segment, parent), phrases in zip(level, ranked, strict=True):
                if segment is not parent:
                    best = list(islice(phrases, max(self.keywords, 6)))
                    defaults = cache(partial(_capitalised, best))
                    yield Untitled(segment, parent, best, excerpts, defaults)


def _capitalised(phrases: Sequence[Phrase]) -> list[str]:
    return [phrase.text[0].upper() + phrase.text[1:] for phrase in phrases]


def _unused(topic: Untitled, titles: Iterable[str], taken: set[str]) -> str:
    """The first title that is free, or else the best one with a number."""
    best = ""
    for source in (lambda: titles, topic.default_titles):
        for title in filter(None, source()):
            if title.casefold() not in taken:
                return title
            best = best or title
    numbered = (f"{best} ({number})" for number in count(2))
    return best and next(title for title in numbered if title.casefold() not in taken)
