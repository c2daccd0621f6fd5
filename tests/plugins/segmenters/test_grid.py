"""Every built-in segmenter that needs no model, on every kind of meeting."""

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


@pytest.fixture(params=COMPONENTS)
def segmenter(request):
    built = segkit.build(segkit.Segmenter, CHEAP.get(request.param, request.param))
    if isinstance(built, segkit.TrainableSegmenter) and built.shipped_model is None:
        pytest.skip("needs a model")
    return built


@pytest.fixture(params=MEETINGS)
def meeting(request):
    return MEETINGS[request.param]


def test_it_is_repeatable(segmenter, meeting):
    first, second = (segkit.segment(meeting, segmenter=segmenter) for _ in range(2))
    assert first.segments == second.segments
    np.testing.assert_array_equal(first.probabilities, second.probabilities)


def test_a_count_is_exact_or_refused(segmenter, meeting):
    size = len(meeting.utterances)
    for topics in {1, min(2, size), min(7, size), size}:
        if "topics" in segmenter.honours:
            found = segkit.segment(meeting, segmenter=segmenter, topics=topics)
            assert len(found.segments) == topics
        else:
            with pytest.raises(segkit.OptionError, match="cannot honour --topics"):
                segkit.segment(meeting, segmenter=segmenter, topics=topics)
