"""Builds pipelines from settings, and refuses options that no component would honour."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from segkit import defaults
from segkit.data.model import Model
from segkit.data.segmenter_options import HONOURABLE, UNCONSTRAINED, Options
from segkit.errors import OptionError, unknown
from segkit.interfaces import (
    BoundaryPrior,
    Feature,
    Segmenter,
    Titler,
    TrainableSegmenter,
)
from segkit.pipeline.choose_language import chosen_language
from segkit.pipeline.pipeline import Pipeline
from segkit.pipeline.settings import BESIDE, HEADINGS, OPTIONS, Settings
from segkit.pipeline.system import System
from segkit.registry.registry import name_of, registry
from segkit.registry.specs import (
    C,
    Spec,
    bare_name,
    build,
    convert,
    describe,
    parameters_of,
    parse,
    rebuilt,
    spelt,
)


def with_models_loaded(settings: Settings) -> Settings:
    """The settings with each model's file read, so that many pipelines can share the model."""
    models = (item if isinstance(item, Model) else Model.load(item) for item in settings.model)
    return attrs.evolve(settings, model=tuple(models))


def _models(settings: Settings) -> dict[str, Model]:
    by_name = {str(model.segmenter.get("name")): model for model in settings.model}
    if len(by_name) < len(settings.model):
        raise OptionError("give at most one --model for each segmenter")
    return by_name


def pipelines(settings: Settings, *, training: bool = False) -> list[Pipeline]:
    """One pipeline for each segmenter of the settings; by default, for each of its models."""
    settings = with_models_loaded(settings)
    by_name = _models(settings)
    trained: list[Spec] = [{"name": name} for name in by_name]
    systems = list(map(System, settings.segmenter or trained or [defaults.SEGMENTER]))
    built = [pipeline_of(system, settings, training=training) for system in systems]
    if settings.priors and not any("default" in (s.own("priors") or ["default"]) for s in systems):
        raise OptionError("--prior would have no effect, because priors= replaces it")
    if settings.features and all("none" in (s.own("features") or ()) for s in systems):
        raise OptionError("--feature would have no effect, because features=none clears it")
    for name, model in by_name.items():
        if not any(member.model is model for pipeline in built for member in pipeline.family):
            raise OptionError(
                f"{model.source or 'the model'} is for the segmenter {name!r}, which is not in use"
            )
    return built


def pipeline_of(system: System, settings: Settings, *, training: bool = False) -> Pipeline:
    """One system's pipeline, under settings whose models are loaded."""
    pipeline = _pipeline(settings, system, system, training)
    name = name_of(pipeline.segmenter)
    asked = [key for key in HONOURABLE if getattr(settings, key) != getattr(Settings(), key)]
    asked += ["topics"] * bool(settings.count_given or settings.count_range)
    for key in asked + ["every"] * bool(settings.every):
        if ("topics" if key == "every" else key) not in pipeline.honours:
            shared = key in ("priors", "features") and len(settings.segmenter) > 1
            hint = f"; give {key} to one segmenter alone, as in NAME:{key}=A+B" * shared
            raise OptionError(f"segmenter {name!r} cannot honour {OPTIONS[key].flag}{hint}")
    for key in ("priors", "features"):
        if system.own(key) is not None and key not in pipeline.honours:
            raise OptionError(f"segmenter {name!r} takes no {key}")
    changes: dict[str, dict[str, Any]] = {}
    for key, value in system.given.items():
        owner, dot, parameter = key.rpartition(".")
        if dot and owner not in pipeline.evidence_names:
            raise unknown(f"prior or feature of {name!r}:", owner, pipeline.evidence_names)
        if dot:
            changes.setdefault(owner, {})[parameter] = value
    features = {name_of(feature) for member in pipeline.family for feature in member.features}
    for unwanted in (without := system.own("without") or ()):
        if unwanted not in features:
            raise unknown(f"feature of {name!r}:", unwanted, features)
    return _adjusted(pipeline, changes, without)


