"""Every built-in segmenter, on every kind of meeting."""

from functools import partial

import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting
from segkit_plugins.segmenters import COMPONENTS

CHEAP = {"bayes": "bayes:chains=2,sweeps=10"}
MEETINGS = {
    "one utterance": synthetic_meeting((1,)),
    "tiny": synthetic_meeting((2, 1), words=2),
    "wordless": segkit.Transcript(["..."] * 6),
    "untimed": synthetic_meeting((20, 30), timed=False),
    "speakerless": synthetic_meeting((20, 30), speakers=0),
    "ordinary": synthetic_meeting(),
}


@pytest.fixture(scope="module", params=COMPONENTS)
def segmenter(request):
    return segkit.build(segkit.Segmenter, CHEAP.get(request.param, request.param))


@pytest.fixture(scope="module")
def segment(segmenter):
    """Runs the segmenter, with a newly trained model if it needs one and ships with none."""
    model = None
    if isinstance(segmenter, segkit.TrainableSegmenter) and segmenter.shipped_model is None:
        training = [synthetic_meeting(seed=seed) for seed in (1, 2, 3)]
        model = segkit.train(training, segmenter=segmenter)
    return partial(segkit.segment, segmenter=segmenter, model=model)


@pytest.fixture(params=MEETINGS)
def meeting(request):
    return MEETINGS[request.param]


def test_it_is_repeatable(segment, meeting):
    first, second = (segment(meeting) for _ in range(2))
    assert first.segments == second.segments
    np.testing.assert_array_equal(first.probabilities, second.probabilities)


def test_a_count_is_exact_or_refused(segmenter, segment, meeting):
    size = len(meeting.utterances)
    for topics in {1, min(2, size), min(7, size), size}:
        if "topics" in segmenter.honours:
            found = segment(meeting, topics=topics)
            assert len(found.segments) == topics
        else:
            with pytest.raises(segkit.OptionError, match="cannot honour --topics"):
                segment(meeting, topics=topics)
