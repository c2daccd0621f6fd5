"""The validation sets, none of which the shipped model was trained on."""

from functools import cache
from pathlib import Path

import attrs

import segkit

GALLEY = "ICSI, Galley's 25"
AMI = "AMI validation"
GROUPS = {
    "meetings": (GALLEY, AMI, "ethereum"),
    "talks and shows": ("devtools", "tinyrec", "changelog-news", "fredsum"),
    "Chinese and Spanish": ("vcsum", "congreso"),
}
NAMES = tuple(name for names in GROUPS.values() for name in names)

_AMI_SERIES = ("ES2003*", "ES2011*", "IS1008*", "TS3004*", "TS3006*")


@cache
def validation(corpora: Path, name: str) -> list[segkit.Transcript]:
    """A set's meetings, with all their references."""
    if name == GALLEY:
        return [t for t in segkit.iter_corpus(corpora / "icsi.zip") if "galley" in t.references]
    if name == AMI:
        return segkit.read_corpus(corpora / "ami.zip", meetings=_AMI_SERIES)
    return segkit.read_corpus(corpora / f"{name}.zip")


def scored(corpora: Path, name: str) -> list[segkit.Transcript]:
    """A set's meetings, with the marks that it is scored against as `top`."""
    reference = "galley" if name == GALLEY else "top"
    return [
        attrs.evolve(t, references={"top": t.references[reference]})
        for t in validation(corpora, name)
    ]
