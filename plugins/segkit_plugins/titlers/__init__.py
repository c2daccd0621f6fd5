"""The built-in titlers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "phrase": ("phrase:PhraseTitler", "Titles a topic with one or two of its own noun phrases."),
    "keywords": ("keywords:Keywords", "Makes titles and keywords from a topic's own words."),
    "chat": ("chat.titler:Chat", "Asks an OpenAI-compatible server for titles and summaries."),
}
