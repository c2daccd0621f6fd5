import random

import numpy as np
import pytest

from segkit_plugins.languages.arrays import best_of_each, grouped, load_arrays, save_arrays
from segkit_plugins.languages.vocabulary import Vocabulary, WordRows


@pytest.mark.parametrize("count", [0, 1, 2, 300])
def test_a_vocabulary_answers_as_a_loop_over_its_words_would(count):
    rng = random.Random(count)
    words = ["".join(rng.choices("ab'é𠀀", k=rng.randrange(6))) for _ in range(count)]
    vocabulary, listed = Vocabulary(words), ["ab", "a", "é'a", "unsaid", *words[:1]]
    listed = list(dict.fromkeys(listed))
    assert vocabulary.among(listed).tolist() == [word in listed for word in words]
    assert vocabulary.ending("ab", "'éb").tolist() == [w.endswith(("ab", "'éb")) for w in words]
    assert vocabulary.count("'").tolist() == [word.count("'") for word in words]
    assert vocabulary.where(str.isalnum).tolist() == [word.isalnum() for word in words]
    rows = WordRows(Vocabulary(listed).fingerprints())
    numbers = {word: number for number, word in enumerate(listed, 1)}
    assert rows.of(vocabulary.fingerprints()).tolist() == [numbers.get(w, 0) for w in words]
    assert rows.of(vocabulary.fingerprints(2)).tolist() == [numbers.get(w[-2:], 0) for w in words]


@pytest.mark.parametrize("count", [0, 1, 500])
def test_grouping_and_ranking_agree_with_numpy_and_sorting(count):
    keys, scores = np.random.default_rng(count).integers(20, size=(2, count))
    expected = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:]
    assert [a.tolist() for a in grouped(keys)] == [a.tolist() for a in expected]
    best, cuts = best_of_each(keys, scores, 21, 3)
    for key in range(21):
        own = sorted(np.flatnonzero(keys == key), key=lambda item: -scores[item])
        assert best[cuts[key] : cuts[key + 1]].tolist() == own[:3]


def test_saved_arrays_load_unchanged(tmp_path):
    arrays = {"odd": np.arange(3, dtype=np.uint8), "table": np.eye(2), "one": np.array(7)}
    save_arrays(tmp_path / "model.npy", arrays)
    np.testing.assert_equal(load_arrays(tmp_path / "model.npy"), arrays)
