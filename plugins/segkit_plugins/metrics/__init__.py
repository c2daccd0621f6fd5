"""The built-in metrics, as name: ("module:Class", summary)."""

COMPONENTS = {
    "pk": ("windows:Pk", "Share of windows that only one side cuts. Lower is better."),
    "windowdiff": (
        "windows:WindowDiff",
        "Share of windows where the numbers of boundaries differ. Lower is better.",
    ),
    "epk": ("windows:ExtendedPk", "Pk with the window sliding past both ends."),
    "ewd": ("windows:ExtendedWindowDiff", "WindowDiff with the window sliding past both ends."),
    "precision": ("matching:Precision", "Share of the placed boundaries that match the reference."),
    "recall": ("matching:Recall", "Share of the reference's boundaries that are matched."),
    "f1": ("matching:F1", "Harmonic mean of boundary precision and recall. Higher is better."),
    "b": ("similarity:BoundarySimilarity", "Boundary similarity. Higher is better."),
    "boundaries": ("count:Boundaries", "The number of boundaries placed."),
}
