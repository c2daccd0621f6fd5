"""Builds meetings of a chosen length, in the file formats that users have."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import attrs

import segkit

# This is one of Galley's 25 meetings. It lasts 57 minutes, and has a typical number of utterances.
HOUR = "Bmr018"


@cache
def _icsi(corpora: Path) -> list[segkit.Transcript]:
    return segkit.read_corpus(corpora / "icsi.zip")


def an_hour(corpora: Path) -> segkit.Transcript:
    """An hour's meeting."""
    return segkit.read(corpora / "icsi.zip", meetings=HOUR)


def _endless(corpora: Path) -> Iterator[segkit.Utterance]:
    elapsed = 0.0
    for meeting in cycle(_icsi(corpora)):
        for u in meeting.utterances:
            yield attrs.evolve(u, start=elapsed + u.start, end=elapsed + (u.end or u.start))
        elapsed += max(u.end or u.start for u in meeting.utterances)


def hours_of(corpora: Path, hours: float) -> segkit.Transcript:
    """ICSI's meetings one after another, cut at 1,500 utterances an hour, which is their mean."""
    return segkit.Transcript(islice(_endless(corpora), round(1500 * hours)))


def as_zoom(meeting: segkit.Transcript) -> str:
    """WebVTT as Zoom writes it."""

    def stamp(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    cues = (
        f"{n}\n{stamp(u.start)} --> {stamp(u.end or u.start)}\n{u.speaker}: {u.text}\n"
        for n, u in enumerate(meeting.utterances, 1)
    )
    return "WEBVTT\n\n" + "\n".join(cues)
