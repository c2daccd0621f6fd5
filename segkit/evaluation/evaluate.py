"""Runs segmenters on a corpus and scores them against its references."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import attrs
import numpy as np

from segkit.data.document import Document
from segkit.data.memo import Memo
from segkit.data.transcript import Transcript
from segkit.errors import OptionError
from segkit.evaluation.cases import Case, at_level, with_reference
from segkit.evaluation.leakage import refuse_seen
from segkit.evaluation.scores import DocumentScores, Evaluation, Scores, build_metrics, distinct
from segkit.evaluation.sweep import variants
from segkit.evaluation.train import fit_pipeline
from segkit.interfaces import Metric, TrainableSegmenter
from segkit.io.progress import progress
from segkit.pipeline.parallel import ordered_map
from segkit.pipeline.pipeline import Pipeline
from segkit.pipeline.settings import HEADINGS, Settings

# One meeting's scores: the baseline's, then each system's.
Row = list[DocumentScores]


@attrs.frozen
class _Trial:
    """The segmenters and metrics, and all that a worker does with them."""

    pipelines: Sequence[Pipeline]
    metrics: Mapping[str, Metric]
    reference: str
    count_given: bool
    allow_seen: bool
    headings_given: bool

    def document(self, transcript: Transcript) -> Document:
        """The document that all the systems share, with the features computed on it."""
        document = self.pipelines[0].document(transcript)
        document.memo = Memo() if len(self.pipelines) > 1 else None
        return document

    def case(self, transcript: Transcript, document: Document | None = None) -> Case:
        document = document or self.document(transcript)
        case = Case(transcript.id, document, transcript.references[self.reference])
        return self._unseen(case)

    def _unseen(self, case: Case) -> Case:
        if not self.allow_seen:
            refuse_seen(self.pipelines, case)
        return case

    def row(self, meeting: Transcript | Case) -> Row:
        case = meeting if isinstance(meeting, Case) else self.case(meeting)
        topics = len(case.reference.segments) if self.count_given else None
        agenda = self.pipelines[0].own_agenda(case.document.name)
        if self.headings_given:
            from segkit.data.agenda import headings_of

            agenda = headings_of(case.reference)
        found = (
            at_level(pipeline.with_agenda(agenda).segment(case.document, topics), self.reference)
            for pipeline in self.pipelines
        )
        return [case.scored(hypothesis, self.metrics) for hypothesis in (None, *found)]

    def fold(self, cases: Sequence[Case], held_out: Sequence[int]) -> list[Row]:
        """The rows of some meetings, from models that were fitted on the others."""
        others = [cases[index] for index in sorted(set(range(len(cases))) - set(held_out))]
        trial = attrs.evolve(
            self, pipelines=[fit_pipeline(p, others, self.reference) for p in self.pipelines]
        )
        return [trial.row(trial._unseen(cases[index])) for index in held_out]

    def rows(self, cases: Sequence[Case], indexes: Sequence[int]) -> list[Row]:
        return [self.row(cases[index]) for index in indexes]


def evaluate(transcripts: Iterable[Transcript], settings: Settings) -> Evaluation:
    """Score every system of the settings."""
    systems = variants(settings)
    built = [system.pipeline for system in systems]
    count_given = settings.count_given
    trial = _Trial(
        built,
        build_metrics(settings.metrics),
        settings.reference,
        count_given,
        settings.allow_seen,
        settings.agenda == HEADINGS,
    )
    notes: list[str] = []
    family = [member.segmenter for pipeline in built for member in pipeline.family]
    if settings.folds and not any(isinstance(one, TrainableSegmenter) for one in family):
        raise OptionError("--folds needs a trainable segmenter")
    pooled = any(segmenter.pooled for segmenter in family)
    if pooled or settings.folds or settings.joined:
        rows = _all_at_once(trial, list(transcripts), pooled, settings, notes)
    else:
        rows = []
        with progress("scoring", None) as advance:
            for row in ordered_map(
                trial.row, with_reference(transcripts, settings.reference, notes), settings
            ):
                rows.append(row)
                advance(1)
    baseline, *columns = zip(*rows, strict=True)
    labels, folds = distinct(pipeline.label for pipeline in built), {"folds": settings.folds}
    scores = tuple(
        Scores(label, column, system.pipeline.config() | folds, system.parameters)
        for label, system, column in zip(labels, systems, columns, strict=True)
    )
    return Evaluation(
        scores,
        Scores("none", baseline),
        settings.reference,
        count_given,
        tuple(notes),
        settings.agenda is not None,
    )


def _all_at_once(
    trial: _Trial,
    transcripts: Sequence[Transcript],
    pooled: bool,
    settings: Settings,
    notes: list[str],
) -> list[Row]:
    """The rows of a run in which meetings depend on one another: pooled, joined or in folds."""
    # Meetings without the reference are not scored, but a pooled segmenter learns from them.
    pool = {id(t): trial.document(t) for t in transcripts if pooled}
    cases = [
        trial.case(t, pool.get(id(t)))
        for t in with_reference(transcripts, settings.reference, notes)
    ]
    if settings.joined:
        cases = [Case.joined(cases)]
    groups = [[index] for index in range(len(cases))]
    if settings.folds:
        if settings.folds > len(cases):
            raise OptionError(
                f"{settings.folds} folds need as many marked meetings; there are {len(cases)}"
            )
        fold_of = np.random.default_rng(settings.seed).permutation(len(cases)) % settings.folds
        groups = [np.flatnonzero(fold_of == fold).tolist() for fold in range(settings.folds)]
    documents = list(pool.values())
    if len(trial.pipelines) == 1 or not (pooled or settings.joined):
        return _grouped(trial, documents, cases, groups, settings)

    # Here a system's run cannot be divided by meeting, so each worker takes whole systems.
    serial = attrs.evolve(settings, jobs=1, scheduler=None)

    def alone(index: int) -> list[Row]:
        one = attrs.evolve(trial, pipelines=[trial.pipelines[index]])
        return _grouped(one, documents, cases, groups, serial)

    runs = []
    with progress("scoring systems", len(trial.pipelines)) as advance:
        for run in ordered_map(alone, range(len(trial.pipelines)), settings, warm=False):
            runs.append(run)
            advance(1)
    return [[rows[0][0], *(row[1] for row in rows)] for rows in zip(*runs, strict=True)]


def _grouped(
    trial: _Trial,
    pool: Sequence[Document],
    cases: Sequence[Case],
    groups: Sequence[Sequence[int]],
    settings: Settings,
) -> list[Row]:
    """The cases' rows, with a task for each group. Pooled segmenters first see the pool."""
    trial = attrs.evolve(trial, pipelines=[p.pooled_over(pool) for p in trial.pipelines])
    work = partial(trial.fold if settings.folds else trial.rows, cases)
    rows: dict[int, Row] = {}
    with progress("scoring", len(groups)) as advance:
        for found, group in zip(
            ordered_map(work, groups, settings, warm=False), groups, strict=True
        ):
            rows.update(zip(group, found, strict=True))
            advance(1)
    return [rows[index] for index in range(len(cases))]
