import os
import subprocess
import sys

KERNEL = """
import numpy as np
from segkit_plugins.features.streams import gaps
print(gaps(np.array([0, 0]), np.array([0, 7]), 1, 9)[0][1])
"""


def start(**variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [sys.executable, "-c", KERNEL], env={**os.environ, **variables}, **pipes
    )


def test_simultaneous_first_runs_say_that_they_compile_and_a_later_one_does_not(tmp_path):
    runs = [start(NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    (first, said), (second, also_said) = (run.communicate() for run in runs)
    assert first == second == "7.0\n"
    assert "compiling" in said + also_said
    assert start(NUMBA_CACHE_DIR=str(tmp_path)).communicate() == ("7.0\n", "")


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_DIR": str(tmp_path / "file/cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    printed, said = start(**nowhere).communicate()
    assert printed == "7.0\n"
    assert "compiling" in said
