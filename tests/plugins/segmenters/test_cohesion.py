from itertools import pairwise

import attrs
import numpy as np
import pytest
from scipy.special import gammaln

import segkit
from segkit.testing import all_segmentations, log_prior, synthetic_meeting
from tiny import document_of, frequencies, tiny_transcript


@attrs.frozen
class Timed(segkit.BoundaryPrior):
    unit = "seconds"

    def log_length(self, lengths, size):
        return -0.1 * (lengths - 6.0) ** 2


@attrs.frozen
class Wordy(segkit.BoundaryPrior):
    unit = "words"

    def log_length(self, lengths, size):
        return np.log(lengths)


PRIORS = [
    ["fixedpi:pi=0.3"], ["varipi:gamma=0.7"], ["poisson:r=1"], ["newpi:gamma=0.5"],
    ["dns:omega=3"],
    ["poisson-dns:omega=4"], ["newpi-dns:omega=2"], ["gamma"],
    [Timed(), Wordy(), "fixedpi:pi=0.2", "newpi"], [],
]  # fmt: skip


def marginal(counts, alpha):
    total = np.broadcast_to(alpha, counts.shape).sum()
    return (
        gammaln(total)
        - gammaln(total + counts.sum())
        + (gammaln(counts + alpha) - gammaln(alpha)).sum()
    )


def log_joint(document, boundaries, priors):
    words = [word for tokens in document.tokens for word in tokens]
    types, speakers = sorted(set(words)), sorted({u.speaker for u in document.utterances})
    alpha = 0.2 + 3 * np.array([words.count(word) for word in types]) / len(words)
    total = log_prior([segkit.build(segkit.BoundaryPrior, p) for p in priors], boundaries, document)
    for a, b in pairwise([0, *boundaries, len(document)]):
        said = [(w, u.speaker) for u in document.utterances[a:b] for w in u.text.split()]
        total += marginal(np.array([sum(w == t for w, _ in said) for t in types]), alpha)
        total += 0.5 * marginal(np.array([sum(s == t for _, s in said) for t in speakers]), 0.2)
    return total


PLAIN = {
    "segmenter": "cohesion:word_weight=1,speaker_weight=0.5,concentration=0.2,background=3",
    "features": "none",
}


@pytest.mark.parametrize("priors", PRIORS)
@pytest.mark.parametrize("topics", [None, 3])
def test_agrees_with_enumeration(priors, topics):
    for seed in range(3):
        transcript = tiny_transcript(seed)
        document = document_of(transcript)
        options = [b for b in all_segmentations(8) if topics in (None, len(b) + 1)]
        weights = [log_joint(document, boundaries, priors) for boundaries in options]
        result = segkit.segment(transcript, priors=priors, topics=topics, **PLAIN)
        assert log_joint(document, result.boundaries, priors) == pytest.approx(max(weights))
        assert result.probabilities == pytest.approx(frequencies(options, weights, 8), abs=1e-9)


@pytest.mark.parametrize("seed", range(60))
def test_limits_hold_exactly_or_are_refused_only_when_nothing_fits(seed):
    rng = np.random.default_rng(seed)
    transcript = tiny_transcript(seed)
    document = document_of(transcript)
    low = segkit.Length(int(rng.integers(6)), ["words", "seconds"][rng.integers(2)])
    high = segkit.Length(int(rng.integers(2, 12)), ["words", "seconds"][rng.integers(2)])
    topics = [None, 2, 3, 4][seed % 4]

    def fits(boundaries):
        edges = [0, *boundaries, 8]
        short = np.diff(document.positions(low.unit)[edges]) < low.amount - 1e-9
        long = np.diff(document.positions(high.unit)[edges]) > high.amount + 1e-9
        return topics in (None, len(edges) - 1) and not (short | long & (np.diff(edges) > 1)).any()

    options = list(filter(fits, all_segmentations(8)))
    limits = {"topics": topics, "min_length": low, "max_length": high, "priors": []}
    if not options:
        with pytest.raises(segkit.OptionError, match="cannot be split"):
            segkit.segment(transcript, **limits, **PLAIN)
        return
    weights = [log_joint(document, boundaries, []) for boundaries in options]
    result = segkit.segment(transcript, **limits, **PLAIN)
    assert result.probabilities == pytest.approx(frequencies(options, weights, 8), abs=1e-9)
    assert result.boundaries in options
    assert (
        segkit.segment(transcript, **limits, segmenter="cohesion:decode=least-error").boundaries
        in options
    )


@pytest.mark.parametrize("timed", [True, False])
def test_finds_planted_topics_without_a_count(timed):
    meeting = synthetic_meeting((120, 200, 90, 150), timed=timed)
    found = segkit.segment(meeting, segmenter="cohesion").boundaries
    assert found == pytest.approx(meeting.references["top"].boundaries, abs=2)


def test_one_topic_stays_whole():
    assert segkit.segment(synthetic_meeting((300,)), segmenter="cohesion").boundaries == ()


@pytest.mark.parametrize("topics", [1, 2, 450, 600])
def test_count_holds_beyond_the_span_and_the_pruned_candidates(topics):
    meeting = synthetic_meeting((200, 200, 200), words=4)
    assert (
        len(segkit.segment(meeting, segmenter="cohesion:span=500", topics=topics).segments)
        == topics
    )


def test_minimum_length_may_exceed_the_span():
    result = segkit.segment(
        synthetic_meeting((200,) * 4), segmenter="cohesion:span=500", min_length="3000w"
    )
    assert min(len(topic.text.split()) for topic in result.segments) >= 3000


def test_overlong_utterance_stands_alone_with_a_note():
    result = segkit.segment(["a b", "c " * 30, "d e", "f"], max_length="10w")
    assert {1, 2} <= set(result.boundaries)
    assert any("stand alone" in note for note in result.notes)


def test_refusal_names_the_counts_that_fit():
    with pytest.raises(segkit.OptionError, match="allow 1 to 3 topics"):
        segkit.segment(["one two"] * 6, topics=4, min_length="4w")


@pytest.mark.parametrize("utterances", [["hello"], ["...", "?"], ["same"] * 50])
def test_degenerate_input_is_one_topic(utterances):
    assert segkit.segment(utterances, segmenter="cohesion").boundaries == ()
