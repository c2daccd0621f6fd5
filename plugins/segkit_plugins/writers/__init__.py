"""The built-in writers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "json": ("json_result:Json", "One line of JSON with the topics, their text and the settings."),
    "jsonl": ("marked:JsonLines", "The transcript with topic marks, to correct and train on."),
    "table": ("table:Table", "A table of topics for the terminal."),
}
