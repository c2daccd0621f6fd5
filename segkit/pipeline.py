"""The components that one run mixes, and how a transcript passes through them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from segkit.document import Document
from segkit.errors import OptionError
from segkit.interfaces import BoundaryPrior, Feature, Language, Segmenter, Titler
from segkit.options import Options
from segkit.registry import blame, name_of
from segkit.result import Result
from segkit.segmentation import Segmentation
from segkit.settings import Settings
from segkit.specs import Spec, build, describe
from segkit.transcript import Transcript
from segkit.version import __version__

_FLAGS = {"priors": "--prior", "features": "--feature"}
_INPUTS = {"times": "times", "ends": "end times", "speakers": "two or more speakers"}


@attrs.frozen(kw_only=True)
class Pipeline:
    """A segmenter with its options, language and titler, all built and checked.

    Attributes:
        options: Its features are the ones that the user asked for.
        default_features: The segmenter's own, used where a document can supply them.
        pool: What a pooled segmenter made of the call's documents; it segments in its place.
    """

    segmenter: Segmenter
    options: Options
    default_features: tuple[Feature, ...]
    language: Language
    titler: Titler | None
    pool: Segmenter | None = None

    @classmethod
    def of(cls, settings: Settings, spec: Spec) -> Pipeline:
        """Build the components for one segmenter, and refuse options that it cannot honour."""
        segmenter = build(Segmenter, spec)
        for option in ("topics", "min_length", "max_length", "priors", "features"):
            if getattr(settings, option) not in (None, ()) and option not in segmenter.honours:
                flag = _FLAGS.get(option, "--" + option.replace("_", "-"))
                raise OptionError(f"segmenter {name_of(segmenter)!r} cannot honour {flag}")
        priors = segmenter.default_priors if settings.priors is None else settings.priors
        asked = tuple(build(Feature, spec) for spec in settings.features if spec != "none")
        defaults = () if "none" in settings.features else segmenter.default_features
        replaced = {type(feature) for feature in asked}
        return cls(
            segmenter=segmenter,
            options=Options(
                topics=settings.topics if isinstance(settings.topics, int) else None,
                min_length=settings.min_length,
                max_length=settings.max_length,
                priors=tuple(build(BoundaryPrior, spec) for spec in priors if spec != "none"),
                features=asked,
                seed=settings.seed,
            ),
            default_features=tuple(
                feature
                for spec in defaults
                if type(feature := build(Feature, spec)) not in replaced
            ),
            language=build(Language, settings.language),
            titler=None if settings.titler == "none" else build(Titler, settings.titler),
        )

    def pooled_over(self, documents: Sequence[Document]) -> Pipeline:
        """The pipeline for these documents. Only a pooled segmenter looks at them."""
        if not self.segmenter.pooled:
            return self
        options, _ = self._options_for(Document.joined(documents), None)
        with blame(self.segmenter):
            return attrs.evolve(self, pool=self.segmenter.pool(documents, options))

    def run(self, transcript: Transcript, document: Document | None = None) -> Result:
        """Segment and title one transcript; after pooling, pass the document that was pooled."""
        document = document or self.document(transcript)
        segmentation = self.segment(document)
        if self.titler is not None:
            with blame(self.titler):
                titled = self.titler.title(document, segmentation)
                if titled.boundaries != segmentation.boundaries:
                    raise ValueError("it moved a boundary")
            segmentation = attrs.evolve(segmentation, segments=titled.segments)
        return Result(transcript, document, segmentation, self.config(document))

    def document(self, transcript: Transcript) -> Document:
        """The transcript as components see it, without its references."""
        document = Document(transcript, self.language)
        with blame(self.language):
            document.words  # noqa: B018 (tokenise now, so that a fault names the language)
        return document

    def segment(self, document: Document, topics: int | None = None) -> Segmentation:
        """Segment without titles; `topics` overrides the options' count."""
        options, notes = self._options_for(document, topics or self.options.topics)
        with blame(self.segmenter):
            segmentation = (self.pool or self.segmenter).segment(document, options)
            _check(segmentation, document, options)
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
            **attrs.asdict(options, recurse=False),
            "language": document.language if document else self.language,
            "titler": self.titler,
        }
        return {"version": __version__} | {key: describe(value) for key, value in parts.items()}

    def _options_for(self, document: Document, topics: int | None) -> tuple[Options, list[str]]:
        if topics and topics > len(document):
            raise OptionError(
                f"{document.name} cannot be split into {topics} topics: "
                f"it has only {len(document)} utterances"
            )
        for feature in self.options.features:
            if missing := _missing(feature, document):
                raise OptionError(f"{document.name}: feature {name_of(feature)!r} needs {missing}")
        usable, notes = [], []
        for feature in self.default_features:
            if missing := _missing(feature, document):
                notes.append(f"left out the feature {name_of(feature)!r}, which needs {missing}")
            else:
                usable.append(feature)
        features = (*usable, *self.options.features)
        return attrs.evolve(self.options, topics=topics, features=features), notes


def _missing(feature: Feature, document: Document) -> str:
    return " and ".join(
        _INPUTS.get(need, need) for need in sorted(set(feature.needs) - document.provides)
    )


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
