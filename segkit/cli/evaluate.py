"""`segkit evaluate`."""

from typing import Annotated

import typer

from segkit.cli import options
from segkit.cli.console import check_output
from segkit.cli.score_report import report, score_format


def evaluate(
    context: typer.Context,
    corpora: options.Corpora,
    segmenter: options.Segmenter = None,
    reference: options.Reference = None,
    metrics: options.Metrics = None,
    meetings: options.Meetings = None,
    topics: Annotated[
        str | None,
        typer.Option(metavar="N|reference", help="The count for all, or each meeting's own."),
    ] = None,
    joined: Annotated[
        bool | None,
        typer.Option("--joined", help="Segment and score the meetings as one sequence."),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="K", help="Cross-validate trainable segmenters.")
    ] = None,
    allow_seen: Annotated[
        bool | None,
        typer.Option("--allow-seen", help="Score a model on its own training meetings."),
    ] = None,
    model: options.Model = None,
    min_length: options.MinLength = None,
    max_length: options.MaxLength = None,
    depth: options.Depth = None,
    priors: options.Priors = None,
    features: options.Features = None,
    reader: options.Reader = None,
    language: options.Language = None,
    plugin: options.Plugins = None,
    config: options.Config = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    format: options.Format = None,
    output: options.Output = None,
    force: options.Force = None,
) -> None:
    """Score segmenters against a corpus's topic marks."""
    from segkit import api, evaluation

    settings = options.settings_of(context, "corpora")
    score_format(settings)
    check_output(settings, corpora)
    report(evaluation.evaluate(api.transcripts_of(corpora, settings), settings), settings)
