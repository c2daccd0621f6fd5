"""The built-in writers, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
