"""The default's boundaries beside the baselines and the peers, on the validation sets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from peers import NltkTextTiling, Ruptures
from sets import NAMES, scored

import segkit

SYSTEMS: dict[str, dict[str, Any]] = {
    "`crf`, the default": {"segmenter": "crf"},
    "`cohesion`": {"segmenter": "cohesion"},
    "`none`": {"segmenter": "none"},
    "nltk TextTiling": {"segmenter": NltkTextTiling()},
    "`crf`, count given": {"segmenter": "crf", "topics": "reference"},
    "`cohesion`, count given": {"segmenter": "cohesion", "topics": "reference"},
    "ruptures, count given": {"segmenter": Ruptures(), "topics": "reference"},
}


def cell(summary: dict[str, float]) -> str:
    """Pk / WindowDiff / F1 (boundaries)."""
    scores = f"{summary['pk']:.3f} / {summary['windowdiff']:.3f} / {summary['f1']:.2f}"
    return f"{scores.replace('0.', '.')} ({summary['boundaries']:.1f})"


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Score every system on every set, and test whether the default's lead is significant."""
    rows = [["system", *NAMES]]
    for label, options in SYSTEMS.items():
        reads = NAMES[:4] if "nltk" in label else NAMES
        cells = [
            cell(segkit.evaluate(scored(corpora, name), jobs=0, **options).summary)
            for name in reads
        ]
        rows.append([label, *cells, *[""] * (len(NAMES) - len(reads))])
    yield "Pk / WindowDiff / F1 (boundaries a meeting)", rows

    rows = [["set", "meetings", "Pk minus `none`'s", "F1 minus `cohesion`'s"]]
    for name in NAMES:
        found = segkit.evaluate(scored(corpora, name), segmenter=["crf", "cohesion"])
        crf, cohesion = found.segmenters
        leads = (crf.against(found.baseline)["pk"], crf.against(cohesion)["f1"])
        rows.append(
            [
                name,
                str(len(crf.documents)),
                *(f"{t['difference']:+.3f} (p = {t['p']:.3f})" for t in leads),
            ]
        )
    yield "The default's lead, with a paired test", rows
