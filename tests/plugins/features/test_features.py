"""Each feature against its definition, written out slowly."""

from collections import Counter, defaultdict

import attrs
import numpy as np
import pytest
from scipy.spatial.distance import cosine, jensenshannon

import segkit
from segkit import Utterance
from segkit.testing import synthetic_meeting
from segkit_plugins.features.word_windows import dissimilarity
from segkit_plugins.inference.evidence import feature_values
from tiny import document_of

WORDS = ["so", "okay", "the", "cat", "cats", "dog", "fish", "bird", "tree", "lake"]


@pytest.fixture(params=range(5))
def meeting(request):
    """Whole-second times, with overlaps, ties and pauses."""
    rng = np.random.default_rng(request.param)
    starts = np.cumsum(rng.integers(0, 5, 40)).tolist()
    return [
        Utterance(
            " ".join(rng.choice(WORDS, rng.integers(1, 4))),
            start,
            start + int(rng.integers(1, 7)),
            str(rng.integers(3)),
        )
        for start in starts
    ]


def values(spec, utterances):
    return segkit.build(segkit.Feature, spec).values(document_of(utterances))


def voices(meeting, second):
    return len({u.speaker for u in meeting if u.start <= second < u.end})


def test_cue_phrases(meeting):
    cued = [u.start for u in meeting if u.text.split()[0] in ("so", "okay")]
    expected = [sum(abs(start - u.start) <= 5 for start in cued) for u in meeting]
    assert values("cue-phrases", meeting).tolist() == expected
    assert values("cue-phrases:window=0w,phrases=next up", ["Next up, cats", "next"]).tolist() == [
        1,
        0,
    ]


def test_silence(meeting):
    for u, found in zip(meeting, values("silence:window=9s", meeting), strict=True):
        if seconds := range(max(meeting[0].start, u.start - 9), u.start):
            assert found == pytest.approx(
                np.mean([voices(meeting, s) == 0 for s in seconds]), abs=1e-5
            )


def test_overlap(meeting):
    end = max(u.end for u in meeting)
    expected = [
        np.mean([voices(meeting, s) > 1 for s in range(u.start, min(end, u.start + 9))])
        for u in meeting
    ]
    assert values("overlap:window=9s", meeting) == pytest.approx(expected, abs=1e-5)


def test_estimated_times_are_neither_silence_nor_overlap(meeting):
    guessed = [attrs.evolve(u, end_estimated=True) for u in meeting]
    assert not values("silence", guessed).any()
    assert not values("overlap", guessed).any()


@pytest.mark.parametrize(
    ("name", "average"), [("mean-length", np.mean), ("median-length", np.median)]
)
def test_lengths(meeting, name, average):
    expected = [
        average(
            [v.end - v.start for v in meeting if v.start <= u.start + 4 and v.end >= u.start - 4]
        )
        for u in meeting
    ]
    assert values(f"{name}:window=4s", meeting) == pytest.approx(expected, abs=1e-5)


def test_speaker_activity(meeting):
    def shares(utterances):
        words = Counter(u.speaker for u in utterances for _ in u.text.split())
        return [words[speaker] for speaker in "012"]

    expected = [
        jensenshannon(shares(meeting[max(0, i - 3) : i]), shares(meeting[i : i + 3]), 2) ** 2
        for i in range(1, 40)
    ]
    assert values("speaker-activity:window=3u", meeting)[1:] == pytest.approx(expected, abs=1e-6)


def test_lexical_cohesion(meeting):
    runs = defaultdict(list)
    for index, u in enumerate(meeting):
        for term in u.text.replace("cats", "cat").split():
            if term not in ("so", "okay", "the"):
                if not runs[term] or index - runs[term][-1][-1] - 1 >= 4:
                    runs[term].append([])
                runs[term][-1].append(index)
    chains = [run for term in runs.values() for run in term if len(run) > 1]

    def scores(first, last):
        return [
            len(c) * np.log(40 / (c[-1] - c[0] + 1)) * (c[0] < last and c[-1] >= first)
            for c in chains
        ]

    sides = [(scores(i - 2, i), scores(i, i + 2)) for i in range(1, 40)]
    expected = [1 - cosine(a, b) if any(a) and any(b) else 0 for a, b in sides]
    found = values("lexical-cohesion:hiatus=4u,window=2u,smoothing=0u", meeting)
    assert found[1:] == pytest.approx(expected, abs=1e-6)


