import json
import random
from itertools import groupby
from pathlib import Path

import pytest

import segkit
from segkit_plugins.readers.clock import seconds
from segkit_plugins.readers.subtitles.reader import Srt, WebVtt

SAMPLES = Path(__file__).parents[3] / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
SUBTITLES = sorted(name for name in EXPECTED if name.endswith((".vtt", ".srt")))


def source(text):
    return segkit.Source.from_bytes(text.encode(), "talk.txt")


def read(text):
    return segkit.read(source(text))


def sample(name):
    return segkit.Source.from_path(SAMPLES / name).text


def words(transcript):
    return [word for utterance in transcript.utterances for word in utterance.text.split()]


def turns(transcript):
    groups = groupby(transcript.utterances, lambda u: u.speaker)
    return [(speaker, " ".join(u.text for u in group)) for speaker, group in groups]


def clock(time):
    return f"00:{int(time // 60):02}:{time % 60:06.3f}"


def vtt(*texts):
    cues = (f"{clock(2 * i)} --> {clock(2 * i + 2)}\n{text}\n" for i, text in enumerate(texts))
    return "WEBVTT\n\n" + "\n".join(cues)


@pytest.mark.parametrize("name", SUBTITLES)
def test_samples(name):
    transcript, expected = segkit.read(SAMPLES / name), EXPECTED[name]
    assert words(transcript) == expected["words"]
    assert sorted(transcript.speakers) == expected["speakers"]
    assert transcript.utterances[0].start == pytest.approx(expected["first_start"])
    assert max(u.end for u in transcript.utterances) == pytest.approx(expected["last_end"])
    assert not transcript.notes


@pytest.mark.parametrize("name", sorted(EXPECTED))
def test_only_the_right_reader_claims_a_sample(name):
    nameless = segkit.Source.from_bytes((SAMPLES / name).read_bytes())
    assert WebVtt().recognises(nameless) == name.endswith(".vtt")
    assert Srt().recognises(nameless) == name.endswith(".srt")


@pytest.mark.parametrize("text", ["Agenda\n10:00 --> 11:00\n", "WebVTT is a format.\n", "", "\0\1"])
def test_other_text_is_not_claimed(text):
    assert not WebVtt().recognises(source(text)) and not Srt().recognises(source(text))


UNTIDY = {
    "title": lambda text: "Weekly meeting\n3 March, 10:00\n\n" + text,
    "title with no gap": lambda text: "Weekly meeting\n" + text,
    "no header": lambda text: text.split("\n\n", 1)[1] if text.startswith("WEBVTT") else text,
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "more blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("change", UNTIDY)
@pytest.mark.parametrize("name", SUBTITLES)
def test_untidy_files_read_as_clean_ones(name, change):
    if (name, change) == ("vtt_notes_and_empty_cue.vtt", "no blank lines"):
        pytest.skip("Only a blank line tells a comment from speech.")
    text = sample(name)
    assert read(UNTIDY[change](text)).utterances == read(text).utterances


@pytest.mark.parametrize("name", ["zoom_cloud_crlf.vtt", "srt_utf8_bom.srt", "webex.vtt"])
def test_double_spacing(name):
    assert read(sample(name).replace("\n", "\n\n")).utterances == read(sample(name)).utterances


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["<v Ann>Hi.", "More.", "<v.a.b Bo>Yes."], [("Ann", "Hi. More."), ("Bo", "Yes.")]),
        (["<v Ann>Hi.</v> <v Bo>Yes.</v>"], [("Ann", "Hi."), ("Bo", "Yes.")]),
        (["<v Ann>Ann: Hi.", "<v >Bo: who?"], [("Ann", "Hi."), (None, "Bo: who?")]),
        (["[SPEAKER_00]: A.", "B.", "[SPEAKER_01]: C."],
         [("SPEAKER_00", "A."), (None, "B."), ("SPEAKER_01", "C.")]),
        (["(speaker 0) Hi.", "(speaker ?) Eh."], [("0", "Hi."), (None, "Eh.")]),
        (["- Ann: Hi.\n- Bo: Yes.", "Go on."], [("Ann", "Hi."), ("Bo", "Yes. Go on.")]),
        (["Ann:\nHi.", "Ann:\nHi.", "Bo:\nYes."], [("Ann", "Hi. Hi."), ("Bo", "Yes.")]),
        (["Ann: Hi.", "Ann: So.", "the room in the annex: Yes."],
         [("Ann", "Hi. So."), ("the room in the annex", "Yes.")]),
        (["Ann: Hi.", "Second item: Tea.", "Note: Milk.", "Bo: Yes.", "Good."],
         [("Ann", "Hi. Second item: Tea. Note: Milk."), ("Bo", "Yes. Good.")]),
        (["Speaker 1: Hi.", "So.", "Speaker 2: Yes.", "Speaker 1: No.", "B O: Oh."],
         [("Speaker 1", "Hi. So."), ("Speaker 2", "Yes."), ("Speaker 1", "No."), ("B O", "Oh.")]),
        (["[Music]", "ann: hi", "and so", "bo: yes", "ann: no", "bo: oh"],
         [(None, "[Music]"), ("ann", "hi and so"), ("bo", "yes"), ("ann", "no"), ("bo", "oh")]),
        (["林岚：早上好。", "欧阳：下一个议题：包装。"],
         [("林岚", "早上好。"), ("欧阳", "下一个议题：包装。")]),
        (['{"speakerName": "Ann", "spokenText": "a <b> c"}'], [("Ann", "a <b> c")]),
        (["{\\an8}<font color=red>a</font> <inaudible> &lt;i&gt; x < y cut&copy"],
         [(None, "a <inaudible> <i> x < y cut&copy")]),
        (["Slots:\n10:00 --> 11:00", "NOTE this", "7"],
         [(None, "Slots: 10:00 --> 11:00 NOTE this 7")]),
        (["One.\n\nTwo, after a gap."], [(None, "One. Two, after a gap.")]),
        (["<u>go</u> on", "go on", "go <u>on</u>", "<u>go</u> on"], [(None, "go on go on")]),
        (["no", "no", "no\nno", "yes"], [(None, "no no no no yes")]),
    ],
)  # fmt: skip
def test_speakers_and_text(texts, expected):
    assert turns(read(vtt(*texts))) == expected


