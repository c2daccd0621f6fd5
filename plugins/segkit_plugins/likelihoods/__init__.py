"""The built-in likelihoods, as name: ("module:Class", summary)."""

COMPONENTS: dict[str, tuple[str, str]] = {}
