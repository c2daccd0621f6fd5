"""The built-in readers, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
