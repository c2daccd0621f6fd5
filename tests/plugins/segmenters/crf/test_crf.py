from pathlib import Path

import attrs
import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting
from segkit_plugins.segmenters.crf import network
from segkit_plugins.segmenters.crf.segmenter import Crf

SHIPPED = segkit.Model.load(Crf.shipped_model)
WEIGHTS = SHIPPED.state["levels"][0]["weights"]
GAMMA = segkit.Options(priors=(segkit.build(segkit.BoundaryPrior, "gamma"),))


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("speakers", [0, 4])
@pytest.mark.parametrize("lengths", [(20, 25, 20), (120, 200, 90, 150)])
def test_finds_planted_topics(lengths, speakers, timed):
    meeting = synthetic_meeting(lengths, timed=timed, speakers=speakers)
    assert segkit.segment(meeting).boundaries == pytest.approx(
        meeting.references["top"].boundaries, abs=2
    )


@pytest.mark.parametrize("size", [1, 2, 5, 30, 150, 600])
def test_one_topic_stays_whole(size):
    for seed in range(3):
        assert segkit.segment(synthetic_meeting((size,), seed=seed)).boundaries == ()


@pytest.mark.parametrize("utterances", [["one", "two"], ["...", "?"], ["Yes, the same."] * 200])
def test_degenerate_input_stays_whole(utterances):
    assert segkit.segment(utterances).boundaries == ()


def test_scoring_in_blocks_changes_nothing(monkeypatch):
    meeting = synthetic_meeting((40, 50, 45))
    whole = segkit.segment(meeting).segmentation.probabilities
    monkeypatch.setattr(network, "_BLOCK_ROWS", 16)
    assert segkit.segment(meeting).segmentation.probabilities == pytest.approx(whole, abs=1e-5)


def test_the_example_comes_out_as_its_items_with_no_options(example):
    topics, intended = segkit.segment(example).segments, np.array([58, 340, 625, 775, 950])
    assert all(np.abs(intended - topic.start).min() <= 30 for topic in topics[1:])
    assert len(topics) >= 5
    assert max(topic.end - topic.start for topic in topics) < 6 * 60


def test_another_invented_meeting_is_cut_where_its_chair_moves_on():
    meeting = segkit.read(Path(__file__).parents[3] / "released/0.1.0/marked.jsonl")
    found = segkit.segment(meeting, topics=4).boundaries
    assert found == pytest.approx(meeting.references["top"].boundaries, abs=1)


def test_subtopics_nest_inside_unchanged_topics():
    meeting = synthetic_meeting((60, 50, 70, 60, 50, 60))
    flat, nested = (segkit.segment(meeting, topics=2, depth=depth) for depth in (1, 2))
    assert nested.boundaries == flat.boundaries
    found = nested.segmentation.flattened().boundaries
    assert found == pytest.approx(meeting.references["top"].boundaries, abs=2)
    assert all(child.title for topic in nested.segments for child in topic.subsegments)


def test_limits_hold_and_every_boundary_has_a_confidence_and_evidence(example):
    topics = segkit.segment(example, min_length="2m", max_length="4m").segments
    assert all(120 <= topic.end - topic.start <= 240 for topic in topics)
    assert all(
        0 < topic.confidence < 1 and "pace" in topic.details["evidence"] for topic in topics[1:]
    )


def test_english_cue_words_are_not_used_in_another_language(example):
    def cue_evidence(language):
        topics = segkit.segment(example, language=language, topics=5).segments
        return [topic.details["evidence"]["cue-words"] for topic in topics[1:]]

    assert any(cue_evidence("en"))
    assert not any(cue_evidence("de"))


def test_shipped_model_was_trained_on_the_listed_meetings():
    lists = (Path(__file__).parents[4] / "contrib/model").glob("*.txt")
    listed = sorted(name for path in lists for name in path.read_text().split())
    assert sorted(meeting["id"] for meeting in SHIPPED.trained_on) == listed


@attrs.frozen
class Bell(segkit.Feature):
    def values(self, document):
        return np.array([u.text.endswith("~") for u in document.utterances], float)


def signalled(seed, signal):
    """Unchanging talk, in which only a signal tells where topics open."""
    meeting = synthetic_meeting((160,), seed=seed, timed=False)
    marks = (np.array([40, 80, 120]) + np.random.default_rng(seed).integers(-15, 15, 3)).tolist()
    utterances = [
        attrs.evolve(u, text=signal(u.text)) if n in marks else u
        for n, u in enumerate(meeting.utterances)
    ]
    return segkit.Transcript(
        utterances, f"m{seed}", references={"top": segkit.Segmentation.from_boundaries(marks, 160)}
    )


@pytest.mark.parametrize(
    ("signal", "options"),
    [
        (lambda text: f"zing {text}", {}),
        (lambda text: f"zing {text}", {"segmenter": "crf:adapt=false,recut=false"}),
        (lambda text: f"{text}~", {"features": [Bell()]}),
    ],
)
def test_training_learns_a_cue_word_or_a_feature_of_the_users(signal, options, tmp_path):
    meetings = [signalled(seed, signal) for seed in range(30)]
    segkit.train(meetings[:24], output=tmp_path / "model.json", **options)
    assert segkit.evaluate(meetings[24:], topics=4).summary["f1"] < 0.5
    assert (
        segkit.evaluate(meetings[24:], topics=4, model=tmp_path / "model.json", **options).summary[
            "f1"
        ]
        > 0.8
    )


def test_adapting_on_one_meeting_keeps_what_the_model_knew(cli, saved, tmp_path):
    model, unseen = tmp_path / "model.json", synthetic_meeting((120, 200, 90), seed=9)
    assert cli("train", saved(synthetic_meeting()), "--output", model).code == 0
    assert segkit.segment(unseen, model=model).boundaries == pytest.approx((120, 320), abs=2)
    assert len(segkit.Model.load(model).trained_on) == len(SHIPPED.trained_on) + 1


def test_untrained_feature_adds_its_own_log_odds():
    meeting = signalled(0, lambda text: f"{text}~")
    assert (
        segkit.segment(meeting, features=[Bell()]).boundaries
        == meeting.references["top"].boundaries
    )


def test_a_minimum_length_that_the_topics_can_meet_does_not_merge_them_all(example):
    assert len(segkit.segment(example, min_length="90s").segments) > 1
    parts = [
        part
        for topic in segkit.segment(example, depth=2, min_length="2m").segments
        for part in topic.subsegments
    ]
    assert min(part.end - part.start for part in parts) >= 120


def test_count_and_limits_do_not_reach_training():
    meetings = [synthetic_meeting((30, 30, 30), seed=seed) for seed in range(2)]
    found = segkit.evaluate(
        meetings, segmenter="crf:recut=false", folds=2, topics=2, min_length="400w"
    )
    assert found.summary["boundaries"] == 1


def test_a_models_features_must_be_there_as_they_were_trained():
    meeting = signalled(0, lambda text: f"{text}~")
    with pytest.raises(segkit.OptionError, match="'pace' with other parameters"):
        segkit.segment(meeting, features=["pace:likelihood=normal"])
    with pytest.raises(segkit.OptionError, match="name it once"):
        segkit.train(meeting, features=[Bell(), Bell()])
    model = segkit.train(meeting, segmenter="crf:recut=false", features=[Bell()])
    with pytest.raises(segkit.OptionError, match="needs the feature 'Bell'"):
        segkit.segment(meeting, model=model)
