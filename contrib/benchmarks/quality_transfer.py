"""Scores the talks, interviews and lessons with models that never saw their publisher."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from quality_boundaries import cell

import segkit

sys.path.insert(0, str(Path(__file__).parents[1] / "model"))
from build import PUBLISHERS, listed_meetings, train

SETS = ("btc-talks", "btc-podcasts", "coderefinery")


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Trains two models, which takes some minutes."""
    rows, trained = [["left out", "`crf`", "`none`"]], cache(train)
    for name in SETS:
        model = trained(corpora, without=PUBLISHERS[name])
        found = segkit.evaluate(listed_meetings(corpora, name), model=model)
        rows.append([name, cell(found.summary), cell(found.baseline.summary)])
    yield "Leaving a publisher out", rows
