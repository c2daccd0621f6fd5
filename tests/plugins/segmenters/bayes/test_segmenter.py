import json
from itertools import pairwise

import attrs
import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting
from segkit_plugins.segmenters.bayes.segmenter import Bayes, PooledRun
from tiny import document_of, tiny_transcript

QUICK = "bayes:chains=4,sweeps=80"
MEETING = synthetic_meeting()
PLANTED = MEETING.references["top"].boundaries


def segmented(meeting=MEETING, segmenter=QUICK, **options):
    return segkit.segment(meeting, segmenter=segmenter, **options).segmentation


@pytest.mark.parametrize(
    ("segmenter", "options"),
    [
        ("bayes", {}),
        (QUICK, {"features": "none"}),
        (QUICK, {"topics": 4}),
        (QUICK + ",vocabulary=all", {}),
        (QUICK + ",decode=cut", {"topics": 4}),
    ],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_recovers_planted_boundaries(segmenter, options, seed):
    found = segmented(synthetic_meeting(seed=seed), segmenter, **options)
    assert found.boundaries == pytest.approx(PLANTED, abs=1)
    assert min(segment.confidence for segment in found.segments[1:]) > 0.7


def test_features_alone():
    meeting = synthetic_meeting((40,) * 8, topical=0)
    features = ["none", "silence:window=4s", "cue-phrases:window=0w,phrases=okay so"]
    found = segmented(meeting, QUICK + ",vocabulary=none", features=features)
    assert found.boundaries == pytest.approx(meeting.references["top"].boundaries, abs=1)
    assert found.details["topic_words"] == [[]] * 10


def test_one_topic_stays_whole():
    assert segmented(synthetic_meeting((200,)), features="none").boundaries == ()


def test_mixtures_and_topic_words_describe_the_segments():
    found = segmented()
    for segment in found.segments:
        mixture = segment.details["mixture"]
        assert sum(mixture) == pytest.approx(1, abs=1e-3)
        said = " ".join(u.text for u in MEETING.utterances[segment.start_index : segment.end_index])
        assert said.count(found.details["topic_words"][np.argmax(mixture)][0]) > 10


def test_topic_words_are_words_as_spoken():
    found = segmented(["we like libraries", "libraries and a library"])
    words = {word for topic in found.details["topic_words"] for word in topic}
    assert "libraries" in words
    assert not words & {"librari", "we", "and"}


def test_the_seed_decides_and_threads_do_not():
    meeting = synthetic_meeting(topical=0.1)
    first, *others = (segmented(meeting, f"{QUICK},threads={n}") for n in (1, 2, 5))
    for other in others:
        assert other == first
        assert (other.probabilities == first.probabilities).all()
    assert segmented(meeting, seed=1).details != first.details


def test_warns_when_chains_disagree_about_boundaries():
    spec = "bayes:chains=2,sweeps=20,alpha=0.01,beta=0.01"
    found = segmented(synthetic_meeting((400,), topical=0.9), spec, topics=6, features="none")
    (note,) = found.notes
    assert "chains disagree about the boundaries" in note


def test_different_topic_modes_are_no_cause_for_a_warning():
    found = segmented(segmenter=QUICK + ",alpha=0.1,beta=0.1")
    assert found.details["diagnostics"]["log_joint"]["r_hat"] > 1.1
    assert not found.notes


@pytest.mark.parametrize(
    "texts",
    [
        ["hello"],
        [""],
        ["", "", ""],
        ["?", "!"],
        ["the", "and the", "of"],
        ["cat"] * 5,
        ["a", "cat"],
    ],
)
@pytest.mark.parametrize("spec", ["chains=2,sweeps=10", "chains=1,sweeps=1,decode=cut"])
def test_tiny_and_wordless_input(texts, spec):
    for topics in (None, 1, len(texts)):
        found = segmented(texts, f"bayes:{spec}", topics=topics)
        assert found.size == len(texts)
        assert topics in (None, len(found.segments))
        json.dumps([found.details, [s.details for s in found.segments]], allow_nan=False)


@pytest.mark.parametrize("seed", range(40))
def test_limits_hold_in_every_sample_and_in_the_result(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(2, 30))
    document = document_of(tiny_transcript(seed, size))
    shortest, longest = sorted(rng.integers(1, 9, 2).tolist())
    topics = int(rng.integers(1, size // 2 + 1)) if seed % 2 else None
    options = segkit.Options(
        topics=topics,
        min_length=segkit.Length(shortest, "utterances"),
        max_length=segkit.Length(longest, "utterances"),
    )
    bayes = Bayes(chains=2, threads=1, sweeps=10, decode="cut" if seed % 4 < 2 else "least-error")
    if not any(d * shortest <= size <= d * longest for d in ([topics] if topics else range(30))):
        with pytest.raises(segkit.OptionError, match="cannot be split"):
            bayes.segment(document, options)
        return
    result = bayes.segment(document, options).boundaries
    for boundaries in (result, *bayes.sample(document, options).samples):
        assert all(shortest <= b - a <= longest for a, b in pairwise([0, *boundaries, size]))
        assert topics in (None, len(boundaries) + 1)


@pytest.mark.parametrize(
    ("sweeps", "burn_in", "samples", "kept"),
    [(200_000, 0, 200, range(1000, 200_001, 1000)), (10, 0.5, 99, range(6, 11)), (1, 0.9, 5, [1])],
)
def test_kept_sweeps(sweeps, burn_in, samples, kept):
    schedule = Bayes(sweeps=sweeps, burn_in=burn_in, samples=samples).schedule(segkit.Options())
    assert sorted(schedule.kept) == list(kept)


def test_a_missing_input_is_noted_unless_asked_for():
    untimed = synthetic_meeting(timed=False, speakers=0)
    found = segmented(untimed)
    assert found.boundaries == pytest.approx(PLANTED, abs=1)
    assert [note.split("'")[1] for note in found.notes] == ["silence", "speaker-activity"]
    with pytest.raises(segkit.OptionError, match="'silence' needs end times"):
        segmented(untimed, features="silence")


@pytest.mark.parametrize(
    ("spec", "message"),
    [("moves=shift", "only the move flip"), ("smoothing=2", "decode=cut"), ("alpha=0", "alpha")],
)
def test_options_that_cannot_be_honoured(spec, message):
    with pytest.raises(segkit.OptionError, match=message):
        segmented(segmenter=f"bayes:{spec}")


POOLED = QUICK + ",pooled=true"


def test_pooled_segment(cli, corpus):
    lines = cli(
        "segment", *sorted(corpus.iterdir()), "--segmenter", POOLED, "--format", "json"
    ).lines
    assert len(lines) == 4
    for number, line in enumerate(lines):
        starts = [segment["start_index"] for segment in line["segments"]]
        assert starts == pytest.approx([0, 40, 100 + 10 * number], abs=1)


@pytest.mark.parametrize("joined", [False, True])
def test_pooled_evaluate_learns_from_unmarked_meetings(joined, monkeypatch):
    meetings = [synthetic_meeting((40, 60, 50), seed=seed) for seed in range(3)]
    meetings[1] = attrs.evolve(meetings[1], references={})
    runs, sample = [], Bayes.sample

    def spy(self, document, options):
        runs.append((len(document), options.topics))
        return sample(self, document, options)

    monkeypatch.setattr(Bayes, "sample", spy)
    scores = segkit.evaluate(meetings, segmenter=POOLED, topics="reference", joined=joined)
    assert runs == [(450, None)]
    assert len(scores.documents) == (1 if joined else 2)
    for document in scores.documents:
        assert document.hypothesis == pytest.approx(document.reference, abs=1)


def test_a_pooled_run_is_cut_to_any_of_its_documents():
    a, b, c = documents = [document_of(["cat"] * size) for size in (3, 4, 2)]
    bayes = Bayes(chains=1, sweeps=1)
    run = bayes.sample(segkit.Document.joined(documents), segkit.Options())
    pooled = PooledRun(bayes, documents, attrs.evolve(run, samples=[np.array([1, 3, 5, 7, 8])]))
    for parts, expected in (([a], [1]), ([b], [2]), ([a, c], [1, 3, 4]), ([c, a], [1, 3])):
        document = segkit.Document.joined(parts)
        (found,), running = pooled.within(document)
        assert found.tolist() == expected
        assert running.sum(1).tolist() == list(range(len(document) + 1))
