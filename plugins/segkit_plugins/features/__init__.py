"""The built-in features, as name: ("module:Class", summary)."""

COMPONENTS = {
    "cue-phrases": ("cue_phrases:CuePhrases", "Utterances nearby that open with a cue phrase."),
    "cue-words": ("cue_words:CueWords", "The words and word pairs around an utterance's start."),
    "lexical-change": ("lexical_change:LexicalChange", "Change in vocabulary, at several scales."),
    "lexical-cohesion": ("lexical_cohesion:LexicalCohesion", "LCSeg's lexical chain cohesion."),
    "mean-length": ("lengths:MeanLength", "The mean duration of the utterances nearby."),
    "median-length": ("lengths:MedianLength", "The median duration of the utterances nearby."),
    "overlap": ("overlap:Overlap", "The share of time after in which several people speak."),
    "pace": ("pace:Pace", "Pauses and the rate of speech."),
    "shape": ("shape:Shape", "Utterance lengths, questions, fillers and place in the meeting."),
    "silence": ("silence:Silence", "The share of time before in which nobody speaks."),
    "speaker-activity": ("speaker_activity:SpeakerActivity", "The change in who speaks."),
    "speaker-roles": ("speaker_roles:SpeakerRoles", "Who chairs, who joins in, and turn taking."),
    "transitions": ("transitions:Transitions", "Phrases that close one item or open the next."),
}
