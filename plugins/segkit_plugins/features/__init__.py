"""The built-in features, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
