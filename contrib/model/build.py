"""Rebuilds the shipped model from its training meetings: `python build.py CORPORA`.

CORPORA is a folder with icsi.zip, ami.zip, committee.zip and optech.zip.
"""

import sys
from pathlib import Path

import segkit

HERE = Path(__file__).parent
TARGET = HERE.parents[1] / "plugins/segkit_plugins/segmenters/crf/default-model.json"
CORPORA = ("icsi", "ami", "committee", "optech")


def training_meetings(corpora: Path, name: str) -> list[segkit.Transcript]:
    """The meetings of one corpus that its list here names."""
    return segkit.read_corpus(corpora / f"{name}.zip", meetings=f"@{HERE / name}.txt")


if __name__ == "__main__":
    meetings = [one for name in CORPORA for one in training_meetings(Path(sys.argv[1]), name)]
    segkit.train(meetings, segmenter="crf:adapt=false", output=TARGET, force=True)
