import os
import subprocess
import sys

import pytest

KERNEL = """
import numpy as np
from segkit_plugins.features.word_windows import gaps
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


@pytest.mark.parametrize(("ending", "damage"), [(".nbi", b""), (".nbc", b"\x80\x05not a pickle")])
def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path, ending, damage):
    start(NUMBA_CACHE_DIR=str(tmp_path)).communicate()
    next(tmp_path.rglob(f"*{ending}")).write_bytes(damage)
    printed, said = start(NUMBA_CACHE_DIR=str(tmp_path)).communicate()
    assert (printed, "compiling" in said) == ("7.0\n", True)
    assert start(NUMBA_CACHE_DIR=str(tmp_path)).communicate() == ("7.0\n", "")


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
def test_kernels_run_when_the_disk_is_full(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))"
    done = subprocess.run(
        [sys.executable, "-B", "-c", limit + KERNEL],
        env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "7.0\n", done.stderr


SEGMENT = """
import sys
import segkit
results = []
for _ in range(2):
    results.append(segkit.segment(sys.argv[1], depth=2, topics=eval(sys.argv[2])))
    print("numba" in sys.modules)
first, second = results
print(first.segments == second.segments, (first.probabilities == second.probabilities).all())
"""


@pytest.mark.parametrize("topics", [None, 7])
def test_the_first_transcript_needs_no_numba_and_gets_the_same_result(example, topics):
    printed = subprocess.check_output([sys.executable, "-c", SEGMENT, example, str(topics)])
    assert printed.split() == [b"False", b"True", b"True", b"True"]
