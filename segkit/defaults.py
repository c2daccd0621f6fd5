"""The built-in components that the core names. It knows them by name alone, as it knows any."""

SEGMENTER = "crf"
TITLER = "phrase"
WRITER = "table"
METRICS = ("pk", "windowdiff", "epk", "ewd", "precision", "recall")
# Pk and WindowDiff reward placing few boundaries, so these two always stand beside them.
REQUIRED_METRICS = ("f1", "boundaries")
# A table of differences has no room for all the default metrics.
COMPARED_METRICS = ("pk", "windowdiff", "f1")
TABLE_READER = "csv"
CONVERTED = "jsonl"
PLOT_WRITER = "png"
NOTEBOOK_WRITER = "notebook"
PACKAGE = "segkit-topics"
AGENDA_READER = "text"
# The package that transcribes recordings, by its path in a clone.
RECORDING_PACKAGE = "./contrib/segkit-whisper"
