"""`segkit segment`."""

from typing import Annotated

import typer

from segkit.cli import options
from segkit.cli.console import say, show


def segment(
    context: typer.Context,
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Transcripts or corpora; - is standard input."),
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
) -> None:
    """Split transcripts into titled topics."""
    from segkit.batch import segment_inputs

    segment_inputs(inputs, options.settings_of(context, "inputs"), show, say)
