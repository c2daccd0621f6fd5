"""Times jobs side by side."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Race(NamedTuple):
    """One row of the speed table: the median seconds of segkit and of a peer on one job."""

    job: str
    peer: str
    ours: float
    theirs: float


def race(
    job: str, peer: str, ours: Callable[[], object], theirs: Callable[[], object], repeats: int = 7
) -> Race:
    """Time both after one warm-up. They take turns, so that other load hits them alike."""
    seconds: tuple[list[float], list[float]] = ([], [])
    for _ in range(repeats + 1):
        for run, times in zip((ours, theirs), seconds, strict=True):
            started = time.perf_counter()
            run()
            times.append(time.perf_counter() - started)
    return Race(job, peer, *(statistics.median(times[1:]) for times in seconds))
