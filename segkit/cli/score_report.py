"""An evaluation as tables or JSON."""

from __future__ import annotations

import json
from collections import Counter
from typing import TYPE_CHECKING

from segkit.batch.formats import format_named_by
from segkit.cli.console import deliver, say
from segkit.errors import unknown
from segkit.io.display import printable, table
from segkit.pipeline.settings import Settings

if TYPE_CHECKING:
    from segkit.evaluation.scores import Evaluation, Scores


def score_format(settings: Settings) -> str:
    """The format for scores. Call it before any work is done, so that a bad one fails early."""
    name = settings.format or format_named_by(
        settings.output, {".txt": "table", ".json": "json", ".jsonl": "json"}, "table"
    )
    if name not in ("table", "json"):
        raise unknown("format for scores", str(name), ("table", "json"))
    return str(name)


def report(evaluation: Evaluation, settings: Settings) -> None:
    """Print the notes, and deliver the scores."""
    repeated = Counter(
        f"{scores.segmenter}: {note}"
        for scores in evaluation.segmenters
        for d in scores.documents
        for note in d.notes
    )
    for note in (
        *evaluation.notes,
        *(f"{note} ({times} meeting(s))" for note, times in repeated.items()),
    ):
        say(f"note: {note}")
    if score_format(settings) == "json":
        deliver("".join(json.dumps(entry) + "\n" for entry in evaluation.to_dicts()), settings)
    else:
        deliver(
            _by_meeting(evaluation) + "\n" + _means(evaluation) + _differences(evaluation), settings
        )


def _number(metric: str, value: float) -> str:
    return f"{value:.1f}" if metric == "boundaries" else f"{value:.3f}"


def _by_meeting(evaluation: Evaluation) -> str:
    metrics = list(evaluation.summary)
    rows = [["meeting", "segmenter", *metrics, "in reference"]]
    for index, first in enumerate(evaluation.documents):
        for scores in evaluation.segmenters:
            values = scores.documents[index].scores
            cells = [_number(metric, values[metric]).removesuffix(".0") for metric in metrics]
            rows.append([first.id, scores.segmenter, *cells, str(len(first.reference))])
    if len(evaluation.segmenters) == 1:
        return table([[row[0], *row[2:]] for row in rows], "l" + "r" * (len(metrics) + 1))
    return table(rows, "ll" + "r" * (len(metrics) + 1))


def _means(evaluation: Evaluation) -> str:
    meetings = len(evaluation.documents)

    def column(scores: Scores, label: str) -> list[str]:
        cells = [_number(metric, mean) for metric, mean in scores.summary.items()]
        if meetings > 1:
            ranges = [
                f"[{_number(m, low)}, {_number(m, high)}]"
                for m, (low, high) in scores.intervals.items()
            ]
            cells = [f"{mean} {interval}" for mean, interval in zip(cells, ranges, strict=True)]
        return [label, *cells]

    given = " (count given)" if evaluation.count_given else ""
    columns = [
        ["metric", *evaluation.summary],
        *(column(scores, scores.segmenter + given) for scores in evaluation.segmenters),
        column(evaluation.baseline, "none (baseline)"),
    ]
    marked = sum(len(document.reference) for document in evaluation.documents) / meetings
    heading = (
        f"Mean over {meetings} meetings [95% bootstrap interval]" if meetings > 1 else "Scores"
    )
    heading += f" against {evaluation.reference!r}, which has {marked:.1f} boundaries a meeting"
    return f"{heading}:\n\n" + table(zip(*columns, strict=True), "l" * len(columns))


def _differences(evaluation: Evaluation) -> str:
    first, *others = evaluation.segmenters
    if not others or len(first.documents) < 2:
        return ""
    columns = [["metric", *evaluation.summary]]
    for scores in others:
        tests = scores.against(first).values()
        columns.append(
            [scores.segmenter, *(f"{t['difference']:+.3f} (p = {t['p']:.4f})" for t in tests)]
        )
    heading = f"Difference from {printable(first.segmenter)}, by a paired permutation test"
    return f"\n{heading}:\n\n" + table(zip(*columns, strict=True), "l" * len(columns))
