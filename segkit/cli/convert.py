"""`segkit convert`."""

from typing import Annotated

import typer

from segkit.batch.formats import format_named_by
from segkit.cli.console import check_output, deliver, say
from segkit.data.jsonl import to_jsonl
from segkit.errors import unknown
from segkit.pipeline.settings import Settings
from segkit.reading.read import read


def convert(
    settings: Settings,
    input: Annotated[
        str, typer.Argument(metavar="INPUT", help="A transcript; - is standard input.")
    ],
) -> None:
    """Print a transcript, with any topic marks, as segkit JSON Lines."""
    endings = dict.fromkeys((".jsonl", ".ndjson", ".json", ".txt"), "jsonl")
    format_named_by(settings.output, endings, "jsonl")
    check_output(settings, [input])
    transcript = read(input, reader=settings.reader, meetings=settings.meetings)
    if settings.reference not in ("top", *transcript.references):
        raise unknown("reference", settings.reference, transcript.references)
    for note in transcript.notes:
        say(f"note: {transcript.name}: {note}")
    deliver(to_jsonl(transcript, transcript.references.get(settings.reference)), settings)
