"""The built-in features, as name: ("module:Class", summary)."""

COMPONENTS = {
    "cue-phrases": ("cue_phrases:CuePhrases", "Utterances nearby that open with a cue phrase."),
    "lexical-cohesion": ("lexical_cohesion:LexicalCohesion", "LCSeg's lexical chain cohesion."),
    "mean-length": ("lengths:MeanLength", "The mean duration of the utterances nearby."),
    "median-length": ("lengths:MedianLength", "The median duration of the utterances nearby."),
    "overlap": ("overlap:Overlap", "The share of time after in which several people speak."),
    "silence": ("silence:Silence", "The share of time before in which nobody speaks."),
    "speaker-activity": ("speaker_activity:SpeakerActivity", "The change in who speaks."),
}
