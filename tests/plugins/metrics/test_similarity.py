import random

import numpy as np
import pytest
import segeval


def test_it_agrees_with_segeval(score, document_of, draw_sides):
    rng = random.Random(0)
    for _ in range(600):
        size, span = rng.randint(2, 40), rng.choice([1, 2, 3, 5, 12, 50])
        sides = draw_sides(rng, size)
        masses = [np.diff([0, *side, size]).tolist() for side in sides]
        expected = float(segeval.boundary_similarity(*masses, n_t=span)) if any(sides) else 1
        assert score(f"b:span={span}", *sides, document_of([1] * size)) == pytest.approx(expected)


def test_a_match_a_near_miss_and_a_miss(score, document_of):
    assert score("b", [2, 5, 9], [2, 6], document_of([1] * 12)) == (1 + 0.5 + 0) / 3


def test_pairs_may_nest(score, document_of):
    assert score("b:span=10", [1, 4], [5, 8], document_of([1] * 9)) == pytest.approx(0.6)


def test_one_utterance_is_a_perfect_score(score, document_of):
    assert score("b", [], [], document_of([1])) == 1