def _adjusted(
    pipeline: Pipeline, changes: Mapping[str, Mapping[str, Any]], without: Sequence[str]
) -> Pipeline:
    """The pipeline with its priors' and features' parameters changed, and some features removed."""

    def changed(components: Sequence[C]) -> tuple[C, ...]:
        return tuple(rebuilt(one, changes.get(bare_name(one), {})) for one in components)

    asked, default = (
        changed([feature for feature in features if name_of(feature) not in without])
        for features in (pipeline.options.features, pipeline.default_features)
    )
    if pipeline.model is not None:
        _check_features(pipeline.model, [f for f in default + asked if bare_name(f) in changes], ())
    priors = changed(pipeline.options.priors)
    return attrs.evolve(
        pipeline,
        options=attrs.evolve(pipeline.options, priors=priors, features=asked),
        default_features=default,
        members=tuple(_adjusted(member, changes, without) for member in pipeline.members),
    )


def only_pipeline(settings: Settings, *, training: bool = False) -> Pipeline:
    """The pipeline of a command that has one segmenter, and gives it no reference's count."""
    if settings.count_given:
        raise OptionError("only evaluate takes --topics reference; give a number")
    if settings.agenda == HEADINGS:
        raise OptionError("only evaluate takes --agenda reference; name a file")
    first, *others = pipelines(settings, training=training)
    if others:
        raise OptionError("only evaluate takes several segmenters")
    return first


def _pipeline(settings: Settings, system: System, head: System, training: bool) -> Pipeline:
    """`head` is the system itself, or the one that it is a member of."""
    spec, models = system.spec, _models(settings)
    segmenter = build(Segmenter, spec)
    model, titler = None, settings.titler or defaults.TITLER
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
            model = Model.load(segmenter.shipped_model, verify=False)
        if model is not None:
            priors, features = model.priors, model.features
    # The run's priors and features change the segmenter's, and the system's own change the result.
    for given in (settings.priors, head.own("priors")):
        if "priors" in segmenter.honours and given is not None:
            priors = _with_defaults(given, priors)
    asked: tuple[Feature, ...] = ()
    kept = list(features)
    for given in (settings.features, head.own("features")):
        if "features" in segmenter.honours and given:
            added = tuple(build(Feature, spec) for spec in given if spec != "none")
            replaced = {name_of(feature) for feature in added}
            if "none" in given:
                asked, kept = (), []
            asked = (*(feature for feature in asked if name_of(feature) not in replaced), *added)
            kept = [spec for spec in kept if _named(spec) not in replaced]
    if model is not None:
        _check_features(model, asked, kept)
    for_members = attrs.evolve(settings.unconstrained(), titler="none", terms=())
    pipeline = Pipeline(
        system=system,
        segmenter=segmenter,
        options=Options(
            **{name: getattr(settings, name) for name in UNCONSTRAINED},
            priors=tuple(build(BoundaryPrior, spec) for spec in priors if spec != "none"),
            features=asked,
            agenda=settings.agenda_items,
            seed=settings.seed if head.own("seed") is None else head.own("seed"),
        ),
        count_range=settings.count_range,
        every=settings.every,
        agenda_beside=settings.agenda == BESIDE,
        default_features=tuple(build(Feature, spec) for spec in kept),
        language=chosen_language(settings.language),
        titler=None if titler == "none" else build(Titler, titler),
        terms=settings.listed_terms,
        members=tuple(
            _pipeline(for_members, System(member), head, training) for member in segmenter.members
        ),
    )
    return pipeline if model is None else pipeline.with_model(model)


def _with_defaults(given: Sequence[Spec], own: Sequence[Spec]) -> list[Spec]:
    """The given priors, with `own` in the place of `default`.

    Priors on positions and content alone keep `own` too, or nothing would hold back the count.
    """
    if given and "default" not in given and "none" not in given:
        methods = {m for spec in given for m in build(BoundaryPrior, spec).defined_methods}
        if not methods & {"log_count", "log_length"}:
            return [*own, *given]
    return [prior for spec in given for prior in (own if spec == "default" else [spec])]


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
