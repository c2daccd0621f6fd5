"""The shapes of JSON that need more than ordinary field names: one row of a table for each."""

from typing import Any, NamedTuple

import segkit
from segkit_plugins.readers.json.node import Node, shown

GENERAL = "json-records"


class Shape(NamedTuple):
    """How to know one tool's JSON, and what is particular to it.

    A path is keys and indexes joined by dots, and `*` stands for every item of a list.

    Attributes:
        reader: The name of the reader that claims the file.
        signs: Alternatives, each being paths joined by `+` that the file must all have.
        records: Paths to the speech, of which the first that holds any is read. If none does,
            the list of records is searched for.
        unit: The usual unit of bare numbers, "s" or "ms". The rate of speech can overrule it.
        per_second: How many of the bare numbers make a second, if the unit is any other.
        nobody: The label that stands for an unknown speaker.
        channel: The name of the speaker of a channel, if the file has several channels.
        speakers_by_channel: Each channel numbers its own speakers.
        speaker_holds: A speaker is named only when the speaker changes.
        tokens: Records may be parts of words, and a space opens each new word.
        is_loose: The signs are so common that the file may be no transcript at all.
    """

    reader: str
    signs: str
    records: str = ""
    unit: str = "s"
    per_second: float | None = None
    nobody: str | None = None
    channel: str = "channel {}"
    speakers_by_channel: bool = False
    speaker_holds: bool = False
    tokens: bool = False
    is_loose: bool = False


_BEST = "results.channels.*.alternatives.0"

# The first row that fits a file is its shape.
SHAPES = (
    Shape("json3", "wireMagic events.0.tStartMs"),
    Shape(
        "whisper-cpp",
        "systeminfo transcription.0.offsets",
        "transcription",
        unit="ms",
        nobody="?",
        tokens=True,
    ),
    Shape(
        "deepgram",
        "results.channels results.utterances err_code",
        f"results.utterances {_BEST}.words {_BEST}.paragraphs.paragraphs {_BEST}",
        speakers_by_channel=True,
    ),
    Shape(
        "aws",
        "results.items results.channel_labels results.transcripts jobName TranscriptionJob",
        "results.channel_labels.channels.*.items results.items results.audio_segments "
        "results.transcripts",
        channel="{}",
    ),
    Shape("rev", "monologues status+created_on", "monologues"),
    Shape("podcast", "segments.0.body 0.body+0.startTime", speaker_holds=True),
    # In insanely-fast-whisper's output, "speakers" repeats the chunks with their speakers.
    Shape("whisper", "chunks+speakers.0.text", "speakers"),
    Shape("whisper", "segments chunks.0.text word_segments", "segments chunks words word_segments"),
    Shape(
        "assemblyai",
        "audio_url acoustic_model speech_model audio_duration+id audio_duration+status "
        "audio_duration+utterances audio_duration+words id+status+utterances id+status+error",
        "utterances sentences paragraphs words",
        unit="ms",
        channel="{}",
    ),
    # Speechmatics.
    Shape(GENERAL, "job+results format+results", "results", nobody="UU"),
    # Azure's speech SDK counts ticks of 100 nanoseconds.
    Shape(GENERAL, "RecognitionStatus 0.RecognitionStatus", per_second=1e7),
    # Otter counts samples of audio.
    Shape(GENERAL, "speech.otid otid speech.transcripts transcripts.0.alignment", per_second=16000),
    # Soniox.
    Shape(GENERAL, "tokens.0.start_ms", "tokens", tokens=True),
    Shape("whisper", "0.text 0.0.text text words", is_loose=True),
)
ORDINARY = Shape(GENERAL, "", is_loose=True)

# Where a service's report of a job keeps the status, and the reason for a failure.
_STATUS = "status TranscriptionJob.TranscriptionJobStatus err_code job.status"
_REASON = "error.message error err_msg failure_detail TranscriptionJob.FailureReason"


def at(root: Node, path: str) -> list[Node]:
    """The values that a path leads to."""
    nodes = [root]
    for step in path.split("."):
        if step == "*" or step.isdigit():
            lists = [node for node in nodes if isinstance(node.value, list) and node.value]
            nodes = [item for n in lists for item in (n if step == "*" else [next(iter(n))])]
        else:
            nodes = [n[step] for n in nodes if isinstance(n.value, dict) and step in n.value]
    return nodes


def shape_of(document: Any) -> Shape:
    """The row that fits a parsed JSON document."""
    root = Node(document)
    for shape in SHAPES:
        if any(all(at(root, path) for path in sign.split("+")) for sign in shape.signs.split()):
            return shape
    return ORDINARY


def job_report(root: Node) -> segkit.InputError | None:
    """The error for a service's report of a job, if that was given in place of a transcript."""
    status, reason = (
        next((n.value for p in paths.split() for n in at(root, p) if isinstance(n.value, str)), "")
        for paths in (_STATUS, _REASON)
    )
    if at(root, "TranscriptionJob"):
        reason = reason or "a finished transcript is at its TranscriptFileUri"
    if not reason and status.lower() in ("", "completed", "done"):
        return None
    why = f": {shown(reason, 200)}" if reason else ""
    return segkit.InputError(
        f"holds no transcript, only a job with status {shown(status or 'error')}{why}"
    )
