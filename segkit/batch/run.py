"""Segments any number of inputs, and goes on where an earlier run stopped."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any
from urllib.parse import quote

import attrs

from segkit import defaults
from segkit.batch.destination import Destination, MirrorFolder, OneFile
from segkit.batch.formats import has_ending, is_folder_name, writer_named_by
from segkit.batch.inputs import InputFiles, Item
from segkit.batch.ledger import Ledger, digest
from segkit.batch.outcome import Outcome, failure
from segkit.data.document import Document
from segkit.data.hints import Hints
from segkit.data.jsonl import to_jsonl
from segkit.data.transcript import Transcript
from segkit.errors import OptionError, SegkitError
from segkit.interfaces import CorpusReader, Writer
from segkit.io.progress import progress
from segkit.io.safe_write import check_target
from segkit.io.source import Source
from segkit.pipeline.build import only_pipeline
from segkit.pipeline.parallel import ordered_map
from segkit.pipeline.pipeline import Pipeline
from segkit.pipeline.result import Result, write
from segkit.pipeline.settings import Settings
from segkit.reading.choose_reader import recognised, unreadable
from segkit.reading.meeting_ids import with_folder
from segkit.reading.read import read_file
from segkit.reading.selection import Selection
from segkit.registry.blame import blame
from segkit.registry.registry import code_of, name_of
from segkit.registry.specs import build, describe

_REPLACED = (
    "already has topics, and this result replaces them with new ones; "
    "to keep them, use segkit convert with --format or --output"
)


@attrs.frozen
class _Work:
    """What a worker does with an item. It writes no file, so it can run anywhere, and twice.

    Attributes:
        as_part: Whether each result is to be combined with the others in one file.
        pooled: The documents that a pooled segmenter has seen, by name and id.
    """

    pipeline: Pipeline
    writer: Writer
    reader: CorpusReader | None
    selection: Selection
    hints: Hints
    as_part: bool = False
    pooled: dict[str, Document] = attrs.Factory(dict)

    def __call__(self, item: Item) -> list[Item]:
        return [self._segmented(meeting) for meeting in self.meetings(item)]

    def loaded(self, item: Item) -> Item:
        """The item with its digest, its bytes and its agenda, so that it can go to a worker."""
        if item.digest or isinstance((item := self._read(item)).content, Outcome):
            return item
        try:
            agenda = self.pipeline.own_agenda(item.name)
        except SegkitError as error:
            return item.failed(error)
        both = digest(f"{item.digest}{agenda}") if agenda else item.digest
        return attrs.evolve(item, agenda=agenda, digest=both)

    def _read(self, item: Item) -> Item:
        content = item.content
        if isinstance(content, Outcome):
            return item
        if isinstance(content, Transcript):
            marked = to_jsonl(content, content.references.get("top"))
            return attrs.evolve(item, meeting=content.id, digest=digest(marked))
        try:
            # An archive's recordings take longer to hash than its transcripts take to segment.
            if content.is_large_binary and not (self.reader or recognised(content)):
                raise unreadable(content)
            content = content.loaded()
            return attrs.evolve(item, content=content, digest=digest(content))
        except Exception as error:
            return item.failed(error)

    def meetings(self, item: Item) -> list[Item]:
        """The selected meetings of a file. If it holds several, its place becomes a folder."""
        if not isinstance(item.content, Source):
            return [item]
        try:
            # Every meeting counts towards the place, but a recording is too slow to read in vain.
            wanted = self.selection.wants if item.content.is_recording else lambda _: True
            found = list(read_file(item.content, self.reader, wanted, self.hints))
        except Exception as error:
            return [item.failed(error)]

        def item_of(transcript: Transcript) -> Item:
            name = quote(transcript.id, safe=" ", errors="replace").replace("..", "%2E%2E")
            place = item.place / name if len(found) > 1 else item.place
            return Item(item.name, place, transcript, True, transcript.id, item.digest, item.agenda)

        return [item_of(transcript) for transcript in found if self.selection.wants(transcript.id)]

    def _segmented(self, item: Item) -> Item:
        if not isinstance(transcript := item.content, Transcript):
            return item
        try:
            document = self.pooled.get(_key(transcript)) or self.pipeline.document(transcript)
            own = attrs.evolve(self, pipeline=self.pipeline.with_agenda(item.agenda))
            result, content = own._written(transcript, document)
        except Exception as error:
            return item.failed(error)
        outcome = Outcome(transcript.name, "done", content=content, notes=result.notes)
        return attrs.evolve(
            item,
            content=outcome,
            meeting=transcript.id,
            marked="top" in transcript.references,
            provisional=result.segmentation.provisional,
        )

    def _written(self, transcript: Transcript, document: Document) -> tuple[Result, Any]:
        """The result and its output. If the format refuses it, another is made to fit."""

        def through(pipeline: Pipeline) -> tuple[Result, Any]:
            result = pipeline.run(transcript, document)
            with blame(self.writer):
                output = self.writer.part(result) if self.as_part else write(result, self.writer)
            return result, output

        try:
            return through(self.pipeline)
        except OptionError:
            if fitted := self.pipeline.fitted_to(self.writer):
                with suppress(OptionError):
                    return through(fitted)
            raise

    def pooled_over(self, items: Sequence[Item]) -> _Work:
        """The work with a segmenter that has seen all the meetings."""
        documents = {}
        for item in items:
            if isinstance(item.content, Transcript):
                with suppress(SegkitError):  # It is reported when its turn comes.
                    documents[_key(item.content)] = self.pipeline.document(item.content)
        if not documents:
            return self
        pipeline = self.pipeline.pooled_over(list(documents.values()))
        return attrs.evolve(self, pipeline=pipeline, pooled=documents)

    def fingerprint(self) -> str:
        """A digest of the settings, and of the code of the components that they name."""
        components = [*self.pipeline.components, self.writer, *filter(None, [self.reader])]
        settings = [self.pipeline.config(), describe(self.writer), describe(self.reader)]
        if self.pooled:
            settings.append([digest(repr(d.utterances)) for d in self.pooled.values()])
        return digest(json.dumps([settings, [digest(code_of(c)) for c in components]]))


def _key(transcript: Transcript) -> str:
    return f"{transcript.name}/{transcript.id}"


def outcomes(paths: Sequence[str | os.PathLike[str]], settings: Settings) -> Iterator[Outcome]:
    """Each input's outcome, in order, as soon as it is known."""
    reader = None if settings.reader is None else build(CorpusReader, settings.reader)
    selection, ledger = Selection(settings.meetings), Ledger()
    writer = build(Writer, settings.format or writer_named_by(settings.output, defaults.WRITER))
    work = _Work(only_pipeline(settings), writer, reader, selection, settings.hints)
    inputs = InputFiles(paths, settings.output_path, ledger, settings.agenda)
    items: Iterable[Item] = inputs.items(reader, selection)
    first = list(islice(items, 2))
    if inputs.is_one_file and len(first) == 1:
        # The number of its meetings decides whether the output is a file or a folder.
        first = work.meetings(work.loaded(first[0]))
    alone = inputs.is_one_file and len(first) <= 1
    destination = _destination(inputs, ledger, settings, writer, alone)
    work = attrs.evolve(work, as_part=isinstance(destination, OneFile) and destination.combines)
    items = chain(first, items)
    if any(member.segmenter.pooled for member in work.pipeline.family):
        items = [meeting for item in items for meeting in work.meetings(work.loaded(item))]
        work = work.pooled_over(items)
    if settings.output_path:
        destination.fingerprint = work.fingerprint()

    told = False
    # A bar would tangle with results on the same terminal.
    shown = settings.output_path is not None and not alone
    with progress("segmenting", inputs.count, shown=shown) as advance:
        for finished in ordered_map(
            work, map(partial(_pending, work, destination), items), settings
        ):
            for item in finished:
                if item.meeting is None or selection.wants(item.meeting):
                    outcome = _delivered(destination, item)
                    if item.marked and outcome.status == "done" and not told:
                        outcome = attrs.evolve(outcome, notes=(*outcome.notes, _REPLACED))
                        told = True
                    yield outcome
            advance(1)
    selection.check_all_matched()
    if left_out := destination.finish():
        yield left_out


