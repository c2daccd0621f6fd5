"""Builds pipelines from settings, and refuses options that no component would honour."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from segkit import defaults
from segkit.data.model import Model
from segkit.data.segmenter_options import HONOURABLE, UNCONSTRAINED, Options
from segkit.errors import OptionError
from segkit.interfaces import (
    BoundaryPrior,
    Feature,
    Segmenter,
    Titler,
    TrainableSegmenter,
)
from segkit.pipeline.choose_language import chosen_language
from segkit.pipeline.pipeline import Pipeline
from segkit.pipeline.settings import OPTIONS, Settings
from segkit.registry.registry import name_of, registry
from segkit.registry.specs import Spec, build, convert, describe, parameters_of, parse, spelt


def pipelines(settings: Settings, *, training: bool = False) -> list[Pipeline]:
    """One pipeline for each segmenter of the settings; by default, for each of its models."""
    models = [item if isinstance(item, Model) else Model.load(item) for item in settings.model]
    by_name = {str(model.segmenter.get("name")): model for model in models}
    if len(by_name) < len(models):
        raise OptionError("give at most one --model for each segmenter")
    specs = settings.segmenter or tuple(by_name) or (defaults.SEGMENTER,)
    built = [_pipeline(settings, spec, by_name, training) for spec in specs]
    for pipeline in built:
        honoured = set(pipeline.segmenter.honours)
        for member in pipeline.family:
            honoured |= set(member.segmenter.honours) & {"priors", "features"}
        asked = [
            name for name in HONOURABLE if getattr(settings, name) != getattr(Settings(), name)
        ]
        for name in asked + ["topics"] * settings.count_given:
            if name not in honoured:
                raise OptionError(
                    f"segmenter {name_of(pipeline.segmenter)!r} cannot honour {OPTIONS[name].flag}"
                )
    for name, model in by_name.items():
        if not any(member.model is model for pipeline in built for member in pipeline.family):
            raise OptionError(
                f"{model.source or 'the model'} is for the segmenter {name!r}, which is not in use"
            )
    return built


def only_pipeline(settings: Settings, *, training: bool = False) -> Pipeline:
    """The pipeline of a command that has one segmenter, and gives it no reference's count."""
    if settings.count_given:
        raise OptionError("only evaluate takes --topics reference; give a number")
    first, *others = pipelines(settings, training=training)
    if others:
        raise OptionError("only evaluate takes several segmenters")
    return first


def _pipeline(
    settings: Settings, spec: Spec, models: Mapping[str, Model], training: bool
) -> Pipeline:
    segmenter = build(Segmenter, spec)
    model = None
    priors: Sequence[Spec] = segmenter.default_priors
    features: Sequence[str | Mapping[str, Any]] = segmenter.default_features
    if isinstance(segmenter, TrainableSegmenter):
        model = models.get(name_of(segmenter))
        if training and not segmenter.adapts:
            if model is not None:
                raise OptionError(
                    f"segmenter {name_of(segmenter)!r} trains from scratch here, so drop --model"
                )
        elif model is not None:
            segmenter = _as_trained(segmenter, spec, model, training)
        elif segmenter.shipped_model is not None:
            model = Model.load(segmenter.shipped_model)
        if model is not None:
            priors, features = model.priors, model.features
    if "priors" in segmenter.honours and settings.priors is not None:
        priors = [p for spec in settings.priors for p in (priors if spec == "default" else [spec])]
    given = settings.features if "features" in segmenter.honours else ()
    asked = tuple(build(Feature, spec) for spec in given if spec != "none")
    replaced = {name_of(feature) for feature in asked}
    kept = [spec for spec in features if "none" not in given and _named(spec) not in replaced]
    if model is not None:
        _check_features(model, asked, kept)
    for_members = attrs.evolve(settings, titler="none", **UNCONSTRAINED)
    pipeline = Pipeline(
        segmenter=segmenter,
        options=Options(
            **{name: getattr(settings, name) for name in UNCONSTRAINED},
            priors=tuple(build(BoundaryPrior, spec) for spec in priors if spec != "none"),
            features=asked,
            seed=settings.seed,
        ),
        default_features=tuple(build(Feature, spec) for spec in kept),
        language=chosen_language(settings.language),
        titler=None if settings.titler == "none" else build(Titler, settings.titler),
        members=tuple(
            _pipeline(for_members, member, models, training) for member in segmenter.members
        ),
    )
    return pipeline if model is None else pipeline.with_model(model)


def _named(spec: str | Mapping[str, Any]) -> str:
    """What `name_of` gives for a spec's component, which may not be installed."""
    name, given = parse(spec)
    return f"{name}:name={given['name']}" if "name" in given else name


def _check_features(
    model: Model, asked: Sequence[Feature], kept: Sequence[str | Mapping[str, Any]]
) -> None:
    """A model's weights hold only for its features as they were in training."""
    trained, label = (
        {spec.get("name"): spec for spec in model.features},
        model.source or "the model",
    )
    for feature in asked:
        if trained.get(name_of(feature), describe(feature)) != describe(feature):
            raise OptionError(
                f"the model has weights for the feature {name_of(feature)!r} with other "
                "parameters; to change them, train one from scratch"
            )
    known = {entry.name for entry in registry().entries("feature")}
    for name, _ in map(parse, kept):
        if name not in known:
            raise OptionError(
                f"{label} needs the feature {name!r}: install its package, name its file with "
                "--plugin, or pass an instance in features="
            )


def _as_trained(
    segmenter: TrainableSegmenter, spec: Spec, model: Model, training: bool
) -> Segmenter:
    """The segmenter with the model's parameters, except those that the user set."""
    fields = parameters_of(type(segmenter))
    if isinstance(spec, str | Mapping):
        named = {key.replace("-", "_") for key in parse(spec)[1]}
    else:
        named = {
            key for key, field in fields.items() if getattr(segmenter, field.name) != field.default
        }
    stored: dict[str, Any] = {
        key: convert(value, fields[key].type, key)
        for key, value in model.segmenter.items()
        if key in fields
    }
    if training:
        # How the base model was trained says nothing of how to adapt it.
        stored = {
            key: value for key, value in stored.items() if key not in segmenter.training_parameters
        }
    for key in named & set(segmenter.training_parameters) & set(stored):
        if getattr(segmenter, fields[key].name) != stored[key]:
            raise OptionError(
                f"the model was trained with {key}={spelt(stored[key])}; train again to change it"
            )
    changes = {key: value for key, value in stored.items() if key not in named}
    return attrs.evolve(segmenter, **changes) if changes else segmenter  # type: ignore[misc]
