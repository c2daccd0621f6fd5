"""How time and memory grow from one hour to a hundred, for every segmenter, in process."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import segkit
from samples import hours_of

SEGMENTERS = ("crf", "cohesion", "bayes", "hmm", "lcseg", "texttiling", "average", "even")
HOURS = (1, 10, 100)


def cost(job: Callable[[], object]) -> tuple[float, float]:
    """The seconds that the fastest of several runs takes, and the peak megabytes of one run."""
    times: list[float] = []
    while sum(times) < 15 and len(times) < 9:
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak / 2**20


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Time the work from utterances to titled topics, with and without a number of topics."""
    meetings = [hours_of(corpora, hours) for hours in HOURS]
    model = segkit.train(corpora / "icsi.zip", segmenter="hmm", meetings="Bro02*")
    rows = [["segmenter", *(f"{hours} h" for hours in HOURS), "time grows", "memory grows"]]
    for name in SEGMENTERS:
        run = partial(segkit.segment, segmenter=name, model=model if name == "hmm" else None)
        rows.append(_row(f"`{name}`", [cost(partial(run, meeting)) for meeting in meetings]))
    counted = [
        partial(segkit.segment, m, topics=6 * hours)
        for m, hours in zip(meetings, HOURS, strict=True)
    ]
    rows.append(_row("`crf`, `--topics` 6 an hour", list(map(cost, counted))))
    yield "Long input", rows


def _row(label: str, costs: list[tuple[float, float]]) -> list[str]:
    growth = (
        ", ".join(f"{c[n + 1] / c[n]:.1f}" for n in range(len(c) - 1))
        for c in zip(*costs, strict=True)
    )
    return [
        label,
        *(f"{seconds:.3g} s, {megabytes:.0f} MB" for seconds, megabytes in costs),
        *growth,
    ]
