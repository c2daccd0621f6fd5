"""The HMM's recursions, language models, clustering and tuning, each against plain answers."""

from collections import Counter
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hmmlearn.base import BaseHMM

import segkit
from segkit_plugins.segmenters.hmm import tuning
from segkit_plugins.segmenters.hmm.chain import MAX_PENALTY, Paths, viterbi
from segkit_plugins.segmenters.hmm.clustering import cluster, tf_idf
from segkit_plugins.segmenters.hmm.emissions import Emissions, Vocabulary, learn
from segkit_plugins.segmenters.hmm.ngrams import Ngrams, discounted, estimate, grams_of
from tiny import document_of


@pytest.mark.parametrize("seed", range(20))
def test_the_recursions_match_enumeration(seed):
    rng = np.random.default_rng(seed)
    size, count = rng.integers(1, 7), rng.integers(1, 5)
    emissions, penalty, weight = rng.normal(-20, 3, (size, count)), *rng.uniform(0.1, 3, 2)
    paths = np.array(list(product(range(count), repeat=size)))
    switched = np.diff(paths, prepend=paths[:, :1]) != 0
    scores = weight * emissions[np.arange(size), paths].sum(1) - penalty * switched.sum(1)
    chances = np.exp(scores - np.logaddexp.reduce(scores))

    found = Paths.of(emissions, penalty, weight)
    assert found.states == pytest.approx(np.tensordot(chances, np.eye(count)[paths], 1))
    assert found.boundary_probabilities() == pytest.approx(chances @ switched)
    assert found.expected_segments == pytest.approx(1 + chances @ switched.sum(1))
    pairs = list(combinations_with_replacement(range(size), 2))
    unbroken = [chances @ ~switched[:, a + 1 : b + 1].any(1) for a, b in pairs]
    assert found.together(*np.transpose(pairs)) == pytest.approx(unbroken)
    assert viterbi(emissions, penalty, weight).tolist() == paths[scores.argmax()].tolist()


class Given(BaseHMM):
    def _compute_log_likelihood(self, emissions):
        return emissions


@pytest.mark.parametrize(
    ("count", "spread", "penalty"),
    [(2, 1, 0.01), (5, 2, 6), (20, 5, 8), (5, 2000, 6), (5, 300, MAX_PENALTY)],
)
def test_the_recursions_match_hmmlearn_even_where_likelihoods_underflow(count, spread, penalty):
    emissions = np.random.default_rng(count).normal(-1000, spread, (3000, count))
    peer, weights = Given(count), np.where(np.eye(count), 1, np.exp(-penalty))
    peer.startprob_, peer.transmat_ = np.full(count, 1 / count), weights / weights.sum(1)
    found = Paths.of(emissions, penalty).states
    np.testing.assert_allclose(found, peer.predict_proba(emissions), atol=1e-7)
    assert np.array_equal(viterbi(emissions, penalty), peer.predict(emissions))


def test_histories_stop_at_the_start_of_an_utterance():
    grams = grams_of(np.array([1, 2, 3, 4, 5]), np.array([0, 4, 4, 5]), size=9, order=3)
    assert grams.tolist() == [991, 912, 123, 234, 995]


def test_discounts_follow_katz():
    counts = np.repeat([1, 2, 3, 4, 5, 6, 40], [100, 40, 20, 12, 8, 5, 1])
    found = dict(zip(counts.tolist(), discounted(counts).tolist(), strict=True))
    # r* = 2 * 40 / 100 for singletons, and 6 * 5 / 100 of the mass is in the trusted counts.
    assert found[1] == pytest.approx((0.8 - 0.3) / 0.7)
    assert (found[6], found[40]) == (6, 40)
    assert (counts - discounted(counts)).sum() == pytest.approx(100)


def test_discounts_fall_back_where_counts_of_counts_are_empty():
    assert discounted(np.array([2, 2, 5, 9])).tolist() == [1.5, 1.5, 4.5, 9]


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("tokens", [0, 1, 10, 100, 5000])
@pytest.mark.parametrize("size", [1, 3, 12])
def test_every_history_sums_to_one_and_no_word_is_impossible(order, tokens, size):
    rng = np.random.default_rng([tokens, size])
    ids = rng.choice(size, tokens, p=rng.dirichlet([0.3] * size))
    grams = grams_of(ids, np.append(np.arange(0, tokens, 7), tokens), size, order)
    model = Ngrams(estimate(grams, size, order), rng.dirichlet([1] * size))
    everything = np.arange((size + 1) ** order).reshape(-1, size + 1)[:, :-1]
    chances = model.probabilities(everything.ravel()).reshape(everything.shape)
    assert chances.sum(1) == pytest.approx(1, abs=1e-8)
    assert chances.min() > 0


