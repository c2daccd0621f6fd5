"""The built-in writers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "audacity": ("chapters:Audacity", "Audacity labels."),
    "csv": ("csv:Csv", "A row for each topic or utterance, for spreadsheets."),
    "ffmetadata": ("chapters:FfMetadata", "Chapters for FFmpeg to put into audio or video."),
    "html": ("report.html:Html", "A self-contained report: timeline, evidence and transcript."),
    "json": ("json:Json", "One line of JSON with the topics, their text and the settings."),
    "jsonl": ("json:JsonLines", "The transcript with topic marks, to correct and train on."),
    "markdown": ("markdown:Markdown", "Contents, then the transcript under headings."),
    "notebook": ("report.html:Notebook", "The HTML summary that a notebook shows."),
    "png": ("report.plot:Png", "The timeline as an image; needs matplotlib."),
    "podcast": ("chapters:Podcast", "Podcasting 2.0 chapters."),
    "svg": ("report.plot:Svg", "The timeline as a drawing; needs matplotlib."),
    "table": ("table:Table", "A table of topics for the terminal."),
    "vtt": ("chapters:WebVtt", "WebVTT chapters, for web players."),
    "youtube": ("chapters:YouTube", "Chapters for a YouTube description."),
}
