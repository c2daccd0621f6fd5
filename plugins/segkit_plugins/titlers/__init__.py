"""The built-in titlers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "phrase": ("phrase:PhraseTitler", "Titles a topic with one or two of its own noun phrases."),
    "keywords": ("keywords:Keywords", "Makes titles and keywords from a topic's own words."),
    "t5": ("t5.titler:T5", "Writes English titles with a language model on this computer."),
    "chat": ("chat.titler:Chat", "Asks an OpenAI-compatible server for titles and summaries."),
}
