"""Runs a whole command, and measures it."""

import os
import subprocess
import sys
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    """Wall-clock seconds, and the peak resident megabytes of the largest process."""

    seconds: float
    megabytes: float


def python(*arguments: object, **variables: str) -> Cost:
    """Run Python with some arguments and environment variables."""
    line = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(line, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def segkit(*arguments: object, **variables: str) -> Cost:
    """Run the `segkit` command."""
    return python("-m", "segkit", *arguments, **variables)
