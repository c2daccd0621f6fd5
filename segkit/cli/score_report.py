"""An evaluation as tables, JSON or CSV."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from segkit import defaults
from segkit.batch.formats import format_named_by
from segkit.cli.console import deliver, say
from segkit.errors import unknown
from segkit.io.display import csv_table, printable, table
from segkit.pipeline.settings import Settings

if TYPE_CHECKING:
    from segkit.evaluation.scores import Evaluation, Scores

_ENDINGS = {".txt": "table", ".json": "json", ".jsonl": "json", ".csv": "csv"}


def score_format(settings: Settings) -> str:
    """The format for scores. Call it before any work is done, so that a bad one fails early."""
    name = settings.format or format_named_by(settings.output, _ENDINGS, "table")
    if name not in _ENDINGS.values():
        raise unknown("format for scores", str(name), set(_ENDINGS.values()))
    return str(name)


def report(evaluation: Evaluation, settings: Settings) -> None:
    """Print the notes, and deliver the scores."""
    for note in (*evaluation.notes, *_systems_notes(evaluation)):
        say(f"note: {note}")
    name = score_format(settings)
    if name == "json":
        text = "".join(json.dumps(entry) + "\n" for entry in evaluation.reports())
    elif name == "csv":
        rows = evaluation.to_dicts()
        text = csv_table([rows[0], *(row.values() for row in rows)])
    elif len(evaluation.segmenters) == 1:
        text = _by_meeting(evaluation) + "\n" + _means(evaluation)
    else:
        text = _by_system(evaluation) + _differences(evaluation, settings)
    deliver(text, settings)


def _systems_notes(evaluation: Evaluation) -> Iterator[str]:
    """Each note once, however many systems and meetings it came from."""
    sources = defaultdict(set)
    for scores in evaluation.segmenters:
        for index, document in enumerate(scores.documents):
            for note in document.notes:
                sources[note].add((scores.segmenter, index))
    for note, pairs in sources.items():
        labels, meetings = map(set, zip(*pairs, strict=True))
        who = f"{len(labels)} systems" if len(labels) > 1 else labels.pop()
        yield f"{who}: {note} ({len(meetings)} meeting(s))"


def _number(metric: str, value: float, sign: str = "") -> str:
    return f"{value:{sign}.{1 if metric == 'boundaries' else 3}f}"


def _given(evaluation: Evaluation) -> str:
    given = ["count"] * evaluation.count_given + ["agenda"] * evaluation.agenda_given
    return f" ({' and '.join(given)} given)" if given else ""


def _heading(evaluation: Evaluation, remark: str) -> str:
    documents = evaluation.baseline.documents
    marked = sum(len(document.reference) for document in documents) / len(documents)
    opening = f"Mean over {len(documents)} meetings" if len(documents) > 1 else "Scores"
    return (
        f"{opening}{remark} against {evaluation.reference!r}, "
        f"which has {marked:.1f} boundaries a meeting:\n\n"
    )


def _by_meeting(evaluation: Evaluation) -> str:
    rows = [["meeting", *evaluation.summary, "in reference"]]
    for document in evaluation.documents:
        cells = [_number(*item).removesuffix(".0") for item in document.scores.items()]
        rows.append([document.id, *cells, str(len(document.reference))])
    return table(rows, "l".ljust(len(rows[0]), "r"))


def _means(evaluation: Evaluation) -> str:
    several = len(evaluation.documents) > 1

    def column(scores: Scores, label: str) -> list[str]:
        cells = [_number(metric, mean) for metric, mean in scores.summary.items()]
        if several:
            ranges = [
                f"[{_number(m, low)}, {_number(m, high)}]"
                for m, (low, high) in scores.intervals.items()
            ]
            cells = [f"{mean} {interval}" for mean, interval in zip(cells, ranges, strict=True)]
        return [label, *cells]

    (only,) = evaluation.segmenters
    columns = [
        ["metric", *only.summary],
        column(only, only.segmenter + _given(evaluation)),
        column(evaluation.baseline, "none (baseline)"),
    ]
    heading = _heading(evaluation, " [95% bootstrap interval]" * several)
    return heading + table(zip(*columns, strict=True), "lll")


def _by_system(evaluation: Evaluation) -> str:
    systems = [(scores.segmenter, scores) for scores in evaluation.segmenters]
    rows = [["system", *evaluation.baseline.summary]]
    for label, scores in (*systems, ("none (baseline)", evaluation.baseline)):
        rows.append([label, *(_number(*item) for item in scores.summary.items())])
    heading = _heading(evaluation, _given(evaluation))
    return heading + table(rows, "l".ljust(len(rows[0]), "r"))


def _differences(evaluation: Evaluation, settings: Settings) -> str:
    first, *others = evaluation.segmenters
    if len(first.documents) < 2:
        return ""
    chosen = [metric for metric in first.summary if metric != "boundaries"]
    metrics = chosen if settings.metrics else defaults.COMPARED_METRICS
    rows = [["system", *(title for metric in metrics for title in (metric, "p"))]]
    for scores in others:
        tests, cells = scores.against(first), [scores.segmenter]
        for metric in metrics:
            cells += _number(metric, tests[metric]["difference"], "+"), f"{tests[metric]['p']:.4f}"
        rows.append(cells)
    heading = f"Difference from {printable(first.segmenter)}, by a paired permutation test"
    return f"\n{heading}:\n\n" + table(rows, "l".ljust(len(rows[0]), "r"))
