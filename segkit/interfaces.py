"""The kinds of component. A component is an attrs class whose fields are its parameters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import attrs

from segkit.data.length import Length, Size, Unit

if TYPE_CHECKING:
    import numpy as np

    from segkit.data.agenda import AgendaItem
    from segkit.data.arrays import Floats, Ints
    from segkit.data.columns import Columns
    from segkit.data.document import Document, Terms
    from segkit.data.hints import Hints
    from segkit.data.segmentation import Segmentation
    from segkit.data.segmenter_options import Options
    from segkit.data.transcript import Transcript
    from segkit.io.source import Source
    from segkit.pipeline.result import Result


PRIOR_METHODS = ("log_count", "log_length", "log_position", "segment_scorer")


def parameter(
    default: Any,
    help: str,
    *,
    above: Any = None,
    least: Any = None,
    below: Any = None,
    secret: bool | None = None,
) -> Any:
    """A component's parameter, with help for `plugins show` and bounds that None may ignore.

    If the default is a `Length`, text such as `30s` is accepted too. A `secret` is never
    printed or stored. Unless `secret` is given, a name such as `api_key` or `password` decides.
    """
    bounds = {attrs.validators.gt: above, attrs.validators.ge: least, attrs.validators.lt: below}
    checks = [check(bound) for check, bound in bounds.items() if bound is not None]
    validator = attrs.validators.optional(checks) if checks else None
    converter = Length.parse if isinstance(default, Length) else None
    return attrs.field(
        default=default,
        validator=validator,
        converter=converter,
        repr=not secret,
        metadata={"help": help, "secret": secret},
    )


class Component:
    """Anything that can be registered and named in a spec."""

    kind: ClassVar[str]


class Segmenter(Component, ABC):
    """Splits a document into topics.

    Attributes:
        honours: Which of `topics`, `min_length`, `max_length`, `depth`, `priors`, `features`
            and `agenda` it obeys. Any other is refused before it runs.
        prior_methods: Which of a prior's methods it applies, if it honours `priors`. A prior that
            defines any other is refused.
        default_priors: Specs, used when the user names no prior.
        default_features: Specs; those whose input a document lacks are left out.
    """

    kind = "segmenter"
    honours: ClassVar[frozenset[str]] = frozenset()
    prior_methods: ClassVar[frozenset[str]] = frozenset({"log_count", "log_length"})
    default_priors: ClassVar[tuple[str, ...]] = ()
    default_features: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def segment(self, document: Document, options: Options) -> Segmentation:
        """Segment one document. Titles are added afterwards."""

    @property
    def pooled(self) -> bool:
        """Whether it learns from all documents of a call at once, through `pool`."""
        return False

    def pool(self, documents: Sequence[Document], options: Options) -> Segmenter:
        """A segmenter for any of these documents, or several joined, that has seen them all."""
        return self

    @property
    def members(self) -> Sequence[Segmenter]:
        """Segmenters that run first, with the user's priors, features and models."""
        return ()


class TrainableSegmenter(Segmenter):
    """A segmenter that learns from marked meetings. It finds its state in `options.model`.

    Attributes:
        training_parameters: The parameters that only `fit` reads; a model fixes them.
        shipped_model: A model file to use when the user gives none.
    """

    training_parameters: ClassVar[frozenset[str]] = frozenset()
    shipped_model: ClassVar[Path | None] = None

    @abstractmethod
    def fit(
        self, documents: Sequence[Document], references: Sequence[Segmentation], options: Options
    ) -> Mapping[str, Any]:
        """The learned state, as data that JSON can hold. A document may lack a feature's input."""

    def load(self, state: Mapping[str, Any]) -> Any:
        """The state in the form that `segment` wants. Raise `ValueError` if it makes no sense."""
        return state

    @property
    def adapts(self) -> bool:
        """Whether `fit` starts from `options.model`: the user's, or else the shipped one."""
        return False


