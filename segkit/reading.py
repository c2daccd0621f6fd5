"""Chooses a reader for an input, and narrows a corpus to named meetings."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TypeAlias

from segkit.errors import InputError, OptionError, PluginError, unknown
from segkit.interfaces import CorpusReader
from segkit.registry import blame, name_of, registry
from segkit.source import Source
from segkit.specs import Spec, build
from segkit.structure import RECORDING
from segkit.transcript import Transcript

Readable: TypeAlias = str | os.PathLike[str] | Source

_UNKNOWN_SHAPE = "is in no format that segkit recognises: it is JSON of an unknown shape"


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
    selection = _Selection(meetings)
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


class _Selection:
    """The meetings that the user named; all of them if none was named."""

    def __init__(self, meetings: str | Sequence[str]):
        self.patterns: list[str] = []
        self._seen: set[str] = set()
        for item in [meetings] if isinstance(meetings, str) else meetings:
            self.patterns += _listed(item[1:]) if item.startswith("@") else [item]

    def wants(self, name: str) -> bool:
        """Whether the meeting is selected."""
        self._seen.add(name)
        return not self.patterns or any(_matches(name, pattern) for pattern in self.patterns)

    def check_all_matched(self) -> None:
        """Refuse a pattern that matched nothing: it is probably misspelt."""
        for pattern in self.patterns:
            if not any(_matches(name, pattern) for name in self._seen):
                raise unknown("meeting", pattern, self._seen)


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def _listed(path: str) -> list[str]:
    lines = (line.strip() for line in Source.from_path(path).text.split("\n"))
    names = [line for line in lines if line and not line.startswith("#")]
    if not names:
        raise OptionError(f"{path}: lists no meeting")
    return names


def _transcripts(
    source: Source, chosen: CorpusReader | None, wanted: Callable[[str], bool]
) -> Iterator[Transcript]:
    reader = chosen or _recognised(source)
    if _is_collection(source) and not (reader and reader.recognises(source)) and source.members:
        for member in source.members.values():
            # A fresh source, so that its text is freed once the file is read.
            file = Source.from_bytes(member.read(), member.name)
            if _is_collection(file) and not (chosen or _recognised(file)):
                raise file.error("is a zip inside a corpus; unpack it first")
            yield from _read(file, chosen or _recognised(file), wanted)
    else:
        yield from _read(source, reader, wanted)


def _is_collection(source: Source) -> bool:
    """Whether it is a folder or zip of files, and not one document such as a .docx."""
    return source.is_container and source.structure is None


def _read(
    source: Source, reader: CorpusReader | None, wanted: Callable[[str], bool]
) -> Iterator[Transcript]:
    if reader is None:
        raise source.error(_why_unreadable(source))
    with blame(reader):
        try:
            yield from reader.read_named(source, wanted)
        except InputError as error:
            raise _explained(error, source, reader) from None


def _recognised(source: Source) -> CorpusReader | None:
    best, surest = [], 0.0
    # The built-in reader that the suffix names goes first. No two built-ins are certain of one
    # file, so if that one is, the rest need not even be imported.
    entries = sorted(registry().entries("reader"), key=lambda e: e.name != source.suffix[1:])
    settled = False
    for entry in entries:
        is_built_in = str(entry.target).startswith("segkit_plugins.")
        if settled and is_built_in:
            continue
        try:
            reader = build(CorpusReader, entry.name)
            with blame(reader):
                sureness = float(reader.recognises(source))
        except (PluginError, OptionError):
            continue  # A broken reader must not stop the others; choosing it shows its error.
        settled |= is_built_in and sureness == 1 and entry.name == source.suffix[1:]
        if sureness > surest:
            best, surest = [reader], sureness
        elif sureness == surest > 0:
            best.append(reader)
    if len(best) > 1:
        names = " or ".join(sorted(map(name_of, best)))
        raise source.error(f"fits several formats; choose {names} with --reader")
    return best[0] if best else None


def _why_unreadable(source: Source) -> str:
    structure = source.structure
    if structure == RECORDING:
        return f"is {RECORDING}; transcribe it first"
    if structure is None:
        if source.is_container:
            return "holds no transcript"
        return "holds no words" if source.text.strip() else "is empty"
    if structure == "a binary file":
        return "is a binary file, not a transcript"
    if not source.text or structure in ("RTF", "HTML"):
        return f"is {structure}; save a transcript as text or .docx"
    if structure == "JSON":
        with suppress(ValueError, RecursionError):  # Lines of JSON are not broken JSON.
            json.loads(source.text.lstrip().partition("\n")[0])
            return _UNKNOWN_SHAPE
        _ = source.json  # If it is cut off, this says where.
        return _UNKNOWN_SHAPE
    return f"is in no format that segkit recognises: it looks like {structure}"


def _explained(error: InputError, source: Source, reader: CorpusReader) -> InputError:
    """A reader's error with the input's name, and with the likelier cause if it is foreign."""
    if not str(error).startswith(source.name.rstrip("/")):
        error = source.error(str(error))
    if reader.recognises(source):
        return error
    if other := _recognised(source):
        cause = str(error) if source.text else f"{source.name}: is not for {name_of(reader)!r}"
        return InputError(f"{cause} (the reader {name_of(other)!r} recognises it)")
    is_blank = not source.text.strip() and (source.structure or not source.is_container)
    return source.error(_why_unreadable(source)) if is_blank else error
