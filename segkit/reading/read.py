"""Reads files, folders and zips into transcripts."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import attrs

from segkit.data.transcript import Transcript
from segkit.errors import InputError, NotATranscript, SkippedFile
from segkit.interfaces import CorpusReader
from segkit.io.source import Source
from segkit.reading.choose_reader import (
    ambiguous,
    recognised,
    surest_readers,
    unreadable,
    with_likely_cause,
)
from segkit.reading.selection import Selection
from segkit.registry.blame import blame
from segkit.registry.specs import Spec, build

Readable: TypeAlias = str | os.PathLike[str] | Source


def as_source(path: Readable) -> Source:
    """A path as a source; a source as it is."""
    return path if isinstance(path, Source) else Source.from_path(path)


def read(
    path: Readable, *, reader: Spec | None = None, meetings: str | Sequence[str] = ()
) -> Transcript:
    """The one transcript in a file, or the one that `meetings` picks. See `read_corpus`."""
    source = as_source(path)
    transcripts = iter_corpus(source, reader=reader, meetings=meetings)
    first = next(transcripts)
    if next(transcripts, None) is not None:
        raise source.error("holds several transcripts; pick one with --meetings")
    return first


def read_corpus(
    path: Readable, *, reader: Spec | None = None, meetings: str | Sequence[str] = ()
) -> list[Transcript]:
    """Every transcript in a file, folder or zip.

    Args:
        path: The corpus, or `-` for standard input.
        reader: A reader's spec; by default the format is recognised.
        meetings: Names, patterns such as `Bmr*`, or `@file` with one of those a line.
    """
    return list(iter_corpus(path, reader=reader, meetings=meetings))


def iter_corpus(
    *paths: Readable | Transcript, reader: Spec | None = None, meetings: str | Sequence[str] = ()
) -> Iterator[Transcript]:
    """Like `read_corpus`, for any number of corpora and one transcript at a time."""
    chosen = None if reader is None else build(CorpusReader, reader)
    selection = Selection(meetings)
    for path in paths:
        if isinstance(path, Transcript):
            if selection.wants(path.id):
                yield path
            continue
        source, empty = as_source(path), True
        for transcript in _transcripts(source, chosen, selection.wants):
            empty = False
            yield transcript
        if empty and not selection.patterns:
            raise source.error("holds no transcript")
    selection.check_all_matched()


def _transcripts(
    source: Source, chosen: CorpusReader | None, wanted: Callable[[str], bool]
) -> Iterator[Transcript]:
    if not is_collection(source):
        yield from read_file(source, chosen, wanted)
        return
    for part in contents(source, chosen, wanted):
        try:
            # A fresh source, so that its text is freed once the file is read.
            yield from (
                [part] if isinstance(part, Transcript) else read_file(part.loaded(), chosen, wanted)
            )
        except NotATranscript as error:
            warnings.warn(f"skipped {error}", SkippedFile, stacklevel=2)


def is_collection(source: Source) -> bool:
    """Whether it is a folder or zip of files, and not one document such as a .docx."""
    return source.is_container and source.structure is None


def contents(
    collection: Source, chosen: CorpusReader | None, wanted: Callable[[str], bool]
) -> Iterator[Source | Transcript]:
    """The meetings of the corpora in a folder or zip, then its other files."""
    owners: dict[str, CorpusReader] = {}
    readers = [chosen] if chosen else surest_readers(collection)
    readers = [reader for reader in readers if reader.recognises(collection)]
    for reader in readers:
        with blame(reader):
            for name in reader.own_files(collection):
                if (rival := owners.setdefault(name, reader)) is not reader:
                    raise ambiguous(collection, [rival, reader])
    for reader in readers:
        yield from _read(collection, reader, wanted)
    if not (chosen and readers):
        yield from (collection.members[name] for name in collection.members if name not in owners)


def read_file(
    source: Source, chosen: CorpusReader | None, wanted: Callable[[str], bool]
) -> Iterator[Transcript]:
    """The wanted transcripts of one file."""
    reader = chosen or recognised(source)
    if is_collection(source) and not (reader and reader.recognises(source)):
        raise NotATranscript(
            f"{source.name}: is a zip inside the input; unpack it, or name it as a .zip"
        )
    if reader is None:
        raise unreadable(source)
    return _read(source, reader, wanted)


def _read(
    source: Source, reader: CorpusReader, wanted: Callable[[str], bool]
) -> Iterator[Transcript]:
    with blame(reader):
        try:
            for transcript in reader.read_named(source, wanted):
                yield _noting_damage(transcript) if source.is_damaged else transcript
        except InputError as error:
            raise with_likely_cause(error, source, reader) from None


def _noting_damage(transcript: Transcript) -> Transcript:
    damaged = [u.text for u in transcript.utterances if "\ufffd" in u.text]
    if not damaged:
        return transcript
    count, at = sum(text.count("\ufffd") for text in damaged), damaged[0].index("\ufffd")
    note = (
        f"{count} damaged character(s) in the file became \ufffd; the first is in "
        f"{damaged[0][max(0, at - 20) : at + 20]!r}"
    )
    return attrs.evolve(transcript, notes=(*transcript.notes, note))
