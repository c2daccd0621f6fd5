"""Results built by hand, and text that tries to be more than text."""

import os
import random
import shutil

import attrs
import pytest

import segkit
from tiny import document_of

PIECES = [
    *"\\`*_[]()<>&|~#$^{}=+-@;:,.!'\"% \t\n\r\x00\x07\x1b\x7f\x85\x9b\u2028\u202e\ud800\uffff",
    *["</script>", "<script>window.ran=1</script>", "<img src=x onerror='window.ran=1'>", "<!--"],
    *['" onfocus="window.ran=1" autofocus="', "&amp;", "&#60;", "{{7*7}}", "$\\frac$", "\x1b[2J"],
    *["[a](b)", "![a](b)", "[a]: b", "**", "```", "---", "1. ", "2) ", "    ", "\n\n", "\n# "],
    *["-->", "=1+1", ";=1", "[CHAPTER]", "12:30", "word", "Word", "é", "会议", "😀", "שלום"],
]


def awkward(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 7)))


def shown(text):
    """What a reader should see of a text."""
    return " ".join(segkit.printable(text).split())


def result_of(transcript, topics, subtopics=None, probabilities=None):
    if not isinstance(transcript, segkit.Transcript):
        transcript = segkit.Transcript(transcript)
    marks = segkit.Segmentation.from_marks(topics, len(transcript), subtopics)
    marks = attrs.evolve(marks, probabilities=probabilities)
    return segkit.Result(transcript, document_of(transcript), marks, {})


def timed(starts, end, titles=None):
    """A topic of one utterance at each start."""
    ends = [*starts[1:], end]
    utterances = [segkit.Utterance("word", a, b) for a, b in zip(starts, ends, strict=True)]
    return result_of(utterances, dict(enumerate(titles or "ABCDEFGH"[: len(starts)])))


def awkward_result(seed, *, times=True, speakers=True):
    """Nine utterances, 20 s apart, in three topics. Every string in it is awkward."""
    rng = random.Random(seed)
    utterances = [
        segkit.Utterance(
            awkward(rng),
            20.0 * index if times else None,
            20.0 * index + 15 if times else None,
            awkward(rng) if speakers else None,
        )
        for index in range(9)
    ]
    marks = segkit.Segmentation.from_marks({0: awkward(rng), 4: awkward(rng)}, 9)
    transcript = segkit.Transcript(
        utterances, awkward(rng), awkward(rng), {"top": marks}, (awkward(rng),)
    )
    segments = tuple(
        segkit.Segment(
            start,
            start + 3,
            awkward(rng),
            (awkward(rng),),
            0.5,
            (),
            {"evidence": {awkward(rng): 1}},
            awkward(rng),
        )
        for start in (0, 3, 6)
    )
    config = {"segmenter": awkward(rng)}
    return segkit.Result(transcript, document_of(transcript), segkit.Segmentation(segments), config)


def program(*names):
    """The path of an installed program. Without it the test is skipped, or fails in CI."""
    for path in filter(None, map(shutil.which, names)):
        return path
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{names[0]} is not installed")
