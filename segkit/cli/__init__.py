"""The `segkit` command. A subcommand imports numerical code only when it runs."""

import gc
import os
import sys
import warnings
from typing import Annotated

import typer

from segkit.cli import convert, plugins, research, segment
from segkit.cli.console import say
from segkit.cli.parameters import with_options
from segkit.errors import SegkitError, SkippedFile
from segkit.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    segment.segment,
    convert.convert,
    research.evaluate,
    research.score,
    research.train,
):
    app.command()(with_options(command))
app.add_typer(plugins.app, name="plugins")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"segkit {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Split meeting transcripts into topics."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command. Errors that are the user's to fix are printed without a traceback."""
    if arguments is None:
        # Our matrices are too small for threads, and collecting garbage only slows the imports.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        gc.set_threshold(100_000, 20, 20)
    try:
        with warnings.catch_warnings(action="always", category=SkippedFile):
            warnings.showwarning = lambda message, *_, **__: say(f"note: {message}")
            app(arguments, prog_name="segkit")
    except SegkitError as error:
        if os.environ.get("SEGKIT_TRACEBACK"):
            raise
        say(f"error: {error}")
        sys.exit(1)
    finally:
        if arguments is None:
            gc.freeze()  # Else Python spends a fifth of a short run collecting numba's objects.
