"""Keeps transcripts in files that only their owner can read."""

import hashlib
import io
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import platformdirs

import segkit
from segkit_whisper.notes import say, say_once

# Raise this when the same recording and settings would give another transcript.
_VERSION = 1


class Entry:
    """The place for one recording's transcript. The recording's name plays no part in it."""

    def __init__(self, folder: str | None, source: segkit.Source, settings: object):
        default = platformdirs.user_cache_path("segkit-whisper", appauthor=False)
        self._folder = Path(folder).expanduser() if folder else default
        with source.open() as stream:
            content = hashlib.file_digest(cast(io.BytesIO, stream), "sha256").hexdigest()
        self._key = [_VERSION, content, settings]

    def _path(self, language: str | None) -> Path:
        name = hashlib.sha256(json.dumps([*self._key, language]).encode()).hexdigest()[:32]
        return self._folder / f"{name}.json"

    def load(self, language: str | None) -> dict[str, Any] | None:
        """The kept transcript, also if the language that is asked for was detected before."""
        for asked in dict.fromkeys([language, None]):
            # A damaged file is as good as none.
            with suppress(OSError, ValueError, LookupError, TypeError):
                heard: dict[str, Any] = json.loads(self._path(asked).read_bytes())
                if heard["segments"] and language in (None, heard["language"]):
                    return heard
        return None

    def save(self, language: str | None, heard: dict[str, Any]) -> None:
        """Write all of it or nothing. A failure must not cost the user the transcript."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A temporary file is private from its first moment.
            handle, draft = tempfile.mkstemp(".partial", ".", self._folder)
            try:
                with os.fdopen(handle, "w", encoding="utf-8") as stream:
                    json.dump(heard, stream, ensure_ascii=False)
                Path(draft).replace(self._path(language))
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            say(f"the transcript cannot be kept in {self._folder}: {error.strerror}")
        else:
            say_once(
                f"transcripts are kept in {self._folder}, where only you can read them; "
                "delete that folder to remove them"
            )
