"""The `hmm` segmenter, trained and run as a user would."""

import json

import attrs
import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting

FIXED = "hmm:penalty=6,weight=0.5"
MEETING = synthetic_meeting((50, 30, 70, 40), seed=99)
PLANTED = MEETING.references["top"].boundaries


def marked(*topics):
    """A transcript from each topic's utterances."""
    starts = np.cumsum([len(topic) for topic in topics]).tolist()
    marks = segkit.Segmentation.from_boundaries(starts[:-1], starts[-1])
    return segkit.Transcript(
        [text for topic in topics for text in topic], references={"top": marks}
    )


@pytest.fixture(scope="module")
def training():
    return [synthetic_meeting(seed=seed) for seed in range(3)]


@pytest.fixture(scope="module")
def model(training):
    return segkit.train(training, segmenter="hmm")


@pytest.mark.parametrize(
    "spec",
    [
        "hmm",
        "hmm:order=2",
        "hmm:order=3,background=0",
        "hmm:decode=viterbi",
        "hmm:decode=least-error",
        "hmm:stop_words=20",
        "hmm:states=4,min_count=1,folds=2",
    ],
)
def test_it_finds_planted_topics(training, spec):
    result = segkit.segment(MEETING, model=segkit.train(training, segmenter=spec))
    assert result.boundaries == pytest.approx(PLANTED, abs=1)


def test_results_carry_probabilities_and_confidences(model):
    result = segkit.segment(MEETING, model=model)
    assert all(result.probabilities[b - 1 : b + 2].sum() > 0.8 for b in PLANTED)
    assert result.probabilities.sum() == pytest.approx(len(PLANTED), abs=0.5)
    assert all(topic.confidence > 0.9 for topic in result.segments[1:])
    averaged = segkit.segment(MEETING, segmenter="average:members=hmm+lcseg", model=model, topics=4)
    assert averaged.boundaries == pytest.approx(PLANTED, abs=2)


def test_training_repeats_and_ignores_names(training, model):
    renamed = [attrs.evolve(meeting, id=f"other-{n}") for n, meeting in enumerate(training)]
    assert segkit.train(renamed, segmenter="hmm").state == model.state


def test_tuning_scores_meetings_that_the_models_never_saw():
    # No two meetings share a word, so only a leak could find their boundaries.
    meetings = [marked([f"{a} {a}s"] * 20, [f"{b} {b}s"] * 20) for a, b in ["ab", "cd", "ef"]]
    assert segkit.train(meetings, segmenter="hmm").state["cross_validation"]["boundaries"] == 0


def test_a_given_penalty_is_kept_and_can_be_overridden_later(training):
    model = segkit.train(training, segmenter="hmm:penalty=7.5")
    assert model.state["penalty"] == 7.5 and model.state["cross_validation"]["epk"] < 0.05
    result = segkit.segment(MEETING, model=model, segmenter="hmm:penalty=200,weight=0.1")
    assert (result.boundaries, result.details) == ((), {"penalty": 200, "weight": 0.1})


@pytest.mark.parametrize("topics", [1, 2, 4, 9, len(MEETING)])
def test_the_count_is_exact(model, topics):
    found = segkit.segment(MEETING, model=model, topics=topics).boundaries
    assert len(found) == topics - 1
    fewer, more = sorted([found, PLANTED], key=len)
    assert all(min(abs(b - other) for other in more) <= 1 for b in fewer)


@pytest.mark.parametrize("seed", range(10))
def test_lengths_are_exact(model, seed):
    rng = np.random.default_rng(seed)
    least = int(rng.integers(1, 60))
    most = 2 * least + int(rng.integers(20)) if seed % 2 else None
    limits = {"min_length": f"{least}u", "max_length": most and f"{most}u"}
    lengths = [len(t.utterances) for t in segkit.segment(MEETING, model=model, **limits).segments]
    assert least <= min(lengths) and max(lengths) <= (most or len(MEETING))


def test_limits_that_already_hold_change_nothing(model):
    limited = segkit.segment(MEETING, model=model, min_length="5u", max_length="100u")
    assert limited.boundaries == segkit.segment(MEETING, model=model).boundaries


@pytest.mark.parametrize("decode", ["forward-backward", "viterbi", "least-error"])
@pytest.mark.parametrize("utterances", [["the"], ["...", "?"], ["the and"] * 50])
def test_input_without_topics_is_one_segment(model, utterances, decode):
    assert (
        segkit.segment(utterances, model=model, segmenter=f"hmm:decode={decode}").boundaries == ()
    )