@pytest.mark.parametrize(
    "texts",
    [
        ["Note: this is recorded."],
        ["Here is the thing: It works.", "And the catch: It is slow."],
        ["Kiln Talk: Episode four.", "Welcome back.", "Today we fire mugs."],
        ["Hello.", "Question: Why?", "Answer: Because.", "Question: How?", "Answer: So."],
        ["Hello.", "Porcelain: a clay.", "Raku: a firing.", "Porcelain: white.", "Raku: quick."],
        ["Step 1: Wedge it.", "Step 2: Throw it.", "Step 3: Dry it."],
        ["We begin.", "Maria said: No.", "Fine.", "Maria said: Yes.", "Tom Reed: A Life."],
        ["At 10:30: Lunch.", "See https://example.org: It helps."],
        ["他说：好。", "然后走了。", "她说：不。", "他说：行。", "她说：好。"],
    ],
)
def test_a_colon_in_speech_is_no_speaker(texts):
    assert turns(read(vtt(*texts))) == [(None, " ".join(texts))]


def test_teams_without_header_names_or_padding():
    transcript = read("-0:0:1.50 --> 0:0:2.5\n\nNOTE the date.\n\n0:0:3.0 --> 0:0:4.250\n\nYes.\n")
    found = [(u.text, u.start, u.end) for u in transcript.utterances]
    assert found == [("NOTE the date.", -1.05, 2.005), ("Yes.", 3, 4.25)]


def test_whisper_console_and_changing_hours():
    (utterance,) = read("[59:59.200 --> 01:00:05.200]  Hello there.\n").utterances
    assert utterance == segkit.Utterance("Hello there.", 3599.2, 3605.2)


@pytest.mark.parametrize("blank", [" \n", "\n", ""])
@pytest.mark.parametrize("flashes", [True, False])
def test_rolling_captions_as_srt(blank, flashes):
    lines = ["so we begin", "yes", "yes", "yes", "40", "and then", "and then some"]
    cues, above = [], blank
    for index, line in enumerate(lines):
        cues.append((index, index + 0.99, f"{above}{line}\n"))
        above = f"{line}\n"
        cues += [(index + 0.99, index + 1, above + blank)] * flashes
    text = "".join(
        f"{number}\n{clock(start)} --> {clock(end)}\n{body}\n".replace(".", ",")
        for number, (start, end, body) in enumerate(cues, 1)
    )
    assert words(read(text)) == " ".join(lines).split()


