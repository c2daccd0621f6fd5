import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting
from tiny import document_of


@pytest.mark.parametrize("seed", range(3))
def test_crossing_links_agree_with_a_direct_sum(seed):
    document = document_of(synthetic_meeting((12, 12), seed=seed))
    ids, places, total = document.content.ids, document.content_places, document.size.words
    expected = np.zeros(len(document))
    for term in set(ids):
        uses = places[ids == term]
        for place, gap in zip(uses, np.diff(uses), strict=False):
            surprise = -np.log(1 - np.exp(-len(uses) / (total + 2000) * (gap + 10)))
            starts = document.words.offsets[:-1]
            expected += surprise * np.exp(-gap / 70) * ((place < starts) & (starts <= place + gap))
    expected = np.sqrt(expected)
    found = segkit.build(segkit.Feature, "word-links").columns(document)["crossing 70"]
    assert found == pytest.approx((expected - expected.mean()) / expected.std(), abs=1e-6)


def test_questions_find_the_asker_and_the_turn_that_asks():
    turns = [("Host", "And how did you get into bees?"), ("Guest", "It began with a swarm. " * 9)]
    document = document_of([segkit.Utterance(text, speaker=who) for who, text in turns * 3])
    columns = segkit.build(segkit.Feature, "questions").columns(document)
    for name in ("asker 0", "turn asks 0", "asked 0:20"):
        assert (columns[name] > 0).tolist() == [True, False] * 3
