"""The names under which the JSON reader is registered, one for each tool in the table."""

import attrs

from segkit_plugins.readers.json.reader import JsonRecords


@attrs.frozen
class AssemblyAi(JsonRecords):
    """Reads AssemblyAI's transcripts, sentences and paragraphs."""

    format = "assemblyai"


@attrs.frozen
class AwsTranscribe(JsonRecords):
    """Reads Amazon Transcribe's batch output, with or without speakers or channels."""

    format = "aws"


@attrs.frozen
class Deepgram(JsonRecords):
    """Reads Deepgram's JSON for recorded audio."""

    format = "deepgram"


@attrs.frozen
class Podcast(JsonRecords):
    """Reads Podcasting 2.0 transcripts."""

    format = "podcast"


@attrs.frozen
class Rev(JsonRecords):
    """Reads Rev AI's JSON."""

    format = "rev"


@attrs.frozen
class Whisper(JsonRecords):
    """Reads the JSON of Whisper, faster-whisper, WhisperX, OpenAI and Hugging Face."""

    format = "whisper"


@attrs.frozen
class WhisperCpp(JsonRecords):
    """Reads the JSON that whisper.cpp writes with `--output-json`."""

    format = "whisper-cpp"
