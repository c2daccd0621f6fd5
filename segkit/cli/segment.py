"""`segkit segment`."""

from collections import Counter
from typing import Annotated

import typer

from segkit.cli import options
from segkit.cli.console import say, show
from segkit.errors import InputError


def segment(
    context: typer.Context,
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Files, folders, zips or quoted patterns; - is standard input."
        ),
    ],
    topics: options.Topics = None,
    min_length: options.MinLength = None,
    max_length: options.MaxLength = None,
    depth: options.Depth = None,
    format: options.Format = None,
    output: options.Output = None,
    force: options.Force = None,
    segmenter: options.Segmenter = None,
    model: options.Model = None,
    priors: options.Priors = None,
    features: options.Features = None,
    titler: options.Titler = None,
    reader: options.Reader = None,
    language: options.Language = None,
    meetings: options.Meetings = None,
    plugin: options.Plugins = None,
    config: options.Config = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Split transcripts into titled topics."""
    from segkit.batch.run import outcomes

    tally: Counter[str] = Counter()
    for outcome in outcomes(inputs, options.settings_of(context, "inputs")):
        tally[outcome.status] += 1
        for note in outcome.notes:
            say(f"note: {outcome.name}: {note}")
        if outcome.message:
            say(f"{'error' if outcome.status == 'failed' else outcome.status}: {outcome.message}")
        if outcome.content is not None:
            show(outcome.content)
    if tally.total() > 1 or "kept" in tally or "stale" in tally:
        hint = "; --force replaces the stale results" * bool(tally["stale"])
        say(", ".join(f"{count} {status}" for status, count in tally.items() if count) + hint)
    if tally["failed"]:
        raise typer.Exit(1)
    if tally.total() == tally["skipped"]:
        raise InputError(f"{', '.join(inputs)}: holds no transcript")