class BoundaryPrior(Component):
    """Gives a segmentation a log weight, which is the sum of up to four terms.

    They score its number of segments, each segment's length, each boundary's position and each
    whole segment. Override the methods for those that you need. -inf forbids a value.

    Attributes:
        unit: What `log_length` measures. Seconds are whole seconds.
    """

    kind = "prior"
    unit: ClassVar[Unit] = "utterances"

    def log_count(self, counts: Ints, size: Size) -> Floats:
        """The log weight of each number of segments in `counts` (1 to `size.utterances`)."""
        return (0 * counts).astype(float)

    def log_length(self, lengths: Ints, size: Size) -> Floats:
        """The log weight of a segment of each length in `lengths` (1 and up)."""
        return (0 * lengths).astype(float)

    def log_position(self, document: Document) -> Floats:
        """Shape (utterances,): the log weight of a boundary before each. Entry 0 is not used."""
        return (0 * document.word_counts).astype(float)

    def segment_scorer(self, document: Document) -> Callable[[Ints, Ints], Floats]:
        """A function of `starts` and `ends`: the log weight of each segment `starts[n]:ends[n]`.

        That function is called for many batches, so do the work that they share before it.
        """
        return lambda starts, ends: (0 * starts).astype(float)

    @property
    def needs(self) -> frozenset[str]:
        """What the document must provide, as for a feature."""
        return frozenset({"times"} if self.unit == "seconds" else ())

    @property
    def defined_methods(self) -> frozenset[str]:
        """Which of the four methods it overrides."""
        own, base = type(self), BoundaryPrior
        return frozenset(m for m in PRIOR_METHODS if getattr(own, m) is not getattr(base, m))


class FeatureLikelihood(Component, ABC):
    """A conjugate model of a feature's values in one class: at boundaries, or elsewhere."""

    kind = "likelihood"

    def prepare(self, values: Floats) -> Floats:
        """Check or rescale a feature's values, once, before any other method sees them."""
        return values

    @abstractmethod
    def log_marginal(self, observed: Floats) -> float:
        """The log probability of one class's values, with the parameters integrated out."""

    @abstractmethod
    def log_predictive(self, values: Floats, observed: Floats, weights: Floats) -> Floats:
        """The log density of each of `values` after seeing `observed`, each `weights` times."""

    @abstractmethod
    def draw(self, observed: Floats, rng: np.random.Generator) -> tuple[float, ...]:
        """Draw parameters from their posterior. The first is the mean, or rises with it."""

    @abstractmethod
    def log_density(self, values: Floats, parameters: tuple[float, ...]) -> Floats:
        """The log density of each value under drawn parameters."""


@attrs.define(slots=False, eq=False, kw_only=True, on_setattr=attrs.setters.NO_OP)
class Feature(Component, ABC):
    """Evidence about where topics open: one number for each utterance.

    Attributes:
        direction: Whether values rise or fall at a boundary; None if unknown.
        default_likelihood: The spec used unless `likelihood` is given.
        version: Raise it whenever a column changes its name or its meaning. A model that was
            trained on another version is then refused, where it would otherwise be misread.
        reason: What it notices, for someone who reads a result, such as "a long pause".
    """

    kind = "feature"
    direction: ClassVar[Literal["rises", "falls"] | None] = "rises"
    default_likelihood: ClassVar[str] = "normal"
    version: ClassVar[int] = 1
    reason: ClassVar[str] = ""

    likelihood: FeatureLikelihood | None = parameter(None, "How the values are distributed.")

    @property
    def needs(self) -> frozenset[str]:
        """What the document must provide: `times`, `ends`, `speakers` or `field:NAME`, as a set."""
        return frozenset()

    @abstractmethod
    def values(self, document: Document) -> Floats:
        """Shape (utterances,), finite: entry u describes the gap before utterance u."""

    def columns(self, document: Document) -> Columns:
        """What a trained model sees: named arrays like `values`, or `Bags` of terms."""
        return {"value": self.values(document)}

    def telling_words(self, document: Document, index: int) -> Iterable[int]:
        """The places in `document.words` of the words that speak for a boundary at `index`."""
        return ()


class Metric(Component, ABC):
    """Scores a hypothesis against a reference."""

    kind = "metric"

    @abstractmethod
    def score(self, reference: Segmentation, hypothesis: Segmentation, document: Document) -> float:
        """A finite score. Both segmentations cover the document; either may have no boundary."""


