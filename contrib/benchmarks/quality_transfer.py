"""Each training corpus, scored by a model that was trained on the other three."""

import sys
from collections.abc import Iterator
from pathlib import Path

from quality_boundaries import cell

import segkit

sys.path.insert(0, str(Path(__file__).parents[1] / "model"))
from build import CORPORA, training_meetings


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Trains four models, which takes some minutes."""
    meetings = {name: training_meetings(corpora, name) for name in CORPORA}
    rows = [["left out", "`crf`", "`cohesion`", "`none`"]]
    for name, held_out in meetings.items():
        others = [one for other, its in meetings.items() if other != name for one in its]
        model = segkit.train(others, segmenter="crf:adapt=false")
        found = segkit.evaluate(held_out, model=model, segmenter=["crf", "cohesion"])
        rows.append(
            [name, *(cell(scores.summary) for scores in (*found.segmenters, found.baseline))]
        )
    yield "Leaving a training corpus out", rows
