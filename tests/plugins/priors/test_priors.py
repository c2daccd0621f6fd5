import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import comb

import segkit
from segkit.testing import log_prior
from tiny import document_of

DOCUMENT = document_of(["one two three"] * 12)
CUTS = [(), (5,), (2, 3, 9), (1, 4, 6, 8, 11)]


def lengths(cut):
    return np.diff([0, *cut, 12])


def over_beta(function):
    return integrate.quad(lambda pi: function(pi) * stats.beta.pdf(pi, 1.5, 1.5), 0, 1)[0]


def poisson(cut):
    def density(rate):
        return stats.poisson.pmf(lengths(cut), rate).prod() * stats.gamma.pdf(rate, 2, scale=2)

    return integrate.quad(density, 0, 80)[0]


def newpi(cut):
    return np.prod([over_beta(lambda pi, s=s: stats.geom.pmf(s, pi)) for s in lengths(cut)])


def peak(cut):
    return 1.1 ** -(abs(len(cut) + 1 - 3) ** 3)


GENERATIVE_STORIES = {
    "fixedpi:pi=0.2": lambda cut: 0.2 ** len(cut) * 0.8 ** (11 - len(cut)),
    "fixedpi:topic_words=15": lambda cut: 0.2 ** len(cut) * 0.8 ** (11 - len(cut)),
    "varipi:gamma=1.5": lambda cut: over_beta(
        lambda pi: pi ** len(cut) * (1 - pi) ** (11 - len(cut))
    ),
    "poisson:r=0.5": poisson,
    "poisson:topic_words=12": poisson,
    "gamma:shape=2,topic_words=9,short_words=0": lambda cut: np.prod(
        3 * stats.gamma.pdf(3 * lengths(cut), 2, scale=4.5)
    ),
    "newpi:gamma=1.5": newpi,
    "dns:omega=3": lambda cut: peak(cut) / comb(11, len(cut)),
    "dns:topic_words=12,uniform=false": peak,
    "poisson-dns:r=0.5,omega=3": lambda cut: poisson(cut) * peak(cut),
    "newpi-dns:gamma=1.5,omega=3": lambda cut: newpi(cut) * peak(cut),
}


@pytest.mark.parametrize("spec", GENERATIVE_STORIES)
def test_prior_matches_its_generative_story_up_to_a_constant(spec):
    prior = segkit.build(segkit.BoundaryPrior, spec)
    gaps = [
        log_prior([prior], cut, DOCUMENT) - np.log(GENERATIVE_STORIES[spec](cut)) for cut in CUTS
    ]
    assert gaps == pytest.approx([gaps[0]] * len(CUTS), abs=1e-5)


def test_priors_combine_by_adding():
    meeting = ["cat dog"] * 6 + ["fish bird"] * 6
    apart = segkit.segment(
        meeting, segmenter="cohesion", priors=["newpi", "dns:omega=4,uniform=false"]
    )
    summed = segkit.segment(meeting, segmenter="cohesion", priors=["newpi-dns:omega=4"])
    assert apart.probabilities == pytest.approx(summed.probabilities)
