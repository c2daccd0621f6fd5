import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting
from tiny import document_of

# 10 words an utterance, so the default tolerance is 10 utterances.
DOCUMENT = document_of(["word " * 10] * 400)


def member(boundaries, chances=None):
    probabilities = None
    if chances:
        probabilities = np.zeros(len(DOCUMENT))
        probabilities[list(chances)] = list(chances.values())
    return segkit.Segmentation.from_boundaries(boundaries, 400, probabilities=probabilities)


def averaged(*members, topics=None, **parameters):
    spec = {"name": "average", "members": ["even"] * len(members), **parameters}
    options = segkit.Options(topics=topics, members=members)
    return segkit.build(segkit.Segmenter, spec).segment(DOCUMENT, options)


def test_probabilities_are_the_weighted_mean():
    found = averaged(member([100]), member([], {100: 0.2, 300: 0.4}), weights=[1, 3])
    assert found.probabilities[[100, 300]] == pytest.approx([0.4, 0.3])
    assert found.probabilities.sum() == pytest.approx(0.7)


def test_near_agreement_beats_one_sure_member_and_is_not_doubled():
    members = member([100, 300], {100: 0.7, 300: 0.9}), member([103, 200], {103: 0.6, 200: 0.3})
    assert averaged(*members, topics=2).boundaries == (100,)
    assert averaged(*members, topics=2, tolerance="0w").boundaries == (300,)
    assert averaged(*members, topics=4).boundaries == (100, 200, 300)


def test_spread_probability_is_gathered_at_its_centre():
    spread = member([98], dict.fromkeys(range(97, 104), 0.1) | {300: 0.3})
    assert averaged(spread).boundaries == (100,)


def test_the_count_is_the_members_mean():
    members = member([100]), member([100, 200, 300])
    assert len(averaged(*members).boundaries) == 2
    assert averaged(*members, weights=[1, 0]).boundaries == (100,)
    assert averaged(*members, weights=[0, 1]).boundaries == (100, 200, 300)
    assert averaged(member([]), member([])).boundaries == ()


def test_the_default_members_need_no_model():
    meeting = synthetic_meeting()
    found = segkit.segment(meeting, segmenter="average")
    assert found.boundaries == pytest.approx(meeting.references["top"].boundaries, abs=1)
    alone = [segkit.segment(meeting, segmenter=name) for name in ("cohesion", "lcseg")]
    assert found.probabilities == pytest.approx(np.mean([a.probabilities for a in alone], 0))


def test_members_nest_and_the_config_builds_the_same_segmenter(cli, example):
    spec = (
        "average:members=(lcseg:window=50w,floor=0)+(average:members=even+texttiling),weights=2+1"
    )
    config = cli("segment", example, "--segmenter", spec, "--format", "json").json["config"]
    built = segkit.build(segkit.Segmenter, config["segmenter"])
    assert built == segkit.build(segkit.Segmenter, spec)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("members=", "at least one"),
        ("members=lcsig", "lcsig"),
        ("weights=1", "give 2 weights"),
        ("weights=0+0", "not all 0"),
        ("weights=-1+2", "0 or more"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(segkit.OptionError, match=message):
        segkit.build(segkit.Segmenter, f"average:{parameters}")
