"""The chain over agenda items, against an enumeration of every labelled segmentation."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest

from segkit_plugins.inference import Lattice, NoSegmentation
from segkit_plugins.segmenters.crf.agenda import chain

NODES, ITEMS = 6, 3
IN_ORDER, OUT_OF_ORDER, UNPLANNED = range(3)


def problem(seed, counts):
    rng = np.random.default_rng(seed)
    scores = rng.normal(0, 2, (NODES, 4))
    scores[np.arange(4) >= np.arange(NODES)[:, None]] = -np.inf
    scores[3, 1] = -np.inf
    lattice = Lattice(np.arange(NODES), scores, np.pad(rng.normal(size=NODES - 2), 1), counts)
    labels = rng.normal(0, 3, (NODES, NODES, ITEMS + 1))
    labels[1, :, 0] = -np.inf
    return lattice, labels, rng.normal(size=(2, 3))


def enumerated(lattice, labels, regime):
    """The total weight, that of each labelled segment, and that of each kind of topic."""
    total, segments, kinds = 0.0, np.zeros(labels.shape), np.zeros(3)
    choices = [*product(range(ITEMS), (IN_ORDER, OUT_OF_ORDER)), (ITEMS, UNPLANNED)]
    for inner in (c for n in range(NODES - 1) for c in combinations(range(1, NODES - 1), n)):
        spans = list(pairwise((0, *inner, NODES - 1)))
        if any(b - a > lattice.scores.shape[1] for a, b in spans):
            continue
        base = sum(lattice.scores[b, b - 1 - a] + lattice.openings[b] for a, b in spans)
        base += (
            0 if lattice.counts is None else np.append(lattice.counts, [-np.inf] * 9)[len(spans)]
        )
        for chosen in product(choices, repeat=len(spans)) if np.isfinite(base) else ():
            if all(a < b for a, b in pairwise(i for i, kind in chosen if kind == IN_ORDER)):
                parts = [(*span, *choice) for span, choice in zip(spans, chosen, strict=True)]
                weight = np.exp(base + sum(labels[a, b, i] + regime[k] for a, b, i, k in parts))
                total += weight
                for a, b, item, kind in parts:
                    segments[a, b, item] += weight
                    kinds[kind] += weight
    return total, segments / total, kinds / total


@pytest.mark.parametrize("counts", [None, [-np.inf] * 3 + [0.0], [-np.inf, 1.0, -1.0, 0.5, 2.0]])
@pytest.mark.parametrize("block_cells", [1, 2**20])
def test_the_posterior_is_that_of_enumeration(counts, block_cells, monkeypatch):
    monkeypatch.setattr(chain, "_BLOCK_CELLS", block_cells)
    lattice, labels, regimes = problem(block_cells, counts and np.array(counts))
    totals, segments, kinds = zip(*(enumerated(lattice, labels, r) for r in regimes), strict=True)
    found = chain.Chain(lattice, lambda starts, ends: labels[starts, ends], ITEMS, regimes)
    assert found.log_totals == pytest.approx(np.log(totals))

    mixture = np.array([0.3, 0.7])
    starts, ends, chances, expected_kinds = found.labelled(mixture)
    table = np.zeros(labels.shape)
    table[starts, ends] = chances
    assert table == pytest.approx(np.tensordot(mixture, segments, 1), abs=1e-9)
    assert expected_kinds == pytest.approx(mixture[:, None] * kinds, abs=1e-9)


def test_thousands_of_topics_do_not_underflow():
    scores = np.append(-np.inf, np.full(3000, -50.0))[:, None]
    lattice = Lattice(np.arange(3001), scores, np.zeros(3001))
    found = chain.Chain(lattice, lambda s, _: np.zeros((len(s), 3)), 2, np.array([[0.0, -9, -5]]))
    assert found.labelled(np.ones(1)).chances.sum(axis=1) == pytest.approx(np.ones(3000))


def test_a_lattice_without_a_segmentation_is_reported():
    lattice, labels, regimes = problem(0, np.array([-np.inf, 0.0]))
    with pytest.raises(NoSegmentation):
        chain.Chain(lattice, lambda starts, ends: labels[starts, ends], ITEMS, regimes)
