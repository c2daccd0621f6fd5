"""Tells the JSON formats apart, in one place so that each file has one reader."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import segkit
from segkit_plugins.readers.json.node import Node, shown
from segkit_plugins.readers.json.records import LINES_SUFFIXES, first_record, opening
from segkit_plugins.readers.names import with_full_names

UNKNOWN = "unknown"
# Text can open with a bracket too, as in "[Music]" or "{laughs}".
_SURELY_JSON = re.compile(r"""\{\s*(?:["'}]|$)|\[\s*(?:\{\s*(?:["'}]|$)|$)""")
_FENCED = re.compile(r'''```\w*\s*(?:\[\s*)?\{\s*"''')
_PERHAPS_JSON = re.compile(r'\[\s*[\["\]\d-]')
_ASSEMBLYAI_JOB = frozenset({"audio_duration", "audio_url", "acoustic_model", "speech_model"})
_ASSEMBLYAI_PARTS = frozenset({"utterances", "words", "sentences", "paragraphs", "status"})
_UTTERANCE_KEYS = frozenset({"start", "end", "speaker", "topic", "subtopic", "estimated"})
_BESIDE_TEXT = frozenset({"usage", "logprobs", "x_groq"})

_formats: WeakKeyDictionary[segkit.Source, str | None] = WeakKeyDictionary()


def format_of(source: segkit.Source) -> str | None:
    """The name of the reader for a JSON file, `UNKNOWN` if it has none, None if not JSON."""
    # Kept, since a file that fails to parse would otherwise be parsed again by every reader.
    if source not in _formats:
        _formats[source] = _format_of(source)
    return _formats[source]


def _format_of(source: segkit.Source) -> str | None:
    head = opening(source)
    if _FENCED.match(head):
        return "whisper"  # To be refused by `JsonReader`, not read as Markdown.
    surely = bool(_SURELY_JSON.match(head))
    if not (surely or _PERHAPS_JSON.match(head)):
        return None
    try:
        document = source.json
    except segkit.InputError:
        if not surely:
            return None
        return "whisper" if is_result(first_record(source)) else UNKNOWN
    if isinstance(document, list):
        return _format_of_segments(document) or UNKNOWN
    is_line = source.suffix in LINES_SUFFIXES
    return _format_of_job(document) or _format_of_whisper(document, is_line) or UNKNOWN


def is_result(document: Any) -> bool:
    """Whether it is a line of segkit's own JSON output, which looks like Whisper's."""
    return isinstance(document, dict) and "start_index" in _first(document.get("segments"))


def _first(items: Any) -> dict[str, Any]:
    return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}


def _format_of_segments(segments: Any) -> str | None:
    keys = _first(segments).keys()
    if "body" in keys and "startTime" in keys:
        return "podcast"
    return "whisper" if "text" in keys else None


def _format_of_job(document: dict[str, Any]) -> str | None:
    keys = document.keys()
    results = document["results"] if isinstance(document.get("results"), dict) else {}
    if "wireMagic" in keys or "tStartMs" in _first(document.get("events")):
        return "json3"
    if "systeminfo" in keys or "offsets" in _first(document.get("transcription")):
        return "whisper-cpp"
    if results.keys() & {"channels", "utterances"} or "err_code" in keys:
        return "deepgram"
    if results.keys() & {"items", "channel_labels", "transcripts"}:
        return "aws"
    if keys & {"jobName", "TranscriptionJob"}:
        return "aws"
    if "monologues" in keys or keys >= {"status", "created_on"}:
        return "rev"
    if keys & _ASSEMBLYAI_JOB and keys & _ASSEMBLYAI_PARTS and "segments" not in keys:
        return "assemblyai"
    return "assemblyai" if keys >= {"id", "status"} and keys & {"error", "utterances"} else None


def _format_of_whisper(document: dict[str, Any], is_line: bool) -> str | None:
    if "segments" in document:
        is_podcast = "body" in _first(document["segments"])
        return "podcast" if is_podcast else "whisper"
    if document.keys() == {"error"}:
        return "whisper"
    if "text" in _first(document.get("chunks")) or "word_segments" in document:
        return "whisper"
    if is_line or {key.strip().lower() for key in document} & _UTTERANCE_KEYS:
        return None
    if "start" in _first(document.get("words")):
        return "whisper"
    # Other parts may hold the speakers or the times, which reading only the text would lose.
    parts = {key for key, value in document.items() if value and isinstance(value, list | dict)}
    return "whisper" if "text" in document and parts <= _BESIDE_TEXT else None


def _opening_value(source: segkit.Source) -> Any:
    try:
        return source.json
    except segkit.InputError:
        return first_record(source)


class JsonReader(segkit.CorpusReader):
    """A reader of one transcript from one JSON document.

    Attributes:
        format: What `format_of` calls its files.
    """

    format: ClassVar[str]

    def recognises(self, source: segkit.Source) -> float:
        return format_of(source) == self.format

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        if _FENCED.match(opening(source)):
            raise source.error("is JSON inside a Markdown code fence; remove the ``` lines")
        if is_result(_opening_value(source)):
            raise source.error(
                "is segkit's own --format json output, which holds topics and no utterances; "
                "give the transcript, or the output of --format jsonl"
            )
        root = Node(source.json)
        notes: list[str] = []
        try:
            utterances = self.utterances(root, notes)
        except segkit.InputError as error:
            raise source.error(str(error)) from None
        if damaged := sum(utterance.text.count("\ufffd") for utterance in utterances):
            notes.append(f"{damaged} character(s) are not valid UTF-8 and show as \ufffd")
        return [
            with_full_names(
                segkit.Transcript(utterances, source.stem, source.name, notes=tuple(notes))
            )
        ]

    @abstractmethod
    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        """The regrouped speech. What the user should know is added to `notes`."""


def unfinished(status: str, reason: str) -> segkit.InputError:
    """The error for a service's report of a job, given in place of a transcript."""
    why = f": {shown(reason, 200)}" if reason else ""
    return segkit.InputError(f"holds no transcript, only a job with status {shown(status)}{why}")
