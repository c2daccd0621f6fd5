"""The files below a folder, found as they are asked for, so that an archive costs no memory."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Generic, TypeVar

from segkit.errors import NotATranscript

File = TypeVar("File")
Opener = Callable[[], IO[bytes]]


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name belongs to the system, not to the user."""
    return name.startswith((".", "__MACOSX"))


class Folder(Mapping[str, File], Generic[File]):
    """Files by relative path, in sorted order. Links to folders and unreadable ones are listed too.

    Opening one of those, or a link that leaves the folder, raises.
    """

    def __init__(self, root: Path, make: Callable[[str, Opener, Path | None, int | None], File]):
        self._root, self._make = root.resolve(), make

    def __iter__(self) -> Iterator[str]:
        return self._walk("")

    def _walk(self, prefix: str) -> Iterator[str]:
        try:
            with os.scandir(self._root / prefix) as entries:
                names = sorted(
                    entry.name + "/" * entry.is_dir(follow_symlinks=False)
                    for entry in entries
                    if not is_hidden(entry.name)
                )
        except OSError:
            names = []
            yield prefix.rstrip("/")
        for name in names:
            yield from self._walk(prefix + name) if name.endswith("/") else [prefix + name]

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and os.path.lexists(self._root / name)

    def __getitem__(self, name: str) -> File:
        path = self._root / name
        try:
            return self._make(name, opener_of(path), path, self._size_of(path))
        except (OSError, NotATranscript) as error:
            if isinstance(error, FileNotFoundError) and name not in self:
                raise KeyError(name) from None
            return self._make(name, partial(_fail, error), None, 0)

    def _size_of(self, path: Path) -> int:
        """The size of an ordinary file inside the folder. Anything else raises."""
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode):
            raise OSError("it is a folder that cannot be searched")
        is_link = stat.S_ISLNK(status.st_mode)
        status = path.stat() if is_link else status
        if not stat.S_ISREG(status.st_mode):
            raise NotATranscript(f"{path}: is a link to a folder, or no ordinary file")
        if is_link and not path.resolve().is_relative_to(self._root):
            raise OSError("it is a link that leaves the folder")
        return status.st_size


def _fail(error: Exception) -> IO[bytes]:
    raise error


def opener_of(path: Path) -> Opener:
    """A function that opens the file, and that can be pickled."""
    return partial(_open, path)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
