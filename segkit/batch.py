"""Segments any number of inputs, into one stream or one file each, and goes on where it stopped."""

# os.path accepts any name that a user may type, where pathlib raises.
# ruff: noqa: PTH112

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Unpack
from urllib.parse import quote

import attrs

from segkit.api import write
from segkit.assembly import only_pipeline
from segkit.destination import Destination
from segkit.document import Document
from segkit.errors import OptionError, SegkitError
from segkit.inputs import Inputs, Item
from segkit.interfaces import CorpusReader, Writer
from segkit.outcome import Outcome, Placed, failure, refused
from segkit.output import check_target
from segkit.parallel import ordered_map
from segkit.pipeline import Pipeline
from segkit.progress import progress
from segkit.reading import read_file
from segkit.registry import name_of, registry
from segkit.selection import Selection
from segkit.settings import ComponentOptions, Settings, check_keywords
from segkit.specs import Spec, build
from segkit.transcript import Transcript


def segment_all(
    inputs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    format: Spec | None = None,
    output: str | os.PathLike[str] | None = None,
    force: bool | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[ComponentOptions],
) -> list[Outcome]:
    """Segment files, folders, zips and patterns as the command does. A bad file stops nothing.

    Args:
        inputs: Folders are searched at any depth.
        format: The writer; `table` by default.
        output: A folder for the results. Without it, each outcome holds its result.
        force: Replace results that exist.
        jobs: The number of processes; 0 for one a core.
        scheduler: The address of a Dask scheduler to run on.
        **options: As for `segment`.
    """
    given = {
        "format": format,
        "output": output,
        "force": force,
        "jobs": jobs,
        "scheduler": scheduler,
    }
    check_keywords(options)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return list(outcomes(paths, Settings.of({**options, **given})))


@attrs.frozen
class _Work:
    """What a worker does with an item. It touches no file, so it can run anywhere, and twice."""

    pipeline: Pipeline
    writer: Writer
    reader: CorpusReader | None
    selection: Selection
    pooled: dict[str, Document] = attrs.Factory(dict)

    def __call__(self, item: Item | Placed) -> list[Placed]:
        if not isinstance(item, Item):
            return [item]
        try:
            found = self.transcripts(item)
        except SegkitError as error:
            return [refused(item, error)]
        return [
            (self._outcome(t), t.id, _place_of(t, item, len(found)))
            for t in found
            if self.selection.wants(t.id)
        ]

    def transcripts(self, item: Item) -> list[Transcript]:
        """All that the item holds."""
        if isinstance(item.content, SegkitError):
            raise item.content
        if isinstance(item.content, Transcript):
            return [item.content]
        return list(read_file(item.content, self.reader, lambda _: True))

    def _outcome(self, transcript: Transcript) -> Outcome:
        name = transcript.name
        try:
            result = self.pipeline.run(transcript, self.pooled.get(f"{name}/{transcript.id}"))
            return Outcome(name, "done", content=write(result, self.writer), notes=result.notes)
        except SegkitError as error:
            return failure(name, error)


def _place_of(transcript: Transcript, item: Item, meetings: int) -> PurePosixPath:
    """An item of several meetings becomes a folder, with a file for each."""
    name = quote(transcript.id, safe=" ").replace("..", "%2E%2E")
    return item.place / name if meetings > 1 else item.place


def outcomes(paths: Sequence[str | os.PathLike[str]], settings: Settings) -> Iterator[Outcome]:
    """Each input's outcome, in order, as soon as it is known."""
    reader = None if settings.reader is None else build(CorpusReader, settings.reader)
    selection = Selection(settings.meetings)
    work = _Work(
        only_pipeline(settings),
        build(Writer, settings.format or _format_of(settings.output)),
        reader,
        selection,
    )
    output = settings.output_path
    inputs = Inputs(paths, output)
    items: Iterable[Item] = inputs.items(reader, selection)
    first = list(islice(items, 2))
    if inputs.is_one_file and len(first) == 1:
        first = _meetings_of(first[0], work)
    alone = inputs.is_one_file and len(first) <= 1
    wants_folder = output is not None and (
        os.path.isdir(output) or str(settings.output).endswith(("/", os.sep))
    )
    is_file = output is not None and alone and not wants_folder
    if output is None and not (alone or work.writer.streams):
        raise OptionError(
            f"{name_of(work.writer)} holds one transcript a file: name a folder with --output"
        )
    if output and is_file:
        check_target(output, force=settings.force, inputs=[*inputs.names, *settings.files])
    elif output:
        if os.path.lexists(output) and not output.is_dir():
            check_target(output, force=True, inputs=inputs.names)
            raise OptionError(f"{output}: is a file, but several inputs need a folder")
        inputs.protect(output, output)
    destination = Destination(inputs, settings, work.writer.suffix, output, is_file)

    items = chain(first, items)
    if any(member.segmenter.pooled for member in work.pipeline.family):
        items = list(items)
        work = _pooled(work, items)
    # A bar would tangle with results on the same terminal.
    with progress("segmenting", inputs.count, shown=output is not None and not alone) as advance:
        for placed in ordered_map(work, map(destination.pending, items), settings):
            for outcome, meeting, place in placed:
                if meeting is None or selection.wants(meeting):
                    yield destination.delivered(outcome, place)
            advance(1)
    selection.check_all_matched()


def _format_of(output: str | None) -> str:
    """The writer that a file name such as report.html asks for, or else the table."""
    suffix = "" if output is None or os.path.isdir(output) else Path(output).suffix[1:].lower()
    name = "markdown" if suffix == "md" else suffix
    return name if any(entry.name == name for entry in registry().entries("writer")) else "table"


def _meetings_of(item: Item, work: _Work) -> list[Item]:
    """The only input's selected meetings: their number decides whether the output is a folder."""
    try:
        found = work.transcripts(item)
    except SegkitError as error:
        return [attrs.evolve(item, content=error)]
    return [
        Item(t.name, _place_of(t, item, len(found)), t, True)
        for t in found
        if work.selection.wants(t.id)
    ]


def _pooled(work: _Work, items: Sequence[Item]) -> _Work:
    documents: dict[str, Document] = {}
    for item in items:
        with suppress(SegkitError):  # It is reported when its turn comes.
            wanted = (t for t in work.transcripts(item) if work.selection.wants(t.id))
            documents |= {f"{t.name}/{t.id}": work.pipeline.document(t) for t in wanted}
    pipeline = work.pipeline.pooled_over(list(documents.values())) if documents else work.pipeline
    return attrs.evolve(work, pipeline=pipeline, pooled=documents)
