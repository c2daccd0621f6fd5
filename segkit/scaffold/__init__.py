"""Writes a new plugin package from the templates beside this file."""

from __future__ import annotations

import re
import shutil
from importlib import metadata, util
from pathlib import Path
from string import Template

from segkit.errors import OptionError, unknown
from segkit.interfaces import KINDS
from segkit.io.safe_write import write_atomically
from segkit.registry.registry import registry

_TEMPLATES = Path(__file__).with_name("templates")
# What suits a spec, a folder, a distribution and, with underscores, a module.
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-_][A-Za-z0-9]+)*")
_LONGEST_NAME = 40
# Options give these words a meaning of their own.
_RESERVED = ("none", "auto")

_SUMMARIES = {
    "segmenter": "Cuts where the words before and after have least in common.",
    "prior": "Topics have about a typical number of words.",
    "feature": "Words that are about to be said again, less those that were just said.",
    "likelihood": "Each class has its own chance of a value above the mean.",
    "metric": "How far the true boundaries are from placed ones. Lower is better.",
    "reader": "A header line, then an utterance a line: start | speaker | text.",
    "language": "Words, stems, stop words and cue phrases of Latin.",
    "titler": "Titles a topic with the content words that it uses most.",
    "writer": "A numbered agenda.",
}
# The arguments that try each kind out.
_USES = {
    "metric": "evaluate marked/ --metric",
    "likelihood": "segment meeting.vtt --segmenter cohesion --feature silence:likelihood=",
    "reader": "segment tests/sample.txt --reader",
    "writer": "segment meeting.vtt --format",
}


def create(name: str, kind: str, parent: Path) -> list[Path]:
    """Write the package into the new or empty folder `parent/name`, and return its files."""
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    words = re.split("[-_]", name.lower())
    use = _USES.get(kind, f"segment meeting.vtt --{kind}")
    fields = {
        "name": name,
        "kind": kind,
        # With the prefix and the suffix, no name becomes a keyword or hides a common module.
        "module": "_".join(["segkit", *words]),
        "package": "-".join(["segkit", *words]),
        "Class": "".join(word.capitalize() for word in [*words, kind]),
        "summary": _SUMMARIES[kind],
        "use": use + " " * (not use.endswith("=")) + name,
    }
    _check_name(name, fields["module"], fields["package"])
    layout = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{fields['module']}/__init__.py": "hook.py",
        f"{fields['module']}/{kind}.py": f"components/{kind}.py",
        f"tests/test_{fields['module']}.py": f"tests/{kind}.py",
    } | ({"tests/sample.txt": "tests/sample.txt"} if kind == "reader" else {})
    folder = parent / name
    files = {
        folder / path: Template((_TEMPLATES / f"{template}.in").read_text("utf-8"))
        for path, template in layout.items()
    }
    is_new = _claim(folder)
    try:
        for path, template in files.items():
            write_atomically(path, template.substitute(fields))
    except BaseException:
        if is_new:
            shutil.rmtree(folder)
        raise
    return list(files)


def _check_name(name: str, module: str, package: str) -> None:
    if re.search(r"[/\\]", name) or name.startswith("."):
        raise OptionError(f"{name!r} is a path: give a name, from the folder that is to hold it")
    if len(name) > _LONGEST_NAME or not _NAME.fullmatch(name):
        raise OptionError(
            f"{name!r} cannot name a package: start with a letter, and use up to {_LONGEST_NAME} "
            "ASCII letters and digits, with single '-' or '_' between words"
        )
    owners = [
        f"the {entry.kind} from {entry.origin}"
        for entry in registry().entries()
        if entry.name.lower() == name.lower()
    ]
    owners += ["segkit's options"] * (name.lower() in _RESERVED)
    owners += [f"the module {module}"] * (util.find_spec(module) is not None)
    owners += [f"the package {package}" for _ in metadata.distributions(name=package)]
    if owners:
        raise OptionError(f"the name {name!r} is taken by {owners[0]}: choose another")


def _claim(folder: Path) -> bool:
    """Make the folder, or accept an empty one. Returns whether it is new."""
    try:
        if folder.is_dir() and not any(folder.iterdir()):
            return False
        folder.mkdir()
    except FileExistsError:
        raise OptionError(f"{folder}: already exists, and is never overwritten") from None
    except OSError as error:
        raise OptionError(f"{folder}: cannot be written: {error.strerror}") from None
    return True
