"""The files below a folder, found as they are asked for, so that an archive costs no memory."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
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

    def __init__(self, root: Path, make: Callable[[str, Opener], File]):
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

    def __getitem__(self, name: str) -> File:
        path = self._root / name
        if not os.path.lexists(path):
            raise KeyError(name)
        return self._make(name, lambda: self._open(path))

    def _open(self, path: Path) -> IO[bytes]:
        if path.exists() and not path.is_file() and (path.is_symlink() or not path.is_dir()):
            raise NotATranscript(f"{path}: is a link to a folder, or no ordinary file")
        if not path.resolve().is_relative_to(self._root):
            raise OSError("it is a link that leaves the folder")
        if path.is_dir():
            raise OSError("it is a folder that cannot be searched")
        return path.open("rb")
