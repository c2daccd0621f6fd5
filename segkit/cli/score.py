"""`segkit score`."""

from typing import Annotated

import typer

from segkit.cli import options
from segkit.cli.console import check_output
from segkit.cli.score_report import report, score_format


def score(
    context: typer.Context,
    marked: Annotated[
        str, typer.Argument(metavar="REFERENCE", help="A transcript or corpus with topic marks.")
    ],
    hypothesis: Annotated[
        str, typer.Argument(metavar="HYPOTHESIS", help="What segment wrote as json or jsonl.")
    ],
    metrics: options.Metrics = None,
    reference: options.Reference = None,
    meetings: options.Meetings = None,
    reader: options.Reader = None,
    language: options.Language = None,
    plugin: options.Plugins = None,
    config: options.Config = None,
    format: options.Format = None,
    output: options.Output = None,
    force: options.Force = None,
) -> None:
    """Score a stored segmentation against topic marks."""
    from segkit import api

    settings = options.settings_of(context, "marked", "hypothesis")
    score_format(settings)
    check_output(settings, [marked, hypothesis])
    report(api.score_with(settings, marked, hypothesis), settings)
