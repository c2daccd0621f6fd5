"""Expands the inputs of `segment` into files and meetings, each with a place for its result."""

# os.path accepts any name that a user may type, where pathlib raises.
# ruff: noqa: PTH112, PTH207

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePath, PurePosixPath
from typing import TYPE_CHECKING, Any

import attrs

from segkit.batch.ledger import Ledger
from segkit.batch.outcome import Outcome, failure
from segkit.data.transcript import Transcript
from segkit.errors import InputError
from segkit.interfaces import CorpusReader
from segkit.io.folders import is_hidden
from segkit.io.source import Source
from segkit.reading.read import contents, is_collection
from segkit.reading.recordings import Duplicates
from segkit.reading.selection import Selection
from segkit.reading.sidecars import is_sidecar

if TYPE_CHECKING:
    from segkit.data.agenda import Agenda


@attrs.frozen
class Item:
    """One file, or one meeting of a corpus, on its way through a batch.

    Attributes:
        place: Its path below the folder that holds all the inputs.
        content: What to segment, or the outcome once that is known.
        named: Whether the user named this very file, so that it must be a transcript.
        meeting: The id that `--meetings` is matched against, once it is known.
        digest: That of the input's content, once it is known.
        agenda: The agenda that lies beside it, which counts in the digest.
        marked: Whether it has topics of its own, which its result does not keep.
        provisional: Whether its result is to be made again by the next run.
    """

    name: str
    place: PurePosixPath
    content: Source | Transcript | Outcome
    named: bool = False
    meeting: str | None = None
    digest: str = ""
    agenda: Agenda = ()
    marked: bool = False
    provisional: bool = False

    def failed(self, error: Exception) -> Item:
        """The item with the outcome of an error."""
        return attrs.evolve(self, content=failure(self.name, error, named=self.named))


class InputFiles:
    """Files, folders, zips and patterns. Each file comes once, and no earlier result comes.

    Attributes:
        folders: The real paths of the folders among the inputs.
        is_one_file: Whether the user named a single file.
    """

    def __init__(
        self,
        given: Sequence[str | os.PathLike[str]],
        output: Path | None,
        ledger: Ledger,
        agenda: Any = None,
    ):
        self._agenda = agenda
        self._ledger, self._output = ledger, output and _real(output)
        self._paths: dict[str, bool] = {}
        roots = []
        for name in (os.fspath(path) for path in given):
            if os.path.lexists(name) or not _has_wildcard(name):
                self._paths[name] = True
                roots.append(name if os.path.isdir(name) else PurePath(name).parent)
                continue
            matches = sorted(glob.iglob(name, recursive=True))
            # With **, the files of a matching folder match too.
            matches = [match for match in matches if "**" not in name or not os.path.isdir(match)]
            for match in matches or [name]:
                self._paths.setdefault(match, not matches)
            roots.append(
                PurePath(*takewhile(lambda part: not _has_wildcard(part), PurePath(name).parts))
            )
        self._base = os.path.commonpath(list(map(os.path.abspath, roots or ["."])))
        self._paths = _without_repeats(self._paths)
        self._real_paths = set(map(_real, self._paths))
        self._duplicates = Duplicates(lambda path: self.covers(path) and not self.is_result(path))
        self.folders = [_real(name) for name in self._paths if os.path.isdir(name)]
        self.is_one_file = list(self._paths.values()) == [True] and not self.folders

    @property
    def names(self) -> list[str]:
        """The paths, with patterns expanded."""
        return list(self._paths)

    def count(self) -> int:
        """About how many items there are; a zip counts as one."""
        files = sum(len(Source.from_path(folder).members) for folder in self.folders)
        return files + len(self._paths) - len(self.folders)

    def covers(self, path: Path) -> bool:
        """Whether the path is one of the inputs, or lies inside one."""
        real = _real(path)
        return not self._real_paths.isdisjoint([real, *real.parents])

    def lists(self, path: Path) -> bool:
        """Whether the path was named or matched, and not only found in a folder."""
        return _real(path) in self._real_paths

    def items(self, reader: CorpusReader | None, selection: Selection) -> Iterator[Item]:
        """Everything to segment, in order."""
        for name, named in self._paths.items():
            try:
                source = Source.from_path(name)
                is_zip = source.suffix == ".zip" or name == "-"
                if (is_zip or source.is_folder) and is_collection(source):
                    for part in contents(source, reader, selection.wants):
                        yield from self._items_of(part, named=False)
                else:
                    yield from self._items_of(source, named)
            except InputError as error:
                yield Item(name, self._place(name), failure(name, error, named=named))

    def _items_of(self, content: Source | Transcript, named: bool) -> Iterator[Item]:
        item = Item(content.name, self._place(content.name), content, named)
        path = content.path if isinstance(content, Source) else None
        if isinstance(content, Source) and self._is_agenda(content):
            if self._agenda is None:
                message = f"{item.name}: is an agenda; to follow it, add --agenda beside"
                yield attrs.evolve(item, content=Outcome(item.name, "skipped", message))
        elif path is None or not self.is_result(path, named):
            yield self._unless_duplicate(item)
        elif not (self._output and _real(path).is_relative_to(self._output)):
            # The results of this very run are reported under their inputs instead.
            message = f"{item.name}: is a result that segkit wrote"
            yield attrs.evolve(item, content=Outcome(item.name, "skipped", message))

    def _unless_duplicate(self, item: Item) -> Item:
        try:
            if isinstance(item.content, Source):
                self._duplicates.check(item.content)
        except InputError as error:
            return attrs.evolve(item, content=failure(item.name, error, named=False))
        return item

    def _is_agenda(self, source: Source) -> bool:
        """Whether a file among several is named as an agenda, or is the one that the user gave."""
        is_given = isinstance(self._agenda, str) and _real(self._agenda) == _real(source.name)
        is_alone = self.is_one_file and source.path is not None
        return not is_alone and (is_given or is_sidecar(source.name))

    def is_result(self, path: Path, named: bool = False) -> bool:
        """Whether a file is an earlier result, and not a meeting of its own.

        JSON Lines hold the whole transcript, so they stand in for an input that is not here.
        """
        records = self._ledger.records_of(path)
        if not records:
            return False
        if self.covers(path.parent / records[-1].input) and not self.is_one_file:
            return True
        return not named and path.suffix != ".jsonl"

    def _place(self, name: str) -> PurePosixPath:
        parts = PurePath(os.path.relpath(name.strip("<>") or ".", self._base)).parts
        # A zip may name its members anything, but no result leaves the output folder.
        return PurePosixPath(*(part for part in parts if part != ".."))


def _without_repeats(paths: dict[str, bool]) -> dict[str, bool]:
    """Drop a second spelling of a path, and a path that the search of a given folder will find."""
    spellings: dict[Path, str] = {}
    for name in paths:
        spellings.setdefault(Path(os.path.abspath(name)), name)  # noqa: PTH100

    def is_found(path: Path) -> bool:
        for step in (path, *path.parents):
            if step != path and step in spellings:
                return os.path.lexists(path)
            if is_hidden(step.name) or os.path.islink(step):  # noqa: PTH114
                break
        return False

    return {name: paths[name] for path, name in spellings.items() if not is_found(path)}


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike Path.resolve, it survives a loop of links.


def _has_wildcard(text: str) -> bool:
    return any(character in text for character in "*?[")
