"""Expands the inputs of `segment` into files and meetings, each with a place for its result."""

# os.path accepts any name that a user may type, where pathlib raises.
# ruff: noqa: PTH112, PTH113, PTH207

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePath, PurePosixPath

import attrs

from segkit.errors import InputError, OptionError, SegkitError
from segkit.interfaces import CorpusReader
from segkit.reading import contents, is_collection
from segkit.selection import Selection
from segkit.source import Source
from segkit.transcript import Transcript


@attrs.frozen
class Item:
    """One file, or one meeting of a corpus.

    Attributes:
        place: Its path below the folder that holds all the inputs.
        named: Whether the user named this very file, so that it must be a transcript.
    """

    name: str
    place: PurePosixPath
    content: Source | Transcript | SegkitError
    named: bool = False


class Inputs:
    """Files, folders, zips and patterns."""

    def __init__(self, given: Sequence[str | os.PathLike[str]], output: Path | None):
        self._paths: list[tuple[str, bool]] = []
        roots = []
        for name in (os.fspath(path) for path in given):
            if os.path.lexists(name) or not _has_wildcard(name):
                self._paths.append((name, True))
                roots.append(name if os.path.isdir(name) else PurePath(name).parent)
                continue
            matches = sorted(glob.iglob(name, recursive=True))
            # With **, the files of a matching folder match too.
            matches = [m for m in matches if "**" not in name or not Path(m).is_dir()]
            self._paths += [(match, False) for match in matches] or [(name, True)]
            roots.append(
                PurePath(*takewhile(lambda part: not _has_wildcard(part), PurePath(name).parts))
            )
        self._base = os.path.commonpath(list(map(os.path.abspath, roots or ["."])))
        self._output = output.resolve() if output else None
        self._paths = [
            (name, named) for name, named in self._paths if named or not self._is_result(name)
        ]
        self._folders = [Path(name).resolve() for name, _ in self._paths if os.path.isdir(name)]
        self._files = {os.path.realpath(name) for name, _ in self._paths}
        self.is_one_file = len(self._paths) == 1 and self._paths[0][1] and not self._folders

    @property
    def names(self) -> list[str]:
        """The paths, with patterns expanded."""
        return [name for name, _ in self._paths]

    def count(self) -> int:
        """About how many items there are; a zip counts as one."""
        files = sum(len(Source.from_path(folder).members) for folder in self._folders)
        return files + len(self._paths) - len(self._folders)

    def items(self, reader: CorpusReader | None, selection: Selection) -> Iterator[Item]:
        """Everything to segment, in order."""
        for name, named in self._paths:
            try:
                source = Source.from_path(name)
                # Asking any other file would read it, though its result may exist already.
                if (
                    source.suffix == ".zip" or name == "-" or os.path.isdir(name)
                ) and is_collection(source):
                    parts = contents(source, reader, selection.wants)
                    yield from (
                        self._item(p.name, p, False) for p in parts if not self._is_result(p.name)
                    )
                else:
                    yield self._item(source.name, source, named)
            except InputError as error:
                yield self._item(name, error, named)

    def _is_result(self, name: str) -> bool:
        """Whether a file lies in the output folder under the name of some input's result."""
        if self._output is None or not (path := Path(name).resolve()).is_relative_to(self._output):
            return False
        place = path.relative_to(self._output)
        if not place.suffix:
            return False
        bare = place.with_suffix("")
        origins = (bare, bare.with_suffix(""), *place.parents)
        return any(os.path.isfile(Path(self._base, origin)) for origin in origins)

    def _item(self, name: str, content: Source | Transcript | InputError, named: bool) -> Item:
        parts = PurePath(os.path.relpath(name.strip("<>"), self._base)).parts
        # A zip may name its members anything, but no result leaves the output folder.
        return Item(name, PurePosixPath(*(part for part in parts if part != "..")), content, named)

    def protect(self, target: Path, output: Path) -> None:
        """Refuse a result that would land on an input, or among the inputs of a folder."""
        real, results = target.resolve(), output.resolve()
        for folder in self._folders:
            if real.is_relative_to(folder) and not (
                folder in results.parents and real.is_relative_to(results)
            ):
                raise OptionError(
                    f"{target}: is among the inputs, where a result could replace a transcript or "
                    "be taken for one; give --output a folder of its own"
                )
        if str(real) in self._files:
            raise OptionError(f"{target}: is an input, and is never overwritten")


def _has_wildcard(text: str) -> bool:
    return any(character in text for character in "*?[")
