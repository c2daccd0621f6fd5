"""The record of the results in a folder: which input and which settings made each of them.

It is a hidden file beside the results, so it goes wherever the folder is copied.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import cast

import attrs
from attrs.validators import instance_of

from segkit.errors import OptionError
from segkit.io.safe_write import encoded, write_atomically
from segkit.io.source import Source

LEDGER_NAME = ".segkit-results"
# When one result has this many records, the old ones are cleared out of the whole file.
_MOST_FOR_A_NAME = 5


def digest(content: str | bytes | Source) -> str:
    """A hash that tells one content from another."""
    if isinstance(content, Source):
        with content.open() as stream:
            return hashlib.file_digest(cast(io.BytesIO, stream), "sha256").hexdigest()[:32]
    return hashlib.sha256(encoded(content)).hexdigest()[:32]


@attrs.frozen
class Record:
    """One result that segkit wrote.

    Attributes:
        name: The result's file name.
        content: The digest of what was written.
        input: The path of the input, from the result's folder.
        input_content: The digest of the input.
        settings: The digest of everything else that shaped the result.
    """

    name: str = attrs.field(validator=instance_of(str))
    content: str
    input: str = attrs.field(validator=instance_of(str))
    input_content: str
    settings: str


def relative_path(name: str, result: Path) -> str:
    """The path from a result's folder to its input, spelt alike on every system."""
    try:
        return PurePath(os.path.relpath(os.path.realpath(name), _folder_of(result))).as_posix()
    except ValueError:  # On Windows, two drives have no path between them.
        return os.path.realpath(name)


def _folder_of(result: Path) -> Path:
    return Path(os.path.realpath(result.parent))


class Ledger:
    """The records of every folder that one run looks at. Only a few folders are held at a time."""

    def __init__(self) -> None:
        self._records_in = lru_cache(maxsize=64)(_read)

    def records_of(self, result: Path) -> list[Record]:
        """What segkit has written under this name, oldest first."""
        return self._records_in(result.parent).get(result.name, [])

    def record_of(self, result: Path, content: bytes) -> Record | None:
        """The record of exactly this content. There is none if someone has edited the file."""
        wanted = digest(content)
        return next((r for r in reversed(self.records_of(result)) if r.content == wanted), None)

    def add(self, result: Path, record: Record) -> None:
        """Record a result. Do it before writing, so that a killed run leaves no unknown file."""
        records, path = self._records_in(result.parent), result.with_name(LEDGER_NAME)
        own = records[result.name]
        if own[-1:] == [record]:
            return
        own.append(record)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_symlink() or len(own) > _MOST_FOR_A_NAME:
                _rewrite(path, records)
            else:
                with path.open("ab") as stream:
                    stream.write(_line(record))
        except OSError as error:
            raise OptionError(f"{result}: cannot be written: {error.strerror}") from None


def _line(record: Record) -> bytes:
    # The line break comes first, so that a line that a crash cut short spoils no other.
    return b"\n" + json.dumps(attrs.asdict(record)).encode()


def _read(folder: Path) -> defaultdict[str, list[Record]]:
    records: defaultdict[str, list[Record]] = defaultdict(list)
    path = folder / LEDGER_NAME
    with suppress(OSError):
        for line in path.read_bytes().splitlines() if path.is_file() else ():
            # Without its record a result is only treated with more care, so damage is harmless.
            with suppress(ValueError, TypeError, RecursionError):
                record = Record(**json.loads(line))
                records[record.name].append(record)
    return records


def _rewrite(path: Path, records: dict[str, list[Record]]) -> None:
    """Keep the last two records of each name, since the newest may not have been written yet."""
    for own in records.values():
        del own[:-2]
    if path.is_symlink():
        path.unlink()
    write_atomically(path, b"".join(_line(record) for own in records.values() for record in own))
