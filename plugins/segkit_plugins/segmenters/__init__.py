"""The built-in segmenters, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
