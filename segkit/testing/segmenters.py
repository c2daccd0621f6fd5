"""The contract of segmenters, trainable ones included."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import attrs
import numpy as np

from segkit.data.arrays import Floats, Ints
from segkit.data.document import Document
from segkit.data.length import Size
from segkit.data.model import Model
from segkit.data.segmentation import Segmentation
from segkit.evaluation.cases import Case
from segkit.evaluation.train import fit_pipeline
from segkit.interfaces import BoundaryPrior, Feature, Segmenter, TrainableSegmenter
from segkit.pipeline.build import only_pipeline
from segkit.pipeline.pipeline import Pipeline
from segkit.pipeline.settings import Settings
from segkit.testing.general import pickled
from segkit.testing.subject import (
    Broken,
    Call,
    Contract,
    Group,
    Skipped,
    Subject,
    demand,
    document_of,
    leaves,
    on_documents,
)
from segkit.testing.synthetic import synthetic_meeting


def _pipeline(segmenter: Segmenter, *, training: bool = False, **options: Any) -> Pipeline:
    return only_pipeline(Settings.of({"segmenter": segmenter, **options}), training=training)


def _cases() -> list[Case]:
    """Training meetings. The second topic of each has two sub-topics."""
    marks = Segmentation.from_marks({0: "", 20: "", 60: ""}, 85, {40: ""})
    meetings = (synthetic_meeting((20, 20, 20, 25), seed=seed) for seed in range(10, 13))
    return [Case(meeting.id, document_of(meeting), marks) for meeting in meetings]


def _trained(segmenter: Segmenter, cases: list[Case]) -> Pipeline:
    return fit_pipeline(_pipeline(segmenter, training=True), cases, "top")


def _models(subject: Subject) -> list[Model]:
    """Models trained on synthetic meetings, unless every segmenter in use can do without."""
    if "models" not in subject.kept:
        family = _pipeline(subject.component).family
        lacks = any(isinstance(p.segmenter, TrainableSegmenter) and not p.model for p in family)
        family = _trained(subject.component, _cases()).family if lacks else []
        subject.kept["models"] = [member.model for member in family if member.model]
    return list(subject.kept["models"])


def _segment(segmenter: Segmenter, document: Document, **options: Any) -> Segmentation:
    # The pipeline checks the type, the size, the count and the probabilities.
    return _pipeline(segmenter, **options).pooled_over([document]).segment(document)


def _plain_details(found: Segmentation) -> None:
    try:
        json.dumps([found.details, *(segment.details for segment in found.segments)])
    except TypeError as error:
        raise Broken(f"returned details that JSON cannot hold: {error}") from None


def _calls(subject: Subject, group: Group) -> Iterator[Call]:
    def calls(_: Segmenter, document: Document, __: Segmentation) -> Iterator[Call]:
        segment = partial(_segment, model=_models(subject))
        yield Call("segment", (document,), _plain_details, segment, group == "untimed")

    return on_documents(calls)(subject, group)


class _Tens(BoundaryPrior):
    def log_length(self, lengths: Ints, size: Size) -> Floats:
        return np.where(lengths == 10, 0.0, -np.inf)


class _OnePlace(BoundaryPrior):
    def log_position(self, document: Document) -> Floats:
        return np.where(np.arange(len(document)) == 23, 50.0, -np.inf)


class _TwoSegments(BoundaryPrior):
    def segment_scorer(self, document: Document) -> Callable[[Ints, Ints], Floats]:
        return lambda starts, ends: np.where((starts == 23) | (ends == 23), 0.0, -np.inf)


@attrs.frozen
class _Watched(Feature):
    calls: list[int] = attrs.field(factory=list)

    def values(self, document: Document) -> Floats:
        self.calls.append(len(document))
        return np.resize([0.0, 1.0], len(document))


def options(subject: Subject) -> None:
    """It obeys every option that it honours."""
    segmenter, document = subject.component, document_of(synthetic_meeting((10, 40, 10)))
    honours = segmenter.honours
    if not honours:
        raise Skipped
    segment = partial(_segment, segmenter, document, model=_models(subject))

    def lengths(**given: Any) -> list[int]:
        return [found.end_index - found.start_index for found in segment(**given).segments]

    for topics in (1, 5, len(document)) if "topics" in honours else ():
        segment(topics=topics)
    if "min_length" in honours:
        demand(min(found := lengths(min_length="25u")) >= 25, f"--min-length 25u gave {found}")
    if "max_length" in honours:
        demand(max(found := lengths(max_length="12u")) <= 12, f"--max-length 12u gave {found}")
    if "priors" in honours:
        found = lengths(priors=_Tens())
        demand(set(found) == {10}, f"a prior that allows only the length 10 gave {found}")
        for prior in (_OnePlace(), _TwoSegments()):
            (method,) = prior.defined_methods
            if method in segmenter.prior_methods:
                found = lengths(priors=prior)
                demand(found == [23, 37], f"a {method} that asks for [23, 37] gave {found}")
    if "features" in honours:
        segment(features=(feature := _Watched()))
        demand(feature.calls, "it never asked a feature for its values")
    if "depth" in honours:
        segment(depth=2)


def training(subject: Subject) -> None:
    """fit is repeatable, changes no input, and gives a model that can be saved and pickled."""
    segmenter, cases = subject.component, _cases()
    if not isinstance(segmenter, TrainableSegmenter):
        raise Skipped
    before = list(leaves(cases))
    first = _trained(segmenter, cases)
    demand(list(leaves(cases)) == before, "fit changed its input")
    second = _trained(segmenter, _cases())
    assert first.model and second.model
    demand(first.model.state == second.model.state, "fit gave another state the second time")
    document = document_of(synthetic_meeting((20, 30)))
    copy = attrs.evolve(first, options=pickled(first.options, "what load returns"))
    demand(
        first.segment(document) == copy.segment(document),
        "a pickled copy of what load returns gives other topics",
    )


SEGMENTER = Contract(_calls, (options, training))
