import numpy as np
import pytest
from scipy import stats

import segkit

NORMAL = segkit.build(segkit.FeatureLikelihood, "normal:mu=0.5,lam=2,variance=3,a=4")
POISSON = segkit.build(segkit.FeatureLikelihood, "poisson:q=3,r=0.5")
RANKS = segkit.build(segkit.FeatureLikelihood, "ranks:lam=0.5")
SEEN, NEW = np.array([1.0, 4.0, 0.0, 2.0]), np.array([0.0, 3.0, 4.0])


def test_normal_predictive_is_students_t_of_equations_8_to_12():
    lam, a = 2 + 4, 4 + 4
    mean = (2 * 0.5 + SEEN.sum()) / lam
    variance = (4 * 3 + 3 * SEEN.var(ddof=1) + 2 * 4 / lam * (0.5 - SEEN.mean()) ** 2) / a
    expected = stats.t.logpdf(NEW, a, mean, np.sqrt(variance * (1 + 1 / lam)))
    assert NORMAL.log_predictive(NEW, SEEN, np.ones(4)) == pytest.approx(expected)


def test_poisson_predictive_is_negative_binomial():
    expected = stats.nbinom.logpmf(NEW, 3 + SEEN.sum(), 4.5 / 5.5)
    assert POISSON.log_predictive(NEW, SEEN, np.ones(4)) == pytest.approx(expected)


@pytest.mark.parametrize("likelihood", [NORMAL, POISSON, RANKS])
def test_marginal_is_the_chain_of_predictives(likelihood):
    chain = sum(
        likelihood.log_predictive(SEEN[n : n + 1], SEEN[:n], np.ones(n))[0] for n in range(4)
    )
    assert likelihood.log_marginal(SEEN) == pytest.approx(chain)


@pytest.mark.parametrize("likelihood", [NORMAL, POISSON, RANKS])
def test_drawn_densities_average_to_the_predictive(likelihood):
    rng = np.random.default_rng(0)
    drawn = [likelihood.log_density(NEW, likelihood.draw(SEEN, rng)) for _ in range(8000)]
    expected = np.exp(likelihood.log_predictive(NEW, SEEN, np.ones(4)))
    assert np.exp(drawn).mean(0) == pytest.approx(expected, rel=0.06)


def test_poisson_refuses_values_that_are_not_counts():
    with pytest.raises(segkit.OptionError, match="needs counts"):
        POISSON.prepare(np.array([0.5]))
