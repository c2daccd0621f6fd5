"""The contracts of priors and likelihoods. Segmenters are reached by name, as any plugin is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np

from segkit.api import segment
from segkit.data.arrays import Floats, Ints
from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript
from segkit.interfaces import PRIOR_METHODS, BoundaryPrior, Feature, FeatureLikelihood, Segmenter
from segkit.registry.specs import Spec, build
from segkit.testing.enumeration import all_segmentations, log_prior
from segkit.testing.subject import (
    Call,
    Contract,
    Group,
    Skipped,
    Subject,
    a_number,
    array_of,
    demand,
    document_of,
    on_documents,
    with_fields,
)
from segkit.testing.synthetic import synthetic_meeting

# Neither looks at the words, so the posterior comes from the priors and features alone.
_EXACT = "cohesion:word_weight=0,speaker_weight=0"
_SAMPLER = "bayes:vocabulary=none,chains=8,burn_in=0.1,refresh=1,threads=1"
# A short run settles most cases. Only a long one can fail a component.
_SWEEPS = (250, 4000)
_TOLERANCE = 0.05
_MIXED = 1.05
# A scorer is tried on every segment between this many places.
_EDGES = 12

_VALUES = {
    "counts": (0, 4, 1, 0, 6, 1, 2),
    "shares": (0.1, 0.9, 0.25, 0.05, 0.8, 0.2, 0.4),
    "real numbers": (-1.2, 2.5, -0.3, -1.0, 3.1, 0.0, 0.4),
    "zeros and ones": (0, 1, 0, 0, 1, 0, 0),
}


def _prior_calls(prior: BoundaryPrior, document: Document, _: Segmentation) -> Iterator[Call]:
    if not prior.needs <= document.provides:
        return
    longest = max(1, round(float(np.ptp(document.positions(prior.unit)))))
    for method, largest in (("log_count", len(document)), ("log_length", longest)):
        yield Call(method, (np.arange(1, largest + 1), document.size), array_of(largest))
    if "log_position" in prior.defined_methods:
        yield Call("log_position", (document,), array_of(len(document)))
    if "segment_scorer" in prior.defined_methods:
        edges = np.unique(np.linspace(0, len(document), _EDGES).astype(np.int64))
        starts, ends = edges[np.array(np.triu_indices(len(edges), 1))]
        yield Call("segment_scorer", (document, starts, ends), array_of(len(starts)), _scores)


def _scores(prior: BoundaryPrior, document: Document, starts: Ints, ends: Ints) -> Floats:
    scorer = prior.segment_scorer(document)
    demand(callable(scorer), f"returned {type(scorer).__name__}, not a function")
    return scorer(starts, ends)


def effect(subject: Subject) -> None:
    """It defines at least one of a prior's methods."""
    demand(
        subject.component.defined_methods,
        f"it defines none of {', '.join(PRIOR_METHODS)}, so it does nothing",
    )


def _prior_sampling(subject: Subject) -> None:
    prior = subject.component
    # A prior may suit only long topics. The size at which it is least sure tells the most.
    meetings = [
        with_fields(synthetic_meeting((8,), words=words), subject) for words in (5, 60, 400)
    ]
    enumerated = [
        (_chances(partial(log_prior, [prior], document=document_of(meeting)), 8), meeting)
        for meeting in meetings
    ]
    allowed = [(chances, meeting) for chances, meeting in enumerated if chances is not None]
    if not allowed:
        raise Skipped("it forbids every segmentation of the meetings that are small enough")
    expected, meeting = max(allowed, key=lambda pair: pair[0] @ (1 - pair[0]))
    exact = _segmented(meeting, _EXACT, prior).probabilities
    _demand_close(exact, expected, 1e-6, "cohesion", "each entry must depend on its own value only")
    if not prior.defined_methods <= build(Segmenter, _SAMPLER).prior_methods:
        return
    sampled = _sampled(expected, meeting, prior)
    r_hats = [sampled.details["diagnostics"][name]["r_hat"] for name in ("log_joint", "segments")]
    if np.abs(sampled.probabilities - expected).max() > _TOLERANCE and any(
        r_hat is None or r_hat > _MIXED for r_hat in r_hats
    ):
        raise Skipped("cohesion agrees with enumeration, but it is too sharp for bayes to mix")
    _demand_close(sampled.probabilities, expected, _TOLERANCE, "bayes", "it may be too sharp")


def _prepared(likelihood: FeatureLikelihood, size: int | None = None) -> dict[str, Floats]:
    """The sorts of values that it accepts, as it wants them."""
    found = {}
    for name, values in _VALUES.items():
        raw = np.array(values[:size], np.float64)
        call = Call("prepare", (raw,), array_of(len(raw)), may_refuse=True, about=name)
        if (prepared := call.output(likelihood)) is not None:
            found[name] = np.array(prepared, np.float64)
    demand(found, f"prepare refuses all of these: {', '.join(_VALUES)}")
    return found


