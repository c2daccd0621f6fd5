"""Archives through the command: in one process, in two, and on a Dask cluster on this machine."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import commands
from distributed import LocalCluster

import segkit
from samples import as_zoom

SIZES = (300, 3000)


def _archive(folder: Path, originals: list[Path], size: int) -> Path:
    for number in range(size):
        path = folder / f"{number // 100:03}" / f"{number:05}.vtt"
        path.parent.mkdir(parents=True, exist_ok=True)
        os.link(originals[number % len(originals)], path)
    return folder


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Time the command on folders that hold many copies of AMI's meetings as WebVTT files."""
    rows = [["meetings", "run", "seconds", "meetings a second", "largest process"]]
    with tempfile.TemporaryDirectory() as name:
        folder, originals = Path(name), []
        for meeting in segkit.iter_corpus(corpora / "ami.zip"):
            originals.append(folder / f"{meeting.id}.vtt")
            originals[-1].write_text(as_zoom(meeting), "utf-8")
        small, large = (_archive(folder / str(size), originals, size) for size in SIZES)

        def measure(archive: Path, label: str, *options: object) -> None:
            shutil.rmtree(folder / "out", ignore_errors=True)
            seconds, megabytes = commands.segkit(
                "segment", archive, "--output", folder / "out", *options
            )
            size = int(archive.name)
            rows.append(
                [
                    f"{size:,}",
                    label,
                    f"{seconds:.1f}",
                    f"{size / seconds:.0f}",
                    f"{megabytes:.0f} MB",
                ]
            )

        measure(small, "`--jobs 1`")
        measure(small, "`--jobs 2`", "--jobs", 2)
        measure(large, "`--jobs 2`", "--jobs", 2)
        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            measure(
                large,
                "Dask, 2 workers (memory: the client's)",
                "--scheduler",
                cluster.scheduler_address,
            )
    yield "Archives", rows
