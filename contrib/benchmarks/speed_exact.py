"""The exact segmenters beside ruptures, in process."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from peer_ruptures import with_ruptures
from timing import Race, race

import segkit


def races(corpora: Path) -> Iterator[Race]:
    """An hour's meeting, from utterances to titled topics."""
    meeting = segkit.read(corpora / "icsi.zip", meetings="Bmr012")
    peer = partial(with_ruptures, [utterance.text for utterance in meeting.utterances], 7)
    for name in ("crf", "cohesion"):
        yield race(
            f"{name}, an hour's meeting",
            "ruptures",
            partial(segkit.segment, meeting, segmenter=name),
            peer,
        )
