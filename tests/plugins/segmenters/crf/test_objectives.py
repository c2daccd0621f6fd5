from itertools import pairwise

import attrs
import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.special import logsumexp

import segkit
from segkit.testing import all_segmentations, synthetic_meeting
from segkit_plugins.inference import solve
from segkit_plugins.segmenters.crf import potentials
from segkit_plugins.segmenters.crf.confidence import tolerance
from segkit_plugins.segmenters.crf.local_cues import local_cue_columns
from segkit_plugins.segmenters.crf.segmenter import Crf
from segkit_plugins.segmenters.crf.training import transforms
from segkit_plugins.segmenters.crf.training.augmentation import augmented
from segkit_plugins.segmenters.crf.training.negative_sampling import SampledRows
from segkit_plugins.segmenters.crf.training.objective import Batch, Penalty
from segkit_plugins.segmenters.crf.training.optimiser import adam
from segkit_plugins.segmenters.crf.training.potentials import LatticeExample
from tiny import document_of

SHIPPED = segkit.Model.load(Crf.shipped_model)
WEIGHTS = SHIPPED.state["levels"][0]["weights"]
GAMMA = segkit.Options(priors=(segkit.build(segkit.BoundaryPrior, "gamma"),))


@pytest.fixture
def problem():
    document = document_of(synthetic_meeting((4, 4), words=12))
    scores = np.random.default_rng(0).normal(size=8)
    return document, scores, LatticeExample.of(document, [4], scores, 1.0, GAMMA, 0)


def test_training_and_segmenting_give_each_segmentation_the_same_probability(problem):
    document, scores, fitted = problem

    def weighted(lattice):
        return lattice.with_boundary_scores(potentials.add_all(lattice, document, scores, WEIGHTS))

    lattice = solve(document, GAMMA, weighted, np.arange(1, 8))
    weights = {
        cut: sum(
            lattice.scores[b, b - a - 1] + lattice.openings[b] for a, b in pairwise([0, *cut, 8])
        )
        for cut in all_segmentations(8)
    }
    assert fitted.loss(WEIGHTS)[0] == pytest.approx(
        logsumexp(list(weights.values())) - weights[(4,)], abs=1e-3
    )


def test_gradient_agrees_with_finite_differences(problem):
    *_, fitted = problem
    for name, slope in zip(fitted.names, fitted.loss(WEIGHTS)[1], strict=True):
        above, below = (
            fitted.loss({**WEIGHTS, name: WEIGHTS[name] + step})[0] for step in (1e-3, -1e-3)
        )
        assert slope == pytest.approx((above - below) / 2e-3, rel=0.02, abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_peaks_are_the_best_within_their_reach(seed):
    document = document_of(synthetic_meeting((400, 400), seed=seed))
    scores, places = np.random.default_rng(seed).normal(size=800), document.words.offsets[1:-1]
    expected = [
        u
        for u in range(1, 800)
        if scores[u] == scores[1:][np.abs(places - places[u - 1]) < 40].max()
    ]
    assert potentials.peaks(document, scores, 40).tolist() == expected


@pytest.mark.parametrize(
    "recut", [transforms.as_captions, transforms.as_sentences, transforms.as_turns]
)
def test_other_cuts_keep_every_word_and_move_marks_little(recut):
    meeting = synthetic_meeting()
    given = transforms.Marked(document_of(meeting), meeting.references["top"])
    old, new = ((m.document.words, list(m.reference.boundaries)) for m in (given, recut(given)))
    assert np.array_equal(old[0].ids, new[0].ids)
    assert new[0].offsets[new[1]] == pytest.approx(old[0].offsets[old[1]], abs=4)


@pytest.mark.parametrize("utterances", [["a", "b"], ["...", "?"], ["Um.", "Uh.", "Yeah."]])
def test_even_a_degenerate_meeting_has_variants(utterances):
    given = transforms.Marked(
        document_of(utterances), segkit.Segmentation.from_boundaries([1], len(utterances))
    )
    assert all(
        f.reference.size == len(f.document) for f in augmented(given, np.random.default_rng(0))
    )


def random_rows(rng, rows):
    return SampledRows(
        rng.normal(size=(rows, 3)).astype(np.float32),
        sparse.csr_array(rng.integers(2, size=(rows, 4)).astype(np.float32)),
        rng.uniform(1, 5, rows),
        sparse.csr_array(np.eye(2, rows) + 0.3 * np.eye(2, rows, 1)),
        rng.uniform(0.5, 2, 2),
    )


def central_differences(function, at, step):
    moves = step * np.eye(len(at))
    return [(function(at + move) - function(at - move)) / (2 * step) for move in moves]


@pytest.mark.parametrize("seed", range(3))
def test_the_networks_gradient_agrees_with_finite_differences(seed):
    rng = np.random.default_rng(seed)
    batch = Batch([random_rows(rng, 7), random_rows(rng, 5)], label_noise=0.2)
    edges, weights = np.cumsum([3, 6, 2, 2]), rng.normal(0, 0.7, 17)
    expected = central_differences(lambda w: batch.loss(w, edges, batch.dense)[0], weights, 1e-3)
    assert batch.loss(weights, edges, batch.dense)[1] == pytest.approx(expected, abs=5e-3)


def test_the_penaltys_gradient_agrees_with_finite_differences_and_adam_finds_its_minimum():
    rng = np.random.default_rng(0)
    penalty = Penalty(rng.normal(size=5), rng.uniform(1, 3, 5), 0.7, np.full(5, 0.2))
    at, slope = rng.normal(size=(2, 5))
    assert penalty.gradient(at) == pytest.approx(central_differences(penalty.value, at, 1e-5))
    best = optimize.minimize(lambda w: penalty.value(w) + slope @ w, at).x
    found = adam(lambda w, _: penalty.gradient(w) + slope, at, np.full(5, 0.02), 1500)
    assert found == pytest.approx(best, abs=5e-3)


def test_a_word_that_opens_the_other_likely_boundaries_is_a_local_cue():
    said = list(synthetic_meeting((400,)).utterances)
    openers, scores = np.arange(40, 400, 40), np.zeros(400)
    for index in openers:
        said[index] = attrs.evolve(said[index], text="zing " + said[index].text)
    scores[openers[:-1]] = 6
    columns = local_cue_columns(document_of(said), scores, np.array([360, 350, 370, 380]))
    assert all(columns[name].argmax() == 0 for name in ("habitual word", "habitual 0:10"))


def test_confidence_uses_the_tolerance_of_the_f1_metric():
    f1 = segkit.build(segkit.Metric, "f1")
    for timed in (True, False):
        document = document_of(synthetic_meeting((20, 20), timed=timed))
        first, last = tolerance(document)
        alone = [segkit.Segmentation.from_boundaries([u], 40) for u in range(1, 40)]
        matches = [u for u in range(1, 40) if f1.score(alone[u - 1], alone[19], document)]
        assert (first[20], last[20]) == (matches[0], matches[-1])
