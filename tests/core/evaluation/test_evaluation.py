import attrs
import numpy as np
import pytest
from scipy import stats

import segkit
from segkit.testing import synthetic_meeting


def test_summary_is_the_mean_of_the_documents(cli, corpus):
    even, none = cli(
        "evaluate", corpus, "--segmenter", "even", "--segmenter", "none", "--format", "json"
    ).lines
    assert [document["id"] for document in even["documents"]] == ["m0", "m1", "m2", "m3"]
    assert even["documents"][1]["reference"] == [40, 110]
    assert even["summary"]["pk"] == pytest.approx(np.mean([d["pk"] for d in even["documents"]]))
    assert even["baseline"] == none["summary"]


def test_table_labels_a_given_count_and_shows_the_baseline(cli, corpus):
    shown = cli("evaluate", corpus, "--segmenter", "cohesion", "--topics", "reference").out
    assert all(part in shown for part in ("m3", "cohesion (count given)", "none (baseline)", "95%"))


def test_interval_agrees_with_scipy():
    meetings = [synthetic_meeting((5 + seed, 20, 9), words=2, seed=seed) for seed in range(30)]
    (scores,) = segkit.evaluate(meetings, segmenter="random", topics=3).segmenters
    expected = stats.bootstrap([scores.values("pk")], np.mean, method="percentile", random_state=0)
    assert scores.intervals["pk"] == pytest.approx(tuple(expected.confidence_interval), abs=0.005)


def test_segmenter_cannot_reach_the_reference(corpus):
    seen = []

    class Spy(segkit.Segmenter):
        def segment(self, document, options):
            seen.extend([*vars(document).values(), *attrs.astuple(options, recurse=False)])
            return segkit.Segmentation.from_boundaries([], len(document))

    segkit.evaluate(corpus, segmenter=Spy())
    assert seen
    assert not any(isinstance(value, segkit.Transcript | segkit.Segmentation) for value in seen)


def test_meetings_are_narrowed_by_name_pattern_and_list(cli, corpus, tmp_path):
    (tmp_path / "list.txt").write_text("m3\r\n\r\n")
    run = ["evaluate", corpus, "--segmenter", "none", "--format", "json", "--meetings"]
    documents = cli(*run, "m[01]", "--meetings", f"@{tmp_path}/list.txt").json["documents"]
    assert [document["id"] for document in documents] == ["m0", "m1", "m3"]
    assert "unknown meeting 'm7'" in cli(*run, "m7").err


def test_unmarked_meetings_are_left_out_with_a_note(cli, corpus, saved, example):
    saved(segkit.Transcript(["no marks"]), "corpus/plain.jsonl")
    assert "left out 1 meeting" in cli("evaluate", corpus, "--segmenter", "none").err
    assert "has no topic marks" in cli("evaluate", example).err
    assert "unknown reference 'galley'" in cli("evaluate", corpus, "--reference", "galley").err


def test_joined_meetings_start_at_boundaries_that_the_segmenter_must_find(corpus):
    (joined,) = segkit.evaluate(
        corpus, meetings=["m0", "m1"], segmenter="none", joined=True
    ).documents
    assert (joined.reference, joined.hypothesis) == ((40, 100, 150, 190, 260), ())


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_score_of_stored_results_equals_evaluate(cli, corpus, tmp_path, format):
    options = ["--segmenter", "even", "--topics", 4]
    stored = tmp_path / f"stored.{format}"
    cli("segment", corpus / "m1.jsonl", *options, "--format", format, "--output", stored)
    scored = cli("score", corpus / "m1.jsonl", stored, "--format", "json").json
    assert (
        scored["summary"]
        == cli("evaluate", corpus / "m1.jsonl", *options, "--format", "json").json["summary"]
    )
    assert "160 utterances, but 150" in cli("score", corpus / "m0.jsonl", stored).err


def test_score_takes_a_result():
    meeting = synthetic_meeting((10, 10))
    assert (
        segkit.score(meeting, segkit.segment(meeting, segmenter="even", topics=2)).summary["pk"]
        == 0
    )


def test_meetings_in_two_languages_are_not_joined():
    marks = {"top": segkit.Segmentation.from_boundaries([], 1)}
    meetings = [
        segkit.Transcript([text], references=marks) for text in ("It is the budget.", "我们的预算")
    ]
    with pytest.raises(segkit.OptionError, match="Chinese and English"):
        segkit.evaluate(meetings, joined=True)


def test_a_copy_in_another_fold_counts_as_seen():
    with pytest.raises(segkit.OptionError, match="--allow-seen"):
        segkit.evaluate([synthetic_meeting()] * 2, segmenter="hmm", folds=2)


@pytest.mark.parametrize(
    "call",
    [
        lambda meeting: segkit.segment(meeting, output="out.json"),
        lambda meeting: segkit.segment(meeting, reader="vtt"),
        lambda meeting: segkit.train(meeting, topics=3),
        lambda meeting: segkit.score(meeting, "found.json", segmenter="even"),
    ],
)
def test_a_keyword_that_would_be_ignored_is_refused(call):
    with pytest.raises(segkit.OptionError):
        call(synthetic_meeting())
