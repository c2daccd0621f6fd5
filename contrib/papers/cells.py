"""Finished cells of a reproduction, kept on disk so that an interrupted run goes on."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any


class Cells:
    """A folder with one JSON file for each finished cell, named after its settings."""

    def __init__(self, folder: Path):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, settings: Mapping[str, Any], compute: Callable[[], Any]) -> Any:
        """The kept value for these settings, computed first if there is none.

        Args:
            settings: Everything that the value depends on, as data that JSON can hold.
            compute: Returns such data too. It comes back as JSON reads it: tuples as lists.
        """
        key = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:20]
        path = self.folder / f"{key}.json"
        if not path.exists():
            text = json.dumps({"settings": settings, "value": compute()})
            draft = path.with_suffix(f".{os.getpid()}.tmp")
            draft.write_text(text, "utf-8")
            draft.replace(path)
        return json.loads(path.read_text("utf-8"))["value"]


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in which floats have three decimals and None is an empty cell."""

    def shown(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.3f}"
        return "" if value is None else str(value).replace("|", r"\|")

    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(shown, line))} |" for line in lines)
