"""A likelihood that is robust to outliers."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.likelihoods.normal import Normal


def rank_scores(values: Floats) -> Floats:
    """The logit of each value's mid-rank, scaled to be close to a standard normal."""
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    below = np.cumsum(counts) - counts / 2
    return np.asarray(np.log(below / (len(values) - below))[index] * math.sqrt(3) / math.pi)


@attrs.frozen
class Ranks(segkit.FeatureLikelihood):
    """Turns values into rank scores, and models those as normal with variance 1.

    Only the mean at boundaries and the mean elsewhere are unknown.

    This is safer than `normal`, under which a few extreme values can form a class of their own and
    force boundaries where they occur.
    """

    lam: float = segkit.parameter(
        1.0, "The number of observations that the prior mean of 0 is worth.", above=0
    )

    def prepare(self, values: Floats) -> Floats:
        return rank_scores(values)

    def log_marginal(self, observed: Floats) -> float:
        lam = self.lam + len(observed)
        scatter = (observed**2).sum() - observed.sum() ** 2 / lam
        return float(math.log(self.lam / lam) - scatter - len(observed) * math.log(2 * math.pi)) / 2

    def log_predictive(self, values: Floats, observed: Floats, weights: Floats) -> Floats:
        lam = self.lam + weights.sum()
        return _NORMAL.log_density(values, ((observed * weights).sum() / lam, 1 + 1 / lam))

    def draw(self, observed: Floats, rng: np.random.Generator) -> tuple[float, ...]:
        lam = self.lam + len(observed)
        return rng.normal(observed.sum() / lam, lam**-0.5), 1.0

    def log_density(self, values: Floats, parameters: tuple[float, ...]) -> Floats:
        return _NORMAL.log_density(values, parameters)


_NORMAL = Normal()
