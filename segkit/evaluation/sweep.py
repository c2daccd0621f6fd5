"""The systems of one evaluation: those that were named, over a grid, and with features removed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import attrs

from segkit import limits
from segkit.errors import OptionError, unknown
from segkit.pipeline.build import pipeline_of, pipelines, with_models_loaded
from segkit.pipeline.pipeline import Pipeline
from segkit.pipeline.settings import Settings
from segkit.pipeline.system import dotted
from segkit.registry.registry import name_of
from segkit.registry.specs import spelt, split

# The values to try, by key.
Grid = dict[str, list[Any]]


@attrs.frozen
class Variant:
    """A system's pipeline, and the values that `sweep` and `ablate` gave it."""

    pipeline: Pipeline
    values: Mapping[str, Any] = attrs.field(factory=dict)

    @property
    def parameters(self) -> dict[str, str | float]:
        """The values as numbers or text, for a table's cells."""
        return {key: _cell(self.pipeline.shown(spelt(value))) for key, value in self.values.items()}


def variants(settings: Settings) -> list[Variant]:
    """Every system to score, in order. The others are compared with the first."""
    settings, training = with_models_loaded(settings), settings.folds is not None

    def varied(variant: Variant, grid: Grid) -> Iterator[Variant]:
        grid = {key: values for key, values in grid.items() if _takes(variant.pipeline, key)}
        for point in product(*grid.values()):
            values = dict(zip(grid, point, strict=True))
            system = variant.pipeline.system.varied(values)
            pipeline = pipeline_of(system, settings, training=training) if values else None
            yield Variant(pipeline or variant.pipeline, {**variant.values, **values})

    found, grid = (
        [Variant(p) for p in pipelines(settings, training=training)],
        _grid(settings.sweep),
    )
    if (size := len(found) * math.prod(map(len, grid.values()))) > limits.MAX_SYSTEMS:
        raise OptionError(
            f"--sweep makes up to {size:,} systems; the limit is {limits.MAX_SYSTEMS:,}"
        )
    # Keys with a dot come second, because the others decide which priors and features there are.
    for has_dot in (False, True):
        axes = {key: values for key, values in grid.items() if ("." in key) == has_dot}
        for key in axes:
            _check_taken([variant.pipeline for variant in found], key)
        found = [point for variant in found for point in varied(variant, axes)]
    if settings.ablate:
        first = found[0].pipeline
        names = dict.fromkeys(name_of(f) for member in first.family for f in member.features)
        if not names:
            raise OptionError(
                f"--ablate needs features, and the first system, {first.label}, has none"
            )
        already = first.system.own("without") or ()
        found[1:1] = varied(found[0], {"without": [(*already, name) for name in names]})
    return found


def _grid(sweeps: Sequence[Any]) -> Grid:
    """The grid of `KEY=A,B` texts and of mappings from keys to values."""
    grid: Grid = {}
    for sweep in sweeps:
        if isinstance(sweep, str) and "=" in sweep:
            key, _, text = sweep.partition("=")
            sweep = {key.strip(): text}
        if not isinstance(sweep, Mapping):
            raise OptionError(f"write the sweep {sweep!r} as KEY=VALUE,VALUE, such as seed=0,1,2")
        for spelling, given in dotted(sweep).items():
            owner, dot, key = spelling.rpartition(".")
            key = owner + dot + key.replace("-", "_")
            if key in grid:
                raise OptionError(f"{key} is swept twice; give all its values at once")
            is_many = isinstance(given, Iterable) and not isinstance(given, Mapping)
            values = split(given, ",") if isinstance(given, str) else given if is_many else [given]
            grid[key] = list(values)
            if not grid[key]:
                raise OptionError(f"the sweep of {key} needs at least one value")
    return grid


def _takes(pipeline: Pipeline, spelling: str) -> bool:
    system = pipeline.system
    key = system.key(spelling)
    if "." in key:
        return key.rpartition(".")[0] in pipeline.evidence_names
    if system.is_own(key) and key != "seed":
        return {"without": "features"}.get(key, key) in pipeline.honours
    return system.takes(key)


def _check_taken(built: Sequence[Pipeline], key: str) -> None:
    """A system that lacks a swept key runs once, but some system must have it."""
    if any(_takes(pipeline, key) for pipeline in built):
        return
    if "." in key:
        names = {name for pipeline in built for name in pipeline.evidence_names}
        raise unknown("prior or feature to sweep", key.rpartition(".")[0], names)
    keys = {k for pipeline in built for k in pipeline.system.keys if _takes(pipeline, k)}
    raise OptionError(
        f"{unknown('key to sweep', key, keys)} For a parameter of a prior or feature, put its "
        "name first, as in gamma.topic_words."
    )


def _cell(text: str) -> str | float:
    for kind in (int, float):
        with suppress(ValueError):
            if math.isfinite(number := kind(text)):
                return number
    return text
