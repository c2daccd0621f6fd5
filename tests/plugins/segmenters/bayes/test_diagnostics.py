import numpy as np
import pytest
from scipy.signal import lfilter

from segkit_plugins.segmenters.bayes.diagnostics import (
    boundary_error,
    effective_sample_size,
    r_hat,
)


def noise(chains=8, draws=2000):
    return np.random.default_rng(0).normal(size=(chains, draws))


@pytest.mark.parametrize("rho", [0, 0.5, 0.9, -0.3])
def test_autoregressive_chains(rho):
    traces = lfilter([1], [1, -rho], noise())
    expected = traces.size * (1 - rho) / (1 + rho)
    assert effective_sample_size(traces) == pytest.approx(expected, rel=0.15)
    assert r_hat(traces) == pytest.approx(1, abs=0.02)


def test_chains_with_different_means():
    means = np.linspace(-0.8, 0.8, 8)
    traces = noise() + means[:, None]
    assert r_hat(traces) == pytest.approx(np.sqrt(1 + np.tile(means, 2).var(ddof=1)), abs=0.01)
    assert effective_sample_size(traces) < 100


def test_a_drift_that_all_chains_share():
    assert r_hat(noise() + np.linspace(0, 3, 2000)) > 1.2


def test_only_ranks_matter():
    traces = noise(draws=101)
    for statistic in (r_hat, effective_sample_size):
        assert statistic(np.exp(9 * traces)) == statistic(traces)


def test_stuck_short_and_constant_chains():
    assert 100 < r_hat(np.repeat([[1.0], [2.0]], 10, axis=1)) < np.inf
    for traces in (noise(draws=3), noise(draws=1), np.ones((4, 50))):
        assert r_hat(traces) is None
        assert effective_sample_size(traces) is None


def test_boundary_error():
    early, late = np.array([30]), np.array([70])
    assert boundary_error([[early, late], [late, early]], 100) == pytest.approx(0)
    # 50 of the 75 windows of 25 differ, each with a standard error of a half.
    assert boundary_error([[early], [late]], 100) == pytest.approx(1 / 3)
    assert boundary_error([[early, late]], 100) == pytest.approx(1 / 3)
    assert boundary_error([[early], [late]] * 5, 100) == pytest.approx(1 / 9)
    assert boundary_error([[early], [early + 1]], 100) < 0.02
    assert boundary_error([[early]], 100) is None