class CorpusReader(Component, ABC):
    """Turns a file, folder or zip into transcripts."""

    kind = "reader"

    def recognises(self, source: Source) -> float:
        """How sure it is, from 0 (or False) to 1 (or True), that `source` is in its format."""
        return 0.0

    @abstractmethod
    def read(self, source: Source) -> Iterable[Transcript]:
        """Every transcript in `source`. Report bad input with `source.error`."""

    def read_named(self, source: Source, wanted: Callable[[str], bool]) -> Iterable[Transcript]:
        """The transcripts whose id is wanted. Override it to avoid parsing the others."""
        return (transcript for transcript in self.read(source) if wanted(transcript.id))

    def read_agenda(self, source: Source) -> Iterable[AgendaItem]:
        """The items of an agenda. segkit asks only the reader `text` for these."""
        raise source.error("cannot be read as an agenda")

    def own_files(self, source: Source) -> Iterable[str]:
        """The members of a folder or zip that make up its corpus. The others are read singly."""
        return source.members

    def with_hints(self, hints: Hints) -> CorpusReader:
        """The reader to use, given the user's language and terms. A recogniser overrides it."""
        return self


class Language(Component, ABC):
    """Tokens, stems and word lists. Every list holds tokens as `tokenize` spells them."""

    kind = "language"

    @abstractmethod
    def tokenize(self, text: str) -> list[str]:
        """The lower-case words of a text."""

    def stem(self, words: Sequence[str]) -> Sequence[str]:
        """One stem for each word."""
        return words

    @property
    def stop_words(self) -> frozenset[str]:
        """Words that say nothing about the topic."""
        return frozenset()

    @property
    def fillers(self) -> frozenset[str]:
        """Hesitations and backchannels."""
        return frozenset()

    @property
    def cue_phrases(self) -> tuple[str, ...]:
        """Phrases that tend to open a topic."""
        return ()

    @property
    def transitions(self) -> Mapping[str, tuple[str, ...]]:
        """Phrases that steer a meeting, by role: move, announce, agenda, invite, wrap, thanks."""
        return {}

    @property
    def title_words(self) -> Mapping[str, tuple[str, ...]]:
        """Words that build titles, by role, such as `and`, `link`, `article` and `closing`."""
        return {}

    def word_classes(self, document: Document) -> str:
        """A letter for each token that marks the noun phrases, or nothing to have them guessed.

        `n` is a noun that the phrase may go on from, and `e` a noun that ends it. `a` is another
        word before a noun, `d` a number, `g` a gerund, `h` a person's name and `-` anything else.
        """
        return ""

    def salience(self, words: Terms) -> Floats:
        """Shape (tokens,), from 0 to 1: how fit each token is to stand in a title."""
        return (0 * words.ids + 1).astype(float)

    def recognises(self, sample: str) -> float:
        """How well a sample of text fits, from 0 to 1; by default its share of stop words."""
        tokens = self.tokenize(sample)
        return sum(map(self.stop_words.__contains__, tokens)) / max(1, len(tokens))


class Titler(Component, ABC):
    """Names segments, after any segmenter."""

    kind = "titler"

    @abstractmethod
    def title(self, document: Document, segmentation: Segmentation) -> Segmentation:
        """The same segmentation, with titles and keywords."""


class Writer(Component, ABC):
    """Turns a result into an output format.

    Attributes:
        suffix: The file name ending for results written into a folder.
        index_name: The name of the file in which `index` lists a folder's results, if it has one.
        streams: Whether several results can follow one another in one stream.
        fewest_topics: How many topics the format needs. If `write` refuses a result, the command
            segments again within this and `shortest_topic`, unless the user's options forbid it.
        shortest_topic: The length that the format needs each topic to have.
    """

    kind = "writer"
    suffix: ClassVar[str] = ".txt"
    index_name: ClassVar[str | None] = None
    streams: ClassVar[bool] = False
    fewest_topics: ClassVar[int] = 1
    shortest_topic: ClassVar[Length | None] = None

    @abstractmethod
    def write(self, result: Result) -> str | bytes:
        """The whole output for one result."""

    def part(self, result: Result) -> Any:
        """What `combine` needs of one result, as plain data. By default it is the whole output."""
        return self.write(result)

    def combine(self, parts: Sequence[Any]) -> str | bytes:
        """One file for many results. Override it, unless the format streams or holds only one."""
        return "".join(parts)

    def index(self, results: Iterable[tuple[str, bytes]]) -> str | bytes:
        """A file that lists a folder's results, each given by its path in it and its content."""
        raise NotImplementedError("a writer with an index_name must define index")


KINDS: dict[str, type[Component]] = {
    base.kind: base
    for base in (
        Segmenter,
        BoundaryPrior,
        Feature,
        FeatureLikelihood,
        Metric,
        CorpusReader,
        Language,
        Titler,
        Writer,
    )
}
