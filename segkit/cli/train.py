"""`segkit train`."""

from typing import Annotated

import typer

from segkit.cli import options
from segkit.cli.console import check_output, say
from segkit.errors import OptionError


def train(
    context: typer.Context,
    corpora: options.Corpora,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ] = None,
    segmenter: options.Segmenter = None,
    reference: options.Reference = None,
    meetings: options.Meetings = None,
    model: options.Model = None,
    priors: options.Priors = None,
    features: options.Features = None,
    reader: options.Reader = None,
    language: options.Language = None,
    plugin: options.Plugins = None,
    config: options.Config = None,
    seed: options.Seed = None,
    force: options.Force = None,
) -> None:
    """Fit a trainable segmenter on meetings with topic marks."""
    from segkit import api, training

    settings = options.settings_of(context, "corpora")
    if settings.output_path is None:
        raise OptionError("name the model file with --output")
    check_output(settings, corpora)
    notes: list[str] = []
    trained = training.train(api.transcripts_of(corpora, settings), settings, notes)
    trained.save(str(settings.output), force=settings.force)
    for note in notes:
        say(f"note: {note}")
    say(f"wrote {settings.output}; use it with --model")
