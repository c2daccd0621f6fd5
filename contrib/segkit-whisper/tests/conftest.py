import subprocess

import pytest


@pytest.fixture(scope="session")
def ffmpeg():
    """Runs FFmpeg in the working folder, and returns the name of what it wrote."""

    def run(arguments):
        subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments.split()], check=True)
        return arguments.split()[-1]

    return run


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
