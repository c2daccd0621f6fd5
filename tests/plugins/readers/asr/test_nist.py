import random
from pathlib import Path

import pytest

import segkit

SAMPLES = Path(__file__).parents[3] / "samples"


def source(*lines, name="talk"):
    return segkit.Source.from_bytes("\n".join(lines).encode(), name)


def texts(*lines):
    return [utterance.text for utterance in segkit.read(source(*lines)).utterances]


def test_each_recording_is_a_transcript():
    rows = ["b 1 0.5 0.2 one", "a 1 0.1 0.2 two -6.7", "b 1 0.7 0.2 three NA", "c 1 0 1 @"]
    meetings = segkit.read_corpus(source(*rows))
    assert [(m.id, m.utterances[0].text) for m in meetings] == [("b", "one three"), ("a", "two")]
    assert '"c"' in meetings[0].notes[0]
    assert segkit.read(source("x 1 0 1.5 2.5 one", "y 1 0 1.5 2.5 two"), meetings="y").speakers == (
        "0",
    )


def test_first_alternatives_are_kept():
    rows = [
        "* * <ALT_BEGIN>",
        "1.0 0.2 um",
        "* * <ALT>",
        "1.0 0.2 uh",
        "* * <ALT_END>",
        "1.2 0.2 so",
    ]
    assert texts(*(f"a 1 {row}" for row in rows)) == ["um so"]
    assert texts("a 1 s 0.0 2.0 <O> { um / uh / @ } so {@/er} { { a / b } c / d } {laugh}") == [
        "um so a c {laugh}"
    ]


def test_channels_alternate_by_phrase_not_by_word():
    first = [f"a A {i}.0 1.0 {word}" for i, word in enumerate(["one", "two", "three"])]
    second = ["a B 0.2 0.5 yes", "a B 0.7 0.5 quite", "a B 3.0 0.2 so"]
    assert texts(*first, "a A 3.2 0.2 four", *second) == [
        "one two three",
        "yes quite",
        "so",
        "four",
    ]


def test_an_rttm_gives_the_speakers():
    reader = f"ctm:speakers={SAMPLES / 'nist_speakers_only.rttm'}"
    meeting = segkit.read(SAMPLES / "nist_two_channels.ctm", reader=reader)
    assert [u.speaker[0] for u in meeting.utterances] == list("otrtorto")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a 1 3.0", "needs at least 5"),
        ("a 1 soon 0.2 x", "start is not a number"),
        ("a 1 3.0 0.2 two words", "confidence"),
        ("a 1 * * <ALT_BEGIN>", "no <ALT_END>"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    with pytest.raises(segkit.InputError, match=f"^talk, line 3: .*{cause}"):
        texts("a 1 1.0 0.2 one", "a 1 2.0 0.2 two", row)


def test_an_rttm_alone_has_no_words():
    with pytest.raises(segkit.InputError, match=r"RTTM.*no words"):
        segkit.read(SAMPLES / "nist_speakers_only.rttm")


def test_prose_with_numbers_is_not_claimed():
    assert texts("Room four seats 20 30 at most.") == ["Room four seats 20 30 at most."]


def test_every_channel_keeps_its_words_in_order():
    rng = random.Random(0)
    for _ in range(100):
        rows, said = [], {}
        for channel in "ABC":
            clock, said[channel] = 0, [f"{channel}{i}" for i in range(rng.randint(1, 60))]
            for word in said[channel]:
                clock += rng.choice([0, 0.3, 0.3, 0.3, 0.5, 4])
                rows.append(f"a {channel} {clock:.2f} {rng.choice([0, 0.3, 0.9])} {word}")
        found = " ".join(texts(*rows)).split()
        assert {channel: [w for w in found if w[0] == channel] for channel in said} == said
