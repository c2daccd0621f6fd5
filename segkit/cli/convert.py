"""`segkit convert`."""

from typing import Annotated

import typer

from segkit import defaults
from segkit.batch.formats import has_ending, writer_named_by
from segkit.cli.console import check_output, deliver, say
from segkit.data.jsonl import to_jsonl
from segkit.errors import unknown
from segkit.interfaces import Writer
from segkit.pipeline.choose_language import chosen_language
from segkit.pipeline.result import write
from segkit.pipeline.settings import Settings
from segkit.registry.registry import name_of
from segkit.registry.specs import build


def convert(
    settings: Settings,
    input: Annotated[
        str, typer.Argument(metavar="INPUT", help="A transcript; - is standard input.")
    ],
) -> None:
    """Write a transcript and its own topics in any format, without segmenting it."""
    writer = build(Writer, settings.format or _format_of(settings.output))
    chosen_language(settings.language)
    check_output(settings, [input])
    transcript = settings.read_one(input)
    if settings.reference not in ("top", *transcript.references):
        raise unknown("reference", settings.reference, transcript.references)
    for note in transcript.notes:
        say(f"note: {transcript.name}: {note}")
    retitles = (settings.titler or settings.terms) and transcript.references
    if name_of(writer) == defaults.CONVERTED and not retitles:
        # This format alone needs no topics, and no numerical code.
        deliver(to_jsonl(transcript, transcript.references.get(settings.reference)), settings)
        return
    from segkit.pipeline.own_topics import own_topics

    result = own_topics(transcript, settings)
    content = write(result, writer)
    for note in result.segmentation.notes:
        say(f"note: {transcript.name}: {note}")
    parts = (part for topic in result.segments for part in (topic, *topic.subsegments))
    if not settings.titler and (untitled := sum(not part.title.strip() for part in parts)):
        say(
            f"note: {transcript.name}: {untitled} topic(s) have no title; "
            f"add --titler {defaults.TITLER} to name them"
        )
    deliver(content, settings)


def _format_of(output: str | None) -> str:
    if output is None or not has_ending(output) or output.lower().endswith(".ndjson"):
        return defaults.CONVERTED
    return writer_named_by(output, defaults.WRITER)
