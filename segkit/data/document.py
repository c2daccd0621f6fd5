"""A transcript as components see it: arrays that are computed once and shared."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import chain, count, pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from segkit.data.arrays import Bools, Floats, Ints
from segkit.data.length import Size, Unit
from segkit.data.memo import Answer, Memo
from segkit.data.sound_tags import may_have_tags, without_sound_tags
from segkit.data.timeline import Timeline
from segkit.data.transcript import Transcript, Utterance
from segkit.data.utterance_data import FIELD
from segkit.errors import OptionError

if TYPE_CHECKING:
    from segkit.interfaces import Language

Key = TypeVar("Key", bound=Hashable)


def _shared(values: NDArray[Any]) -> NDArray[Any]:
    values.setflags(write=False)
    return values


def _numbered(items: Sequence[Key]) -> tuple[Ints, list[Key]]:
    """Number items by first appearance, so that no result depends on their spelling."""
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
    return np.fromiter(map(numbers.__getitem__, items), np.int64, len(items)), list(numbers)


def _by_number(
    languages: Sequence[tuple[Language, dict[str, int]]],
    values_of: Callable[[Language, list[str]], Sequence[Key]],
) -> Sequence[Key]:
    """A value for each numbered word, from the language that the word is said in."""
    values = [values_of(language, list(numbers)) for language, numbers in languages]
    if len(values) == 1:
        return values[0]
    numbers = chain.from_iterable(numbers.values() for _, numbers in languages)
    by_number = dict(zip(numbers, chain.from_iterable(values), strict=True))
    return [by_number[number] for number in range(len(by_number))]


@attrs.frozen(eq=False)
class Terms:
    """A stream of numbered terms: utterance u holds `ids[offsets[u]:offsets[u + 1]]`.

    Attributes:
        ids: Shape (tokens,), each an index into `vocabulary`.
        offsets: Shape (utterances + 1,).
        vocabulary: The distinct terms.
    """

    ids: Ints = attrs.field(converter=_shared)
    offsets: Ints = attrs.field(converter=_shared)
    vocabulary: Sequence[str]

    @property
    def utterance_of_token(self) -> Ints:
        """Shape (tokens,)."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def renamed(self, names: Sequence[str]) -> Terms:
        """The stream with each vocabulary entry replaced by its name; equal names merge."""
        numbers, vocabulary = _numbered(names)
        return Terms(numbers[self.ids], self.offsets, vocabulary)

    def where(self, keep: Bools) -> Terms:
        """The stream of the vocabulary entries for which `keep`, shape (vocabulary,), is true."""
        kept = keep[self.ids]
        return Terms(
            (np.cumsum(keep) - 1)[self.ids[kept]],
            np.concatenate(([0], np.cumsum(kept)))[self.offsets],
            [term for term, wanted in zip(self.vocabulary, keep.tolist(), strict=True) if wanted],
        )


