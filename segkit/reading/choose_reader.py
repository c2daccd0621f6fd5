"""Chooses the reader for an input, or says why there is none."""

from __future__ import annotations

import json
from contextlib import suppress

from segkit.errors import InputError, NotATranscript, OptionError, PluginError
from segkit.interfaces import CorpusReader
from segkit.io.decoding import binary_refusal
from segkit.io.source import Source
from segkit.registry.blame import blame
from segkit.registry.registry import name_of, registry
from segkit.registry.specs import build

_UNKNOWN_SHAPE = "is in no format that segkit recognises: it is JSON of an unknown shape"


def recognised(source: Source) -> CorpusReader | None:
    """The reader that is surest of the input, if any."""
    best = surest_readers(source)
    if len(best) > 1:
        raise ambiguous(source, best)
    return best[0] if best else None


def ambiguous(source: Source, readers: list[CorpusReader]) -> InputError:
    """The error for an input that several readers are equally sure of."""
    names = " or ".join(sorted(map(name_of, readers)))
    return source.error(f"fits several formats; choose {names} with --reader")


def surest_readers(source: Source) -> list[CorpusReader]:
    """The readers that are surest of the input; several if they are equally sure."""
    best, surest = [], 0.0
    # Readers with the suffix as their name or their folder's go first. No two readers of one
    # package are certain of one file, so if one is, the rest need not even be imported.
    ending, entries = source.suffix[1:], registry().entries("reader")
    named = {e.name for e in entries if e.name == ending or f".{ending}." in str(e.target)}
    settled = None
    for entry in sorted(entries, key=lambda e: (e.name != ending, e.name not in named)):
        if entry.origin == settled:
            continue
        try:
            reader = build(CorpusReader, entry.name)
            with blame(reader):
                sureness = float(reader.recognises(source))
        except (PluginError, OptionError, NotATranscript):
            continue  # A broken reader must not stop the others; choosing it shows its error.
        if sureness == 1 and entry.name in named:
            settled = entry.origin
        if sureness > surest:
            best, surest = [reader], sureness
        elif sureness == surest > 0:
            best.append(reader)
    return best


def unreadable(source: Source) -> InputError:
    """The error for an input that no reader knows. A suffix such as .vtt makes it a bad file."""
    promised = any(entry.name == source.suffix[1:] for entry in registry().entries("reader"))
    return (InputError if promised else NotATranscript)(f"{source.name}: {_why_unreadable(source)}")


def _why_unreadable(source: Source) -> str:
    structure = source.structure
    if structure is None:
        if source.is_container:
            return "holds no transcript"
        return "holds no words" if source.text.strip() else "is empty"
    if not source.text or structure in ("RTF", "HTML"):
        return binary_refusal(structure)
    if structure == "JSON":
        with suppress(ValueError, RecursionError):  # Lines of JSON are not broken JSON.
            json.loads(source.text.lstrip().partition("\n")[0])
            return _UNKNOWN_SHAPE
        _ = source.json  # If it is cut off, this says where.
        return _UNKNOWN_SHAPE
    return f"is in no format that segkit recognises: it looks like {structure}"


def with_likely_cause(error: InputError, source: Source, reader: CorpusReader) -> InputError:
    """A reader's error with the input's name, and with the likelier cause if it is foreign."""
    if not str(error).startswith(source.name.rstrip("/")):
        error = source.error(str(error))
    if isinstance(error, NotATranscript) or reader.recognises(source):
        return error
    if other := recognised(source):
        cause = str(error) if source.text else f"{source.name}: is not for {name_of(reader)!r}"
        return InputError(f"{cause} (the reader {name_of(other)!r} recognises it)")
    is_blank = not source.text.strip() and (source.structure or not source.is_container)
    return source.error(_why_unreadable(source)) if is_blank else error
