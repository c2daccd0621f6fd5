"""How an option is declared. Its flag, TOML key, Python keyword and help all come from that."""

from __future__ import annotations

from typing import Any

import attrs

SEGMENTING = ("segment", "evaluate")
MODELLING = (*SEGMENTING, "train")
SCORING = ("evaluate", "score")
EVERY_COMMAND = (*MODELLING, "score", "convert")


@attrs.frozen(kw_only=True)
class Option:
    """What the command line and the manual need to know about one field of the settings.

    Attributes:
        value: What the help calls its value, such as `FILE`; empty for a switch.
        commands: The commands that take it.
        flag: Its flag, if that is not the field's name. It also serves as a TOML key.
        short: A one-letter flag.
        repeats: Whether it may be given several times, and is stored as a tuple.
        is_path: Whether text names a file. In a TOML file, it is relative to that file.
        least: The smallest number that it may be.
    """

    value: str
    help: str
    commands: tuple[str, ...]
    flag: str = ""
    short: str = ""
    repeats: bool = False
    is_path: bool = False
    least: int | None = None


def option(default: Any, value: str, help: str, commands: tuple[str, ...], **more: Any) -> Any:
    """An attrs field that is an option. The further keywords are the attributes of `Option`."""
    declared = Option(value=value, help=help, commands=commands, **more)
    return attrs.field(default=default, metadata={"option": declared})


def options_of(cls: type) -> dict[str, Option]:
    """The options among the fields of a class, by name and each with its flag."""
    found = {f.name: f.metadata["option"] for f in attrs.fields(cls) if "option" in f.metadata}
    return {
        name: attrs.evolve(declared, flag=declared.flag or f"--{name.replace('_', '-')}")
        for name, declared in found.items()
    }
