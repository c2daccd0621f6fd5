"""The built-in writers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "audacity": ("chapters:Audacity", "Labels to import into the Audacity audio editor."),
    "csv": ("csv:Csv", "A CSV table with a row for each topic or utterance, for spreadsheets."),
    "docx": (
        "docx:Docx",
        "Minutes as a Word document, with contents and a heading for each topic.",
    ),
    "ffmetadata": ("chapters:FfMetadata", "Chapters for FFmpeg to put into audio or video."),
    "html": (
        "report.html:Html",
        "A self-contained web page with a timeline, the evidence and the transcript.",
    ),
    "json": ("json:Json", "One line of JSON with the topics, their text and the settings."),
    "jsonl": (
        "json:JsonLines",
        "The transcript as JSON Lines with topic marks, to correct and train on.",
    ),
    "markdown": (
        "markdown:Markdown",
        "A Markdown document with a list of topics, then the transcript under headings.",
    ),
    "notebook": ("report.html:Notebook", "The HTML summary that a notebook shows."),
    "png": ("report.plot:Png", "The timeline as a PNG image. It needs matplotlib."),
    "podcast": ("chapters:Podcast", "Chapters for a podcast feed, in the Podcasting 2.0 format."),
    "svg": ("report.plot:Svg", "The timeline as an SVG drawing. It needs matplotlib."),
    "table": ("table:Table", "A table of topics for the terminal."),
    "vtt": ("chapters:WebVtt", "WebVTT chapters, for web players."),
    "youtube": ("chapters:YouTube", "Chapters for a YouTube description."),
}
