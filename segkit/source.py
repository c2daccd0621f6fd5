"""A file, folder, zip or stream as readers see it. All decoding and size checks happen here."""

from __future__ import annotations

import io
import json
import os
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any

from segkit.errors import InputError, NotATranscript
from segkit.folders import Folder, Opener, is_hidden
from segkit.limits import (
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_UNZIPPED_BYTES,
    MAX_ZIP_MEMBERS,
)
from segkit.structure import RECORDING, binary_structure, text_structure

_READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_HEAD_BYTES = 4096
_OFFICE_FOLDERS = {"word": "a Word document", "xl": "an Excel workbook", "ppt": "a slide deck"}


class Source:
    """One input. Its bytes, text, JSON and members load on first use and are kept.

    Attributes:
        name: What messages call it: the path as given.
    """

    def __init__(self, name: str, opener: Opener, folder: Path | None = None):
        self.name = name
        self._opener = opener
        self._folder = folder

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Source:
        """A file or folder, or standard input for `-`."""
        if path == "-":
            return cls("<stdin>", lambda: sys.stdin.buffer)
        place = Path(path)
        if not os.path.exists(place):  # noqa: PTH110 (Path.exists raises on an overlong name)
            raise InputError(f"{path}: no such file or folder")
        if place.is_file() and place.stat().st_size > MAX_FILE_BYTES:
            with suppress(OSError), place.open("rb") as stream:
                _refuse_recording(str(path), stream.read(_HEAD_BYTES))
                raise _too_large(str(path))
        return cls(str(path), lambda: place.open("rb"), place if place.is_dir() else None)

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "<bytes>") -> Source:
        """Bytes that are already in memory."""
        return cls(name, partial(io.BytesIO, data))

    def loaded(self) -> Source:
        """A copy that holds the bytes, and so can be pickled. This one keeps nothing."""
        return Source.from_bytes(self.read(), self.name)

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error that names this input, and the line if given."""
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {cause}")

    @property
    def stem(self) -> str:
        """The file name without its last suffix."""
        return PurePath(self.name).stem.strip("<>")

    @property
    def suffix(self) -> str:
        """The last suffix in lower case, with its dot."""
        return PurePath(self.name).suffix.lower()

    @property
    def is_container(self) -> bool:
        """Whether this is a folder or a zip, which has `members` in place of text."""
        return self._folder is not None or self.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    def read(self) -> bytes:
        """The bytes, read afresh and not kept: for the many members of a large corpus."""
        if self._folder is not None:
            raise self.error("is a folder, where a file is expected")
        if "data" in vars(self):
            return self.data
        try:
            with self._opener() as stream:
                chunks = []
                for chunk in iter(partial(stream.read, 2**20), b""):
                    chunks.append(chunk)
                    if len(chunks) == 2:
                        _refuse_recording(self.name, chunks[0][:_HEAD_BYTES])
                    if len(chunks) > MAX_FILE_BYTES // 2**20:
                        raise _too_large(self.name)
                return b"".join(chunks)
        except _READ_ERRORS as error:
            raise self.error(f"cannot be read: {getattr(error, 'strerror', '') or error}") from None

    @cached_property
    def data(self) -> bytes:
        """The bytes."""
        return self.read()

    @cached_property
    def text(self) -> str:
        """The decoded text with `\\n` line ends; empty for a container or a binary file."""
        if self.is_container:
            return ""
        import chardet

        encoding = chardet.detect(self.data, max_bytes=max(1, len(self.data)))["encoding"]
        text = self.data.decode(encoding, errors="replace") if encoding else ""
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", text)

    def lines(self) -> list[str]:
        """The lines of `text`. Raises `InputError` if there is far too much of it."""
        if len(self.text) > MAX_CHARACTERS or self.text.count("\n") > MAX_LINES:
            raise self.error(
                f"is longer than the limit of {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters"
            )
        return self.text.split("\n")

    @cached_property
    def structure(self) -> str | None:
        """What this is, such as "JSON" or "a PDF"; None for running text, a folder or a plain zip.

        A reader of last resort asks this, so that it takes no other format for speech.
        """
        if not self.is_container:
            if self.text or not self.data.removeprefix(b"\xef\xbb\xbf"):
                return text_structure(self.text)
            return _binary_structure(self.data[:_HEAD_BYTES], self.name)
        if self._folder is None and "[Content_Types].xml" in self.members:
            folders = (name.partition("/")[0] for name in self.members)
            return next(filter(None, map(_OFFICE_FOLDERS.get, folders)), "an Office file")
        if self._folder is None and "mimetype" in self.members:
            return "an OpenDocument or EPUB file"
        return None

    @cached_property
    def json(self) -> Any:
        """The parsed JSON. Raises `InputError`, with the line, if it is not valid."""
        text = self.data.decode(json.detect_encoding(self.data), errors="replace")
        try:
            return json.loads(unicodedata.normalize("NFC", text))
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise self.error(f"invalid or truncated JSON: {cause}", error.lineno) from None
        except (RecursionError, ValueError):
            raise self.error("JSON with values nested too deeply, or too long") from None

    @cached_property
    def members(self) -> Mapping[str, Source]:
        """The files of a folder or zip at any depth, by sorted relative path; none is hidden."""
        if not self.is_container:
            return {}

        def member(name: str, opener: Opener) -> Source:
            return Source(f"{self.name.rstrip('/')}/{name}", opener)

        if self._folder is not None:
            return Folder(self._folder, member)
        openers = self._zip_openers()
        return {
            name: member(name, openers[name])
            for name in sorted(openers)
            if not any(map(is_hidden, PurePath(name).parts))
        }

    def _zip_openers(self) -> dict[str, Opener]:
        try:
            archive = zipfile.ZipFile(io.BytesIO(self.data))
        except (*_READ_ERRORS, ValueError):
            raise self.error("is a damaged or truncated zip (or .docx)") from None
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        sizes = [entry.file_size for entry in entries]
        if len(entries) > MAX_ZIP_MEMBERS:
            raise self.error(f"holds more than the limit of {MAX_ZIP_MEMBERS:,} files")
        if sum(sizes) > MAX_UNZIPPED_BYTES or max(sizes, default=0) > MAX_FILE_BYTES:
            raise self.error(
                f"unzips to more than the limit of {MAX_UNZIPPED_BYTES >> 30} GiB in all "
                f"or {MAX_FILE_BYTES >> 20} MiB a file"
            )
        return {entry.filename: partial(archive.open, entry) for entry in entries}


def _binary_structure(head: bytes, name: str) -> str:
    import chardet

    return binary_structure(head, chardet.detect(head)["mime_type"] or "", name)


def _refuse_recording(name: str, head: bytes) -> None:
    """Spare reading the rest of a large recording."""
    import chardet

    if not chardet.detect(head)["encoding"] and _binary_structure(head, name) == RECORDING:
        raise NotATranscript(f"{name}: is {RECORDING}; transcribe it first")


def _too_large(name: str) -> InputError:
    return InputError(f"{name}: is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
