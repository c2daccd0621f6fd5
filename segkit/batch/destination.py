"""Where the results of a batch go: back to the caller, into one file, or below a folder."""

# os.path accepts any name that a user may type, where pathlib raises.
# ruff: noqa: PTH112, PTH113

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import attrs

from segkit.batch.folder_index import write_index
from segkit.batch.inputs import InputFiles, Item
from segkit.batch.ledger import Ledger, Record, digest, relative_path
from segkit.batch.outcome import Outcome
from segkit.errors import OptionError
from segkit.interfaces import Writer
from segkit.io.safe_write import check_target, encoded, write_atomically
from segkit.io.source import Source
from segkit.pipeline.settings import Settings
from segkit.reading.choose_reader import surest_readers
from segkit.registry.blame import blame


@attrs.define
class Destination:
    """Hands each result back in its outcome. Only the calling process ever writes a file.

    Attributes:
        fingerprint: The digest of everything that shapes a result, apart from its input.
    """

    inputs: InputFiles
    ledger: Ledger
    settings: Settings
    writer: Writer
    fingerprint: str = ""

    def existing(self, item: Item) -> Outcome | None:
        """The outcome of an item whose result is there already, and is to stay."""
        return None

    def deliver(self, item: Item, outcome: Outcome) -> Outcome:
        """The outcome, once its result is where it belongs."""
        return outcome

    def finish(self) -> Outcome | None:
        """Write whatever had to wait for the last result. An outcome says what was left out."""
        return None

    def _record(self, path: Path, content: str | bytes, item: Item) -> Record:
        origin = relative_path(item.name, path)
        settings = "provisional" if item.provisional else self.fingerprint
        return Record(path.name, digest(content), origin, item.digest, settings)


@attrs.define
class OneFile(Destination):
    """A file that holds the only result, or that `combines` many. Only `force` replaces it."""

    path: Path = attrs.field(kw_only=True)
    combines: bool = attrs.field(kw_only=True)
    _parts: list[Any] = attrs.field(init=False, factory=list)
    _first: Item | None = attrs.field(init=False, default=None)

    def __attrs_post_init__(self) -> None:
        names = self.inputs.names
        if self.inputs.is_result(self.path) and not self.inputs.is_one_file:
            names = []  # It lies among the inputs, but is not read as one.
        check_target(self.path, force=self.settings.force, inputs=[*names, *self.settings.files])

    def deliver(self, item: Item, outcome: Outcome) -> Outcome:
        if self.combines:
            self._parts.append(outcome.content)
            self._first = self._first or item
        else:
            self._write(outcome.content, item)
        return attrs.evolve(outcome, content=None, path=self.path)

    def finish(self) -> None:
        if self._first is not None:
            with blame(self.writer):
                content = self.writer.combine(self._parts)
            self._write(content, self._first)

    def _write(self, content: str | bytes, item: Item) -> None:
        check_target(self.path, force=self.settings.force)
        write_atomically(self.path, content)
        # A lone result needs a record only if a later run could take it for a transcript.
        written = Source.from_bytes(encoded(content), self.path.name)
        is_file = os.path.isfile(self.path) and not os.path.islink(self.path)  # noqa: PTH114
        if is_file and (self.inputs.covers(self.path) or surest_readers(written)):
            self.ledger.add(self.path, self._record(self.path, content, item))


@attrs.define
class MirrorFolder(Destination):
    """A folder that mirrors the inputs' paths. A later run replaces what is out of date.

    Without `force`, it replaces only an unedited result that segkit made from the same path.
    """

    folder: Path = attrs.field(kw_only=True)

    def __attrs_post_init__(self) -> None:
        if os.path.lexists(self.folder) and not os.path.isdir(self.folder):
            check_target(self.folder, force=True, inputs=self.inputs.names)
            raise OptionError(f"{self.folder}: is a file, but several inputs need a folder")
        self._check_apart(self.folder)

    def _path(self, item: Item) -> Path:
        return self.folder / f"{item.place}{self.writer.suffix}"

    def _check_apart(self, path: Path) -> None:
        """Results may lie inside an input folder only in a folder of their own."""
        real, results = Path(os.path.realpath(path)), Path(os.path.realpath(self.folder))
        for folder in self.inputs.folders:
            is_apart = folder in results.parents and real.is_relative_to(results)
            if real.is_relative_to(folder) and not is_apart:
                raise OptionError(
                    f"{path}: is among the inputs, where a result could replace a transcript or "
                    "be taken for one; give --output a folder of its own"
                )

    def existing(self, item: Item) -> Outcome | None:
        path = self._path(item)
        self._check_apart(path)
        if not os.path.isfile(path):
            return None
        records = self.ledger.records_of(path)
        intact = self.ledger.record_of(path, Source.from_path(path).data) if records else None
        # An edited result among the inputs may by now be a transcript that took its name.
        is_input = self.inputs.lists(path) if records else self.inputs.covers(path)
        if self.settings.force or (is_input and not records):
            if is_input and not intact:
                raise OptionError(f"{path}: is an input, and is never overwritten")
            return None
        if not records:
            return self._stale(item, "is already there, and segkit has no record of writing it")
        record = intact or records[-1]
        is_same_input = record.input_content == item.digest
        if is_same_input and record.settings == self.fingerprint:
            return Outcome(item.name, "kept", path=path)
        if not intact:
            return self._stale(item, "is out of date, but has been edited")
        # Zoom gives every transcript the same name, so the result may be another meeting's.
        if not is_same_input and (
            record.input != relative_path(item.name, path) or item.name == "<stdin>"
        ):
            return self._stale(item, f"was made from another file than {item.name}")
        return None

    def _stale(self, item: Item, reason: str) -> Outcome:
        path = self._path(item)
        return Outcome(item.name, "stale", f"{path} {reason}", path=path)

    def deliver(self, item: Item, outcome: Outcome) -> Outcome:
        if kept := self.existing(item):
            return kept
        path = self._path(item)
        check_target(path, force=True, inputs=self.settings.files)
        self.ledger.add(path, self._record(path, outcome.content, item))
        write_atomically(path, outcome.content)
        return attrs.evolve(outcome, content=None, path=path)

    def finish(self) -> Outcome | None:
        return write_index(self.folder, self.writer, self.ledger, self.fingerprint)
