"""Keeps a model from being scored on the meetings that it was trained on.

A sketch of a few hashes identifies a meeting even after it is renamed, re-cut or lightly corrected.
"""

import heapq
import re
import zlib
from collections.abc import Collection, Sequence

from segkit.data.document import Document
from segkit.errors import OptionError
from segkit.evaluation.cases import Case
from segkit.pipeline.pipeline import Pipeline
from segkit.registry.registry import name_of

_HASHES = 16
_RUN = 4
# Runs of Latin letters and digits; in other scripts, which may lack spaces, single characters.
_TOKEN = re.compile(r"[0-9a-z\u00df-\u024f]+|[^\W_]")


def sketch(document: Document) -> list[int]:
    """The smallest hashes of the runs of four words. It must not change between releases."""
    tokens = _TOKEN.findall(" ".join(u.text for u in document.utterances).lower())
    runs = (
        " ".join(tokens[start : start + _RUN]) for start in range(max(1, len(tokens) - _RUN + 1))
    )
    return heapq.nsmallest(_HASHES, {zlib.crc32(run.encode(errors="replace")) for run in runs})


def same_meeting(first: Collection[int], second: Collection[int]) -> bool:
    """Whether two sketches share at least half of their hashes."""
    return 2 * len(set(first).intersection(second)) >= max(len(first), len(second))


def refuse_seen(pipelines: Sequence[Pipeline], case: Case) -> None:
    """Refuse to score any of the pipelines' models on a meeting that it was trained on."""
    trained = [(p.segmenter, p.model) for pipeline in pipelines for p in pipeline.family if p.model]
    hashes = sketch(case.document) if trained else []
    for segmenter, model in trained:
        if any(same_meeting(hashes, meeting.get("sketch", ())) for meeting in model.trained_on):
            raise OptionError(
                f"the {name_of(segmenter)!r} model was trained on {case.id!r}, so its score "
                "there would mislead. Choose other --meetings, or pass --allow-seen"
            )
