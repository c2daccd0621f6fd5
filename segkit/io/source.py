"""A file, folder, zip or stream as readers see it. All decoding and size checks happen here."""

from __future__ import annotations

import io
import json
import os
import stat
import sys
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

from segkit.errors import InputError, NotATranscript
from segkit.io.decoding import RECORDING, RECORDING_ENDINGS, Decoded, binary_refusal, decode
from segkit.io.folders import Folder, Opener, is_hidden, opener_of
from segkit.io.sniff import text_structure
from segkit.limits import (
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_UNZIPPED_BYTES,
    MAX_ZIP_MEMBERS,
)

_READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_HEAD_BYTES = 4096
# A larger file is read only if its first bytes are text, since it may be hours of video.
_SMALL_BYTES = 2**20
_OFFICE_FOLDERS = {"word": "a Word document", "xl": "an Excel workbook", "ppt": "a slide deck"}


class Source:
    """One input. Its bytes, text, JSON and members load on first use and are kept.

    Attributes:
        name: What messages call it: the path as given.
        path: Where it is on disk; None for standard input, a zip's member or bytes in memory.
        size: Its number of bytes; None for a folder or a stream.
    """

    def __init__(
        self, name: str, opener: Opener, path: Path | None = None, size: int | None = None
    ):
        self.name, self.path, self.size = name, path, size
        self._opener = opener

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Source:
        """A file or folder, or standard input for `-`."""
        if path == "-":
            return cls("<stdin>", lambda: sys.stdin.buffer)
        place = Path(path)
        try:
            status = os.stat(path)  # noqa: PTH116 (Path would take "" for the working folder)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise InputError(f"{path or repr(path)}: no such file or folder") from None
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        return cls(str(path), opener_of(place), place, size)

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "<bytes>") -> Source:
        """Bytes that are already in memory."""
        return cls(name, partial(io.BytesIO, data), size=len(data))

    def loaded(self) -> Source:
        """A copy that can be pickled, and that leaves nothing in this one's memory.

        It holds the bytes, unless they are those of a large binary file such as a recording.
        """
        if self.path is None and self.size and (self.is_large_binary or self.is_recording):
            raise NotATranscript(f"{self.name}: is {self.structure} in a zip; unpack it to use it")
        if self.path is not None and self.is_large_binary:
            path = self.path.absolute()  # A worker may have another working folder.
            return Source(self.name, partial(_open_again, path, self.size), path, self.size)
        copy = Source.from_bytes(self.read(), self.name)
        copy.path = self.path
        return copy

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error that names this input, and the line if given."""
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {cause}")

    @property
    def stem(self) -> str:
        """The file name without its last suffix."""
        return PurePath(self.name).stem.strip("<>")

    @cached_property
    def suffix(self) -> str:
        """The last suffix in lower case, with its dot."""
        return PurePath(self.name).suffix.lower()

    @property
    def is_folder(self) -> bool:
        """Whether this is a folder on disk."""
        return self.size is None and self.path is not None and self.path.is_dir()

    @property
    def is_container(self) -> bool:
        """Whether this is a folder or a zip, which has `members` in place of text."""
        return self.is_folder or self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes as a stream, without a limit on their number."""
        if self.is_folder:
            raise self.error("is a folder, where a file is expected")
        try:
            with io.BytesIO(self.data) if "data" in vars(self) else self._opener() as stream:
                yield stream
        except _READ_ERRORS as error:
            raise self.error(f"cannot be read: {getattr(error, 'strerror', '') or error}") from None

    @cached_property
    def head(self) -> bytes:
        """The first 4,096 bytes, which cost little however large the file is."""
        if self.size is None and not self.is_folder:
            return self.data[:_HEAD_BYTES]  # A stream can be read only once.
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)

    def read(self) -> bytes:
        """The bytes, read afresh and not kept: for the many members of a large corpus."""
        if "data" in vars(self):
            return self.data
        if (self.size or 0) > MAX_FILE_BYTES:
            raise self._too_large(self.head)
        with self.open() as stream:
            chunks: list[bytes] = []
            for chunk in iter(partial(stream.read, 2**20), b""):
                chunks.append(chunk)
                if len(chunks) > max(1, MAX_FILE_BYTES >> 20):
                    raise self._too_large(chunks[0][:_HEAD_BYTES])
            return b"".join(chunks)

    def _too_large(self, head: bytes) -> InputError:
        if kind := _binary_kind(head, self.suffix):
            return NotATranscript(f"{self.name}: {binary_refusal(kind)}")
        return self.error(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")

    @cached_property
    def data(self) -> bytes:
        """The bytes."""
        return self.read()

    @cached_property
    def is_large_binary(self) -> bool:
        """Whether this is over 1 MiB and neither text nor a zip. Its `head` is enough to tell."""
        is_large = (self.size or 0) > _SMALL_BYTES
        return is_large and not self.is_container and bool(_binary_kind(self.head, self.suffix))

    @cached_property
    def is_recording(self) -> bool:
        """Whether this is audio or video, to judge by its first bytes and its ending."""
        if self.is_container or b"\0" not in self.head:
            return False
        return _binary_kind(self.head, self.suffix) == RECORDING

    @cached_property
    def _decoded(self) -> Decoded:
        if self.is_container:
            return Decoded("")
        if self.is_recording:
            return Decoded("", binary=RECORDING)
        return decode(self.head if self.is_large_binary else self.data)

    @property
    def text(self) -> str:
        """The decoded text with `\\n` line ends; empty for a container or a binary file."""
        return self._decoded.text

    @property
    def is_damaged(self) -> bool:
        """Whether `text` has the replacement character in place of bytes that made no sense."""
        return "_decoded" in vars(self) and self._decoded.damaged > 0

    def lines(self) -> list[str]:
        """The lines of `text`, without their ends. Raises `InputError` if it is far too long."""
        if len(self.text) > MAX_CHARACTERS or self.text.count("\n") > MAX_LINES:
            raise self.error(
                f"is longer than the limit of {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters"
            )
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def structure(self) -> str | None:
        """What this is, such as "JSON" or "a PDF"; None for running text, a folder or a plain zip.

        A reader of last resort asks this, so that it takes no other format for speech.
        """
        if not self.is_container:
            if self.head.startswith(b"\xd0\xcf\x11\xe0"):
                return "an old or password-protected Office file"
            return self._decoded.binary or text_structure(self.text)
        if not self.is_folder and "[Content_Types].xml" in self.members:
            folders = (name.partition("/")[0] for name in self.members)
            return next(filter(None, map(_OFFICE_FOLDERS.get, folders)), "an Office file")
        if not self.is_folder and "mimetype" in self.members:
            return "an OpenDocument or EPUB file"
        return None

    @cached_property
    def json(self) -> Any:
        """The parsed JSON. Raises `InputError`, with the line, if it is not valid."""
        try:
            return json.loads(self.text)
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

        prefix = f"{self.name.rstrip('/')}/"
        if self.path is not None and self.is_folder:
            return Folder(self.path, lambda name, *rest: Source(prefix + name, *rest))
        archive = self._archive()
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
        return {
            entry.filename: Source(
                prefix + entry.filename, partial(archive.open, entry), size=entry.file_size
            )
            for entry in entries
            if not (entry.is_dir() or any(map(is_hidden, set(entry.filename.split("/")) - {"."})))
        }

    def _archive(self) -> zipfile.ZipFile:
        # A large zip stays on the disk, since it may hold a video beside its transcripts.
        is_large = (self.size or 0) > MAX_FILE_BYTES // 8
        content = self.path if self.path and is_large else io.BytesIO(self.data)
        try:
            archive = zipfile.ZipFile(content)
        except (*_READ_ERRORS, ValueError):
            raise self.error("is a damaged or truncated zip (or .docx)") from None
        entries = archive.infolist()
        if len(entries) > MAX_ZIP_MEMBERS:
            raise self.error(f"holds more than the limit of {MAX_ZIP_MEMBERS:,} files")
        # A member past the limit for a file is refused alone, and recordings hardly compress.
        readable = [entry for entry in entries if entry.file_size <= MAX_FILE_BYTES]
        if sum(entry.file_size - entry.compress_size for entry in readable) > MAX_UNZIPPED_BYTES:
            raise self.error(
                f"grows by more than the limit of {MAX_UNZIPPED_BYTES >> 30} GiB when unzipped"
            )
        return archive


def _binary_kind(head: bytes, suffix: str) -> str | None:
    """What a file with these first bytes is, unless it is text."""
    if suffix in RECORDING_ENDINGS and b"\0" in head:
        return RECORDING
    kind = decode(head).binary
    opens_mpeg_frame = head[:2] >= b"\xff\xe0"
    return RECORDING if kind and opens_mpeg_frame else kind


def _open_again(path: Path, size: int | None) -> IO[bytes]:
    """A file that was too large to send along, perhaps on another machine."""
    if not path.is_file() or path.stat().st_size != size:
        raise OSError(
            f"{path} is missing or has changed. A large file is not sent to a cluster, so every "
            "worker needs it at that path"
        )
    return path.open("rb")
