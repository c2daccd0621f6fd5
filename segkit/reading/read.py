"""Reads files, folders and zips into transcripts."""

from __future__ import annotations

import gc
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

import attrs

from segkit import defaults
from segkit.data.hints import Hints
from segkit.data.transcript import Transcript
from segkit.errors import InputError, NotATranscript, OptionError, SkippedFile
from segkit.interfaces import CorpusReader
from segkit.io.source import Source
from segkit.reading.choose_reader import (
    ambiguous,
    recognised,
    surest_readers,
    unreadable,
    with_likely_cause,
)
from segkit.reading.in_memory import is_table, opened, text_source
from segkit.reading.meeting_ids import with_folder
from segkit.reading.recordings import Duplicates
from segkit.reading.selection import Selection
from segkit.reading.sidecars import is_sidecar
from segkit.registry.blame import blame
from segkit.registry.specs import Spec, build

Readable: TypeAlias = str | os.PathLike[str] | Source
# A path, or one meeting in memory, such as a DataFrame, a list of dicts or Whisper's result.
Meeting: TypeAlias = Readable | Transcript | Iterable[Any]

_LONGEST_NAME = 255
_END: Any = object()


def as_source(path: Readable) -> Source:
    """A path as a source; a source as it is."""
    if isinstance(path, Source):
        return path
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path, not this {type(path).__name__}")
    is_prose = isinstance(path, str) and ("\n" in path or len(path) > _LONGEST_NAME)
    if is_prose and not os.path.lexists(path):
        raise InputError(
            f"{str(path)[:40]!r}... is not the path of a file. "
            "If it is the transcript itself, pass segkit.read_text(text)"
        )
    return Source.from_path(path)


def read(
    path: Meeting,
    *,
    reader: Spec | None = None,
    meetings: str | Sequence[str] = (),
    hints: Hints | None = None,
) -> Transcript:
    """The one transcript in a file, or the one that `meetings` picks. See `read_corpus`.

    In place of a path it takes a DataFrame, a list of dicts, the result of Whisper or
    faster-whisper, bytes or an open file, and reads them as it would the same data in a file.
    In a list of strings, each is one utterance. `hints` are for a reader that transcribes.
    """
    if isinstance(path, str | os.PathLike | Source):
        return _only_transcript(as_source(path), reader, meetings, hints)
    content = path if isinstance(path, Transcript) else opened(path)
    if isinstance(content, Transcript):
        if reader or meetings:
            raise OptionError("reader and meetings apply only to a file")
        return content
    reader = reader or (defaults.TABLE_READER if is_table(path) else None)
    return _unnamed(_only_transcript(content, reader, meetings, hints), content)


def read_text(text: str, *, reader: Spec | None = None) -> Transcript:
    """The transcript in a string, which may be in any text format, such as WebVTT or prose."""
    if not isinstance(text, str):
        raise InputError(f"read_text takes a string, not this {type(text).__name__}; try read")
    source = text_source(text)
    return _unnamed(_only_transcript(source, reader, (), None), source)


def _only_transcript(
    source: Source, reader: Spec | None, meetings: str | Sequence[str], hints: Hints | None
) -> Transcript:
    transcripts = iter_corpus(source, reader=reader, meetings=meetings, hints=hints)
    first = next(transcripts)
    if next(transcripts, None) is not None:
        raise source.error("holds several transcripts; pick one with --meetings")
    return first


def _unnamed(transcript: Transcript, source: Source) -> Transcript:
    """Data in memory has no file to be named after, so it gets the default id."""
    if transcript.id != source.stem:
        return transcript
    return Transcript(
        transcript.utterances, references=transcript.references, notes=transcript.notes
    )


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
    *paths: Readable | Transcript,
    reader: Spec | None = None,
    meetings: str | Sequence[str] = (),
    hints: Hints | None = None,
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
        for transcript in _transcripts(source, chosen, selection.wants, hints or Hints()):
            empty = False
            yield transcript
        if empty and not selection.patterns:
            raise source.error("holds no transcript")
    selection.check_all_matched()


def _transcripts(
    source: Source, chosen: CorpusReader | None, wanted: Callable[[str], bool], hints: Hints
) -> Iterator[Transcript]:
    if not is_collection(source):
        yield from read_file(source, chosen, wanted, hints)
        return
    duplicates = Duplicates()
    for part in contents(source, chosen, wanted):
        if isinstance(part, Transcript):
            yield part
            continue
        if is_sidecar(part.name):
            continue
        try:
            duplicates.check(part)
            # A fresh source, so that its text is freed once the file is read.
            yield from read_file(part.loaded(), chosen, wanted, hints)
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
    source: Source, chosen: CorpusReader | None, wanted: Callable[[str], bool], hints: Hints
) -> Iterator[Transcript]:
    """The wanted transcripts of one file."""
    with _collector_paused(source):
        reader = chosen or recognised(source)
    if is_collection(source) and not (reader and reader.recognises(source)):
        raise NotATranscript(
            f"{source.name}: is a zip inside the input; unpack it, or name it as a .zip"
        )
    if reader is None:
        raise unreadable(source)
    with blame(reader):
        reader = reader.with_hints(hints)
    return _read(source, reader, wanted)


def _read(
    source: Source, reader: CorpusReader, wanted: Callable[[str], bool]
) -> Iterator[Transcript]:
    id_for = partial(with_folder, path=source.name)
    with blame(reader):
        try:
            with _collector_paused(source):
                transcripts = iter(reader.read_named(source, lambda name: wanted(id_for(name))))
            while True:
                with _collector_paused(source):
                    transcript = next(transcripts, _END)
                if transcript is _END:
                    return
                if (meeting := id_for(transcript.id)) != transcript.id:
                    transcript = attrs.evolve(transcript, id=meeting)
                yield _noting_damage(transcript) if source.is_damaged else transcript
        except InputError as error:
            raise with_likely_cause(error, source, reader) from None


@contextmanager
def _collector_paused(source: Source) -> Iterator[None]:
    """Keep the garbage collector from searching a reader's many objects again and again.

    It stays on while a recording is transcribed, which takes long.
    """
    pauses = gc.isenabled() and not source.is_recording
    if pauses:
        gc.disable()
    try:
        yield
    finally:
        if pauses:
            gc.enable()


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
