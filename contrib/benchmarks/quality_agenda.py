"""The default with each meeting's headings as its agenda: as they are, spoilt, and another's."""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sets import scored

import segkit

sys.path.insert(0, str(Path(__file__).parents[1] / "model"))
from agendas import headings, perturbed

SETS = ("ethereum", "tinyrec", "devtools", "fredsum")
AGENDAS = ("no agenda", "own headings", "spoilt", "another meeting's")


def agendas(meetings: Sequence[segkit.Transcript]) -> Iterator[list[list[str]]]:
    """Each meeting's four agendas. The foreign items are those of another meeting of the set."""
    rng = np.random.default_rng(0)
    for index, meeting in enumerate(meetings):
        other = meetings[(index + rng.integers(1, len(meetings))) % len(meetings)]
        own, foreign = headings(meeting), headings(other)
        yield [[], own, perturbed(own, foreign, rng), foreign]


def _fraction(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"


def column(meetings: Sequence[segkit.Transcript]) -> dict[str, str]:
    """One set's figures, by the label of their row."""
    results: dict[str, list[segkit.Result]] = {name: [] for name in AGENDAS}
    seconds = dict.fromkeys(AGENDAS, 0.0)
    for meeting in meetings[:2]:  # The second transcript of a process loads the compiled code.
        segkit.segment(meeting, agenda=headings(meeting))
    for meeting, four in zip(meetings, agendas(meetings), strict=True):
        for name, titles in zip(AGENDAS, four, strict=True):
            started = time.process_time()
            agenda = list(map(segkit.AgendaItem, titles)) or None
            results[name].append(segkit.segment(meeting, agenda=agenda))
            seconds[name] += time.process_time() - started
    figures = {}
    for name, found in results.items():
        summary = segkit.score(meetings, {name: found}).summary
        scores = f"{summary['pk']:.3f} / {summary['f1']:.2f}".replace("0.", ".")
        figures[name] = f"{scores} ({summary['boundaries']:.1f})"
    marked = [len(meeting.references["top"].boundaries) for meeting in meetings]
    figures["boundaries marked"] = f"{np.mean(marked):.1f}"

    missed: dict[bool, list[bool]] = {True: [], False: []}
    for meeting, four, result in zip(meetings, agendas(meetings), results["spoilt"], strict=True):
        outcomes = result.details.get("agenda", [{"status": "not discussed"}] * len(four[2]))
        for title, outcome in zip(four[2], outcomes, strict=True):
            missed[title in headings(meeting)].append(outcome["status"] == "not discussed")
    figures["spoilt: foreign items reported as not discussed"] = _fraction(missed[False])
    figures["spoilt: own items reported as not discussed"] = _fraction(missed[True])
    for name in AGENDAS[1:]:
        unused = ["agenda" not in result.details for result in results[name]]
        figures[f"{name}: agendas set aside"] = _fraction(unused)
    ratio = seconds["own headings"] / seconds["no agenda"]
    return figures | {"time, as a multiple of that without an agenda": f"{ratio:.1f}"}


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Pk / F1 (boundaries a meeting), what is reported about the items, and the time."""
    columns = [column(scored(corpora, name)) for name in SETS]
    rows = [[label, *(figures[label] for figures in columns)] for label in columns[0]]
    yield "With an agenda", [["", *SETS], *rows]
