"""The default's boundaries beside the baselines and the peers, on the validation sets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from peers import Ruptures, WordLlama
from sets import GROUPS, scored

import segkit

SYSTEMS: dict[str, dict[str, Any]] = {
    "`crf`, the default": {},
    "`cohesion`": {"segmenter": "cohesion"},
    "WordLlama": {"segmenter": WordLlama()},
    "`none`": {"segmenter": "none"},
    "`crf`, count given": {"topics": "reference"},
    "ruptures, count given": {"segmenter": Ruptures(), "topics": "reference"},
}
METRICS = ("pk", "windowdiff")


def cell(summary: dict[str, float]) -> str:
    """Pk / WindowDiff / F1 (boundaries)."""
    scores = f"{summary['pk']:.3f} / {summary['windowdiff']:.3f} / {summary['f1']:.2f}"
    return f"{scores.replace('0.', '.')} ({summary['boundaries']:.1f})"


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Every system on every set, then the default on each group of sets."""
    rows, groups = [["set", *SYSTEMS]], [["group", "Pk", "F1", "count ratio"]]
    for group, names in GROUPS.items():
        means, placed, marked = [], 0, 0
        for name in names:
            found = [
                segkit.evaluate(scored(corpora, name), metrics=METRICS, **options)
                for options in SYSTEMS.values()
            ]
            rows.append([name, *(cell(one.summary) for one in found)])
            means.append((found[0].summary["pk"], found[0].summary["f1"]))
            placed += sum(len(meeting.hypothesis) for meeting in found[0].documents)
            marked += sum(len(meeting.reference) for meeting in found[0].documents)
        pk, f1 = np.mean(means, axis=0)
        groups.append([group, f"{pk:.3f}", f"{f1:.2f}", f"{placed / marked:.2f}"])
    yield "Pk / WindowDiff / F1 (boundaries a meeting)", rows
    yield "The default on each group of sets", groups
