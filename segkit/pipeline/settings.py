"""The options of every command. To add one, add a field here or to `Constraints`."""

from __future__ import annotations

import os
import re
import tomllib
import typing
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from segkit.data.hints import Hints
from segkit.data.length import Length
from segkit.data.option import (
    EVERY_COMMAND,
    MODELLING,
    SCORING,
    SEGMENTING,
    Option,
    option,
    options_of,
)
from segkit.data.segmenter_options import UNCONSTRAINED, Constraints
from segkit.data.transcript import Transcript
from segkit.errors import OptionError, unknown
from segkit.io.source import Source
from segkit.pipeline.choose_language import language_code
from segkit.pipeline.topic_count import CountRange
from segkit.reading.read import Meeting, Readable, iter_corpus, read
from segkit.reading.selection import listed
from segkit.registry.local import load_files
from segkit.registry.specs import convert

# The options whose items may be listed in a file, as @FILE.
_LISTS = {"meetings", "terms"}
# With these values of `agenda`, each meeting has one of its own.
BESIDE, HEADINGS = _OWN_AGENDAS = ("beside", "reference")


@attrs.frozen(kw_only=True)
class Settings(Constraints):
    """The checked options of one run. Components are still specs, or the user's own instances.

    Attributes:
        priors: None stands for the segmenter's own.
        count_given: Whether `topics` was `reference`.
        count_range: What `topics` was, if it was a range.
    """

    every: Length | None = option(
        None, "LENGTH", "About one topic for each such length, such as 5m.", SEGMENTING
    )
    agenda: Any = option(
        None,
        "FILE",
        "The planned items, as a list in a text, Markdown or Word file. 'beside' takes each "
        "transcript's from NAME.agenda.md, .txt or .docx. With evaluate, 'reference' takes each "
        "meeting's own headings.",
        SEGMENTING,
        is_path=True,
    )
    format: Any = option(
        None,
        "NAME",
        "The output format. By default the ending of --output picks it, or else it is a table "
        "(for convert, JSON Lines).",
        ("segment", "convert", *SCORING),
        short="-f",
    )
    output: str | None = option(
        None,
        "PATH",
        "The file or folder to write, in place of standard output.",
        EVERY_COMMAND,
        short="-o",
        is_path=True,
    )
    force: bool = option(False, "", "Replace an output that exists.", EVERY_COMMAND)
    segmenter: tuple[Any, ...] = option(
        (),
        "SPEC",
        "The method, as name or name:key=value,key=value. The keys may include priors, "
        "features and label.",
        MODELLING,
        repeats=True,
    )
    model: tuple[Any, ...] = option(
        (), "FILE", "A model that segkit train wrote.", MODELLING, repeats=True, is_path=True
    )
    priors: tuple[Any, ...] | None = option(
        None,
        "SPEC",
        "A prior in place of the default ones, which 'default' names. Several add up.",
        MODELLING,
        flag="--prior",
        repeats=True,
    )
    features: tuple[Any, ...] = option(
        (),
        "SPEC",
        "A feature beside the default ones; 'none' clears those.",
        MODELLING,
        flag="--feature",
        repeats=True,
    )
    titler: Any = option(
        None,
        "SPEC",
        "What names the topics that have no title; 'none' leaves them untitled.",
        ("segment", "convert"),
    )
    terms: tuple[str, ...] = option(
        (),
        "TERM",
        "A name as titles should spell it, several with commas between, or those listed in @FILE.",
        ("segment", "convert"),
        flag="--term",
        repeats=True,
    )
    reference: str = option(
        "top",
        "NAME",
        "Which of the corpus's topic marks to use; top by default.",
        (*SCORING, "train", "convert"),
    )
    metrics: tuple[Any, ...] = option(
        (), "SPEC", "A metric in place of the default ones.", SCORING, flag="--metric", repeats=True
    )
    sweep: tuple[Any, ...] = option(
        (),
        "KEY=A,B",
        "Score each value of a parameter, or of a key such as seed, priors or gamma.topic_words.",
        ("evaluate",),
        repeats=True,
    )
    ablate: bool = option(
        False, "", "Also score the first system without each of its features.", ("evaluate",)
    )
    joined: bool = option(
        False, "", "Segment and score the meetings as one sequence.", ("evaluate",)
    )
    folds: int | None = option(
        None, "K", "Cross-validate trainable segmenters in K folds.", ("evaluate",), least=2
    )
    allow_seen: bool = option(
        False, "", "Score a model even on meetings that it was trained on.", ("evaluate",)
    )
    reader: Any = option(
        None, "SPEC", "The input format. It is recognised by default.", EVERY_COMMAND
    )
    language: Any = option(
        None, "CODE", "The language, such as en. It is detected by default.", EVERY_COMMAND
    )
    meetings: tuple[str, ...] = option(
        (),
        "PATTERN",
        "Use only the meetings with this name or pattern, or those listed in @FILE.",
        EVERY_COMMAND,
        repeats=True,
    )
    plugin: tuple[Any, ...] = option(
        (),
        "FILE.py",
        "Load the components in a Python file.",
        EVERY_COMMAND,
        repeats=True,
        is_path=True,
    )
    config: Any = option(
        None, "FILE", "A TOML file of options. The ones given here override it.", EVERY_COMMAND
    )
    seed: int = option(0, "N", "The seed of anything random; 0 by default.", MODELLING, least=0)
    jobs: int = option(
        1, "N", "The number of processes; 0 uses every core.", SEGMENTING, short="-j", least=0
    )
    scheduler: str | None = option(
        None, "ADDRESS", "Run on the Dask cluster at this address.", SEGMENTING
    )
    count_given: bool = False
    count_range: CountRange | None = None

    def __attrs_post_init__(self) -> None:
        if self.every and (self.topics or self.count_range or self.count_given):
            raise OptionError("--every and --topics both set the number of topics; give one")
        if self.every and self.every.amount == 0:
            raise OptionError("--every must be longer than 0")
        if self.scheduler and self.jobs != 1:
            raise OptionError("with --scheduler the cluster sets the number of jobs; drop --jobs")
        if self.terms and self.titler == "none":
            raise OptionError("--term mends titles, so it cannot go with --titler none")
        if self.agenda is not None and self.joined:
            raise OptionError("an agenda is that of one meeting, so it cannot go with --joined")
        if self.folds and self.joined:
            raise OptionError("--folds scores meetings apart, so it cannot go with --joined")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Settings:
        """Settings from keywords, over those of the file in `config`. None means not given.

        This loads the `plugin` files.
        """
        given = {key: value for key, value in given.items() if value is not None}
        config = given.pop("config", None)
        settings = cls(**(_from_file(config) if config else {}) | _converted(given), config=config)
        load_files(settings.plugin)
        return settings

    def unconstrained(self) -> Settings:
        """The settings without any request for a count, a length, sub-topics or an agenda."""
        unset: dict[str, Any] = dict.fromkeys(("count_range", "every", "agenda"))
        return attrs.evolve(self, count_given=False, **unset, **UNCONSTRAINED)

    def read(self, inputs: Iterable[Readable | Transcript]) -> Iterator[Transcript]:
        """The selected meetings of some paths and transcripts, one at a time."""
        return iter_corpus(*inputs, reader=self.reader, meetings=self.meetings, hints=self.hints)

    def read_one(self, meeting: Meeting) -> Transcript:
        """The only selected meeting of one input."""
        return read(meeting, reader=self.reader, meetings=self.meetings, hints=self.hints)

    @property
    def hints(self) -> Hints:
        """The options that a reader of recordings can use."""
        return Hints(language_code(self.language), self.listed_terms)

    @cached_property
    def listed_terms(self) -> tuple[str, ...]:
        """The distinct terms, with each @FILE read and each list split at its commas."""
        lines = (
            line.removeprefix("- ").removeprefix("* ")
            for item in self.terms
            for line in (listed(item[1:], "term") if item.startswith("@") else [item])
        )
        found = (" ".join(term.split()) for line in lines for term in re.split("[,，、\n]", line))
        return tuple(dict.fromkeys(filter(None, found)))

    @cached_property
    def agenda_items(self) -> tuple[Any, ...]:
        """The agenda that all the meetings share. It is empty if each has its own."""
        if self.agenda is None or self.agenda in _OWN_AGENDAS:
            return ()
        from segkit.reading.agendas import read_agenda

        return read_agenda(self.agenda)

    @property
    def output_path(self) -> Path | None:
        """The file or folder to write to; None for standard output."""
        return None if self.output is None or self.output == "-" else Path(self.output)

    @property
    def files(self) -> list[str | os.PathLike[str]]:
        """The files that the options read, which no output may replace."""
        lists = (item for name in _LISTS for item in getattr(self, name))
        named = [self.config, *(item[1:] for item in lists if item.startswith("@"))]
        for name, declared in OPTIONS.items():
            if declared.is_path and name != "output":
                named += getattr(self, name) if declared.repeats else [getattr(self, name)]
        return [name for name in named if isinstance(name, str | os.PathLike)]


