"""HTML: a self-contained report, and a summary for notebooks."""

import base64
import hashlib
import json
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files

import attrs
import jinja2
import numpy as np

import segkit
from segkit_plugins.writers import outline
from segkit_plugins.writers.report.clues import clues_by_index
from segkit_plugins.writers.report.lanes import RESOLUTION, Axis, Block, Lanes, reference_parameter


@cache
def _asset(name: str) -> str:
    return (files("segkit_plugins.writers.report") / "templates" / name).read_text("utf-8")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["percent"] = "{:.0%}".format
    environment.filters["line"] = outline.one_line
    return environment


def _render(template: str, result: segkit.Result, lanes: Lanes, **values: object) -> str:
    percentages = (100 * lanes.axis.fraction(lanes.axis.edges)).round(3)
    return (
        _environment()
        .get_template(template)
        .render(
            name=outline.one_line(result.transcript.id),
            summary=outline.summary(result),
            topics=dict(outline.numbered_topics(result.segments)),
            blocks={block.number: block for block in (*lanes.topics, *lanes.subtopics)},
            lanes=lanes,
            axis=lanes.axis,
            x=percentages.tolist(),
            length=partial(outline.length_of, result),
            **values,
        )
    )


@attrs.frozen
class Html(segkit.Writer):
    """One page with a timeline, the evidence at each boundary and the searchable transcript."""

    suffix = ".html"

    reference: str = reference_parameter()

    def write(self, result: segkit.Result) -> str:
        lanes, clues = Lanes.of(result, self.reference), clues_by_index(result)
        marks = {block.index: block for block in lanes.reference}
        script = _asset("report.js")
        return _render(
            "report.html",
            result,
            lanes,
            clues=clues,
            heaviest=max([1, *(abs(w) for clue in clues.values() for w in clue.weights.values())]),
            marks=marks,
            nearest_mark=partial(_nearest_mark, lanes.axis, list(marks)[1:]),
            comparison=_side_by_side(lanes.topics, lanes.reference) if marks else [],
            paragraphs=partial(outline.paragraphs, breaks=marks),
            resolution=RESOLUTION,
            peaks=None if lanes.peaks is None else _spikes(lanes.axis, lanes.peaks),
            bars=partial(_bars, lanes.axis),
            notes=result.notes,
            config=json.dumps(result.config, indent=2),
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


@attrs.frozen
class Notebook(segkit.Writer):
    """What a notebook shows for a result: an HTML fragment with no script or style sheet."""

    suffix = ".fragment.html"

    reference: str = reference_parameter()

    def write(self, result: segkit.Result) -> str:
        return _render("notebook.html", result, Lanes.of(result, self.reference))


def _columns(axis: Axis, positions: segkit.Floats) -> segkit.Ints:
    columns: segkit.Ints = np.rint(axis.fraction(positions) * RESOLUTION).astype(np.int64)
    return columns


def _spikes(axis: Axis, peaks: segkit.Floats) -> str:
    """An SVG path with a vertical line for each peak. A probability of 1 is 100 units high."""
    pairs = zip(_columns(axis, peaks[:, 0]).tolist(), peaks[:, 1].tolist(), strict=True)
    return "".join(f"M{column} 100v-{100 * chance:.0f}" for column, chance in pairs)


def _bars(axis: Axis, spans: segkit.Floats) -> str:
    """An SVG path with a horizontal line at y = 1 for each span of speech."""
    return "".join(f"M{a} 1h{max(1, b - a)}" for a, b in _columns(axis, spans).tolist())


def _nearest_mark(axis: Axis, boundaries: Sequence[int], index: int) -> str:
    place = bisect_left(boundaries, index)
    near = boundaries[max(0, place - 1) : place + 1]
    if not near:
        return "has no boundary"
    if index in near:
        return "has a boundary here"
    distance, mark = min((abs(axis.edges[mark] - axis.edges[index]), mark) for mark in near)
    return f"has a boundary {axis.amount(distance)} {'earlier' if mark < index else 'later'}"


def _side_by_side(*sides: Sequence[Block]) -> list[tuple[int, list[tuple[Block, int]]]]:
    """The rows of the table that compares the topics with the reference.

    Each utterance that opens a block gets a row, which lists those blocks and how many rows each of
    them spans.
    """
    edges = sorted({edge for side in sides for b in side for edge in (b.index, b.end_index)})
    row_of = {index: row for row, index in enumerate(edges)}
    rows: dict[int, list[tuple[Block, int]]] = {index: [] for index in edges[:-1]}
    for side in sides:
        for block in side:
            rows[block.index].append((block, row_of[block.end_index] - row_of[block.index]))
    return list(rows.items())
