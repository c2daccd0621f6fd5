"""Scores for each document, and their mean with an interval."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from segkit import defaults
from segkit.data.arrays import Floats
from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.interfaces import Metric
from segkit.registry.blame import blame
from segkit.registry.specs import Spec, build, label_of

_RESAMPLES = 2000
_FLIPS = 10_000


def build_metrics(specs: Sequence[Spec]) -> dict[str, Metric]:
    """The named metrics, or the defaults, by label."""
    metrics = (
        build(Metric, spec) for spec in (*(specs or defaults.METRICS), *defaults.REQUIRED_METRICS)
    )
    return {label_of(metric): metric for metric in metrics}


@attrs.frozen
class DocumentScores:
    """One meeting's boundaries, and its score by each metric's label."""

    id: str
    utterances: int
    reference: tuple[int, ...]
    hypothesis: tuple[int, ...]
    scores: Mapping[str, float]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        name: str,
        reference: Segmentation,
        hypothesis: Segmentation,
        document: Document,
        metrics: Mapping[str, Metric],
    ) -> DocumentScores:
        """Apply every metric."""
        scores = {}
        for label, metric in metrics.items():
            with blame(metric):
                scores[label] = float(metric.score(reference, hypothesis, document))
                if not math.isfinite(scores[label]):
                    raise ValueError("it returned NaN or infinity")
        return cls(
            name,
            len(document),
            reference.boundaries,
            hypothesis.boundaries,
            scores,
            hypothesis.notes,
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain data, with the scores beside the other fields."""
        fields = attrs.asdict(self)
        return {**fields.pop("scores"), **fields}


@attrs.frozen
class Scores:
    """One segmenter's scores on a corpus.

    Attributes:
        segmenter: Its spec.
        config: Every resolved parameter.
    """

    segmenter: str
    documents: tuple[DocumentScores, ...] = attrs.field(repr=False)
    config: Mapping[str, Any] = attrs.field(factory=dict, repr=False)

    def values(self, metric: str) -> Floats:
        """One metric's score on each document."""
        return np.array([document.scores[metric] for document in self.documents])

    @property
    def summary(self) -> dict[str, float]:
        """Each metric's mean over the documents."""
        return {metric: float(self.values(metric).mean()) for metric in self.documents[0].scores}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """Each mean's 95% percentile bootstrap interval, resampling documents."""
        from scipy import stats  # It takes longer to import than a meeting takes to score.

        values = np.array([self.values(metric) for metric in self.summary])
        lows = highs = values[:, 0]
        if len(self.documents) > 1:
            lows, highs = stats.bootstrap(
                (values,), np.mean, axis=1, method="percentile", **_resampling(_RESAMPLES)
            ).confidence_interval
        bounds = zip(lows.tolist(), highs.tolist(), strict=True)
        return dict(zip(self.summary, bounds, strict=True))

    def against(self, other: Scores) -> dict[str, dict[str, float]]:
        """Each metric's mean `difference` from the other's, and its paired `p` value."""
        differences = {m: self.values(m) - other.values(m) for m in self.summary}
        return {
            m: {"difference": float(d.mean()), "p": sign_flip_p(d)} for m, d in differences.items()
        }


def sign_flip_p(differences: Floats) -> float:
    """The two-sided permutation test that paired differences centre on 0; exact up to 13 pairs."""
    from scipy import stats

    if len(differences) < 2:
        return 1.0
    test = stats.permutation_test(
        (differences,), np.mean, permutation_type="samples", **_resampling(_FLIPS)
    )
    return float(test.pvalue)


def _resampling(times: int) -> dict[str, Any]:
    return {"n_resamples": times, "batch": 500, "random_state": np.random.default_rng(0)}


@attrs.frozen
class Evaluation:
    """What `segkit.evaluate` and `segkit.score` return.

    Attributes:
        segmenters: The scores of each, in the order given.
        baseline: The scores of placing no boundary.
        reference: The name of the marks scored against.
        count_given: Whether segmenters were told each reference's number of topics.
        notes: What the user should know, such as meetings that were not scored.
    """

    segmenters: tuple[Scores, ...]
    baseline: Scores
    reference: str
    count_given: bool = False
    notes: tuple[str, ...] = ()

    @property
    def summary(self) -> dict[str, float]:
        """The first segmenter's means."""
        return self.segmenters[0].summary

    @property
    def documents(self) -> tuple[DocumentScores, ...]:
        """The first segmenter's scores on each document."""
        return self.segmenters[0].documents

    def to_dicts(self) -> list[dict[str, Any]]:
        """Plain data: one entry for each segmenter."""
        return [
            {
                "segmenter": scores.segmenter,
                "reference": self.reference,
                "count_given": self.count_given,
                "summary": scores.summary,
                "intervals": scores.intervals,
                "baseline": self.baseline.summary,
                "against_first": None
                if scores is self.segmenters[0]
                else scores.against(self.segmenters[0]),
                "config": scores.config,
                "documents": [document.to_dict() for document in scores.documents],
            }
            for scores in self.segmenters
        ]