def test_unknown_words_get_a_note_and_another_language_a_refusal(model):
    result = segkit.segment(["quarterly revenue forecast"] * 30, model=model, language="en")
    assert result.boundaries == () and "does not know 100%" in result.notes[0]
    with pytest.raises(segkit.OptionError, match="trained on en, and this is de"):
        segkit.segment(["guten Morgen zusammen"] * 30, model=model, language="de")


@pytest.mark.parametrize("order", [1, 3])
@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("en", "the budget is over by a third", "we hire two engineers in spring"),
        ("ru", "бюджет превышен на треть", "весной нанимаем двух инженеров"),
        ("zh", "预算超出了三分之一", "春天招聘两名工程师"),
    ],
)
def test_tiny_training_sets_work_in_any_language(language, first, second, copies, order):
    meetings = [marked([first] * 8, ["…"], [second] * 8)] * copies
    model = segkit.train(meetings, segmenter=f"hmm:order={order},states=20", language=language)
    assert 2 <= len(model.state["states"]) <= 2 * copies
    result = segkit.segment([second] * 12 + [first] * 9, model=model, language=language)
    assert result.boundaries == (12,)


def test_meetings_of_one_topic_each_are_enough():
    model = segkit.train([marked(["cats purr"] * 9), marked(["tax law"] * 9)], segmenter="hmm")
    assert segkit.segment(["tax law"] * 20 + ["cats purr"] * 20, model=model).boundaries == (20,)


@pytest.mark.parametrize(
    ("meeting", "spec"),
    [
        (marked(["one topic"] * 5), "hmm"),
        (marked(["..."], ["?"]), "hmm"),
        (marked(["all words"], ["said once"]), "hmm"),
        (MEETING, "hmm:stop_words=100000"),
    ],
)
def test_training_refuses_marks_with_nothing_to_tell_apart(meeting, spec):
    with pytest.raises(segkit.OptionError, match="at least two topics"):
        segkit.train(meeting, segmenter=spec)


def table(gaps, costs):
    return {"states": [[{"gaps": gaps, "costs": costs}]]}


@pytest.mark.parametrize(
    "change",
    [
        {"penalty": -1},
        {"penalty": 1e6},
        {"weight": "heavy"},
        {"languages": None},
        {"vocabulary": ["twice", "twice"]},
        {"vocabulary": ["short"]},
        {"vocabulary": "text", "dropped": ""},
        {"dropped": [1]},
        {"states": []},
        {"states": [[]]},
        {"states": [[None]]},
        {"background": []},
        table([1, 1], [5000]),
        table([1, 0], [5000, 5000]),
        table([10**30], [5000]),
        table([1.5], [5000]),
        table([[1]], [[5000]]),
        table([1, 1], [1, 1]),
        table([1], [10**9]),
    ],
)
def test_a_senseless_state_is_refused(model, change):
    with pytest.raises(segkit.InputError, match="does not fit 'hmm'"):
        segkit.segment(MEETING, model=attrs.evolve(model, state={**model.state, **change}))


def test_the_commands_train_segment_and_cross_validate(cli, corpus, tmp_path):
    path, new = tmp_path / "hmm.json", corpus / "m3.jsonl"
    trained = cli("train", corpus, "--meetings", "m[012]", "--segmenter", "hmm:order=3", "-o", path)
    assert trained.code == 0, trained.err
    assert [m["id"] for m in json.loads(path.read_text())["trained_on"]] == ["m0", "m1", "m2"]
    starts = cli("segment", new, "--model", path, "-f", "json").starts
    assert starts == pytest.approx([0, 40, 130], abs=1)
    assert cli("evaluate", new, "--model", path, "-f", "json").json["summary"]["pk"] < 0.05
    assert "was trained on 'm0'" in cli("evaluate", corpus, "--model", path).err
    assert "train again" in cli("segment", new, "--model", path, "--segmenter", "hmm:order=1").err
    assert "needs a model" in cli("segment", new, "--segmenter", "hmm").err
    folded = cli("evaluate", corpus, "--segmenter", FIXED, "--folds", 2, "-f", "json").json
    assert folded["summary"]["pk"] < folded["baseline"]["pk"] / 3 and len(folded["documents"]) == 4
