"""`segkit segment`."""

from collections import Counter
from typing import Annotated

import typer

from segkit.cli.console import say, show
from segkit.errors import InputError
from segkit.pipeline.settings import Settings


def segment(
    settings: Settings,
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Files, folders, zips or quoted patterns; - is standard input."
        ),
    ],
) -> None:
    """Split transcripts into titled topics."""
    from segkit.batch.run import outcomes

    tally: Counter[str] = Counter()
    for outcome in outcomes(inputs, settings):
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
