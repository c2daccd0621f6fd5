"""Turns a file's bytes into text, or says what else they are."""

import unicodedata
from typing import NamedTuple

from segkit import defaults

RECORDING = "audio or video"
BINARY = "a binary file"
# These count too, since an MP3 without tags and some other formats have no signature.
RECORDING_ENDINGS = frozenset(
    ".3gp .aac .aif .aiff .amr .avi .caf .flac .flv .m4a .m4b .m4v .mka .mkv .mov .mp3 .mp4 .mpeg "
    ".mpg .mts .oga .ogg .ogv .opus .ts .wav .webm .wma .wmv".split()
)

_KINDS = {
    "audio/": RECORDING,
    "video/": RECORDING,
    "image/": "an image",
    "application/pdf": "a PDF",
}


class Decoded(NamedTuple):
    """A file's text, with `\\n` line ends.

    Attributes:
        damaged: How many bytes, or broken sequences of them, became the replacement character.
        binary: What the file is, such as "an image", if it is not text.
    """

    text: str
    damaged: int = 0
    binary: str | None = None


def decode(data: bytes) -> Decoded:
    """The one place where segkit and its readers decode bytes."""
    encoding: str | None = "utf-8"
    if not _is_utf8(data):
        import chardet

        guess = chardet.detect(data, max_bytes=len(data))
        encoding, media_type = guess["encoding"], guess["mime_type"] or ""
    if encoding is None:
        kinds = (kind for prefix, kind in _KINDS.items() if media_type.startswith(prefix))
        return Decoded("", binary=next(kinds, BINARY))
    text = data.decode(encoding, errors="replace")
    damaged = len(text) - len(data.decode(encoding, errors="ignore")) if "\ufffd" in text else 0
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(unicodedata.normalize("NFC", text.removeprefix("\ufeff")), damaged)


def _is_utf8(data: bytes) -> bool:
    """Whether the well-formed characters outweigh the stray bytes.

    whisper.cpp cuts characters in two, and one such byte makes every detector rule UTF-8 out.
    """
    # UTF-16, ISO-2022 and PDF can all consist of bytes that are valid UTF-8.
    if b"\0" in data or (b"\x1b" in data and b"\x1b$" in data) or data.startswith(b"%PDF-"):
        return False
    if data.isascii():
        return True
    sound = data.decode(errors="ignore")
    if not (stray := len(data.decode(errors="replace")) - len(sound)):
        return True
    # These two bytes open a curly quote, a dash or an ellipsis, and spell nothing in Windows text.
    cut_marks = data.count(b"\xe2\x80")
    return len(sound.encode()) - len(sound) >= stray or (cut_marks == 1 and stray <= 2)


def binary_refusal(kind: str) -> str:
    """What to tell someone who gave a file of this kind in place of a transcript."""
    if kind == RECORDING:
        return (
            f"is {kind}; transcribe it first, or let segkit do that: in a clone of segkit, "
            f"run pip install {defaults.RECORDING_PACKAGE}"
        )
    if kind == BINARY:
        return f"is {kind}, not a transcript; if it is {RECORDING}, transcribe it first"
    if kind == _KINDS["image/"]:
        return f"is {kind}, not a transcript"
    return f"is {kind}; save a transcript as text or .docx"
