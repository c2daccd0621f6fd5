import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import attrs
import pytest

import segkit
from segkit.cli import main
from segkit.testing import synthetic_meeting


@attrs.frozen
class Outcome:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.lines
        return only

    @property
    def starts(self):
        return [segment["start_index"] for segment in self.json["segments"]]


@pytest.fixture
def cli(capsys):
    """Runs the command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def command():
    """Runs the command in a new process, with `packages` on its path."""

    def run(*arguments, packages=(), **keywords):
        paths = os.pathsep.join(map(str, packages))
        done = subprocess.run(
            [sys.executable, "-m", "segkit", *map(str, arguments)],
            env={**os.environ, "PYTHONPATH": paths},
            capture_output=True,
            encoding="utf-8",
            **keywords,
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """Builds a package's wheel and unpacks it into a new folder, as an installer does."""

    def run(project):
        site = tmp_path_factory.mktemp("site")
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site]
        subprocess.run(build, cwd=project, check=True, capture_output=True)
        with zipfile.ZipFile(next(site.glob("*.whl"))) as wheel:
            wheel.extractall(site)
        return site

    return run


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[1] / "docs" / "examples" / "planning.vtt"


@pytest.fixture
def saved(tmp_path):
    """Saves a transcript, with its marks, as JSON Lines."""

    def save(transcript, name="meeting.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(segkit.to_jsonl(transcript, transcript.references.get("top")), "utf-8")
        return path

    return save


@pytest.fixture
def corpus(saved, tmp_path):
    """A folder of four marked meetings, m0 to m3."""
    for seed in range(4):
        saved(synthetic_meeting((40, 60 + 10 * seed, 50), seed=seed), f"corpus/m{seed}.jsonl")
    return tmp_path / "corpus"


@pytest.fixture(scope="session")
def outside(install):
    """The folder in which the outside package is installed, as `command` takes it."""
    return [install(Path(__file__).parent / "outside_package")]
