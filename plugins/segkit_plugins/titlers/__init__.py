"""The built-in titlers, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