def test_trigrams_match_the_recursive_definition():
    rng, size = np.random.default_rng(0), 9
    said = [(rng.zipf(1.5, 6) % 8).tolist() for _ in range(40)]
    padded = [(size, size, *words) for words in said]
    counts = {
        n: Counter(words[end - n : end] for words in padded for end in range(3, 9))
        for n in (1, 2, 3)
    }
    shares = {
        n: dict(zip(c, discounted(np.array([*c.values()])), strict=True)) for n, c in counts.items()
    }

    def after(history):
        lower = after(history[1:]) if history else np.full(size, 1 / size)
        n, grams = len(history) + 1, [(*history, word) for word in range(size)]
        own = np.array([shares[n][g] if counts[n][g] > (n == 3) else 0 for g in grams], float)
        total = sum(counts[n][gram] for gram in grams)
        own /= total + (own.sum() == total)
        return np.where(own > 0, own, lower * (1 - own.sum()) / lower[own == 0].sum())

    grams = grams_of(np.ravel(said), np.arange(0, 241, 6), size, 3)
    model = Ngrams(estimate(grams, size, 3), np.full(size, 1 / size))
    for first, second in product(range(size + 1), repeat=2):
        found = model.probabilities(100 * first + 10 * second + np.arange(size))
        # Stored probabilities are rounded down by up to 0.1%, which the unseen words inherit.
        assert found == pytest.approx(after((first, second)), abs=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_clustering_finds_planted_groups(seed):
    rng = np.random.default_rng(seed)
    groups, owners = rng.permutation(60) % 4, np.repeat(np.arange(60), 50)
    common = rng.random(len(owners)) < 0.7
    ids = np.where(common, 0, 1 + groups[owners]) * 30 + rng.integers(30, size=len(owners))
    vectors = tf_idf(owners, ids, (60, 150))
    assert np.linalg.norm(vectors.toarray(), axis=1) == pytest.approx(1)
    labels = cluster(vectors, 4, rng)
    assert np.array_equal(labels[:, None] == labels, groups[:, None] == groups)


def test_the_words_in_most_meetings_are_dropped_first():
    meetings = [
        document_of([text]).words for text in ("so so the cat cat cat", "the so dog", "the")
    ]
    vocabulary = Vocabulary.of(meetings, min_count=2, stop_words=2)
    assert (vocabulary.dropped, vocabulary.words) == (["the", "so"], ["cat"])
    ids, offsets = vocabulary.encode(document_of(["the dog", "so", "cat so cat"]).words)
    assert (ids.tolist(), offsets.tolist()) == ([0, 1, 1], [0, 1, 1, 3])


def test_emissions_mix_each_state_with_the_background_and_skip_unknown_words():
    words = [document_of(["cat " * 30 + "the " * 10, "dog " * 30 + "the " * 10]).words]
    marks = [segkit.Segmentation.from_boundaries([1], 2)]
    models = Emissions(learn(words, marks, Vocabulary.of(words, 2, 0), states=5, order=1, seed=0))
    found = models.of(document_of(["cat", "cat emu cat", "emu", "..."]).words, background=0.25)
    assert found.shape == (4, 2)
    assert np.exp(found[0].max()) == pytest.approx(0.75 * 30 / 41 + 0.25 * 30 / 81, rel=1e-3)
    assert found[1] == pytest.approx(2 * found[0])
    assert not found[2:].any()
    long = models.of(document_of(["cat", "cat emu cat", "emu"] * 1500).words, background=0.25)
    np.testing.assert_allclose(long, np.tile(found[:3], (1500, 1)))


@pytest.mark.parametrize(("meetings", "folds"), [(2, 10), (23, 10), (6, 3)])
def test_folds_hold_each_meeting_out_once(meetings, folds):
    splits = list(tuning.splits(meetings, folds, seed=1))
    assert len(splits) == min(meetings, folds)
    assert sorted(n for _, held in splits for n in held) == list(range(meetings))
    assert all(sorted(kept + held) == list(range(meetings)) for kept, held in splits)


def test_low_penalties_need_several_meetings():
    assert min(tuning.grid(50)).penalty < min(tuning.grid(3)).penalty


def test_tuning_does_not_reward_placing_almost_no_boundaries():
    silent, fair, eager = (
        tuning.Trial(tuning.USUAL, error, error, boundaries)
        for error, boundaries in [(0.3, 0.5), (0.35, 5), (0.5, 12)]
    )
    assert tuning.best([silent, eager, fair], marked=6) is fair
    assert tuning.best([silent, fair], marked=20) is fair
