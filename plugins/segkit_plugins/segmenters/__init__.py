"""The built-in segmenters, as name: ("module:Class", summary)."""

COMPONENTS = {
    "average": ("average:Average", "The mean of other segmenters' boundary probabilities."),
    "bayes": ("bayes.segmenter:Bayes", "A Bayesian model of words and discourse features."),
    "cohesion": ("cohesion:Cohesion", "Exact segmentation by word cohesion; needs no training."),
    "crf": ("crf.segmenter:Crf", "The exact engine with learned weights; the default."),
    "even": ("baselines:Even", "Baseline: segments with equal numbers of utterances."),
    "hmm": ("hmm.segmenter:Hmm", "A hidden Markov model over clustered topics; needs training."),
    "lcseg": ("lcseg:LcSeg", "Dips in lexical chain cohesion."),
    "none": ("baselines:NoBoundaries", "Baseline: one segment."),
    "random": ("baselines:Random", "Baseline: boundaries at random."),
    "texttiling": ("texttiling:TextTiling", "Dips in the similarity of neighbouring blocks."),
}
