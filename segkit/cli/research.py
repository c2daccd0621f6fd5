"""`segkit evaluate`, `segkit score` and `segkit train`."""

from typing import Annotated

import typer

from segkit.cli.console import check_output, say
from segkit.cli.parameters import Corpora
from segkit.cli.score_report import report, score_format
from segkit.errors import OptionError
from segkit.pipeline.settings import Settings


def evaluate(settings: Settings, corpora: Corpora) -> None:
    """Score segmenters against a corpus's topic marks."""
    from segkit.evaluation.evaluate import evaluate

    score_format(settings)
    check_output(settings, corpora)
    report(evaluate(settings.read(corpora), settings), settings)


def score(
    settings: Settings,
    marked: Annotated[
        str, typer.Argument(metavar="REFERENCE", help="A transcript or corpus with topic marks.")
    ],
    hypotheses: Annotated[
        list[str],
        typer.Argument(
            metavar="HYPOTHESIS...",
            help="What segment wrote as json or jsonl: a file or folder for each system.",
        ),
    ],
) -> None:
    """Score stored segmentations against topic marks."""
    from segkit.evaluation.score_stored import score

    score_format(settings)
    check_output(settings, [marked, *hypotheses])
    report(score(settings.read([marked]), hypotheses, settings), settings)


def train(settings: Settings, corpora: Corpora) -> None:
    """Fit a trainable segmenter on meetings with topic marks, and write the model to --output."""
    from segkit.evaluation.train import train

    if settings.output_path is None:
        raise OptionError("name the model file with --output")
    check_output(settings, corpora)
    notes: list[str] = []
    train(settings.read(corpora), settings, notes).save(settings.output_path, force=settings.force)
    for note in notes:
        say(f"note: {note}")
    say(f"wrote {settings.output}; use it with --model")