OPTIONS = options_of(Settings)
_TYPES = typing.get_type_hints(Settings)
# A repeating option answers to its singular and its plural.
_NAMES = {name: name for name in OPTIONS} | {
    spelling: name
    for name, declared in OPTIONS.items()
    if declared.repeats
    for spelling in (name.removesuffix("s"), name.removesuffix("s") + "s")
}


def options_for(command: str) -> dict[str, Option]:
    """The options that a command takes, by name."""
    return {name: declared for name, declared in OPTIONS.items() if command in declared.commands}


def option_name(spelling: str) -> str | None:
    """The name of the option that a keyword or a TOML key stands for."""
    return _NAMES.get(spelling.replace("-", "_"))


def _converted(given: Mapping[str, Any]) -> dict[str, Any]:
    converted: dict[str, Any] = {}
    for spelling, value in given.items():
        name = option_name(spelling)
        if name is None or name == "config":
            raise unknown("option", spelling, OPTIONS)
        if name in converted:
            raise OptionError(f"{name} is given twice")
        converted |= _count(value) if name == "topics" else {name: _value(name, value)}
    return converted


def _count(value: Any) -> dict[str, Any]:
    """The fields that `topics` sets."""
    count_given, count_range = str(value).lower() == "reference", CountRange.parse(value)
    topics = None if count_given or count_range else _value("topics", value)
    return {"topics": topics, "count_given": count_given, "count_range": count_range}


