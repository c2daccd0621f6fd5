"""The built-in languages, as name: ("module:Class", summary)."""

from segkit_plugins.languages import snowball

COMPONENTS = {
    "en": ("english:English", "English, with fillers and cue phrases."),
    "neutral": ("neutral:Neutral", "Any language and script, without word lists."),
    "zh": ("chinese:Chinese", "Chinese, split into words."),
    **{code: (f"snowball:{name}", f"{name}, with stems.") for code, name in snowball.NAMES.items()},
}
