"""Finds the agenda that lies beside a transcript."""

from __future__ import annotations

import os
from pathlib import PurePath
from typing import TYPE_CHECKING

from segkit.errors import InputError

if TYPE_CHECKING:
    from segkit.data.agenda import Agenda

_NAMES = ("agenda.md", "agenda.txt", "agenda.docx")


def is_sidecar(name: str) -> bool:
    """Whether a file is named as the agenda of a transcript or of a folder."""
    return ".".join(PurePath(name).name.lower().split(".")[-2:]) in _NAMES


def agenda_beside(transcript: str) -> Agenda:
    """The agenda of the transcript at this path, or else that of its folder, or else nothing."""
    from segkit.reading.agendas import read_agenda

    path = PurePath(transcript)
    for start in (f"{path.name}.", f"{path.stem}.", "") if os.path.isfile(path) else ():  # noqa: PTH113
        spellings = ((name, name.capitalize()) for name in _NAMES)
        paths = ((str(path.with_name(start + name)) for name in both) for both in spellings)
        found = [name for both in paths if (name := next(filter(os.path.isfile, both), None))]
        if len(found) > 1:
            raise InputError(f"{transcript}: has two agendas, {found[0]} and {found[1]}; keep one")
        if found:
            return read_agenda(found[0])
    return ()
