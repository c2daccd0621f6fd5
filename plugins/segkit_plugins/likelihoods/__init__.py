"""The built-in likelihoods, as name: ("module:Class", summary)."""

COMPONENTS = {
    "normal": ("normal:Normal", "Normal values with unknown mean and variance."),
    "poisson": ("poisson:Poisson", "Poisson counts with an unknown rate."),
    "ranks": ("ranks:Ranks", "Normal rank scores with an unknown mean; robust to outliers."),
}
