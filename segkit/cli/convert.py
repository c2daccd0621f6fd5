"""`segkit convert`."""

from typing import Annotated

import typer

from segkit.batch.formats import format_named_by
from segkit.cli import options
from segkit.cli.console import check_output, deliver, say


def convert(
    context: typer.Context,
    input: Annotated[
        str, typer.Argument(metavar="INPUT", help="A transcript; - is standard input.")
    ],
    reader: options.Reader = None,
    meetings: options.Meetings = None,
    reference: options.Reference = None,
    plugin: options.Plugins = None,
    output: options.Output = None,
    force: options.Force = None,
) -> None:
    """Print a transcript, with any topic marks, as segkit JSON Lines."""
    from segkit.errors import unknown
    from segkit.jsonl import to_jsonl
    from segkit.reading import read

    settings = options.settings_of(context, "input")
    format_named_by(output, dict.fromkeys((".jsonl", ".ndjson", ".json", ".txt"), "jsonl"), "jsonl")
    check_output(settings, [input])
    transcript = read(input, reader=settings.reader, meetings=settings.meetings)
    if reference is not None and reference not in transcript.references:
        raise unknown("reference", reference, transcript.references)
    for note in transcript.notes:
        say(f"note: {transcript.name}: {note}")
    deliver(to_jsonl(transcript, transcript.references.get(settings.reference)), settings)