def _likelihood_calls(subject: Subject, group: Group) -> Iterator[Call]:
    if group == "untimed":
        return
    size = 2 if group == "tiny" else None
    for name, values in _prepared(subject.component, size).items():
        raw, count = np.array(_VALUES[name][:size], np.float64), len(values)
        yield Call("prepare", (raw,), array_of(count), about=name)
        # A class may be empty, as when there is no boundary.
        for seen in (0, 1) if group == "tiny" else (count,):
            about = f"{name} ({seen} observed)"
            weights = np.linspace(0, 1, seen)
            for call in (
                Call("log_marginal", (values[:seen].copy(),), a_number),
                Call(
                    "log_predictive",
                    (values.copy(), values[:seen].copy(), weights),
                    array_of(count),
                ),
                Call("draw", (values[:seen].copy(),), _some_numbers, _draw),
                Call(
                    "log_density", (values.copy(), values[:seen].copy()), array_of(count), _density
                ),
            ):
                yield attrs.evolve(call, about=about)


def _some_numbers(output: Any) -> None:
    demand(np.ndim(output) == 1 and len(output), f"returned {output!r}, not a tuple of numbers")


def _draw(likelihood: FeatureLikelihood, observed: Floats) -> tuple[float, ...]:
    return likelihood.draw(observed, np.random.default_rng(0))


def _density(likelihood: FeatureLikelihood, values: Floats, observed: Floats) -> Floats:
    return likelihood.log_density(values, _draw(likelihood, observed))


def predictive(subject: Subject) -> None:
    """log_predictive follows from log_marginal, and a weight counts as repeats."""
    likelihood = subject.component
    for name, values in _prepared(likelihood).items():
        gaps = []
        for repeats in ([1, 1, 1, 1, 1, 1, 1], [0, 2, 0, 0, 3, 1, 0]):
            seen = np.repeat(values, repeats)
            joint = np.array([likelihood.log_marginal(np.append(seen, v)) for v in values])
            given = likelihood.log_predictive(values, values, np.array(repeats, np.float64))
            gaps.append(joint - likelihood.log_marginal(seen) - given)
        # A term that depends on the value alone cancels between the classes.
        gap = np.abs(gaps[0] - gaps[1]).max()
        demand(gap < 1e-3, f"on {name}, log_predictive is {gap:.3g} from what log_marginal implies")


def direction(subject: Subject) -> None:
    """The first parameter that it draws rises with the values."""
    likelihood, rng = subject.component, np.random.default_rng(0)
    for name, values in _prepared(likelihood).items():
        low, high = (
            np.median([likelihood.draw(np.full(30, value), rng)[0] for _ in range(50)])
            for value in values[[np.argmin(_VALUES[name]), np.argmax(_VALUES[name])]]
        )
        demand(high > low, f"on {name}, it draws {low:.3g} for low values and {high:.3g} for high")


@attrs.frozen
class _Given(Feature):
    direction = None

    given: Sequence[float]

    def values(self, document: Document) -> Floats:
        return np.array([0, *self.given], np.float64)


def _likelihood_sampling(subject: Subject) -> None:
    likelihood = subject.component
    name, values = next(iter(_prepared(likelihood).items()))
    meeting = synthetic_meeting((len(values) + 1,))
    document, prior = document_of(meeting), build(BoundaryPrior, "fixedpi:pi=0.3")

    def log_weight(boundaries: Sequence[int]) -> float:
        opens = np.isin(np.arange(1, len(document)), boundaries)
        classes = likelihood.log_marginal(values[opens]) + likelihood.log_marginal(values[~opens])
        return float(classes + log_prior([prior], boundaries, document))

    expected = _chances(log_weight, len(document))
    sampled = _sampled(expected, meeting, prior, _Given(_VALUES[name], likelihood=likelihood))
    hint = "draw, log_density and log_marginal must describe one model"
    _demand_close(sampled.probabilities, expected, _TOLERANCE, "bayes", hint)


def sampling(subject: Subject) -> None:
    """Sampling agrees with enumeration of every segmentation."""
    (_prior_sampling if subject.component.kind == "prior" else _likelihood_sampling)(subject)


def _chances(log_weight: Callable[[Sequence[int]], float], size: int) -> Floats | None:
    """Each utterance's chance of being a boundary; None if every segmentation is forbidden."""
    segmentations = list(all_segmentations(size))
    log_weights = np.array([log_weight(boundaries) for boundaries in segmentations])
    if log_weights.max() == -np.inf:
        return None
    opens = np.array([np.isin(np.arange(size), boundaries) for boundaries in segmentations])
    return np.asarray(np.average(opens, 0, np.exp(log_weights - log_weights.max())))


def _segmented(meeting: Transcript, segmenter: str, prior: BoundaryPrior, *more: Feature) -> Any:
    features: list[Spec] = ["none", *more]
    return segment(
        meeting,
        segmenter=segmenter,
        priors=["none", prior],
        features=features,
        language="en",
        titler="none",
    )


def _sampled(expected: Any, meeting: Transcript, prior: BoundaryPrior, *more: Feature) -> Any:
    for sweeps in _SWEEPS:
        found = _segmented(meeting, f"{_SAMPLER},sweeps={sweeps},samples={sweeps}", prior, *more)
        if np.abs(found.probabilities - expected).max() <= _TOLERANCE:
            break
    return found


def _demand_close(found: Any, expected: Any, tolerance: float, segmenter: str, hint: str) -> None:
    worst = np.argmax(np.abs(found - expected))
    demand(
        abs(found[worst] - expected[worst]) <= tolerance,
        f"{segmenter} gives a boundary the chance {found[worst]:.3f}, and enumeration "
        f"{expected[worst]:.3f}: {hint}",
    )


PRIOR = Contract(on_documents(_prior_calls), (effect, sampling))
LIKELIHOOD = Contract(_likelihood_calls, (predictive, direction, sampling))
