"""Writes files so that nothing is lost: atomically, and never over an input."""

import os
import secrets
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from segkit.errors import OptionError


def encoded(content: str | bytes) -> bytes:
    """UTF-8, which every format that segkit writes calls for."""
    return content.encode(errors="replace") if isinstance(content, str) else content


def check_target(path: Path, *, force: bool, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Refuse to replace an input, a folder or, without `force`, any file.

    Every file in an input folder is an input, and so is one redirected to standard input, `-`.
    """
    with _explaining(path):
        found = _status(path)
        if found is None or _is_stream(found):
            return
        if stat.S_ISDIR(found.st_mode):
            raise OptionError(f"{path}: is a folder")
        folders = [folder.stat() for folder in path.resolve().parents]
    for name in inputs:
        with suppress(OSError):
            source = os.fstat(0) if name == "-" else Path(name).stat()
            if os.path.samestat(source, found):
                raise OptionError(f"{path}: is an input, and is never overwritten")
            if any(os.path.samestat(source, folder) for folder in folders):
                raise OptionError(
                    f"{path}: is an input, as part of {name}, and is never overwritten"
                )
    if not force:
        raise OptionError(f"{path}: already exists; replace it with --force")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write all of `content` or nothing. A file keeps its permissions, and a link stays a link."""
    with _explaining(path):
        found = _status(path)
        if found is not None and not stat.S_ISREG(found.st_mode):
            path.write_bytes(encoded(content))  # A device or a pipe must not be replaced.
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".segkit-{secrets.token_hex(8)}.partial")
        # The draft of a private file is private from its first moment.
        mode = 0o666 if found is None else found.st_mode & 0o777
        try:
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as stream:
                stream.write(encoded(content))
                stream.flush()
                if found is not None:
                    # Else a power cut could leave neither the old content nor the new.
                    os.fsync(stream.fileno())
                    draft.chmod(mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _status(path: Path) -> os.stat_result | None:
    """What a write to `path` would reach, if anything."""
    with suppress(FileNotFoundError):
        return path.stat()
    with suppress(FileNotFoundError):
        return path.resolve().stat()  # missing/../file names a file too.
    return None


def _is_stream(status: os.stat_result) -> bool:
    return stat.S_ISCHR(status.st_mode) or stat.S_ISFIFO(status.st_mode)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OptionError(f"{path}: cannot be written: {error.strerror}") from None
