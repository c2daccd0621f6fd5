import math
from collections import Counter

import numpy as np
import pytest
from nltk.tokenize.texttiling import TextTilingTokenizer

import segkit
from segkit.testing import all_segmentations, synthetic_meeting
from segkit_plugins.features.cohesion_depth import depth_scores
from segkit_plugins.segmenters.dips import at_dips, spaced
from segkit_plugins.segmenters.texttiling import gap_scores
from tiny import ENGLISH, document_of, tiny_transcript

classic = pytest.mark.parametrize("name", ["lcseg", "texttiling", "average:members=lcseg+even"])
dipping = pytest.mark.parametrize("name", ["lcseg", "texttiling"])


def climbed(curve, start, step):
    while 0 <= start + step < len(curve) and curve[start + step] >= curve[start]:
        start += step
    return curve[start]


def test_depths_agree_with_climbing():
    rng = np.random.default_rng(0)
    for _ in range(300):
        curve = rng.integers(5, size=rng.integers(15)) / 4
        expected = np.zeros(len(curve))
        for start in range(1, len(curve)):
            end = next((i for i in range(start, len(curve)) if curve[i] != curve[start]), None)
            if end and curve[start - 1] > curve[start] < curve[end]:
                peaks = climbed(curve, start, -1) + climbed(curve, start, 1)
                expected[(start + end) // 2] = (peaks - 2 * curve[start]) / 2
        assert depth_scores(curve) == pytest.approx(expected)


def test_without_a_count_shallow_dips_go_first_and_then_those_below_the_cutoff():
    # Without 0.05, the mean is 0.27 and the standard deviation 0.11.
    depths = np.array([0, 0.05, 0, 0.1, 0, 0.25, 0, 0.33, 0, 0.4])
    document = document_of(["word"] * 10)
    for cutoff, expected in [(-0.5, (5, 7, 9)), (0, (7, 9)), (-9, (3, 5, 7, 9)), (9, (9,))]:
        found = at_dips(depths, -depths, document, segkit.Options(), floor=0.1, cutoff=cutoff)
        assert found.boundaries == expected
        assert found.probabilities == pytest.approx(1 - np.exp(-2 * depths))


def test_a_silenced_peak_silences_no_other():
    peaks = np.array([0, 0.9, 0, 0.8, 0, 0.7])
    kept = spaced(peaks, document_of(["word"] * 6), segkit.Length(2, "words"))
    assert kept.tolist() == [0, 0.9, 0, 0, 0, 0.7]


def test_gap_scores_agree_with_nltk():
    meeting = synthetic_meeting((15, 20, 15))
    text = "\n\n".join(utterance.text for utterance in meeting.utterances)
    peer = TextTilingTokenizer(
        w=12, k=4, stopwords=ENGLISH.stop_words | ENGLISH.fillers, demo_mode=True
    )
    assert gap_scores(document_of(meeting), 12, 4) == pytest.approx(peer.tokenize(text)[0])


@pytest.mark.parametrize(("width", "block"), [(1, 1), (3, 2), (2, 50), (100, 3)])
def test_gap_scores_agree_with_counting(width, block):
    for seed in range(20):
        document = document_of(tiny_transcript(seed))
        words = [word for tokens in document.tokens for word in tokens]
        sequences, expected = math.ceil(len(words) / width), []
        for gap in range(1, sequences):
            at, reach = gap * width, width * min(block, gap, sequences - gap)
            before, after = Counter(words[at - reach : at]), Counter(words[at : at + reach])
            norms = math.hypot(*before.values()) * math.hypot(*after.values())
            expected.append(sum(before[word] * after[word] for word in before) / norms)
        assert gap_scores(document, width, block) == pytest.approx(expected)


def test_lcseg_cuts_at_the_dips_of_the_feature():
    meeting, sizes = synthetic_meeting(), "hiatus=11u,window=2u,smoothing=0u"
    values = segkit.build(segkit.Feature, f"lexical-cohesion:{sizes}").values(document_of(meeting))
    found = segkit.segment(meeting, segmenter=f"lcseg:{sizes}", topics=6)
    assert set(found.boundaries) == set(np.argsort(-depth_scores(values))[:5])


@dipping
@pytest.mark.parametrize("given", [True, False])
@pytest.mark.parametrize(
    ("lengths", "words"),
    [((300, 400, 250), 3), ((90, 120, 80), 10), ((6, 9, 5), 150), ((22, 30, 24), 10)],
    ids=["captions", "sentences", "turns", "five minutes"],
)
def test_planted_topics_are_found_whatever_the_unit(name, given, lengths, words):
    meeting = synthetic_meeting(lengths, words=words, timed=False)
    found = segkit.segment(meeting, segmenter=name, topics=3 if given else None)
    offsets = found.document.words.offsets
    planted = offsets[list(meeting.references["top"].boundaries)]
    assert offsets[list(found.boundaries)] == pytest.approx(planted, abs=50)


@dipping
def test_joined_meetings_are_one_sequence(name):
    meeting = synthetic_meeting((60, 70, 80))
    parts = [document_of(meeting.utterances[:100]), document_of(meeting.utterances[100:])]
    segment = segkit.build(segkit.Segmenter, name).segment
    whole = segment(document_of(meeting), segkit.Options())
    assert segment(segkit.Document.joined(parts), segkit.Options()) == whole


@dipping
@pytest.mark.parametrize("text", ["...", "yeah", "budget"])
def test_a_flat_transcript_is_one_topic_or_cut_evenly(name, text):
    assert segkit.segment([text] * 40, segmenter=name).boundaries == ()
    assert segkit.segment([text] * 40, segmenter=name, topics=4).boundaries == (10, 20, 30)


@classic
def test_counts_and_limits_are_obeyed_whenever_they_can_be(name):
    rng = np.random.default_rng(0)
    for seed in range(80):
        meeting = tiny_transcript(seed, size=int(rng.integers(1, 9)), most_words=6)
        size, offsets = len(meeting.utterances), document_of(meeting).words.offsets
        topics, least, most = int(rng.integers(size + 1)), rng.integers(5), rng.integers(6, 30)
        allowed = [
            tuple(cuts)
            for cuts in all_segmentations(size)
            if topics in (0, len(cuts) + 1)
            and all(least <= length <= most for length in np.diff(offsets[[0, *cuts, size]]))
        ]
        options = {"topics": topics or None, "min_length": f"{least}w", "max_length": f"{most}w"}
        if allowed:
            assert segkit.segment(meeting, segmenter=name, **options).boundaries in allowed
        else:
            with pytest.raises(segkit.OptionError, match="cannot be split"):
                segkit.segment(meeting, segmenter=name, **options)


@dipping
def test_a_limit_changes_only_what_it_must(name):
    meeting = synthetic_meeting((80, 50, 150, 80))
    free = set(segkit.segment(meeting, segmenter=name).boundaries)
    assert set(segkit.segment(meeting, segmenter=name, min_length="60u").boundaries) < free
    capped = set(segkit.segment(meeting, segmenter=name, max_length="100u").boundaries)
    assert free < capped
    assert len(capped) == len(free) + 1


def test_a_window_in_seconds_needs_times():
    with pytest.raises(segkit.OptionError, match="has no times"):
        segkit.segment(synthetic_meeting(timed=False), segmenter="lcseg:window=30s")


def test_chains_score_alike_however_far_the_transcript_goes_on():
    start = synthetic_meeting(words=1).utterances
    found = [
        segkit.segment([*start, *["yeah"] * more], segmenter="lcseg:horizon=300").probabilities
        for more in (10_000, 20_000)
    ]
    # The meeting's few two-word openers make the horizon differ slightly in utterances.
    assert found[0][:280].max() > 0.2
    assert found[0][:280] == pytest.approx(found[1][:280], abs=1e-3)
