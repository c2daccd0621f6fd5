"""The built-in languages, as name: ("module:Class", summary)."""

# ISO 639-1 codes of the languages that Snowball stems, but for English.
SNOWBALL = {
    "ar": "Arabic", "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek",
    "eo": "Esperanto", "es": "Spanish", "et": "Estonian", "eu": "Basque", "fa": "Persian",
    "fi": "Finnish", "fr": "French", "ga": "Irish", "hi": "Hindi", "hu": "Hungarian",
    "hy": "Armenian", "id": "Indonesian", "it": "Italian", "lt": "Lithuanian", "ne": "Nepali",
    "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sr": "Serbian", "st": "Sesotho", "sv": "Swedish", "ta": "Tamil",
    "tr": "Turkish", "yi": "Yiddish",
}  # fmt: skip

COMPONENTS = {
    "en": ("english:English", "English, with fillers and cue phrases."),
    "neutral": ("neutral:Neutral", "Any language and script, without word lists."),
    "zh": ("chinese:Chinese", "Chinese, split into words."),
    **{code: (f"snowball:{name}", f"{name}, with stems.") for code, name in SNOWBALL.items()},
}