def test_cohesion_depth_marks_only_the_floors_of_the_dips(meeting):
    sizes = "hiatus=9u,window=2u,smoothing=1u"
    curve, depths = (
        values(f"{n}:{sizes}", meeting) for n in ("lexical-cohesion", "cohesion-depth")
    )
    dips = [u for u in range(1, len(curve) - 1) if curve[u - 1] > curve[u] < curve[u + 1]]
    assert dips
    for dip in dips:
        left = right = dip
        while left > 0 and curve[left - 1] >= curve[left]:
            left -= 1
        while right + 1 < len(curve) and curve[right + 1] >= curve[right]:
            right += 1
        assert depths[dip] == pytest.approx((curve[left] + curve[right]) / 2 - curve[dip])
        assert depths[dip - 1] == depths[dip + 1] == 0


def test_windows_stop_at_a_recordings_edge(meeting):
    feature, part = segkit.build(segkit.Feature, "cue-phrases:window=20s"), document_of(meeting)
    assert (
        feature_values(feature, segkit.Document.joined([part, part])).tolist()
        == [*feature.values(part)] * 2
    )


def test_missing_input_drops_a_default_feature_but_is_an_error_for_a_chosen_one():
    result = segkit.segment(["one", "two"], segmenter="cohesion")
    assert "left out the feature 'silence', which needs end times" in result.notes
    assert "silence" not in [feature["name"] for feature in result.config["features"]]
    with pytest.raises(segkit.OptionError, match="'silence' needs end times"):
        segkit.segment(["one", "two"], segmenter="cohesion", features=["silence"])


def test_dissimilarity_is_one_minus_the_cosine_away_from_the_edges(meeting):
    document = document_of(meeting)
    ids, places = document.words.ids, document.words.offsets[:-1]
    weights = np.arange(len(WORDS)) + 1.0
    inner = (places >= 12) & (places <= len(ids) - 12)

    def counts(first):
        return np.bincount(ids[first : first + 12], minlength=len(WORDS)) * weights

    expected = [cosine(counts(place - 12), counts(place)) for place in places[inner]]
    assert dissimilarity(document, ids, weights, 12)[inner] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["lexical-change", "pace", "transitions"])
def test_feature_peaks_at_a_planted_boundary(name):
    utterances = list(synthetic_meeting((80, 80)).utterances)
    utterances[80] = attrs.evolve(utterances[80], text="Okay, let's talk about the next item.")
    assert values(name, utterances).argmax() == pytest.approx(80, abs=2)


def test_speaker_roles_find_the_chair_and_the_change_of_guest():
    turns = [("chair", "please go on then now"), *[("first", "word " * 40)] * 3] * 6
    turns += [("chair", "please go on then now"), *[("second", "word " * 40)] * 3] * 6
    utterances = [Utterance(text, speaker=speaker) for speaker, text in turns]
    columns = segkit.build(segkit.Feature, "speaker-roles").columns(document_of(utterances))
    assert utterances[columns["chair"].argmax()].speaker == "chair"
    assert values("speaker-roles", utterances).argmax() == pytest.approx(24, abs=1)


def test_cue_words_are_counted_by_zone():
    bags = segkit.build(segkit.Feature, "cue-words").columns(
        document_of(["All done.", "Item 12 now."])
    )["en pairs"]
    first, last = bags.zones["first"]
    assert [bags.vocabulary[n] for n in bags.ids[first[1] : last[1]]] == ["item #"]
