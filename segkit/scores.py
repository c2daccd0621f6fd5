"""Scores for each document, and their mean with an interval."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import attrs
import numpy as np

from segkit.arrays import Floats, Ints
from segkit.document import Document
from segkit.interfaces import Metric
from segkit.registry import blame
from segkit.segmentation import Segmentation
from segkit.specs import Spec, build, label_of

_DEFAULT_METRICS = ("pk", "windowdiff", "epk", "ewd", "precision", "recall")
# Pk and WindowDiff reward placing few boundaries, so these two always stand beside them.
_ALWAYS = ("f1", "boundaries")
_RESAMPLES = 2000
_FLIPS = 10_000


def build_metrics(specs: Sequence[Spec]) -> dict[str, Metric]:
    """The named metrics, or the defaults, by label."""
    metrics = (build(Metric, spec) for spec in (*(specs or _DEFAULT_METRICS), *_ALWAYS))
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
        values = np.column_stack([self.values(metric) for metric in self.summary])
        rng = np.random.default_rng(0)
        means = [
            values[rng.integers(len(values), size=len(values))].mean(0) for _ in range(_RESAMPLES)
        ]
        lows, highs = np.percentile(means, [2.5, 97.5], axis=0).tolist()
        return dict(zip(self.summary, zip(lows, highs, strict=True), strict=True))

    def against(self, other: Scores) -> dict[str, dict[str, float]]:
        """Each metric's mean `difference` from the other's, and its paired `p` value."""
        differences = {m: self.values(m) - other.values(m) for m in self.summary}
        return {
            m: {"difference": float(d.mean()), "p": sign_flip_p(d)} for m, d in differences.items()
        }


def sign_flip_p(differences: Floats) -> float:
    """The two-sided permutation test that paired differences centre on 0; exact up to 13 pairs."""
    pairs = len(differences)
    if 2**pairs <= _FLIPS:
        flips: Iterable[Ints] = np.arange(2**pairs)[:, None] >> np.arange(pairs) & 1
    else:
        rng = np.random.default_rng(0)
        flips = chain(
            [np.zeros(pairs, np.int64)], (rng.integers(2, size=pairs) for _ in range(_FLIPS))
        )
    total = differences.sum()
    return float(
        np.mean([abs(total - 2 * differences @ flip) >= abs(total) - 1e-12 for flip in flips])
    )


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
