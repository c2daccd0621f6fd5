"""The contract of readers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from segkit.data.transcript import Transcript
from segkit.errors import InputError
from segkit.interfaces import CorpusReader
from segkit.io.source import Source
from segkit.registry.registry import name_of
from segkit.registry.specs import build
from segkit.testing.subject import Call, Contract, Group, Skipped, Subject, a_share, demand

# Ordinary files, by the name of the reader that they are for.
_ORDINARY = {
    "text": ("notes.txt", "Ann: First, the roof.\nBob: It leaks over the maps.\nAnn: Oh dear.\n"),
    "vtt": ("talk.vtt", "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\nAnn: First, the roof.\n"),
    "srt": ("talk.srt", "1\n00:00:01,000 --> 00:00:03,000\nFirst, the roof.\n"),
    "jsonl": ("talk.jsonl", '{"text": "First, the roof."}\n{"text": "It leaks."}\n'),
    "csv": ("talk.csv", "start,end,speaker,text\n1.0,3.0,Ann,The roof.\n3.0,4.0,Bob,It leaks.\n"),
}
_FOREIGN = {
    "empty.txt": b"",
    "image.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "empty.zip": b"PK\x05\x06" + bytes(18),
    "list.json": b"[1, null]",
    "page.xml": b"<page><p/></page>",
}


def _ordinary() -> dict[str, Source]:
    return {key: Source.from_bytes(text.encode(), name) for key, (name, text) in _ORDINARY.items()}


def _read(reader: CorpusReader, source: Source) -> list[Transcript]:
    return list(reader.read(source))


def _read_or_refuse(reader: CorpusReader, source: Source) -> list[Transcript]:
    try:
        return _read(reader, source)
    except InputError:
        return []


def _transcripts(output: list[Any]) -> None:
    for item in output:
        demand(isinstance(item, Transcript), f"gave {type(item).__name__}, not a Transcript")


def _calls(subject: Subject, group: Group) -> Iterator[Call]:
    if group == "ordinary":
        for source in subject.samples:
            yield Call("read", (source,), _transcripts, _read, about=source.name)
        for source in (*subject.samples, *_ordinary().values()):
            yield Call("recognises", (source,), a_share, about=source.name)


def bad_input(subject: Subject) -> None:
    """It answers an empty, foreign or cut-off file with InputError, if it cannot read it."""
    sources = [Source.from_bytes(data, name) for name, data in _FOREIGN.items()]
    sources += [
        Source.from_bytes(sample.data[: len(sample.data) * tenths // 10], f"cut-off {sample.name}")
        for sample in subject.samples
        if not sample.is_container
        for tenths in range(1, 10)
    ]
    for source in (*sources, *_ordinary().values()):
        Call("recognises", (source,), a_share, about=source.name).output(subject.component)
        Call("read", (source,), _transcripts, _read_or_refuse, about=source.name).output(
            subject.component
        )


def modesty(subject: Subject) -> None:
    """It leaves ordinary files to the readers that they are for."""
    reader = subject.component
    for owner, source in _ordinary().items():
        demand(
            name_of(reader) == owner
            or reader.recognises(source) < build(CorpusReader, owner).recognises(source),
            f"it would take {source.name}, an ordinary file, from the reader {owner!r}",
        )


def samples(subject: Subject) -> None:
    """It finds transcripts in each sample, and can pick one by its id."""
    if not subject.samples:
        raise Skipped("give a file in its format with --sample, to try it on one")
    for source in subject.samples:
        found = _read(subject.component, source)
        demand(found, f"read found no transcript in {source.name}")
        ids = [transcript.id for transcript in found]
        demand(len(set(ids)) == len(ids), f"two transcripts in {source.name} have the same id")
        picked = list(subject.component.read_named(source, ids[0].__eq__))
        demand(picked == found[:1], f"read_named does not give just {ids[0]!r} of {source.name}")


READER = Contract(_calls, (bad_input, modesty, samples))
