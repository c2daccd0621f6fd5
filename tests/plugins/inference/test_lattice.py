from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import logsumexp

import segkit
from segkit.testing import all_segmentations, synthetic_meeting
from segkit_plugins.inference import Lattice, Loss, Posterior, least_error
from segkit_plugins.inference.dirichlet import add_marginals
from tiny import document_of, frequencies


def random_lattice(seed, counted):
    rng = np.random.default_rng(seed)
    counts = np.append(-np.inf, rng.normal(size=6)) if counted else None
    lattice = Lattice(np.arange(7), rng.normal(size=(7, 4)), np.pad(rng.normal(size=5), 1), counts)
    weights = {
        boundaries: sum(
            lattice.scores[b, b - a - 1] + lattice.openings[b] for a, b in pairwise(edges)
        )
        + (counts[len(boundaries) + 1] if counted else 0)
        for boundaries in all_segmentations(6)
        if max(np.diff(edges := [0, *boundaries, 6])) <= 4
    }
    return lattice, weights


@pytest.mark.parametrize("counted", [False, True])
def test_best_total_and_samples_agree_with_enumeration(counted):
    lattice, weights = random_lattice(1, counted)
    total = logsumexp(list(weights.values()))
    assert tuple(lattice.best()) == max(weights, key=weights.get)
    assert lattice.marginals()[1] == pytest.approx(total)
    assert lattice.boundary_probabilities() == pytest.approx(
        frequencies(weights, list(weights.values()), 6)
    )
    drawn = Counter(map(tuple, lattice.sample(np.random.default_rng(0), 4000)))
    for boundaries, weight in weights.items():
        assert drawn[boundaries] / 4000 == pytest.approx(np.exp(weight - total), abs=0.025)


def test_chance_of_sharing_a_segment_agrees_with_enumeration():
    lattice, weights = random_lattice(2, False)
    total = logsumexp(list(weights.values()))
    expected = [
        sum(np.exp(w - total) for b, w in weights.items() if not {i + 1, i + 2} & set(b))
        for i in range(4)
    ]
    assert lattice.posterior().together(np.arange(4), np.arange(4) + 2) == pytest.approx(expected)


def test_word_scores_in_a_narrow_band_equal_those_in_a_full_one():
    terms = document_of(synthetic_meeting((20, 20))).stems
    nodes = np.array([0, 1, 5, 6, 11, 20, 21, 30, 33, 40])
    full, narrow = (Lattice(nodes, np.zeros((10, band)), np.zeros(10)) for band in (9, 3))
    for lattice in (full, narrow):
        add_marginals(lattice, terms, np.full(len(terms.vocabulary), 0.2), 10, 1.0)
    assert narrow.scores == pytest.approx(full.scores[:, :3])


@pytest.mark.parametrize("seed", range(5))
def test_least_error_minimises_expected_pk(seed):
    rng = np.random.default_rng(seed)
    document = document_of(["word"] * 10)
    samples = [np.sort(rng.choice(np.arange(1, 10), 1)) for _ in range(15)]
    pk = segkit.build(segkit.Metric, "pk")

    def risk(boundaries):
        hypothesis = segkit.Segmentation.from_boundaries(boundaries, 10)
        return sum(
            pk.score(segkit.Segmentation.from_boundaries(s, 10), hypothesis, document)
            for s in samples
        )

    sampled = set(np.concatenate(samples))
    found = least_error(
        Posterior.of_samples(samples, 10), document, segkit.Options(topics=2), Loss(0, 0)
    )
    assert risk(found) == pytest.approx(min(risk([boundary]) for boundary in sampled))


@pytest.mark.parametrize("count", [45, 120, 390])
def test_a_large_count_gives_nearly_what_the_whole_table_gives(count, monkeypatch):
    rng, nodes, band = np.random.default_rng(count), 400, 30
    scores = rng.normal(size=(nodes, band)) + 2 * np.sin(np.arange(nodes) / 40)[:, None]
    scores[np.arange(band) >= np.arange(nodes)[:, None]] = -np.inf
    counts = np.append(np.full(count, -np.inf), 0)
    lattice = Lattice(np.arange(nodes), scores, np.zeros(nodes), counts)
    best, probabilities = lattice.best(), lattice.boundary_probabilities()
    monkeypatch.setattr("segkit_plugins.inference.lattice.LARGEST_EXACT_COUNT", nodes)
    assert best.tolist() == lattice.best().tolist()
    assert probabilities == pytest.approx(lattice.boundary_probabilities(), abs=0.03)
    assert probabilities.sum() == pytest.approx(count - 1)
