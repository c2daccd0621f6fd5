"""The sampler against the posterior, enumerated over topic assignments and boundaries."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise, product

import attrs
import numpy as np
import pytest
from scipy import stats
from scipy.special import betaln, comb, gammaln, logsumexp

import segkit
from segkit.testing import all_segmentations
from segkit_plugins.inference import Evidence
from segkit_plugins.segmenters.bayes.chain import Chain
from segkit_plugins.segmenters.bayes.segmenter import Bayes
from segkit_plugins.segmenters.bayes.token_sweep import sweep_tokens
from tiny import document_of, frequencies

TEXTS = ["cat cat", "cat", "", "dog dog", "dog", "fish", "cat"]
DOCUMENT = document_of(TEXTS)
U, T, ALPHA, BETA = len(TEXTS), 10, 0.1, 0.2
SEGMENTATIONS = list(all_segmentations(U))
LENGTHS = [len(text.split()) for text in TEXTS]
TOLERANCE = 0.03


def dirichlet(counts, weight):
    """The log marginal of counts along the last axis."""
    mass = counts.shape[-1] * weight
    cells = (gammaln(counts + weight) - gammaln(weight)).sum(-1)
    return gammaln(mass) - gammaln(counts.sum(-1) + mass) + cells


@cache
def text_term(boundaries):
    """log P(words | boundaries). Assignments that differ only in their labels are summed once."""
    assigned, of_words = unlabelled_assignments()
    edges = np.cumsum([0, *LENGTHS])[[0, *boundaries, U]]
    mixtures = sum(dirichlet(assigned[:, a:b].sum(1), ALPHA) for a, b in pairwise(edges))
    return logsumexp(of_words + mixtures)


@cache
def unlabelled_assignments():
    words = np.unique(" ".join(TEXTS).split(), return_inverse=True)[1]
    patterns = [()]
    for _ in words:
        patterns = [(*z, t) for z in patterns for t in range(max(z, default=-1) + 2)]
    labellings = np.log([math.perm(T, max(z) + 1) for z in patterns])
    assigned = np.eye(T)[np.array(patterns)]
    counts = np.einsum("znt,nw->ztw", assigned, np.eye(words.max() + 1)[words])
    return assigned, labellings + dirichlet(counts, BETA).sum(1)


def poisson(s):
    return -(U + 2) * np.log(1 + len(s)) - gammaln(s + 1).sum()


def newpi(s):
    return (betaln(1.5, s - 0.5) - betaln(0.5, 0.5)).sum()


def dns(s):
    return -(abs(len(s) - 3) ** 3) * np.log(1.5)


def gamma(s):
    words = np.diff(np.cumsum([0, *LENGTHS])[np.cumsum([0, *s])]).clip(1)
    return (stats.gamma.logpdf(words, 2, scale=1.5) + np.log(sum(LENGTHS) / U)).sum()


PLAIN = "fixedpi:pi=0.3"
# Each as a function of the segments' lengths.
PRIORS = {
    PLAIN: lambda s: (len(s) - 1) * np.log(0.3) + (U - len(s)) * np.log(0.7),
    "varipi:gamma=1.5": lambda s: gammaln(len(s) + 0.5) + gammaln(U - len(s) + 1.5),
    "poisson:r=1": poisson,
    "newpi:gamma=0.5": newpi,
    "dns:omega=3,delta=1.5": lambda s: dns(s) - np.log(comb(U - 1, len(s) - 1)),
    "poisson-dns:r=1,omega=3,delta=1.5": lambda s: poisson(s) + dns(s),
    "newpi-dns:gamma=0.5,omega=3,delta=1.5": lambda s: newpi(s) + dns(s),
    "gamma:shape=2,short_words=0,topic_words=3": gamma,
}

VALUES = np.array([9.0, 0, 3, 1, 2, 0, 4])
MEANS, RATES = np.linspace(-9, 9, 721), np.linspace(0.01, 25, 1000)
VARIANCES = np.geomspace(0.02, 200, 60)[:, None]


@attrs.frozen
class Given(segkit.Feature):
    def values(self, document):
        return VALUES


@attrs.frozen
class Falling(Given):
    direction = "falls"


def by_mean(likelihood, members):
    """Prior times likelihood of some utterances' values, on a grid of their class's mean."""
    values, members = VALUES[1:], np.array(members, int) - 1
    if likelihood == "poisson":
        return stats.gamma.pdf(RATES, 2) * stats.poisson.pmf(values[members, None], RATES).prod(0)
    if likelihood == "ranks":
        scores = stats.logistic.ppf((stats.rankdata(values) - 0.5) / len(values)) * 3**0.5 / np.pi
        return stats.norm.pdf(MEANS) * stats.norm.pdf(scores[members, None], MEANS).prod(0)
    # The prior's mean counts as one more value, at 0.
    scores = np.append(stats.zscore(values)[members], 0)
    squares = ((scores[:, None] - MEANS) ** 2).sum(0)
    density = np.exp(-squares / VARIANCES / 2) / VARIANCES ** (len(scores) / 2)
    return (density * stats.invgamma.pdf(VARIANCES, 2, scale=2) * VARIANCES).sum(0)


def feature_term(likelihood, sign, boundaries):
    at = by_mean(likelihood, boundaries)
    away = by_mean(likelihood, sorted(set(range(1, U)) - set(boundaries)))
    if sign == 0:
        return np.log(at.sum() * away.sum())
    at, away = at[::sign], away[::sign]
    return np.log(at @ (np.cumsum(away) - away / 2))


def truth(prior=PLAIN, *terms, words=True):
    weights = [
        words * text_term(c) + PRIORS[prior](np.diff([0, *c, U])) + sum(term(c) for term in terms)
        for c in SEGMENTATIONS
    ]
    return frequencies(SEGMENTATIONS, weights, U)


def chain_of(prior=PLAIN, limits=None, features=(), spoil=lambda model: model, **parameters):
    options = segkit.Options(
        priors=(segkit.build(segkit.BoundaryPrior, prior),), features=features, **(limits or {})
    )
    bayes = Bayes(**{"alpha": ALPHA, "beta": BETA, "vocabulary": "all", "sweeps": 1} | parameters)
    model = spoil(bayes.model(DOCUMENT, options))
    return Chain(model, bayes.schedule(options), np.random.default_rng(0))


def sampled(*arguments, steps=10_000, **keywords):
    chain, found = chain_of(*arguments, **keywords), []
    for _ in range(steps):
        chain.step()
        found.append(chain.boundaries)
    return np.bincount(np.concatenate(found), minlength=U) / steps


def feature(likelihood, kind=Given):
    spec = "normal:a=4" if likelihood == "normal" else likelihood
    return (kind(likelihood=segkit.build(segkit.FeatureLikelihood, spec)),)


@pytest.mark.parametrize("prior", PRIORS)
def test_priors(prior):
    assert sampled(prior) == pytest.approx(truth(prior), abs=TOLERANCE)


@pytest.mark.parametrize("likelihood", ["normal", "poisson", "ranks"])
@pytest.mark.parametrize(("sign", "refresh"), [(0, 1), (1, 3), (-1, 1)])
def test_likelihoods(likelihood, sign, refresh):
    features = feature(likelihood, Falling if sign < 0 else Given)
    found = sampled(
        features=features, directed=sign != 0, refresh=refresh, steps=6000 + 4000 * refresh
    )
    expected = truth(PLAIN, lambda c: feature_term(likelihood, sign, c))
    assert found == pytest.approx(expected, abs=TOLERANCE)


def test_two_features_without_words():
    features = feature("ranks") + feature("poisson")
    expected = truth(
        PLAIN, lambda c: feature_term("ranks", 1, c) + feature_term("poisson", 1, c), words=False
    )
    found = sampled(features=features, vocabulary="none", refresh=1)
    assert found == pytest.approx(expected, abs=TOLERANCE)


@pytest.mark.parametrize(
    ("moves", "topics", "shortest", "longest"),
    [
        ("flip", None, 1, U),
        ("flip relocate", None, 1, U),
        ("flip shift", None, 2, U),
        ("flip shift", None, 1, 3),
        ("flip shift relocate", None, 2, 4),
        ("shift", 3, 1, U),
        ("relocate", 3, 1, U),
        ("relocate", 3, 1, 3),
        ("flip shift", 3, 2, 4),
    ],
)
def test_moves_counts_and_lengths(moves, topics, shortest, longest):
    def allowed(boundaries):
        s = np.diff([0, *boundaries, U])
        fits = topics in (None, len(s)) and shortest <= s.min() and s.max() <= longest
        return 0 if fits else -np.inf

    limits = {
        "topics": topics,
        "min_length": segkit.Length(shortest, "utterances"),
        "max_length": segkit.Length(longest, "utterances"),
    }
    # One shift reaches a quarter of the boundaries.
    moves = tuple(moves.replace("shift", "shift " * 4).split())
    found = sampled("newpi:gamma=0.5", limits, moves=moves)
    assert found == pytest.approx(truth("newpi:gamma=0.5", allowed), abs=TOLERANCE)


def test_reported_probabilities():
    spec = (
        f"bayes:alpha={ALPHA},beta={BETA},vocabulary=all,chains=4,threads=1,sweeps=3000,samples=900"
    )
    result = segkit.segment(TEXTS, segmenter=spec, priors=PLAIN, features="none")
    assert result.probabilities == pytest.approx(truth(), abs=TOLERANCE)


def with_table(name, change):
    def spoil(model):
        tables = model.tables._replace(**{name: change(getattr(model.tables, name))})
        return attrs.evolve(model, tables=tables)

    return spoil


@pytest.mark.parametrize(
    "spoil",
    [
        with_table("topic_rising", lambda table: table * 0.8),
        with_table("lengths", lambda table: table * 0.8),
        with_table("counts", lambda table: table * 1.5),
        lambda model: attrs.evolve(model, alpha=3 * ALPHA),
        lambda model: attrs.evolve(model, beta=10 * BETA),
    ],
    ids=["mixture", "normaliser", "prior", "the tokens' alpha", "beta"],
)
def test_a_wrong_term_is_caught(spoil):
    assert np.abs(sampled(spoil=spoil) - truth()).max() > 1.5 * TOLERANCE


def test_point_estimates_in_place_of_draws_are_caught(monkeypatch):
    def means(self, opens, rng):
        return tuple((self.values[side].sum() / (1 + side.sum()), 1.0) for side in (opens, ~opens))

    monkeypatch.setattr(Evidence, "_drawn", means)
    expected = truth(PLAIN, lambda c: feature_term("ranks", 1, c))
    found = sampled(features=feature("ranks"), refresh=1)
    assert np.abs(found - expected).max() > 1.5 * TOLERANCE


def test_log_joint_differs_from_the_formula_by_a_constant():
    prior = "poisson-dns:r=1,omega=3,delta=1.5"
    chain, gaps = chain_of(prior, features=feature("ranks"), directed=False), []
    for _ in range(30):
        chain.step()
        edges = [0, *chain.boundaries, U]
        expected = dirichlet(chain.word_counts.T, BETA).sum() + PRIORS[prior](np.diff(edges))
        expected += dirichlet(np.diff(chain.running[edges], axis=0), ALPHA).sum()
        gaps.append(chain.log_joint() - expected - feature_term("ranks", 0, edges[1:-1]))
    assert np.ptp(gaps) < 1e-6


@pytest.mark.parametrize(
    ("topics", "alpha", "beta"),
    [(3, 0.5, 0.5), (3, 5.0, 0.01), (3, 2.0, 0.3), (3, 0.01, 0.01), (3, 1e-6, 3.0), (10, 1.0, 0.2)],
)
def test_one_token_sweep_follows_equation_3(topics, alpha, beta):
    """With alpha above W beta, taking a token out can lift its topic past the rejection bound."""
    words, segment_of, start = np.array([0, 1, 0, 0]), np.array([0, 0, 0, 1]), (0, 1, 1, 2)
    states = list(product(range(topics), repeat=len(words)))

    def chance(state):
        z, total = np.array(start), 1.0
        for token, topic in enumerate(state):
            others = np.arange(len(z)) != token
            same_word, same_segment, anywhere = (
                np.bincount(z[others & mask], minlength=topics)
                for mask in (words == words[token], segment_of == segment_of[token], True)
            )
            weights = (same_word + beta) / (anywhere + 2 * beta) * (same_segment + alpha)
            z[token], total = topic, total * weights[topic] / weights.sum()
        return total

    assigned = np.eye(topics)[list(start)]
    running = np.pad(assigned.cumsum(0), ((1, 0), (0, 0))).astype(np.int32)[[0, 3, 4]]
    word_topic = (np.eye(2)[words].T @ assigned).ravel() + beta
    offsets, opens, work = np.array([0, 3, 4]), np.ones(3, np.bool_), np.empty((3, topics))
    offsets.setflags(write=False)  # As in a document, so that one compiled kernel serves both.
    lanes, ids, seen, draws = (0,) * topics, words.astype(np.uint32), Counter(), 30_000
    for seed in np.random.default_rng(0).integers(2**64, size=draws, dtype=np.uint64):
        z, counts = np.array(start, np.uint32), word_topic.copy()
        sweep_tokens(lanes, ids, z, offsets, opens, running, counts, work, alpha, 2 * beta, seed)
        seen[tuple(z.tolist())] += 1
    assert counts == pytest.approx((np.eye(2)[words].T @ np.eye(topics)[z]).ravel() + beta)

    expected = draws * np.array([chance(state) for state in states])
    observed, common = np.array([seen[state] for state in states]), expected >= 5
    rare = stats.binomtest(int(observed[~common].sum()), draws, expected[~common].sum() / draws)
    misfit = ((observed - expected) ** 2 / expected)[common].sum()
    assert min(rare.pvalue, stats.chi2.sf(misfit, common.sum())) > 1e-3
