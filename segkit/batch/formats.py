"""Chooses the output format that a file's name asks for."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePath

from segkit.errors import OptionError, PluginError
from segkit.interfaces import Writer
from segkit.registry.registry import registry

# A folder such as `2027.01` or `results.v2` has a dot, but no ending.
_ENDING = re.compile(r"\.[a-z][a-z][a-z0-9]*")


def is_folder_name(output: str) -> bool:
    """Whether the name is that of a folder that exists, or ends in a slash."""
    return os.path.isdir(output) or output.endswith(("/", os.sep))  # noqa: PTH112


def has_ending(output: str) -> bool:
    """Whether the name looks like that of a file of some format."""
    return not is_folder_name(output) and bool(_ENDING.fullmatch(PurePath(output).suffix.lower()))


def format_named_by(output: str | None, formats: Mapping[str, str], default: str) -> str:
    """The format of the longest ending that fits, among `formats`, which are keyed by ending."""
    if output is None or not has_ending(output):
        return default
    if fitting := [ending for ending in formats if output.lower().endswith(ending)]:
        return formats[max(fitting, key=len)]
    raise OptionError(
        f"{output}: this command writes no {PurePath(output).suffix} files. Use one of the endings "
        f"{', '.join(sorted(formats))}; or choose a --format; or end a folder's name with /"
    )


def writer_named_by(output: str | None, default: str) -> str:
    """The writer whose name or suffix the output's name ends in."""
    formats: dict[str, str] = {}
    entries = registry().entries("writer") if output and has_ending(output) else []
    for entry in entries:
        with suppress(PluginError):  # A broken writer must not stop the others.
            writer = entry.load()
            assert issubclass(writer, Writer)
            formats.setdefault(writer.suffix.lower(), entry.name)
    # A writer that declares no suffix shares the default's, but does not take it over.
    formats[Writer.suffix] = default
    names = {f".{entry.name}": entry.name for entry in entries}
    with suppress(OptionError):
        return format_named_by(output, formats | names, default)
    return format_named_by(output, formats, default)
