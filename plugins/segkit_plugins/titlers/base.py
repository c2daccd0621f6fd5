"""What titlers share: the walk over topics and sub-topics, keywords, and distinct titles."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice

import attrs

import segkit
from segkit_plugins.titlers.excerpts import Excerpts
from segkit_plugins.titlers.keyword_ranking import Phrase, Ranking
from segkit_plugins.titlers.phrase_ranking import PhraseRanking
from segkit_plugins.titlers.stock_titles import stock_titles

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
        taken = {_gist(topic.segment.title) for topic in topics}
        done = []
        for topic in topics:
            segment = topic.segment
            if topic in named and named[topic].summary and not segment.summary:
                segment = attrs.evolve(segment, summary=named[topic].summary)
            keywords = tuple(phrase.text for phrase in topic.phrases[: self.keywords])
            title = segment.title or _unused(topic, named[topic].titles, taken)
            taken.add(_gist(title))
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
        salience, top = document.language.salience(document.words), segmentation.segments
        ranking, excerpts = Ranking(document, salience), Excerpts(document)
        phrase_ranking = PhraseRanking(document, salience)
        levels: list[list[tuple[segkit.Segment, segkit.Segment | None]]] = [
            [(segment, None) for segment in top]
        ]
        if any(segment.subsegments for segment in top):
            levels.append([(child, p) for p in top for child in p.subsegments or (p,)])
        for level in levels:
            segments = [segment for segment, _ in level]
            ranked = ranking.of(segments, self.keyword_length)
            titles_of = phrase_ranking.titles([segment.start_index for segment in segments])
            for index, ((segment, parent), phrases) in enumerate(zip(level, ranked, strict=True)):
                if segment is not parent:
                    best = list(islice(phrases, max(self.keywords, 6)))
                    titles = partial(titles_of, index)
                    defaults = partial(_default_titles, document, segment, titles, best)
                    yield Untitled(segment, parent, best, excerpts, defaults)


def capitalised(title: str) -> str:
    """A title with a capital, unless it opens with a name such as "iPhone"."""
    return title[0].upper() + title[1:] if title and title.split()[0].islower() else title


def _default_titles(
    document: segkit.Document,
    segment: segkit.Segment,
    phrases: Callable[[], Iterator[str]],
    keywords: Sequence[Phrase],
) -> Iterator[str]:
    """A keyword is the last resort, for a topic without a noun phrase."""
    spare = (keyword.text for keyword in keywords)
    return map(capitalised, chain(stock_titles(document, segment), phrases(), spare))


def _gist(title: str) -> frozenset[str]:
    """What makes a title distinct: "Maps and books" repeats "Books and map"."""
    return frozenset(word.removesuffix("s") for word in title.casefold().split())


def _unused(topic: Untitled, titles: Iterable[str], taken: set[frozenset[str]]) -> str:
    """The first title that is free, or else the best one with a number."""
    best = ""
    for title in filter(None, chain(titles, topic.default_titles())):
        if _gist(title) not in taken:
            return title
        best = best or title
    numbered = (f"{best} ({number})" for number in count(2))
    return best and next(title for title in numbered if _gist(title) not in taken)
