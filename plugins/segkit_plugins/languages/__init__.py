"""The built-in languages, as name: ("module:Class", summary)."""

from segkit_plugins.languages import snowball

COMPONENTS = {
    "en": ("english:English", "English, with stems, stop words, fillers and cue phrases."),
    "neutral": ("neutral:Neutral", "Any language in any script, without stems or word lists."),
    "zh": ("chinese:Chinese", "Chinese, split into words with a dictionary."),
    **{
        code: (f"snowball:{name}", f"{name}, with Snowball stems.")
        for code, name in snowball.NAMES.items()
    },
}