def test_live_stream():
    cues = [
        (50, 51, " \n \nWe<00:00:04.486><c> be</c>"),
        (51, 52, " \n \nWe be<00:00:00.015><c>gin</c>"),
        (52, 52.07, " \nWe begin\n "),
        (52.07, 53, " \nWe begin\nwith the"),
        (53, 53.07, "We begin\nwith the\n "),
        (53.07, 54, "We begin\nwith the\nro"),
        (54, 55, "We begin\nwith the\nroll<00:00:00.5><c> call.</c>"),
        (
            55,
            55.07,
            "with the\nroll call.\n \n\nWEBVTT\nX-TIMESTAMP-MAP=LOCAL:00:00:00.000,MPEGTS:0",
        ),
        (0, 2, "with the\nroll call.\nPresent."),
    ]
    transcript = read("".join(f"{clock(a)} --> {clock(b)}\n{text}\n\n" for a, b, text in cues))
    found = [(u.text, u.start, u.end) for u in transcript.utterances]
    assert found == [("We begin with the roll call.", 50, 55), ("Present.", 55.07, 57.07)]
    assert "clock restarts" in transcript.notes[0]


@pytest.mark.parametrize(
    "timing",
    [
        "00:00:05,000 -> 00:00:06,000",
        "00:00:05,000 - 00:00:06,000",
        "00:00:05,000 -->",
        "00:00:0x,000 --> 00:00:06,000",
        "00:00:05,000 --> 00:99:06,000",
        "soon --> later",
        "The timing is gone.",
    ],
)
def test_a_broken_timing_line_is_named(timing):
    with pytest.raises(segkit.InputError, match=r"talk\.txt, line 6: "):
        read(f"1\n00:00:01,000 --> 00:00:02,000\nHi.\n\n2\n{timing}\nBye.\n")


@pytest.mark.parametrize("name", ["zoom_cloud_crlf.vtt", "teams_cue_ids.vtt", "webex.vtt"])
def test_a_file_cut_in_an_id_or_timing_line_is_reported(name):
    text = sample(name)
    block = text.rindex("\n\n", 0, text.rindex(" --> ")) + 2
    for size in range(block + 1, text.index("\n", text.rindex(" --> "))):
        try:
            report = read(text[:size]).notes[0]
        except segkit.InputError as error:
            report = str(error)
        assert "truncated" in report or "before the start" in report


@pytest.mark.parametrize(("text", "cause"), [("WEBVTT\n", "no cue"), (vtt("<i></i>"), "no speech")])
def test_wordless_files(text, cause):
    with pytest.raises(segkit.InputError, match=cause):
        read(text)


def test_clock_times():
    assert [seconds(c) for c in ("1:02", "75:00", "1:02:03,5", "-0:01.25")] == [
        62,
        4500,
        3723.5,
        -1.25,
    ]
    with pytest.raises(ValueError, match="not a clock time"):
        seconds("12")


def test_random_files_keep_every_word_and_speaker():
    rng = random.Random(0)
    vocabulary = "kiln Shelf. 12 a.m. why? note: --> R&D 6:15 NOTE naïve … 7".split()
    for _ in range(300):
        style = rng.choice(["<v {}>{}</v>", "{}: {}", "[{}]: {}"])
        gap, numbered = rng.choice(["\n", "\n\n", "\n \n"]), rng.random() < 0.5
        text, expected = rng.choice(["", "WEBVTT\n\n"]), []
        for index in range(rng.randint(1, 12)):
            name = rng.choice(["Ann Lee", "bo_2", "Çelik, Su (Ops)"])
            said = rng.choices(vocabulary, k=rng.randint(1, 60))
            expected += [(name, word) for word in said]
            text += f"{index + 1}\n" * numbered + f"{clock(index)} --> {clock(index + 1.5)}\n"
            text += style.format(name, " ".join(said)) + gap
        found = [(u.speaker, word) for u in read(text).utterances for word in u.text.split()]
        assert found == expected, text


def test_damaged_files_raise_only_input_errors():
    rng = random.Random(1)
    junk = [
        "\n",
        "\n\n",
        " --> ",
        "<v ",
        ">",
        "&#0;",
        "\0",
        ":",
        "9" * 30,
        "WEBVTT\n",
        "-",
        "²",
        "{",
    ]
    texts, readable = [sample(name) for name in SUBTITLES], 0
    for _ in range(1500):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice(junk) + text[at + rng.choice([0, 1, 9, 80, 9999]) :]
        damaged = source(text)
        assert WebVtt().recognises(damaged) + Srt().recognises(damaged) <= 1
        try:
            readable += len(WebVtt().read(damaged))
        except segkit.InputError as error:
            assert str(error).startswith("talk.txt")
    assert readable > 300
