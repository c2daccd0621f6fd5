"""The built-in segmenters, as name: ("module:Class", summary)."""

COMPONENTS = {
    "bayes": ("bayes.segmenter:Bayes", "A Bayesian model of words and discourse features."),
    "cohesion": ("cohesion:Cohesion", "Exact segmentation by word cohesion; needs no training."),
    "even": ("baselines:Even", "Baseline: segments with equal numbers of utterances."),
    "none": ("baselines:NoBoundaries", "Baseline: one segment."),
    "random": ("baselines:Random", "Baseline: boundaries at random."),
}
