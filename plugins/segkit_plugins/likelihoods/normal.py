"""Real-valued features (Dowman et al. 2008, equations 8 to 12)."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats


@attrs.frozen
class Normal(segkit.FeatureLikelihood):
    """Models values as normal, with an unknown mean and variance.

    The prior is normal-inverse-chi-squared, so the predictive distribution is Student's t.
    """

    mu: float = segkit.parameter(0.0, "The prior mean.")
    lam: float = segkit.parameter(
        1.0, "The number of observations that the prior mean is worth (lambda).", above=0
    )
    variance: float = segkit.parameter(1.0, "The prior variance (sigma squared).", above=0)
    a: float = segkit.parameter(
        1.0, "The number of observations that the prior variance is worth.", above=0
    )
    standardise: bool = segkit.parameter(
        True, "Whether to scale the values to mean 0 and variance 1 first."
    )

    def prepare(self, values: Floats) -> Floats:
        return (values - values.mean()) / (values.std() or 1.0) if self.standardise else values

    def _updated(
        self, observed: Floats, weights: Floats | None = None
    ) -> tuple[float, float, float, float]:
        """The posterior's mu, lambda, variance and a."""
        deviations = observed - self.mu
        weighted = deviations if weights is None else deviations * weights
        seen = len(observed) if weights is None else float(weights.sum())
        lam, a = self.lam + seen, self.a + seen
        shift = float(weighted.sum()) / lam
        scatter = max(0.0, float((weighted * deviations).sum()) - lam * shift**2)
        return self.mu + shift, lam, (self.a * self.variance + scatter) / a, a

    def log_marginal(self, observed: Floats) -> float:
        _, lam, variance, a = self._updated(observed)
        return (
            math.lgamma(a / 2)
            - math.lgamma(self.a / 2)
            + math.log(self.lam / lam) / 2
            + self.a / 2 * math.log(self.a * self.variance)
            - a / 2 * math.log(a * variance)
            - len(observed) / 2 * math.log(math.pi)
        )

    def log_predictive(self, values: Floats, observed: Floats, weights: Floats) -> Floats:
        mu, lam, variance, a = self._updated(observed, weights)
        spread = a * variance * (1 + 1 / lam)
        constant = math.lgamma((a + 1) / 2) - math.lgamma(a / 2) - math.log(math.pi * spread) / 2
        return constant - (a + 1) / 2 * np.log1p((values - mu) ** 2 / spread)

    def draw(self, observed: Floats, rng: np.random.Generator) -> tuple[float, ...]:
        mu, lam, variance, a = self._updated(observed)
        # With an empty class and a tiny `a`, the chi-squared draw can round to zero.
        drawn = a * variance / max(rng.chisquare(a), 1e-100)
        return rng.normal(mu, math.sqrt(drawn / lam)), drawn

    def log_density(self, values: Floats, parameters: tuple[float, ...]) -> Floats:
        mean, variance = parameters
        return (values - mean) ** 2 * (-0.5 / variance) - math.log(2 * math.pi * variance) / 2
