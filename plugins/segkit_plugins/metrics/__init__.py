"""The built-in metrics, as name: ("module:Class", summary)."""

COMPONENTS = {
    "pk": (
        "windows:Pk",
        "The fraction of windows that are wrong about having a boundary. Lower is better.",
    ),
    "windowdiff": (
        "windows:WindowDiff",
        "The fraction of windows with the wrong number of boundaries. Lower is better.",
    ),
    "epk": ("windows:ExtendedPk", "Pk with a window that slides past both ends. Lower is better."),
    "ewd": (
        "windows:ExtendedWindowDiff",
        "WindowDiff with a window that slides past both ends. Lower is better.",
    ),
    "precision": (
        "matching:Precision",
        "The fraction of the placed boundaries that are correct. Higher is better.",
    ),
    "recall": (
        "matching:Recall",
        "The fraction of the reference's boundaries that are found. Higher is better.",
    ),
    "f1": ("matching:F1", "The harmonic mean of precision and recall. Higher is better."),
    "b": (
        "similarity:BoundarySimilarity",
        "Boundary similarity, which gives credit for near misses. Higher is better.",
    ),
    "boundaries": ("count:Boundaries", "The number of boundaries placed."),
}
