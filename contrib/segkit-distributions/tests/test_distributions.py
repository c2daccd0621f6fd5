import itertools

import numpy as np
import pytest
from scipy import integrate, special, stats

import segkit
from segkit.testing import synthetic_meeting

NOTHING = np.zeros(0)


def beta(spec="beta"):
    return segkit.build(segkit.FeatureLikelihood, spec)


def test_the_prior_is_scipys_density_times_the_seconds_of_an_utterance():
    prior = segkit.build(segkit.BoundaryPrior, "lognormal:median=120,sigma=0.7")
    lengths = np.arange(1, 5000)
    expected = stats.lognorm(0.7, scale=120).logpdf(lengths) + np.log(4)
    assert prior.log_length(lengths, segkit.Size(500, 5000, 2000.0)) == pytest.approx(expected)


@pytest.mark.parametrize("segmenter", ["cohesion", "crf", "bayes:chains=2,sweeps=30"])
def test_a_shorter_median_gives_more_topics(segmenter):
    meeting = synthetic_meeting(topical=0.1)
    short, long = (
        segkit.segment(meeting, segmenter=segmenter, priors=[f"lognormal:median={m},sigma=0.1"])
        for m in (100, 500)
    )
    assert len(short.segments) > 2 * len(long.segments)


def test_the_prior_needs_times():
    with pytest.raises(segkit.OptionError, match="'lognormal' needs times"):
        segkit.segment(synthetic_meeting(timed=False), priors=["lognormal"])


def test_the_marginal_is_the_mean_of_scipys_likelihood_over_the_grid():
    observed = np.array([0.1, 0.25, 0.7])
    cells = itertools.product(special.expit(np.linspace(-5, 5, 10)), np.geomspace(0.5, 200, 5))
    expected = np.mean([stats.beta.pdf(observed, m * c, (1 - m) * c).prod() for m, c in cells])
    assert beta("beta:points=5").log_marginal(observed) == pytest.approx(np.log(expected))
    assert beta().log_marginal(NOTHING) == pytest.approx(0)


@pytest.mark.parametrize("seed", range(12))
def test_the_predictive_is_a_ratio_of_marginals_even_in_the_tails(seed):
    rng, likelihood = np.random.default_rng(seed), beta("beta:margin=1e-6")
    observed = likelihood.prepare(rng.beta(*rng.uniform(0.3, 60, 2), 3 ** (seed % 8)))
    weights = rng.integers(0, 3, len(observed))
    seen, values = observed.repeat(weights), likelihood.prepare(np.linspace(0, 1, 9))
    expected = [
        likelihood.log_marginal(np.append(seen, value)) - likelihood.log_marginal(seen)
        for value in values
    ]
    found = likelihood.log_predictive(values, observed, weights.astype(float))
    assert found == pytest.approx(expected, abs=1e-7)


def test_the_predictive_integrates_to_one():
    observed, values = np.random.default_rng(0).beta(4, 9, 80), np.linspace(1e-6, 1 - 1e-6, 2001)
    density = np.exp(beta().log_predictive(values, observed, np.full(80, 0.5)))
    assert integrate.trapezoid(density, values) == pytest.approx(1, abs=1e-4)


def test_draws_average_to_the_predictive():
    rng, likelihood = np.random.default_rng(0), beta("beta:points=12")
    observed, values = np.array([0.2, 0.3, 0.45, 0.25]), np.array([0.1, 0.3, 0.5])
    drawn = [likelihood.log_density(values, likelihood.draw(observed, rng)) for _ in range(3000)]
    expected = np.exp(likelihood.log_predictive(values, observed, np.ones(4)))
    assert np.exp(drawn).mean(0) == pytest.approx(expected, rel=0.06)


def test_a_draw_recovers_the_mean_and_concentration():
    rng = np.random.default_rng(0)
    assert beta().draw(rng.beta(3, 9, 5000), rng) == pytest.approx((0.25, 12), rel=0.1)


def test_silence_alone_finds_the_pauses_through_it():
    meeting = synthetic_meeting()
    result = segkit.segment(
        meeting,
        segmenter="cohesion:word_weight=0,speaker_weight=0",
        features=["none", "silence:window=5s,likelihood=beta"],
        topics=4,
    )
    assert result.segmentation.boundaries == meeting.references["top"].boundaries


def test_values_that_are_not_fractions_are_refused():
    with pytest.raises(segkit.OptionError, match=r"'mean-length'.*fractions from 0 to 1"):
        segkit.segment(synthetic_meeting(), features=["mean-length:likelihood=beta"])
