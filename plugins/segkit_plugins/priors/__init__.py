"""The built-in priors, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
