import attrs
import numpy as np
import pytest

import segkit
from segkit import Segmentation, Utterance
from tiny import document_of


@pytest.mark.parametrize("boundaries", [[0], [5], [3, 2], [2, 2]])
def test_boundaries_must_ascend_inside_the_transcript(boundaries):
    with pytest.raises(ValueError, match="empty or negative"):
        Segmentation.from_boundaries(boundaries, 5)


def test_reference_all_holds_the_subtopics():
    top = Segmentation.from_marks({0: "A", 4: "B"}, 8, {2: "a2", 4: "b1", 6: "b2"})
    flat = segkit.Transcript(["x"] * 8, references={"top": top}).references["all"]
    assert [(s.start_index, s.title) for s in flat.segments] == [
        (0, "A"),
        (2, "a2"),
        (4, "b1"),
        (6, "b2"),
    ]


@pytest.mark.parametrize("times", [(float("nan"), None), (0, float("inf")), (2, 1)])
def test_impossible_times_are_refused(times):
    with pytest.raises(segkit.InputError):
        Utterance("x", *times)


def test_streams_of_words_stems_and_content():
    document = document_of(["The cats, um, sat.", "?", "A cat’s mat"])
    assert document.word_counts.tolist() == [4, 0, 3]
    assert [document.content.vocabulary[i] for i in document.content.ids] == [
        "cat",
        "sat",
        "cat",
        "mat",
    ]
    assert document.content.offsets.tolist() == [0, 2, 2, 4]
    with pytest.raises(ValueError, match="read-only"):
        document.words.ids[0] = 1


def test_missing_times_are_interpolated_and_flagged():
    timeline = document_of([Utterance("aa", 0), Utterance("bb"), Utterance("cc", 10, 12)]).timeline
    assert timeline.edges.tolist() == [0, 5, 10, 12]
    assert timeline.start_measured.tolist() == [True, False, True]
    assert timeline.end_measured.tolist() == [False, False, True]


def test_joined_recordings_follow_one_another_and_keep_their_speakers():
    part = document_of([Utterance("a", 5, 6, "A"), Utterance("b", 7, 9, "B")])
    whole = segkit.Document.joined([part, part])
    assert whole.positions("seconds").tolist() == [0, 2, 4, 6, 8]
    assert whole.speaker_ids.tolist() == [0, 1, 0, 1]


def test_an_untimed_result_stays_untimed():
    (topic,) = segkit.segment(["one", "two"]).segments
    assert (topic.start, topic.end, topic.text) == (None, None, "one\ntwo")


def test_result_does_not_depend_on_names(example):
    meeting = segkit.read(example)
    renamed = [attrs.evolve(u, speaker=u.speaker[::-1]) for u in meeting.utterances]
    first, second = segkit.segment(meeting), segkit.segment(segkit.Transcript(renamed, "other"))
    assert first.boundaries == second.boundaries
    assert np.array_equal(first.probabilities, second.probabilities)
