"""The built-in likelihoods, as name: ("module:Class", summary)."""

COMPONENTS = {
    "normal": ("normal:Normal", "Models values as normal, with an unknown mean and variance."),
    "poisson": ("poisson:Poisson", "Models counts as Poisson, with an unknown rate."),
    "ranks": ("ranks:Ranks", "Models the ranks of the values, so that outliers do little harm."),
}
