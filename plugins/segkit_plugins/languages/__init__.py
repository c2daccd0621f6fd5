"""The built-in languages, as name: ("module:Class", summary)."""

COMPONENTS = {"en": ("english:English", "English, with fillers and cue phrases.")}
