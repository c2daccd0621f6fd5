"""The built-in features, as name: ("module:Class", summary)."""

COMPONENTS = {
    "questions": ("questions:Questions", "Questions, who asks them, and the turns around them."),
    "word-links": ("word_links:WordLinks", "The links between repeated words that cross a gap."),
    "cohesion-depth": (
        "cohesion_depth:CohesionDepth",
        "Measures how deeply lexical cohesion dips, which is LCSeg's score for a boundary.",
    ),
    "cue-phrases": (
        "cue_phrases:CuePhrases",
        "Counts the nearby utterances that open with a cue phrase.",
    ),
    "cue-words": (
        "cue_words:CueWords",
        "Lists the words and word pairs around an utterance's start.",
    ),
    "field": ("field:Field", "Reads one of the input's own fields, such as a column of pitches."),
    "lexical-change": (
        "lexical_change:LexicalChange",
        "Measures how the vocabulary changes, at several scales.",
    ),
    "lexical-cohesion": (
        "lexical_cohesion:LexicalCohesion",
        "Measures how many chains of repeated words continue, as LCSeg does.",
    ),
    "mean-length": ("lengths:MeanLength", "Measures the mean duration of the nearby utterances."),
    "median-length": (
        "lengths:MedianLength",
        "Measures the median duration of the nearby utterances.",
    ),
    "overlap": (
        "overlap:Overlap",
        "Measures how much people talk over each other after an utterance starts.",
    ),
    "pace": ("pace:Pace", "Measures pauses and the rate of speech."),
    "shape": (
        "shape:Shape",
        "Measures utterance lengths, questions, content words and the place in the meeting.",
    ),
    "silence": ("silence:Silence", "Measures how much silence there is before an utterance."),
    "speaker-activity": (
        "speaker_activity:SpeakerActivity",
        "Measures the change in who is speaking.",
    ),
    "speaker-roles": (
        "speaker_roles:SpeakerRoles",
        "Measures who chairs, who joins in and how people take turns.",
    ),
    "transitions": (
        "transitions:Transitions",
        "Finds phrases that close one agenda item or open the next.",
    ),
}
