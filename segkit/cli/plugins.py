"""`segkit plugins`."""

from typing import Annotated

import typer

from segkit.cli.console import say, show
from segkit.reference import listing, manual
from segkit.registry import registry

app = typer.Typer(no_args_is_help=True, help="List and inspect components.", rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME", help="A component, as name or kind/name.")]


@app.command("list")
def list_(
    kind: Annotated[str | None, typer.Option(help="Only this kind, such as prior.")] = None,
) -> None:
    """List every registered component, and report broken plugins."""
    show(listing(registry().entries(kind)))
    for problem in registry().problems:
        say(f"warning: {problem}")


@app.command("show")
def show_(name: Name) -> None:
    """Show a component's purpose, origin and parameters."""
    show(manual(registry().find(name)))
