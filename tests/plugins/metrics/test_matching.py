import random
from itertools import accumulate

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import segkit

NAMES = ("precision", "recall", "f1")


@pytest.mark.parametrize("timed", [True, False])
def test_the_matching_is_as_large_as_scipys(timed, score, document_of, draw_sides):
    rng = random.Random(0)
    for _ in range(200):
        size = rng.randint(2, 30)
        reference, hypothesis = sides = draw_sides(rng, size)
        starts = list(accumulate(rng.choices([0, 0, 5, 10, 30, 31], k=size)))
        document = document_of([1] * size, [(s, s + 4) for s in starts] if timed else None)
        places, tolerance = (np.array(starts), 30) if timed else (np.arange(size), 2)
        near = abs(places[reference][:, None] - places[hypothesis]) <= tolerance
        matches = near[linear_sum_assignment(near, maximize=True)].sum()
        if matches:
            precision, recall = matches / len(hypothesis), matches / len(reference)
            expected = [precision, recall, 2 * precision * recall / (precision + recall)]
        else:
            expected = [float(not reference and not hypothesis)] * 3
        assert [score(name, *sides, document) for name in NAMES] == pytest.approx(expected)


def test_the_nearest_pair_gives_way_to_two_matches(score, document_of):
    assert score("f1", [3, 5], [1, 3], document_of([1] * 8)) == 1


@pytest.mark.parametrize(("last", "f1"), [((200, 201), 0), ((200, None), 1), ((None, None), 1)])
def test_one_missing_time_switches_to_utterances(last, f1, score, document_of):
    assert score("f1", [1], [2], document_of(times=[(0, 1), (50, 51), (100, 101), last])) == f1


@pytest.mark.parametrize(("start", "f1"), [(42.2, 1), (42.201, 0)])
def test_exactly_thirty_seconds_is_a_match(start, f1, score, document_of):
    assert score("f1", [1], [2], document_of(times=[(0, 1), (12.2, 13), (start, 50)])) == f1


def test_both_tolerances_are_parameters(score, document_of):
    timed, untimed = document_of(times=[(t, t + 1) for t in (0, 10, 20)]), document_of([1] * 9)
    assert [score(f"f1:seconds={s}", [1], [2], timed) for s in (9.5, 10)] == [0, 1]
    assert [score(f"f1:utterances={u}", [1], [6], untimed) for u in (4, 5)] == [0, 1]


def test_joined_meetings_do_not_share_a_clock(score, document_of):
    part = document_of(times=[(0, 60), (60, 120)])
    assert score("f1", [1], [3], segkit.Document.joined([part, part])) == 0


@pytest.mark.parametrize("name", NAMES)
def test_one_utterance_is_a_perfect_score(name, score, document_of):
    assert score(name, [], [], document_of([1])) == 1
