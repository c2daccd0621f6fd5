"""Times jobs side by side."""

import statistics
import time
from collections.abc import Callable


def medians(jobs: dict[str, Callable[[], object]], repeats: int = 7) -> dict[str, float]:
    """Each job's median seconds, after one warm-up. They take turns, so load hits all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats + 1):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(times[1:]) for name, times in seconds.items()}