class Document:
    """A transcript without its references, in a language. All arrays are read-only.

    Attributes:
        utterances: What was said.
        language: Supplies tokens, stems and stop words.
        passages: Each utterance's own language if there are several, and else empty. A word
            then has an entry in `words.vocabulary` for each language that it is said in.
        name: What messages call it. No result may depend on it.
        corpus: The collection that it belongs to, which matters only in training.
        memo: What `computed` remembers. It is None unless the document is segmented repeatedly.
    """

    def __init__(
        self, transcript: Transcript, language: Language, passages: Sequence[Language] = ()
    ):
        self.utterances: tuple[Utterance, ...] = transcript.utterances
        self.language, self.passages = language, tuple(passages)
        self.name, self.corpus = transcript.name, transcript.corpus
        self._parts: tuple[Document, ...] = ()
        self.memo: Memo | None = None

    @classmethod
    def joined(cls, documents: Sequence[Document]) -> Document:
        """Several recordings as one sequence, each starting when the last one ends."""
        if len(documents) == 1:
            return documents[0]
        if len(languages := sorted({type(part.language).__name__ for part in documents})) > 1:
            raise OptionError(
                f"meetings in {' and '.join(languages)} cannot be joined; choose a --language"
            )
        utterances = tuple(chain.from_iterable(part.utterances for part in documents))
        whole = cls(Transcript(utterances, "the joined meetings"), documents[0].language)
        if any(part.passages for part in documents):
            own = (part.passages or [whole.language] * len(part) for part in documents)
            whole.passages = tuple(chain.from_iterable(own))
        whole._parts = tuple(documents)
        whole.memo = documents[0].memo and Memo()
        return whole

    def __len__(self) -> int:
        return len(self.utterances)

    def computed(self, method: Callable[[Document], Answer]) -> Answer:
        """What a component's method, such as `feature.values`, returns for this document.

        The systems of one evaluation share the answer, so do not change it.
        """
        return self.memo.answer(method, self) if self.memo else method(self)

    @property
    def parts(self) -> tuple[Document, ...]:
        """The recordings that were joined, or this one alone. Features run on each part."""
        return self._parts or (self,)

    @cached_property
    def speech(self) -> Sequence[str]:
        """Each utterance's text without sound tags such as `[laughs]`. The tokens come from it."""
        texts = [utterance.text for utterance in self.utterances]
        return list(map(without_sound_tags, texts)) if may_have_tags("".join(texts)) else texts

    @cached_property
    def tokens(self) -> Sequence[Sequence[str]]:
        """Each utterance's lower-case words. `words` holds the same as arrays."""
        words = self.words
        spelt = tuple(map(words.vocabulary.__getitem__, words.ids.tolist()))
        return [spelt[first:last] for first, last in pairwise(words.offsets.tolist())]

    @cached_property
    def _tokenised(self) -> tuple[Terms, list[tuple[Language, dict[str, int]]]]:
        """The tokens, and each language with the numbers of the words that are said in it."""
        new_number = count().__next__
        numbers: dict[str, int] = defaultdict(new_number)
        by_type = {type(self.language): (self.language, numbers)}
        ids, offsets = array("q"), array("q", [0])
        number, tokenize = numbers.__getitem__, self.language.tokenize
        if self.passages:
            for text, language in zip(self.speech, self.passages, strict=True):
                _, own = by_type.setdefault(type(language), (language, defaultdict(new_number)))
                ids.extend(map(own.__getitem__, language.tokenize(text)))
                offsets.append(len(ids))
        elif self._parts:
            for part in self._parts:
                renumbered = np.fromiter(map(number, part.words.vocabulary), np.int64)
                offsets.frombytes((part.words.offsets[1:] + len(ids)).tobytes())
                ids.frombytes(renumbered[part.words.ids].tobytes())
        else:
            for text in self.speech:
                ids.extend(map(number, tokenize(text)))
                offsets.append(len(ids))
        languages = list(by_type.values())
        vocabulary = _by_number(languages, lambda _, words: words)
        return Terms(np.array(ids, np.int64), np.array(offsets, np.int64), vocabulary), languages

    @cached_property
    def words(self) -> Terms:
        """Every token."""
        return self._tokenised[0]

    @cached_property
    def _word_stems(self) -> Sequence[str]:
        def stems_of(language: Language, words: list[str]) -> Sequence[str]:
            stems = language.stem(words)
            if len(stems) != len(words):
                raise ValueError(f"stem returned {len(stems)} stems for {len(words)} words")
            return stems

        return _by_number(self._tokenised[1], stems_of)

    @cached_property
    def stems(self) -> Terms:
        """Every token's stem."""
        return self.words.renamed(self._word_stems)

    @cached_property
    def is_content(self) -> Bools:
        """For each entry of `words.vocabulary`, whether it is neither stop word nor filler."""

        def are_content(language: Language, words: list[str]) -> list[bool]:
            dropped = language.stop_words | language.fillers
            return [word not in dropped for word in words]

        return _shared(np.array(_by_number(self._tokenised[1], are_content), np.bool_))

    @cached_property
    def content(self) -> Terms:
        """The stems of the content words."""
        stems = [self._word_stems[index] for index in np.flatnonzero(self.is_content).tolist()]
        return self.words.where(self.is_content).renamed(stems)

    @cached_property
    def content_places(self) -> Ints:
        """For each of `content.ids`, its position among all the words."""
        return _shared(np.flatnonzero(self.is_content[self.words.ids]))

    @cached_property
    def word_counts(self) -> Ints:
        """Shape (utterances,)."""
        return _shared(np.diff(self.words.offsets))

    @cached_property
    def speaker_ids(self) -> Ints:
        """Shape (utterances,): speakers numbered by first appearance; "unknown" is one of them."""
        return _shared(_numbered([utterance.speaker for utterance in self.utterances])[0])

    @cached_property
    def _timeline(self) -> Timeline | None:
        if not self._parts:
            return Timeline.of(self.utterances)
        timelines = [part._timeline for part in self._parts if part._timeline is not None]
        return Timeline.joined(timelines) if len(timelines) == len(self._parts) else None

    @property
    def timeline(self) -> Timeline:
        """Every utterance's start and end. Raises `OptionError` on an untimed transcript."""
        if self._timeline is None:
            raise OptionError(f"{self.name} has no times; measure lengths in words, such as 400w")
        return self._timeline

    @cached_property
    def provides(self) -> frozenset[str]:
        """Which of `times`, `ends` (measured ones) and `speakers` (two or more) are present.

        It also holds `field:NAME` for each field in any utterance's `data`.
        """
        if self._parts:
            return frozenset.intersection(*(part.provides for part in self._parts))
        timeline = self._timeline
        present = {
            "times": timeline is not None,
            "ends": timeline is not None and bool(timeline.end_measured.any()),
            "speakers": bool(self.speaker_ids.any()),
        }
        fields = set(chain.from_iterable(utterance.data for utterance in self.utterances))
        present |= {FIELD + name: True for name in fields}
        return frozenset(name for name, there in present.items() if there)

    @cached_property
    def size(self) -> Size:
        """The number of utterances, words and seconds."""
        seconds = float(np.ptp(self.timeline.edges)) if "times" in self.provides else None
        return Size(len(self), int(self.words.offsets[-1]), seconds)

    def positions(self, unit: Unit) -> Floats:
        """Shape (utterances + 1,), never falling: segment a:b has length `p[b] - p[a]`."""
        if unit == "seconds":
            return self.timeline.edges
        counts = self.words.offsets if unit == "words" else np.arange(len(self) + 1)
        return counts.astype(np.float64)
