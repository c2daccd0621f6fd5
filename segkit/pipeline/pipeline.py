"""The components that one run mixes, and how a transcript passes through them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from segkit.data.document import Document
from segkit.data.length import Length
from segkit.data.model import Model
from segkit.data.segmentation import Segmentation
from segkit.data.segmenter_options import Options
from segkit.data.transcript import Transcript
from segkit.errors import InputError, OptionError
from segkit.interfaces import (
    Component,
    Feature,
    Language,
    Segmenter,
    Titler,
    TrainableSegmenter,
    Writer,
)
from segkit.pipeline.choose_language import detect_language
from segkit.pipeline.needs import INPUTS, demand_inputs, missing_inputs
from segkit.pipeline.passages import passage_languages
from segkit.pipeline.result import Result
from segkit.pipeline.system import System
from segkit.pipeline.titling import with_titles
from segkit.pipeline.topic_count import CountRange, about_every, within
from segkit.reading.sidecars import agenda_beside
from segkit.registry.blame import blame
from segkit.registry.redaction import secrets_of, without_secrets
from segkit.registry.registry import name_of
from segkit.registry.specs import bare_name, describe
from segkit.version import __version__

if TYPE_CHECKING:
    from segkit.data.agenda import Agenda


@attrs.frozen(kw_only=True)
class Pipeline:
    """A segmenter with its options, language and titler, all built and checked.

    Attributes:
        system: What the user wrote for it.
        options: Its features are the ones that the user asked for.
        default_features: The segmenter's own, used where a document can supply them.
        count_range: The range that the number of topics must lie in, if the user gave one.
        every: The length that there should be about one topic for, if the user gave one.
        agenda_beside: Whether each transcript is to follow the agenda that lies beside it.
        language: None to detect each transcript's.
        terms: The names that titles must spell as the user does.
        members: The pipelines of the segmenters that this one combines.
        pool: What a pooled segmenter made of the call's documents; it segments in its place.
    """

    system: System
    segmenter: Segmenter
    options: Options
    default_features: tuple[Feature, ...]
    language: Language | None
    titler: Titler | None
    terms: tuple[str, ...] = ()
    count_range: CountRange | None = None
    every: Length | None = None
    agenda_beside: bool = False
    members: tuple[Pipeline, ...] = ()
    model: Model | None = None
    pool: Segmenter | None = None

    def __attrs_post_init__(self) -> None:
        for prior in self.options.priors:
            if ignored := sorted(prior.defined_methods - self.segmenter.prior_methods):
                raise OptionError(
                    f"segmenter {name_of(self.segmenter)!r} cannot honour the prior "
                    f"{name_of(prior)!r}, because it does not apply a prior's {ignored[0]}"
                )

    @property
    def family(self) -> list[Pipeline]:
        """This pipeline and those of its members, at any depth."""
        return [self, *(relative for member in self.members for relative in member.family)]

    @property
    def label(self) -> str:
        """What scores call it."""
        return self.shown(self.system.label(self.segmenter))

    def shown(self, text: str) -> str:
        """Text from the user's spec, without any component's secrets."""
        return without_secrets(text, [s for c in self.components for s in secrets_of(c).values()])

    @property
    def honours(self) -> set[str]:
        """The options that it obeys. It passes priors and features on to its members."""
        passed = {name for member in self.family for name in member.segmenter.honours}
        return set(self.segmenter.honours) | passed & {"priors", "features"}

    @property
    def features(self) -> tuple[Feature, ...]:
        """The default features, then those that the user asked for."""
        return (*self.default_features, *self.options.features)

    @property
    def evidence_names(self) -> set[str]:
        """The names of its priors and features, and of its members'."""
        return {bare_name(c) for one in self.family for c in (*one.options.priors, *one.features)}

    @property
    def components(self) -> list[Component]:
        """Every component that shapes a result, apart from a language that is detected."""
        options = self.options
        own = [self.segmenter, *options.priors, *options.features, *self.default_features]
        own += filter(None, [self.language, self.titler])
        return own + [component for member in self.members for component in member.components]

    def with_model(self, model: Model) -> Pipeline:
        """The pipeline with its trainable segmenter's state loaded from `model`."""
        assert isinstance(self.segmenter, TrainableSegmenter)
        name, trained = model.source or "the model", {spec.get("name") for spec in model.features}
        for feature in self.features:
            if name_of(feature) in trained and feature.version != model.version_of(
                name_of(feature)
            ):
                raise InputError(
                    f"{name}: was trained on version {model.version_of(name_of(feature))} of the "
                    f"feature {name_of(feature)!r}, but version {feature.version} is installed; "
                    "train it again, or install the earlier version"
                )
        try:
            state = self.segmenter.load(model.state)
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{name}: does not fit {name_of(self.segmenter)!r}: {error!r}"
            ) from None
        return attrs.evolve(self, model=model, options=attrs.evolve(self.options, model=state))

    def with_agenda(self, agenda: Agenda) -> Pipeline:
        """The pipeline for one meeting that has an agenda of its own, if this is not empty."""
        options = attrs.evolve(self.options, agenda=agenda or self.options.agenda)
        return attrs.evolve(self, options=options)

    def own_agenda(self, path: str) -> Agenda:
        """The agenda beside a transcript, if the user asked for such."""
        return agenda_beside(path) if self.agenda_beside else ()

    def fitted_to(self, writer: Writer) -> Pipeline | None:
        """The pipeline with the limits of a format added to the user's, if that changes it."""
        options, wanted, honours = self.options, self.count_range, self.segmenter.honours
        shortest, own = writer.shortest_topic, options.min_length
        if (
            shortest
            and "min_length" in honours
            and (own is None or (own.unit == shortest.unit and own.amount < shortest.amount))
        ):
            options = attrs.evolve(options, min_length=shortest)
        is_free = "topics" in honours and not (options.topics or self.every)
        if is_free and writer.fewest_topics > 1:
            wanted = wanted or CountRange(1, None)
            wanted = attrs.evolve(wanted, fewest=wanted.nearest(writer.fewest_topics))
        if options is self.options and wanted == self.count_range:
            return None
        return attrs.evolve(self, options=options, count_range=wanted)

    def pooled_over(self, documents: Sequence[Document]) -> Pipeline:
        """The pipeline for these documents. Only a pooled segmenter looks at them."""
        if not self.segmenter.pooled:
            return attrs.evolve(self, members=tuple(m.pooled_over(documents) for m in self.members))
        options, _ = self._options_for(Document.joined(documents), None)
        with blame(self.segmenter):
            return attrs.evolve(self, pool=self.segmenter.pool(documents, options))

    def run(self, transcript: Transcript, document: Document | None = None) -> Result:
        """Segment and title one transcript; after pooling, pass the document that was pooled."""
        document = document or self.document(transcript)
        segmentation = self.segment(document)
        if self.titler is not None:
            segmentation = with_titles(self.titler, document, segmentation, self.terms)
        return Result(transcript, document, segmentation, self.config(document))

    def document(self, transcript: Transcript) -> Document:
        """The transcript as components see it, without its references."""
        document = Document(transcript, self.language or detect_language(transcript))
        with blame(document.language):
            document.stems  # noqa: B018 (computed now, so that a fault names the language)
            passages = () if self.language else passage_languages(document)
        return Document(transcript, document.language, passages) if passages else document

    def segment(self, document: Document, topics: int | None = None) -> Segmentation:
        """Segment without titles; `topics` overrides the options' count."""
        if isinstance(self.segmenter, TrainableSegmenter) and self.model is None:
            raise OptionError(
                f"segmenter {name_of(self.segmenter)!r} needs a model: make one with "
                "segkit train and pass it with --model, or evaluate with --folds"
            )
        options, notes = self._options_for(document, topics or self.options.topics)
        if self.members:
            options = attrs.evolve(
                options, members=tuple(m.segment(document) for m in self.members)
            )
            notes += [note for found in options.members for note in found.notes]

        def segment(options: Options) -> Segmentation:
            if options.topics and options.topics > len(document):
                raise OptionError(
                    f"{document.name} cannot be split into {options.topics} topics: "
                    f"it has only {len(document)} utterances"
                )
            with blame(self.segmenter):
                found = (self.pool or self.segmenter).segment(document, options)
                _check(found, document, options)
            return found

        if self.every:
            honours = self.segmenter.honours
            segmentation = about_every(self.every, document, segment, options, honours)
        elif self.count_range:
            segmentation = within(self.count_range, segment, options)
        else:
            segmentation = segment(options)
        if self.agenda_beside and not options.agenda:
            notes.append("found no NAME.agenda.md, .txt or .docx beside it, so it has no agenda")
        notes += _overlong_utterances(document, options)
        return attrs.evolve(segmentation, notes=(*notes, *segmentation.notes))

    def config(self, document: Document | None = None) -> dict[str, Any]:
        """Every resolved parameter, as plain data, with the features that `document` supplies."""
        supplied = (
            f for f in self.default_features if not document or f.needs <= document.provides
        )
        options = attrs.evolve(self.options, features=(*supplied, *self.options.features))
        parts = {
            "segmenter": self.segmenter,
            **attrs.asdict(
                options, recurse=False, filter=attrs.filters.exclude("model", "members", "agenda")
            ),
            "topics": self.count_range or options.topics,
            "every": self.every,
            "language": document.language if document else self.language,
            "titler": self.titler,
        }
        config = {"version": __version__} | {key: describe(value) for key, value in parts.items()}
        if self.system.own("label"):
            config["label"] = self.label
        return config | {
            "agenda": [attrs.asdict(item) for item in options.agenda],
            "terms": list(self.terms),
            "model": self.model and self.model.checksum,
            "members": [member.config(document) for member in self.members],
        }

    def _options_for(self, document: Document, topics: int | None) -> tuple[Options, list[str]]:
        demand_inputs((*self.options.priors, *self.options.features), document)
        usable, notes = [], []
        for feature in self.default_features:
            if not (missing := missing_inputs(feature, document)):
                usable.append(feature)
            elif self.model is None or not feature.needs <= INPUTS.keys():
                # A trained model has learned to do without times and speakers.
                notes.append(f"left out the feature {name_of(feature)!r}, which needs {missing}")
        features = (*usable, *self.options.features)
        return attrs.evolve(self.options, topics=topics, features=features), notes


def _check(segmentation: Segmentation, document: Document, options: Options) -> None:
    if not isinstance(segmentation, Segmentation) or segmentation.size != len(document):
        raise ValueError(f"it must return a Segmentation of {len(document)} utterances")
    if options.topics not in (None, len(segmentation.segments)):
        raise ValueError(f"it returned {len(segmentation.segments)} topics, not {options.topics}")
    probabilities = segmentation.probabilities
    if probabilities is not None and not (
        np.shape(probabilities) == (len(document),)
        and ((probabilities >= 0) & (probabilities <= 1)).all()
    ):
        raise ValueError("its probabilities must be one number from 0 to 1 for each utterance")


def _overlong_utterances(document: Document, options: Options) -> list[str]:
    limit = options.max_length
    if limit is None:
        return []
    overlong = np.flatnonzero(np.diff(document.positions(limit.unit)) > limit.amount + 1e-6)
    if len(overlong) == 0:
        return []
    return [
        f"{len(overlong)} utterance(s) longer than the maximum of {limit} stand alone as topics; "
        f"the first is at index {overlong[0]}"
    ]
