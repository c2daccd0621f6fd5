"""Where the results of a batch go, and which of them are there already."""

# os.path accepts any name that a user may type, where pathlib raises.
# ruff: noqa: PTH113

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

import attrs

from segkit.errors import OptionError, SegkitError
from segkit.inputs import Inputs, Item
from segkit.outcome import Outcome, Placed, failure, refused
from segkit.output import check_target, write_atomically
from segkit.settings import Settings
from segkit.source import Source
from segkit.transcript import Transcript

# Zoom names every transcript alike, so a name alone does not say whose result a file is.
_SIZE_OF_INPUT = "user.segkit.input_size"


@attrs.frozen
class Destination:
    """Where results go: nowhere, to one file, or below a folder. Only this process writes."""

    inputs: Inputs
    settings: Settings
    suffix: str
    output: Path | None
    is_file: bool

    def _path(self, place: PurePosixPath) -> Path | None:
        return self.output and (
            self.output if self.is_file else self.output / f"{place}{self.suffix}"
        )

    def existing(self, name: str, place: PurePosixPath) -> Outcome | None:
        """The outcome for an input whose result is there already, and stays."""
        path = self._path(place)
        if path is None or self.is_file or self.settings.force or not os.path.isfile(path):
            return None
        origin = _origin(name)
        if origin is None:
            return failure(name, OptionError(f"{path}: already exists; replace it with --force"))
        if origin.st_mtime > path.stat().st_mtime:
            return Outcome(name, "stale", f"{path} is older than {name}", path=path)
        with suppress(OSError, AttributeError):
            if os.getxattr(path, _SIZE_OF_INPUT) != b"%d" % origin.st_size:
                return Outcome(
                    name, "stale", f"{path} was made from another file than {name}", path=path
                )
        return Outcome(name, "kept", path=path)

    def pending(self, item: Item) -> Item | Placed:
        """The item with its bytes, or its outcome if there is nothing to do."""
        try:
            if self.output and not self.is_file:
                self.inputs.protect(self.output / f"{item.place}{self.suffix}", self.output)
            if kept := self.existing(item.name, item.place):
                meeting = (
                    item.content.id if isinstance(item.content, Transcript) else item.place.stem
                )
                return kept, meeting, item.place
            return (
                attrs.evolve(item, content=item.content.loaded())
                if isinstance(item.content, Source)
                else item
            )
        except SegkitError as error:
            return refused(item, error)

    def delivered(self, outcome: Outcome, place: PurePosixPath) -> Outcome:
        """The outcome, once any result that belongs in a file is there."""
        path = self._path(place)
        if path is None or outcome.content is None:
            return outcome
        try:
            if kept := self.existing(outcome.name, place):
                return kept
            check_target(path, force=self.settings.force, inputs=self.settings.files)
            write_atomically(path, outcome.content)
            if not self.is_file and (origin := _origin(outcome.name)):
                with suppress(OSError, AttributeError):
                    os.setxattr(path, _SIZE_OF_INPUT, b"%d" % origin.st_size)
        except SegkitError as error:
            return failure(outcome.name, error)
        return attrs.evolve(outcome, content=None, path=path)


def _origin(name: str) -> os.stat_result | None:
    """The file or folder that an input is, or is part of, as a member is of its zip."""
    for path in (Path(name), *Path(name).parents) if name != "<stdin>" else ():
        with suppress(OSError):
            return path.stat()
    return None
