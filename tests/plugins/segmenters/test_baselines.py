import numpy as np
import pytest

import segkit

MEETING = ["word"] * 10


def test_none_and_even():
    assert segkit.segment(MEETING, segmenter="none").boundaries == ()
    assert segkit.segment(MEETING, segmenter="even", topics=3).boundaries == (3, 6)
    assert segkit.segment(MEETING, segmenter="even:topic_words=5").boundaries == (5,)


def test_random_is_seeded_and_uniform():
    def draw(seed):
        return segkit.segment(
            MEETING, segmenter="random", topics=4, seed=seed, titler="none"
        ).boundaries

    assert draw(1) == draw(1)
    shares = np.bincount(np.concatenate([draw(seed) for seed in range(400)])) / 400
    assert shares == pytest.approx([0] + [1 / 3] * 9, abs=0.08)
