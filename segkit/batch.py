"""Segments several inputs, into one stream or one file each."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from segkit.api import transcripts_of, write
from segkit.assembly import only_pipeline
from segkit.document import Document
from segkit.errors import OptionError
from segkit.interfaces import Writer
from segkit.output import check_target, write_atomically
from segkit.registry import name_of
from segkit.settings import Settings
from segkit.specs import build
from segkit.transcript import Transcript


def segment_inputs(
    inputs: Sequence[str],
    settings: Settings,
    show: Callable[[str | bytes], None],
    say: Callable[[str], None],
) -> None:
    """Segment every transcript in the inputs, and show or write each result in order."""
    pipeline, writer = only_pipeline(settings), build(Writer, settings.format or "table")
    output = None if settings.output in (None, "-") else Path(str(settings.output))
    transcripts = transcripts_of(inputs, settings)
    first = list(islice(transcripts, 2))
    several = len(first) > 1
    if several and output is None and not writer.streams:
        raise OptionError(
            f"{name_of(writer)} holds one transcript a file: name a folder with --output"
        )
    work: Iterable[tuple[Transcript, Document]] = (
        (t, pipeline.document(t)) for t in chain(first, transcripts)
    )
    if any(member.segmenter.pooled for member in pipeline.family):
        work = list(work)
        pipeline = pipeline.pooled_over([document for _, document in work])
    for transcript, document in work:
        target = output
        if output is not None and (several or output.is_dir()):
            base = os.path.commonpath([Path(name).absolute().parent for name in inputs])
            target = output / (os.path.relpath(transcript.source, base) + writer.suffix)
        if target is not None:
            check_target(target, force=settings.force, inputs=inputs)
        result = pipeline.run(transcript, document)
        for note in result.notes:
            say(f"note: {transcript.name}: {note}")
        if target is None:
            show(write(result, writer))
        else:
            write_atomically(target, write(result, writer))
