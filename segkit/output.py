"""Writes files so that nothing is lost: atomically, and never over an input."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from segkit.errors import OptionError


def encoded(content: str | bytes) -> bytes:
    """UTF-8, which every format that segkit writes calls for."""
    return content.encode(errors="replace") if isinstance(content, str) else content


def check_target(path: Path, *, force: bool, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Refuse to replace an input, a folder or, without `force`, any file."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an overlong name)
        return
    if any(os.path.exists(name) and path.samefile(name) for name in inputs):  # noqa: PTH110
        raise OptionError(f"{path}: is an input, and is never overwritten")
    if path.is_dir():
        raise OptionError(f"{path}: is a folder")
    if path.is_file() and not force:
        raise OptionError(f"{path}: already exists; replace it with --force")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write all of `content` or nothing. A replaced file keeps its permissions."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(encoded(content))  # A device or a pipe must not be replaced.
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".segkit-{secrets.token_hex(8)}.partial")
        try:
            with partial.open("xb") as stream:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                stream.write(encoded(content))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OptionError(f"{path}: cannot be written: {error.strerror}") from None