def _value(name: str, value: Any) -> Any:
    declared = OPTIONS[name]
    if declared.repeats:
        items = tuple(value) if isinstance(value, list | tuple) else (value,)
        return tuple(map(str, items)) if _TYPES[name] == tuple[str, ...] else items
    value = convert(
        os.fspath(value) if isinstance(value, os.PathLike) else value, _TYPES[name], name
    )
    if declared.least is not None and value is not None and value < declared.least:
        raise OptionError(f"{name} must be at least {declared.least}, not {value}")
    return value


def _from_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    source = Source.from_path(path)
    try:
        settings = _converted(tomllib.loads(source.text))
    except (tomllib.TOMLDecodeError, OptionError) as error:
        raise OptionError(f"{source.name}: {error}") from None
    if source.data.strip() and not source.text:
        raise source.error("is not a TOML file")

    # Paths in a file are relative to it, so that it works from any folder.
    def beside(name: Any) -> Any:
        is_text = isinstance(name, str) and name != "-"
        return os.path.join(Path(path).parent, name) if is_text else name  # noqa: PTH118

    for name, value in settings.items():
        if (
            name in OPTIONS
            and OPTIONS[name].is_path
            and not (name == "agenda" and value in _OWN_AGENDAS)
        ):
            settings[name] = tuple(map(beside, value)) if OPTIONS[name].repeats else beside(value)
    for name in _LISTS & settings.keys():
        settings[name] = tuple(f"@{beside(n[1:])}" if n[:1] == "@" else n for n in settings[name])
    return settings
