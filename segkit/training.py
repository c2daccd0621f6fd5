"""Fits trainable segmenters, and keeps models away from the meetings that they learned from."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from segkit.assembly import only_pipeline
from segkit.cases import Case, with_reference
from segkit.errors import OptionError
from segkit.interfaces import TrainableSegmenter
from segkit.model import Model
from segkit.pipeline import Pipeline
from segkit.registry import blame, name_of
from segkit.settings import Settings
from segkit.sketch import same_meeting, sketch
from segkit.specs import describe
from segkit.transcript import Transcript

# These shape one segmentation, and must not shape a model.
_NO_LIMITS: dict[str, Any] = {"topics": None, "min_length": None, "max_length": None, "depth": 1}


def train(transcripts: Iterable[Transcript], settings: Settings, notes: list[str]) -> Model:
    """Fit the settings' segmenter on every meeting that has their reference."""
    unlimited = attrs.evolve(settings, **_NO_LIMITS)
    pipeline = only_pipeline(unlimited, training=True)
    if not isinstance(pipeline.segmenter, TrainableSegmenter):
        hint = "; train each of its members" if pipeline.members else ""
        raise OptionError(f"segmenter {name_of(pipeline.segmenter)!r} cannot be trained{hint}")
    marked = with_reference(transcripts, settings.reference, notes)
    cases = [Case(t.id, pipeline.document(t), t.references[settings.reference]) for t in marked]
    return _fit(pipeline, pipeline.segmenter, cases, settings.reference)


def fitted(pipeline: Pipeline, cases: Sequence[Case], reference: str) -> Pipeline:
    """The pipeline with its segmenter and its members fitted, where they can be."""
    pipeline = attrs.evolve(
        pipeline, members=tuple(fitted(m, cases, reference) for m in pipeline.members)
    )
    if not isinstance(pipeline.segmenter, TrainableSegmenter):
        return pipeline
    return pipeline.with_model(_fit(pipeline, pipeline.segmenter, cases, reference))


def _fit(
    pipeline: Pipeline, segmenter: TrainableSegmenter, cases: Sequence[Case], reference: str
) -> Model:
    documents = [case.document for case in cases]
    for feature in pipeline.options.features:
        if not any(feature.needs <= document.provides for document in documents):
            needs = " and ".join(sorted(feature.needs))
            raise OptionError(f"feature {name_of(feature)!r} needs {needs}, which no meeting has")
    features = (*pipeline.default_features, *pipeline.options.features)
    options = attrs.evolve(pipeline.options, features=features, **_NO_LIMITS)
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


def refuse_seen(pipelines: Sequence[Pipeline], case: Case) -> None:
    """Refuse to score any of the pipelines' models on a meeting that it was trained on."""
    trained = [(p.segmenter, p.model) for pipeline in pipelines for p in pipeline.family if p.model]
    hashes = sketch(case.document) if trained else []
    for segmenter, model in trained:
        if any(same_meeting(hashes, meeting.get("sketch", ())) for meeting in model.trained_on):
            raise OptionError(
                f"the {name_of(segmenter)!r} model was trained on {case.id!r}, so its score "
                "there would mislead. Choose other --meetings, or pass --allow-seen"
            )
