"""The whole command on an hour's meeting, beside a script that runs ruptures on the same file."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import commands
from timing import Race, race

from samples import an_hour, as_zoom

PEER = Path(__file__).with_name("peer_ruptures.py")


def races(corpora: Path) -> Iterator[Race]:
    """A later run beside the peer, and a first run beside a later one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hour.vtt")
        path.write_text(as_zoom(an_hour(corpora)), "utf-8")
        ours = partial(commands.segkit, "segment", path)
        job = f"`segkit segment`, an hour's WebVTT ({ours().megabytes:.0f} MB)"
        yield race(job, "a ruptures script", ours, partial(commands.python, PEER, path))
        first = lambda: ours(NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))  # noqa: E731
        yield race("the same, a later run", "its first run", ours, first, repeats=3)
