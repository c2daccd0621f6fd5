"""The helpers that the guide to writing a reader lists stay where it says they are."""

import re
from pathlib import Path
from pkgutil import resolve_name

GUIDE = Path(__file__).parents[3] / "docs" / "plugins" / "reader.md"


def test_every_listed_helper_can_be_imported():
    table = GUIDE.read_text("utf-8").partition("| In `segkit_plugins.readers`")[2].split("\n\n")[0]
    names = re.findall(r"`(\w+\.\w+)`", table)
    assert "lines.read_lines" in names
    assert all(resolve_name(f"segkit_plugins.readers.{name}") for name in names)
