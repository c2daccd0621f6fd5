"""`segkit plugins`."""

from pathlib import Path
from typing import Annotated

import typer

from segkit import defaults
from segkit.cli.console import say, show
from segkit.cli.parameters import PLUGIN_FILES
from segkit.errors import PluginError, unknown
from segkit.interfaces import KINDS
from segkit.io.display import printable
from segkit.registry.catalog import listing, manual, markdown
from segkit.registry.local import load_files
from segkit.registry.registry import registry

app = typer.Typer(
    no_args_is_help=True, help="List, inspect, create and check components.", rich_markup_mode=None
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="A component, as name or kind/name.")]

Plugins = Annotated[list[str] | None, PLUGIN_FILES]


@app.command("list")
def list_(
    kind: Annotated[str | None, typer.Option(help="Only this kind, such as prior.")] = None,
    plugin: Plugins = None,
) -> None:
    """List every registered component, and report broken plugins."""
    load_files(plugin or ())
    show(listing(registry().entries(kind)))
    for problem in registry().problems:
        say(f"warning: {problem}")


@app.command("show")
def show_(name: Name, plugin: Plugins = None) -> None:
    """Show a component's purpose, origin and parameters."""
    load_files(plugin or ())
    show(manual(registry().find(name)))


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Of the component and its folder.")],
    kind: Annotated[str, typer.Option(help=f"One of {', '.join(KINDS)}.")],
) -> None:
    """Write an installable package with a working component and its tests."""
    from segkit.scaffold import create

    for path in create(name, kind, Path()):
        show(f"{path}\n")
    say(f"next: pip install -e ./{name} && segkit plugins check {name}")


@app.command()
def check(
    spec: Annotated[
        str, typer.Argument(metavar="NAME", help="As name, kind/name or name:key=value.")
    ],
    sample: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Also try it on this transcript; a reader needs one."),
    ] = None,
    plugin: Plugins = None,
) -> None:
    """Verify that a component keeps its interface's contract."""
    from segkit.testing import verdicts

    load_files(plugin or ())
    failed = []
    for verdict in verdicts(spec, sample or ()):
        show(printable(str(verdict)) + "\n")
        failed += [verdict.rule] * (verdict.status == "FAILED")
    if failed:
        raise PluginError(f"{spec} fails the check: {', '.join(failed)}")


@app.command()
def reference(
    package: Annotated[
        str, typer.Argument(help="An origin, as plugins list gives it.")
    ] = defaults.PACKAGE,
) -> None:
    """Print a Markdown page about every component of one package."""
    entries = [entry for entry in registry().entries() if entry.origin == package]
    if not entries:
        raise unknown("package", package, {entry.origin for entry in registry().entries()})
    show(markdown(entries, f"segkit plugins reference {package}"))
