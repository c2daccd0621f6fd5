"""The options that several commands share. Each parameter is named as in `Settings`."""

from typing import Annotated, Any

import typer

from segkit.settings import Settings


def _option(flag: str, metavar: str, help: str, *short: str) -> Any:
    return typer.Option(flag, *short, metavar=metavar, help=help, show_default=False)


Many = list[str] | None
One = str | None

Corpora = Annotated[
    list[str], typer.Argument(metavar="CORPUS...", help="Files, folders or zips with topic marks.")
]
Model = Annotated[Many, _option("--model", "FILE", "A model that segkit train wrote.")]
Segmenter = Annotated[
    Many, _option("--segmenter", "SPEC", "The method, as name or name:key=value,key=value.")
]
Priors = Annotated[
    Many, _option("--prior", "SPEC", "Replaces the default priors; repeat to add them up.")
]
Features = Annotated[
    Many, _option("--feature", "SPEC", "Adds to the default features; 'none' clears them.")
]
Topics = Annotated[One, _option("--topics", "N", "The exact number of topics.")]
MinLength = Annotated[
    One, _option("--min-length", "LENGTH", "The shortest topic, such as 90s, 5m or 400w.")
]
MaxLength = Annotated[One, _option("--max-length", "LENGTH", "The longest topic.")]
Depth = Annotated[int | None, _option("--depth", "1|2", "2 nests sub-topics.")]
Reader = Annotated[One, _option("--reader", "SPEC", "The input format; recognised by default.")]
Language = Annotated[
    One, _option("--language", "CODE", "The language, such as en; detected by default.")
]
Titler = Annotated[One, _option("--titler", "SPEC", "What names the topics; 'none' for no titles.")]
Meetings = Annotated[
    Many, _option("--meetings", "PATTERN", "Only this meeting, pattern or @list.txt; may repeat.")
]
Plugins = Annotated[
    Many, _option("--plugin", "FILE.py", "Load the components in a Python file; may repeat.")
]
Jobs = Annotated[int | None, _option("--jobs", "N", "Processes to use; 0 for one a core.", "-j")]
Scheduler = Annotated[
    One, _option("--scheduler", "ADDRESS", "Run on the Dask cluster at this address.")
]
Seed = Annotated[int | None, _option("--seed", "N", "Seeds anything random; 0 by default.")]
Config = Annotated[
    One, _option("--config", "FILE", "A TOML file of options, which these override.")
]
Reference = Annotated[
    One, _option("--reference", "NAME", "The marks to use: top (default), all, ...")
]
Metrics = Annotated[Many, _option("--metric", "SPEC", "Replaces the default metrics; may repeat.")]
Format = Annotated[One, _option("--format", "NAME", "The output format; table by default.", "-f")]
Output = Annotated[One, _option("--output", "PATH", "Write here, not to standard output.", "-o")]
Force = Annotated[bool | None, _option("--force", "", "Replace an existing output.")]


def settings_of(context: typer.Context, *arguments: str) -> Settings:
    """The settings from every parameter of the running command but its `arguments`."""
    given = {key: value for key, value in context.params.items() if key not in arguments}
    return Settings.of({key: value for key, value in given.items() if value not in ((), [])})
