"""Gives a command the options that the settings declare for it."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from segkit.cli.console import say
from segkit.data.option import Option
from segkit.pipeline.settings import OPTIONS, Settings, options_for


def _annotation(declared: Option) -> Any:
    kind = list[str] if declared.repeats else str if declared.value else bool
    flags = filter(None, (declared.flag, declared.short))
    help = declared.help + " It may be repeated." * declared.repeats
    return Annotated[
        kind | None, typer.Option(*flags, metavar=declared.value, help=help, show_default=False)
    ]


Corpora = Annotated[
    list[str], typer.Argument(metavar="CORPUS...", help="Files, folders or zips with topic marks.")
]
PLUGIN_FILES = typer.Option(
    "--plugin", metavar=OPTIONS["plugin"].value, help=OPTIONS["plugin"].help, show_default=False
)


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command with a parameter for each of its options, in place of its first, `settings`."""
    declared = options_for(command.__name__)

    @wraps(command)
    def run(**values: Any) -> None:
        given = {name: values.pop(name) for name in declared}
        try:
            command(Settings.of({name: v for name, v in given.items() if v != []}), **values)
        except KeyboardInterrupt:
            say("stopped; no file was left half written")
            raise

    parameters = list(inspect.signature(command).parameters.values())[1:] + [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(option)
        )
        for name, option in declared.items()
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
