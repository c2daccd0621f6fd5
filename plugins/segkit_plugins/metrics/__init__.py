"""The built-in metrics, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
