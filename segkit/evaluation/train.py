"""Fits trainable segmenters."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

import attrs

from segkit.data.model import Model
from segkit.data.segmenter_options import UNCONSTRAINED
from segkit.data.transcript import Transcript
from segkit.errors import OptionError
from segkit.evaluation.cases import Case, with_reference
from segkit.evaluation.leakage import sketch
from segkit.interfaces import TrainableSegmenter
from segkit.pipeline.build import only_pipeline
from segkit.pipeline.needs import demand_inputs, in_words
from segkit.pipeline.pipeline import Pipeline
from segkit.pipeline.settings import Settings
from segkit.registry.blame import blame
from segkit.registry.registry import name_of
from segkit.registry.specs import describe


def train(transcripts: Iterable[Transcript], settings: Settings, notes: list[str]) -> Model:
    """Fit the settings' segmenter on every meeting that has their reference."""
    unlimited = settings.unconstrained()
    pipeline = only_pipeline(unlimited, training=True)
    if not isinstance(pipeline.segmenter, TrainableSegmenter):
        hint = "; train each of its members" if pipeline.members else ""
        raise OptionError(f"segmenter {name_of(pipeline.segmenter)!r} cannot be trained{hint}")
    marked = with_reference(transcripts, settings.reference, notes)
    cases = [Case(t.id, pipeline.document(t), t.references[settings.reference]) for t in marked]
    return _fit(pipeline, pipeline.segmenter, cases, settings.reference)


def fit_pipeline(pipeline: Pipeline, cases: Sequence[Case], reference: str) -> Pipeline:
    """The pipeline with its segmenter and its members fitted, where they can be."""
    pipeline = attrs.evolve(
        pipeline, members=tuple(fit_pipeline(m, cases, reference) for m in pipeline.members)
    )
    if not isinstance(pipeline.segmenter, TrainableSegmenter):
        return pipeline
    return pipeline.with_model(_fit(pipeline, pipeline.segmenter, cases, reference))


def _fit(
    pipeline: Pipeline, segmenter: TrainableSegmenter, cases: Sequence[Case], reference: str
) -> Model:
    documents = [case.document for case in cases]
    for document in documents:
        demand_inputs(pipeline.options.priors, document)
    for feature in pipeline.options.features:
        if not any(feature.needs <= document.provides for document in documents):
            needs = in_words(feature.needs, {name for d in documents for name in d.provides})
            raise OptionError(f"feature {name_of(feature)!r} needs {needs}, which no meeting has")
    features = pipeline.features
    options = attrs.evolve(pipeline.options, features=features, **UNCONSTRAINED)
    seen = [
        {"id": c.id, "utterances": len(c.document), "sketch": sketch(c.document)} for c in cases
    ]
    with blame(segmenter):
        state = segmenter.fit(documents, [case.reference for case in cases], options)
        return Model(
            segmenter=describe(segmenter),
            priors=describe(options.priors),
            features=describe(features),
            feature_versions={name_of(feature): feature.version for feature in features},
            reference=reference,
            trained_on=[*(pipeline.model.trained_on if pipeline.model else ()), *seen],
            # Through JSON, so that a model behaves the same before and after it is saved.
            state=json.loads(json.dumps(state, allow_nan=False)),
        )
