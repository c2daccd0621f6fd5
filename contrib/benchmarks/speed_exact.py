"""The exact segmenters beside ruptures, in process."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from peer_ruptures import with_ruptures
from timing import Race, race

import segkit
from samples import an_hour


def races(corpora: Path) -> Iterator[Race]:
    """An hour's meeting, from utterances to titled topics."""
    meeting = an_hour(corpora)
    peer = partial(with_ruptures, [utterance.text for utterance in meeting.utterances], 7)
    for name in ("crf", "cohesion"):
        yield race(
            f"{name}, an hour's meeting",
            "ruptures",
            partial(segkit.segment, meeting, segmenter=name),
            peer,
        )
