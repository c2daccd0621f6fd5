"""The options of every command, from keywords and TOML files alike."""

from __future__ import annotations

import os
import tomllib
import typing
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

import attrs

from segkit.errors import OptionError, unknown
from segkit.length import Length
from segkit.local_plugins import load_files
from segkit.model import Model
from segkit.source import Source
from segkit.specs import Spec, convert

ModelLike: TypeAlias = Model | str | os.PathLike[str]
Specs: TypeAlias = Spec | Sequence[Spec]


class ComponentOptions(TypedDict, total=False):
    """The keywords that `segment` and `evaluate` share. Each is also a command-line option."""

    segmenter: Specs | None
    model: ModelLike | Sequence[ModelLike] | None
    priors: Specs | None
    features: Specs | None
    topics: int | str | None
    min_length: str | Length | None
    max_length: str | Length | None
    depth: int | None
    reader: Spec | None
    language: Spec | None
    titler: Spec | None
    meetings: str | Sequence[str] | None
    plugin: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
    seed: int | None
    config: str | os.PathLike[str] | None


@attrs.frozen(kw_only=True)
class Settings:
    """Checked options. Components are still specs; `priors` is None for the segmenter's own."""

    segmenter: tuple[Any, ...] = ()
    model: tuple[Any, ...] = ()
    plugin: tuple[Any, ...] = ()
    priors: tuple[Any, ...] | None = None
    features: tuple[Any, ...] = ()
    topics: Literal["reference"] | int | None = None
    min_length: Length | None = None
    max_length: Length | None = None
    depth: Literal[1, 2] = 1
    reader: Any = None
    language: Any = None
    titler: Any = "keywords"
    meetings: tuple[Any, ...] = ()
    seed: int = 0
    reference: str = "top"
    metrics: tuple[Any, ...] = ()
    joined: bool = False
    folds: int | None = None
    allow_seen: bool = False
    format: Any = None
    output: str | None = None
    force: bool = False
    jobs: int = 1
    scheduler: str | None = None
    config: Any = None

    def __attrs_post_init__(self) -> None:
        if isinstance(self.topics, int) and self.topics < 1:
            raise OptionError(f"topics must be at least 1, not {self.topics}")
        if self.seed < 0:
            raise OptionError(f"seed must be at least 0, not {self.seed}")
        if self.jobs < 0:
            raise OptionError(f"jobs must be at least 1, or 0 for one a core, not {self.jobs}")
        if self.scheduler and self.jobs != 1:
            raise OptionError("with --scheduler the cluster sets the number of jobs; drop --jobs")
        if self.folds is not None and self.folds < 2:
            raise OptionError(f"folds must be at least 2, not {self.folds}")
        if self.folds and self.joined:
            raise OptionError("--folds scores meetings apart, so it cannot go with --joined")

    @property
    def output_path(self) -> Path | None:
        """The file or folder to write to; None for standard output."""
        return None if self.output is None or self.output == "-" else Path(self.output)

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

    @property
    def files(self) -> list[str | os.PathLike[str]]:
        """The files that the options read, which no output may replace."""
        lists = (name[1:] for name in self.meetings if name.startswith("@"))
        named = (self.config, *self.model, *self.plugin, *lists)
        return [name for name in named if isinstance(name, str | os.PathLike)]


_TYPES = typing.get_type_hints(Settings)
_LISTS = ("segmenter", "model", "plugin", "priors", "features", "meetings", "metrics")
_ALIASES = {
    "plugins": "plugin",
    "prior": "priors",
    "feature": "features",
    "metric": "metrics",
    "segmenters": "segmenter",
}


def check_keywords(
    given: Iterable[str], valid: Collection[str] = ComponentOptions.__optional_keys__
) -> None:
    """Refuse a Python keyword that the function would ignore."""
    for key in given:
        if _ALIASES.get(key, key) not in valid:
            raise unknown("option", key, valid)


def _converted(given: Mapping[str, Any]) -> dict[str, Any]:
    converted: dict[str, Any] = {}
    for spelt, value in given.items():
        key = _ALIASES.get(spelt, spelt.replace("-", "_"))
        if key not in _TYPES or key == "config":
            raise unknown("option", spelt, _TYPES)
        if key in converted:
            raise OptionError(f"{key} is given twice")
        if key in _LISTS:
            converted[key] = tuple(value) if isinstance(value, list | tuple) else (value,)
        else:
            plain = os.fspath(value) if isinstance(value, os.PathLike) else value
            converted[key] = convert(plain, _TYPES[key], key)
    if "meetings" in converted:
        converted["meetings"] = tuple(map(str, converted["meetings"]))
    return converted


def _from_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    source = Source.from_path(path)
    try:
        settings = _converted(tomllib.loads(source.text))
    except (tomllib.TOMLDecodeError, OptionError) as error:
        raise OptionError(f"{source.name}: {error}") from None
    if source.data.strip() and not source.text:
        raise source.error("is not a TOML file")
    # Paths in a file are relative to it, so that it works from any folder.
    folder = Path(path).parent
    if "output" in settings:
        settings["output"] = str(folder / settings["output"])
    for key in {"model", "plugin"} & settings.keys():
        settings[key] = tuple(folder / str(name) for name in settings[key])
    if "meetings" in settings:
        names = settings["meetings"]
        settings["meetings"] = tuple(
            f"@{folder / n[1:]}" if n.startswith("@") else n for n in names
        )
    return settings
