"""The built-in segmenters, as name: ("module:Class", summary)."""

COMPONENTS = {
    "average": ("average:Average", "Averages the boundary probabilities of other segmenters."),
    "bayes": (
        "bayes.segmenter:Bayes",
        "Samples a Bayesian model of the words and of discourse features.",
    ),
    "cohesion": (
        "cohesion:Cohesion",
        "Finds the topics whose words fit together best. It needs no training.",
    ),
    "crf": (
        "crf.segmenter:Crf",
        "The default: a conditional random field that weighs many learned cues.",
    ),
    "even": ("baselines:Even", "A baseline that gives each topic the same number of utterances."),
    "hmm": (
        "hmm.segmenter:Hmm",
        "Uses a hidden Markov model of kinds of topic. It needs training.",
    ),
    "lcseg": ("lcseg:LcSeg", "Splits where few chains of repeated words continue (LCSeg)."),
    "none": ("baselines:NoBoundaries", "A baseline that leaves the transcript as one topic."),
    "random": ("baselines:Random", "A baseline that places boundaries at random."),
    "texttiling": (
        "texttiling:TextTiling",
        "Splits where neighbouring blocks of words differ most (TextTiling).",
    ),
}