def _destination(
    inputs: InputFiles, ledger: Ledger, settings: Settings, writer: Writer, alone: bool
) -> Destination:
    output, shared = settings.output_path, (inputs, ledger, settings, writer)
    combines = writer.streams or type(writer).combine is not Writer.combine
    if output is None:
        if not (alone or writer.streams):
            places = "a file or a folder" if combines else "a folder"
            raise OptionError(
                f"{name_of(writer)} cannot print several results: name {places} with --output"
            )
        return Destination(*shared)
    name = str(settings.output)
    if is_folder_name(name) or not (alone or has_ending(name)):
        return MirrorFolder(*shared, folder=output)
    if not (alone or combines):
        check_target(output, force=True, inputs=inputs.names)
        raise OptionError(
            f"{name}: a {name_of(writer)} file holds one transcript, so name a folder with "
            "--output; end its name with / if it has a dot"
        )
    return OneFile(*shared, path=output, combines=not alone)


def _pending(work: _Work, destination: Destination, item: Item) -> Item:
    """The item as a worker needs it, or with its outcome if there is nothing to do."""
    item = work.loaded(item)
    try:
        if not isinstance(item.content, Outcome) and (kept := destination.existing(item)):
            meeting = item.meeting or with_folder(item.place.stem, item.name)
            return attrs.evolve(item, content=kept, meeting=meeting)
    except SegkitError as error:
        return item.failed(error)
    return item


def _delivered(destination: Destination, item: Item) -> Outcome:
    outcome = item.content
    assert isinstance(outcome, Outcome)
    try:
        return destination.deliver(item, outcome) if outcome.status == "done" else outcome
    except SegkitError as error:
        return failure(outcome.name, error)
