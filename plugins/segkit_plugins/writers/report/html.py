"""HTML: a self-contained report in which topics can be corrected, and a summary for notebooks."""

import json
import re
from collections.abc import Iterable
from functools import partial
from typing import Any

import attrs

import segkit
from segkit_plugins.writers import outline
from segkit_plugins.writers.agenda import agenda_table
from segkit_plugins.writers.report import comparison, embedded, paths
from segkit_plugins.writers.report.clues import clues_by_index
from segkit_plugins.writers.report.index import index_page
from segkit_plugins.writers.report.lanes import RESOLUTION, Lanes, reference_parameter
from segkit_plugins.writers.report.page import render
from segkit_plugins.writers.report.speech import Speech

_STYLES = ("base", "timeline", "transcript", "editor")
_SCRIPTS = """
    dom matching text meeting marks history speech outline place timeline search
    player lines editing jsonl youtube saving keys
""".split()


@attrs.frozen
class Html(segkit.Writer):
    """One page on which to read, search, play and correct the topics.

    A folder of these pages gets an `index.html`, which lists and searches all of them.
    """

    suffix = ".html"
    index_name = "index.html"

    reference: str = reference_parameter()

    def write(self, result: segkit.Result) -> str:
        result = _with_two_levels(result)
        lanes, clues = Lanes.of(result, self.reference), clues_by_index(result)
        marks = {block.index: block for block in lanes.reference}
        return render(
            "report.html",
            styles=_STYLES,
            scripts=_SCRIPTS,
            **_outline_values(result, lanes),
            language=_language_tag(result.document.language),
            clues=clues,
            heaviest=max([1, *(abs(w) for clue in clues.values() for w in clue.weights.values())]),
            speech=Speech(result.document, clues.values(), marks),
            marks=marks,
            nearest_mark=partial(comparison.nearest_mark, lanes.axis, list(marks)[1:]),
            comparison=comparison.side_by_side(lanes.topics, lanes.reference) if marks else [],
            resolution=RESOLUTION,
            peaks=None if lanes.peaks is None else paths.spikes(lanes.axis, lanes.peaks),
            bars=partial(paths.bars, lanes.axis),
            agenda=agenda_table(result),
            notes=result.notes,
            config=json.dumps(result.config, indent=2),
            meeting=embedded.meeting(result, lanes.axis),
            utterances=embedded.utterances(result.transcript),
        )

    def index(self, results: Iterable[tuple[str, bytes]]) -> str:
        return index_page(results)


@attrs.frozen
class Notebook(segkit.Writer):
    """What a notebook shows for a result: an HTML fragment with no script or style sheet."""

    suffix = ".fragment.html"

    reference: str = reference_parameter()

    def write(self, result: segkit.Result) -> str:
        return render("notebook.html", **_outline_values(result, Lanes.of(result, self.reference)))


def _outline_values(result: segkit.Result, lanes: Lanes) -> dict[str, Any]:
    return {
        "name": outline.one_line(result.transcript.id),
        "summary": outline.summary(result),
        "topics": dict(outline.numbered_topics(result.segments)),
        "blocks": {block.number: block for block in (*lanes.topics, *lanes.subtopics)},
        "lanes": lanes,
        "axis": lanes.axis,
        "x": (100 * lanes.axis.fraction(lanes.axis.edges)).round(3).tolist(),
        "length": partial(outline.length_of, result),
    }


def _with_two_levels(result: segkit.Result) -> segkit.Result:
    """The result with topics and sub-topics alone, which are the levels that JSON Lines hold."""
    topics = tuple(
        attrs.evolve(
            topic, subsegments=tuple(attrs.evolve(s, subsegments=()) for s in topic.subsegments)
        )
        for topic in result.segmentation.segments
    )
    return attrs.evolve(result, segmentation=attrs.evolve(result.segmentation, segments=topics))


def _language_tag(language: segkit.Language) -> str:
    """The language's ISO 639 code. The empty tag tells a browser that it is unknown."""
    code = str(getattr(language, "code", segkit.name_of(language)))
    return code if re.fullmatch("[a-z]{2,3}(-[A-Za-z]{2,4})?", code) else ""
