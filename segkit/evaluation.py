"""Runs segmenters on a corpus and scores them against its references."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from segkit.assembly import pipelines
from segkit.cases import Case, at_level, with_reference
from segkit.document import Document
from segkit.errors import OptionError
from segkit.interfaces import Metric, TrainableSegmenter
from segkit.pipeline import Pipeline
from segkit.progress import progress
from segkit.scores import DocumentScores, Evaluation, Scores, build_metrics
from segkit.settings import Settings
from segkit.specs import label_of
from segkit.training import fitted, refuse_seen
from segkit.transcript import Transcript

# One meeting's scores: the baseline's, then each segmenter's.
Row = list[DocumentScores]


def evaluate(transcripts: Iterable[Transcript], settings: Settings) -> Evaluation:
    """Score every segmenter of the settings."""
    built = pipelines(settings, training=settings.folds is not None)
    metrics = build_metrics(settings.metrics)
    notes: list[str] = []
    pool: dict[int, Document] = {}
    if any(member.segmenter.pooled for pipeline in built for member in pipeline.family):
        # Meetings without the reference are not scored, but a pooled segmenter learns from them.
        transcripts = list(transcripts)
        pool = {id(transcript): built[0].document(transcript) for transcript in transcripts}

    def read_cases() -> Iterator[Case]:
        for transcript in with_reference(transcripts, settings.reference, notes):
            document = pool.get(id(transcript)) or built[0].document(transcript)
            case = Case(transcript.id, document, transcript.references[settings.reference])
            if not settings.allow_seen:
                refuse_seen(built, case)
            yield case

    cases: Iterable[Case] = read_cases()
    if pool:
        cases = list(cases)
        built = [pipeline.pooled_over(list(pool.values())) for pipeline in built]
    if settings.folds:
        rows = _cross_validated(built, list(cases), metrics, settings)
    else:
        rows = _rows(
            built, [Case.joined(list(cases))] if settings.joined else cases, metrics, settings
        )
    baseline, *columns = zip(*rows, strict=True)
    scores = tuple(
        Scores(label_of(pipeline.segmenter), column, pipeline.config() | {"folds": settings.folds})
        for pipeline, column in zip(built, columns, strict=True)
    )
    count_given = settings.topics == "reference"
    return Evaluation(
        scores, Scores("none", baseline), settings.reference, count_given, tuple(notes)
    )


def _rows(
    built: Sequence[Pipeline],
    cases: Iterable[Case],
    metrics: Mapping[str, Metric],
    settings: Settings,
) -> list[Row]:
    rows = []
    with progress("scoring", None) as advance:
        for case in cases:
            topics = len(case.reference.segments) if settings.topics == "reference" else None
            found = (pipeline.segment(case.document, topics) for pipeline in built)
            hypotheses = [None, *(at_level(one, settings.reference) for one in found)]
            rows.append([case.scored(hypothesis, metrics) for hypothesis in hypotheses])
            advance(1)
    return rows


def _cross_validated(
    built: Sequence[Pipeline],
    cases: Sequence[Case],
    metrics: Mapping[str, Metric],
    settings: Settings,
) -> list[Row]:
    """Each meeting's row from models that were fitted on the other folds."""
    folds = settings.folds or 0
    if not any(isinstance(p.segmenter, TrainableSegmenter) for top in built for p in top.family):
        raise OptionError("--folds needs a trainable segmenter")
    if folds > len(cases):
        raise OptionError(f"{folds} folds need as many marked meetings; there are {len(cases)}")
    fold_of = np.random.default_rng(settings.seed).permutation(len(cases)) % folds
    rows: dict[int, Row] = {}
    for fold in range(folds):
        held_out = np.flatnonzero(fold_of == fold).tolist()
        others = [case for case, its_fold in zip(cases, fold_of, strict=True) if its_fold != fold]
        trained = [fitted(pipeline, others, settings.reference) for pipeline in built]
        rows.update(
            zip(
                held_out,
                _rows(trained, [cases[i] for i in held_out], metrics, settings),
                strict=True,
            )
        )
    return [rows[index] for index in range(len(cases))]
