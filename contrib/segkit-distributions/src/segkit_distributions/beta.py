"""A Beta likelihood. It has no tractable conjugate prior, so its prior is a grid."""

from functools import cache

import attrs
import numpy as np
from scipy.special import betaln, expit, logsumexp, softmax

import segkit
from segkit import Floats

# A cell whose log weight lies this far below another's is lost in rounding.
_NEGLIGIBLE = 40.0
_BLOCK = 2**20


@cache
def _grid(points: int) -> tuple[Floats, Floats]:
    """The mean and concentration of each grid cell. The prior makes all cells equally likely."""
    means, concentrations = np.meshgrid(
        expit(np.linspace(-5, 5, 2 * points)), np.geomspace(0.5, 200, points)
    )
    return means.ravel(), concentrations.ravel()


def _statistics(values: Floats) -> Floats:
    """The sufficient statistics, with shape (values, 3).

    Their product with `_coefficients` is the log density.
    """
    return np.column_stack((np.log(values), np.log1p(-values), np.ones(len(values))))


def _coefficients(mean: Floats | float, concentration: Floats | float) -> Floats:
    a, b = mean * concentration, (1 - mean) * concentration
    return np.array([a - 1, b - 1, -betaln(a, b)])


@cache
def _grid_coefficients(points: int) -> Floats:
    return _coefficients(*_grid(points))


@attrs.frozen
class Beta(segkit.FeatureLikelihood):
    """Models fractions from 0 to 1 as Beta-distributed, with an unknown mean and concentration.

    The prior is uniform on a grid of the mean's logit (-5 to 5) and the concentration's logarithm
    (0.5 to 200). The marginal, the predictive and the draws are exact for that prior.
    """

    margin: float = segkit.parameter(
        0.01,
        "Values are moved this far away from 0 and 1, where the density is not defined.",
        least=1e-9,
        below=0.5,
    )
    points: int = segkit.parameter(
        40,
        "The number of concentrations in the grid. It has twice as many means.",
        least=2,
        below=500,
    )

    def prepare(self, values: Floats) -> Floats:
        if ((values < -1e-9) | (values > 1 + 1e-9)).any():
            raise segkit.OptionError(
                "the beta likelihood needs fractions from 0 to 1; use likelihood=ranks"
            )
        return np.asarray(self.margin + (1 - 2 * self.margin) * values.clip(0, 1))

    def _log_likelihoods(self, observed: Floats, weights: Floats | None = None) -> Floats:
        """The log likelihood of the observed values in each grid cell."""
        counts = np.ones(len(observed)) if weights is None else weights
        return np.asarray(counts @ _statistics(observed) @ _grid_coefficients(self.points))

    def log_marginal(self, observed: Floats) -> float:
        cells = self._log_likelihoods(observed)
        return float(logsumexp(cells) - np.log(len(cells)))

    def log_predictive(self, values: Floats, observed: Floats, weights: Floats) -> Floats:
        if len(values) == 0:
            return np.zeros(0)
        cells = self._log_likelihoods(observed, weights)
        joint = _grid_coefficients(self.points).copy()
        joint[2] += cells - logsumexp(cells)
        # The statistics of all values lie in one triangle. If a cell is negligible beside the most
        # probable cell at all three corners, it is negligible for every value.
        ends = _statistics(np.array([values.min(), values.max()]))
        corners = np.vstack((ends, ends.max(0))) @ joint
        joint = joint[:, (corners - corners[:, [cells.argmax()]]).max(0) > -_NEGLIGIBLE]
        blocks = np.array_split(_statistics(values), 1 + len(values) * joint.shape[1] // _BLOCK)
        return np.concatenate([logsumexp(block @ joint, axis=1) for block in blocks])

    def draw(self, observed: Floats, rng: np.random.Generator) -> tuple[float, ...]:
        chances = softmax(self._log_likelihoods(observed))
        cell = rng.choice(len(chances), p=chances)
        return tuple(float(axis[cell]) for axis in _grid(self.points))

    def log_density(self, values: Floats, parameters: tuple[float, ...]) -> Floats:
        return _statistics(values) @ _coefficients(*parameters)
