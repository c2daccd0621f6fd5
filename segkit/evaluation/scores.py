"""Scores for each document, and their mean with an interval."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from segkit import defaults
from segkit.data.arrays import Floats, Ints
from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.errors import OptionError
from segkit.interfaces import Metric
from segkit.registry.blame import blame
from segkit.registry.specs import Spec, build, label_of

_RESAMPLES = 2000
_FLIPS, _FLIPS_AT_ONCE = 10_000, 500


def build_metrics(specs: Sequence[Spec]) -> dict[str, Metric]:
    """The named metrics, or the defaults, by label."""
    metrics = (
        build(Metric, spec) for spec in (*(specs or defaults.METRICS), *defaults.REQUIRED_METRICS)
    )
    return {label_of(metric): metric for metric in metrics}


def distinct(labels: Iterable[str]) -> list[str]:
    """The labels, with a number after each one that repeats an earlier one."""
    taken: dict[str, None] = {}
    for label in labels:
        numbered = (f"{label} ({number})" for number in itertools.count(2))
        taken[next(name for name in itertools.chain([label], numbered) if name not in taken)] = None
    return list(taken)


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
    """One system's scores on a corpus.

    Attributes:
        segmenter: Its label, which by default is its spec.
        config: Every resolved parameter.
        swept: The values that `sweep` and `ablate` gave it.
    """

    segmenter: str
    documents: tuple[DocumentScores, ...] = attrs.field(repr=False)
    config: Mapping[str, Any] = attrs.field(factory=dict, repr=False)
    swept: Mapping[str, str | float] = attrs.field(factory=dict, repr=False)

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
                (values,),
                np.mean,
                n_resamples=_RESAMPLES,
                batch=500,
                axis=1,
                method="percentile",
                random_state=np.random.default_rng(0),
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
    """The two-sided permutation test that paired differences centre on 0; exact up to 13 pairs.

    SciPy's general test gives the same, but would take longer than a whole sweep.
    """
    pairs = len(differences)
    # A sum that differs from the observed one only by rounding counts as equal to it.
    observed = abs(differences.sum()) - 1e-12 * abs(differences).sum()

    def as_extreme(flipped: Ints) -> int:
        return int((abs(differences.sum() - 2 * (flipped @ differences)) >= observed).sum())

    if 1 << pairs <= _FLIPS:
        return as_extreme(np.arange(1 << pairs)[:, None] >> np.arange(pairs) & 1) / (1 << pairs)
    rng, shape = np.random.default_rng(0), (_FLIPS_AT_ONCE, pairs)
    found = sum(as_extreme(rng.integers(2, size=shape)) for _ in range(_FLIPS // _FLIPS_AT_ONCE))
    return (found + 1) / (_FLIPS + 1)


@attrs.frozen
class Evaluation:
    """What `segkit.evaluate` and `segkit.score` return.

    Attributes:
        segmenters: The scores of each system, in the order given.
        baseline: The scores of placing no boundary.
        reference: The name of the marks scored against.
        count_given: Whether segmenters were told each reference's number of topics.
        notes: What the user should know, such as meetings that were not scored.
        agenda_given: Whether segmenters were given an agenda.
    """

    segmenters: tuple[Scores, ...]
    baseline: Scores
    reference: str
    count_given: bool = False
    notes: tuple[str, ...] = ()
    agenda_given: bool = False

    @property
    def summary(self) -> dict[str, float]:
        """The only system's means. With several systems, each of `segmenters` has its own."""
        return self._only("summary").summary

    @property
    def documents(self) -> tuple[DocumentScores, ...]:
        """The only system's scores on each document."""
        return self._only("documents").documents

    def _only(self, wanted: str) -> Scores:
        if len(self.segmenters) > 1:
            raise OptionError(
                f"this evaluation has {len(self.segmenters)} systems, and each has its own "
                f"{wanted}; use .segmenters[0].{wanted} for the first, or .to_dicts() for all"
            )
        return self.segmenters[0]

    def to_dicts(self) -> list[dict[str, Any]]:
        """A flat row for each system and meeting, ready for `pandas.DataFrame`."""
        keys = dict.fromkeys(key for scores in self.segmenters for key in scores.swept)
        rows = []
        for scores in self.segmenters:
            for document in scores.documents:
                names = {"system": scores.segmenter, "meeting": document.id}
                figures = {
                    **document.scores,
                    "reference_boundaries": len(document.reference),
                    "utterances": document.utterances,
                }
                swept = {
                    f"swept_{key}" if key in names | figures else key: scores.swept.get(key)
                    for key in keys
                }
                rows.append(names | swept | figures)
        return rows

    def reports(self) -> list[dict[str, Any]]:
        """Nested plain data for each system, as `--format json` prints it."""
        return [
            {
                "segmenter": scores.segmenter,
                "swept": scores.swept,
                "reference": self.reference,
                "count_given": self.count_given,
                "agenda_given": self.agenda_given,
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
