"""Count features (Dowman et al. 2008, section V B, in the conjugate form)."""

import math

import attrs
import numpy as np
from scipy.special import gammaln

import segkit
from segkit import Floats


@attrs.frozen
class Poisson(segkit.FeatureLikelihood):
    """Models counts as Poisson, with an unknown rate.

    The rate has a Gamma(q, r) prior, so the predictive distribution is negative binomial.
    """

    q: float = segkit.parameter(2.0, "The Gamma prior's shape.", above=0)
    r: float = segkit.parameter(1.0, "The Gamma prior's rate.", above=0)

    def prepare(self, values: Floats) -> Floats:
        if (values < 0).any() or (values != np.rint(values)).any():
            raise segkit.OptionError("the poisson likelihood needs counts; use likelihood=normal")
        return values

    def log_marginal(self, observed: Floats) -> float:
        shape, rate = self.q + observed.sum(), self.r + len(observed)
        prior = self.q * math.log(self.r) - math.lgamma(self.q)
        return float(
            prior + math.lgamma(shape) - shape * math.log(rate) - gammaln(observed + 1).sum()
        )

    def log_predictive(self, values: Floats, observed: Floats, weights: Floats) -> Floats:
        shape, rate = self.q + (observed * weights).sum(), self.r + weights.sum()
        ways = gammaln(values + shape) - gammaln(shape) - gammaln(values + 1)
        return np.asarray(ways + shape * math.log(rate) - (values + shape) * math.log1p(rate))

    def draw(self, observed: Floats, rng: np.random.Generator) -> tuple[float, ...]:
        return (max(rng.gamma(self.q + observed.sum()) / (self.r + len(observed)), 1e-300),)

    def log_density(self, values: Floats, parameters: tuple[float, ...]) -> Floats:
        (rate,) = parameters
        return np.asarray(values * math.log(rate) - rate - gammaln(values + 1))
