import random
from itertools import accumulate, pairwise

import pytest
import segeval
from nltk.metrics import segmentation as nltk_metrics

import segkit

NAMES = ("pk", "windowdiff", "epk", "ewd")
UNITS = ("utterances", "words", "seconds")


def labels_of(boundaries, sizes):
    """The segment number of every unit, with empty segments left unnumbered."""
    labels = [sum(b <= u for b in boundaries) for u, size in enumerate(sizes) for _ in range(size)]
    return [sorted(set(labels)).index(label) for label in labels]


def naive(name, reference, hypothesis, k, overhang):
    """Compare the labels of every pair (i, i + k), after repeating the first and the last."""
    sides = [s[:1] * overhang + s + s[-1:] * overhang for s in (reference, hypothesis)]
    counts = [[s[i + k] - s[i] for s in sides] for i in range(len(sides[0]) - k)]
    if name.endswith("pk"):
        counts = [[bool(count) for count in pair] for pair in counts]
    return sum(a != b for a, b in counts) / len(counts)


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_nltk_and_segeval(seed, score, document_of, draw_sides):
    rng = random.Random(seed)
    size = rng.randint(4, 120)
    document, sides = document_of([1] * size), draw_sides(rng, size)
    gaps = ["".join("01"[gap in side] for gap in range(1, size)) for side in sides]
    masses = [[b - a for a, b in pairwise([0, *side, size])] for side in sides]
    chosen = rng.randint(1, size - 1)
    default = max(1, round(size / len(masses[0]) / 2))
    for suffix, k in (("", default), (f":window={chosen}", chosen)):
        pk, windowdiff = (score(name + suffix, *sides, document) for name in NAMES[:2])
        assert pk == pytest.approx(nltk_metrics.pk(*gaps, k))
        assert windowdiff == pytest.approx(nltk_metrics.windowdiff(*gaps, k))
        assert pk == pytest.approx(float(segeval.pk(*masses, window_size=k)))
        assert windowdiff == pytest.approx(float(segeval.window_diff(*masses, window_size=k)))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("unit", ["utterances", "words"])
def test_whole_units_agree_with_a_loop(name, unit, score, document_of, draw_sides):
    rng = random.Random(0)
    for _ in range(100):
        words = [3, *rng.choices([0, 0, 1, 2, 7], k=rng.randint(1, 25))]
        rng.shuffle(words)
        sides = draw_sides(rng, len(words))
        labels = [labels_of(s, words if unit == "words" else [1] * len(words)) for s in sides]
        k = max(1, round(len(labels[0]) / len(set(labels[0])) / 2))
        expected = naive(name, *labels, k, overhang=k - 1 if name.startswith("e") else 0)
        assert score(f"{name}:unit={unit}", *sides, document_of(words)) == pytest.approx(expected)


@pytest.mark.parametrize("name", NAMES)
def test_seconds_agree_with_a_loop_over_quarter_seconds(name, score, document_of, draw_sides):
    rng = random.Random(1)
    for _ in range(100):
        ticks = [5, *rng.choices([0, 0, 1, 3, 10], k=rng.randint(1, 25))]
        rng.shuffle(ticks)
        edges = [100 + tick / 4 for tick in accumulate(ticks, initial=0)]
        document, sides = document_of(times=list(pairwise(edges))), draw_sides(rng, len(ticks))
        k = rng.randrange(1, sum(ticks))
        labels = [labels_of(side, ticks) for side in sides]
        expected = naive(name, *labels, k, overhang=k if name.startswith("e") else 0)
        spec = f"{name}:unit=seconds,window={k / 4}"
        assert score(spec, *sides, document) == pytest.approx(expected)


@pytest.mark.parametrize("scale", [0.01, 1, 10**8])
def test_seconds_do_not_depend_on_the_scale(scale, score, document_of):
    document = document_of(times=[(a * scale, b * scale) for a, b in pairwise([0, 5, 6, 10])])
    # A window of 2.5 moves over 7.5, and is wrong for 1 on each side of the near miss.
    assert score("pk:unit=seconds", [1], [2], document) == pytest.approx(2 / 7.5)


@pytest.mark.parametrize(("size", "k"), [(10, 2), (14, 4)])
def test_half_windows_round_to_even(size, k, score, document_of):
    assert score("pk", [size // 2], [], document_of([1] * size)) == k / (size - k)


@pytest.mark.parametrize("name", ["epk", "ewd"])
def test_extended_windows_see_every_gap_equally_often(name, score, document_of):
    document = document_of([1] * 12)
    assert {score(f"{name}:window=4", [], [gap], document) for gap in range(1, 12)} == {4 / 14}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("words", [0, 1, 5])
def test_one_utterance_has_no_error(name, unit, words, score, document_of):
    assert score(f"{name}:unit={unit}", [], [], document_of([words], [(3, 3 + words)])) == 0


def test_a_window_wider_than_the_transcript_compares_it_whole(score, document_of):
    document = document_of([1] * 5)
    assert score("pk:window=50", [2], [], document) == 1
    assert score("pk:window=50", [2], [1, 3], document) == 0
    assert score("windowdiff:window=50", [2], [1, 3], document) == 1


@pytest.mark.parametrize("unit", UNITS)
def test_joined_meetings_are_one_sequence(unit, score, document_of):
    part = document_of(times=list(pairwise(range(50, 56))))
    assert score(f"pk:unit={unit},window=2", [5], [], segkit.Document.joined([part, part])) == 2 / 8


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("pk:unit=seconds", "has no times"),
        ("pk:window=2.5", "whole number of utterances"),
        ("ewd:window=0", "window"),
        ("windowdiff:unit=word", "Did you mean 'words'"),
    ],
)
def test_refuses_what_it_cannot_honour(spec, message, score, document_of):
    with pytest.raises(segkit.OptionError, match=message):
        score(spec, [1], [], document_of([1, 1, 1]))
