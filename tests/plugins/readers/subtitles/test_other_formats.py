import sys
from pathlib import Path
from subprocess import run

import pytest

import segkit

FAILING = Path(__file__).parents[3] / "samples" / "failing"
ASS = "[Script Info]\n\n[Events]\n"


def read(text):
    return segkit.read(segkit.Source.from_bytes(text.encode(), "talk"))


def rows(text):
    return [(u.start, u.end, u.speaker, u.text) for u in read(text).utterances]


@pytest.mark.parametrize(
    ("name", "speakers"),
    [
        ("aegisub.ass", ("Mirela Voss", "Tobin Achter")),
        ("apple_podcasts.ttml", ("SPEAKER_1", "SPEAKER_2")),
        ("youtube_timedtext.xml", ()),
        ("whisperx.aud", ("SPEAKER_01", "SPEAKER_02")),
    ],
)
def test_samples_agree_with_the_same_talk_in_srt(name, speakers):
    expected = segkit.read(FAILING / "whisper_cpp_backward_cue.srt").utterances
    transcript = read((FAILING / name).read_text("utf-8"))
    assert [(int(u.start), u.text) for u in transcript.utterances] == [
        (u.start, u.text) for u in expected
    ]
    assert transcript.speakers == speakers


def test_ass_counts_its_comments_and_skips_drawings():
    events = [
        r"Dialogue: 0,0:00:01.00,0:00:02.50,X,,0,0,0,,Ann: Well,\hyes{check it}.",
        r"Dialogue: 0,0:00:02.00,0:00:03.00,X,,0,0,0,,{\p1}m 0 0 l 9 9{\p0}",
        "Comment: 0,0:00:02.00,0:00:03.00,X,,0,0,0,,cut this",
        "Dialogue: Marked=0,0:00:03.00,0:00:04.00,X,,0,0,0,,Bo: No.",
    ]
    text = ASS + "\n".join(events)
    assert rows(text) == [(1, 2.5, "Ann", "Well, yes."), (3, 4, "Bo", "No.")]
    assert "left out 4 words of comments" in read(text).notes[0]


@pytest.mark.parametrize("event", ["0,0:00:01.00,0:0", "0,soon,0:00:02.00,X,,0,0,0,,Hi."])
def test_a_broken_ass_event_is_named(event):
    with pytest.raises(segkit.InputError, match="line 4: the event"):
        read(f"{ASS}Dialogue: {event}")


def test_ttml_times_agents_and_spans():
    text = """<?xml version="1.0" encoding="utf-16"?>
    <tt xmlns="http://www.w3.org/2006/10/ttaf1" xmlns:m="m" m:frameRate="25" m:tickRate="1000">
    <head><m:agent xml:id="a"><m:name>Zoë Lee</m:name></m:agent></head>
    <body><div begin="1m"><div m:agent="a">
      <p begin="00:00:01:05" dur="50f">A <span>&lt;div&gt;</span><br/>he<span>re</span>.</p></div>
      <p begin="4000t" end="6s" m:agent="b"><span m:unit="word">Quite</span><span
        m:unit="word">so.</span></p>
    </div></body></tt>"""
    assert rows(text) == [(61.2, 63.2, "Zoë Lee", "A <div> here."), (64, 66, "b", "Quite so.")]


@pytest.mark.parametrize("value", ['"hidden"', 'SYSTEM "{}"'])
@pytest.mark.parametrize(
    "body",
    ['<tt><p begin="1s">&x;</p></tt>', '<transcript><text start="1">&x;</text></transcript>'],
)
def test_entities_are_refused(tmp_path, value, body):
    (tmp_path / "other.txt").write_text("hidden")
    with pytest.raises(segkit.InputError, match="entities"):
        read(f"<!DOCTYPE tt [<!ENTITY x {value.format((tmp_path / 'other.txt').as_uri())}>]>{body}")


def test_timedtext_is_escaped_twice():
    text = '<transcript><text start="1.5" dur="2">It&amp;#39;s R&amp;amp;D.</text></transcript>'
    assert rows(text) == [(1.5, 3.5, None, "It's R&D.")]


@pytest.mark.parametrize(
    "speech",
    [
        "Put a <div> around it.",
        "Use a <span>, or a <b> tag, or <em>.",
        "<span> is inline, and </p> or </span2> ends it.",
        "Then type </font> to close it.",
        "If a < b and c > d.",
    ],
)
def test_a_spoken_tag_is_speech(speech):
    cue = "WEBVTT\n\n00:01.000 --> 00:04.000\n"
    assert rows(cue + speech)[0][3] == rows(f"{cue}<i>{speech}</i>")[0][3] == speech
    assert rows(f"Speaker\tText\nAnn\t{speech}")[0][3] == speech


def test_text_above_the_first_cue_is_counted_in_words():
    notes = read("Our roof call\nin May\n\n1\n00:00:01,000 --> 00:00:02,000\nHi.\n").notes
    assert "left out 5 words" in notes[0]


def test_other_subtitles_need_neither_pysubs2_nor_lxml():
    code = (
        "import segkit, sys; segkit.read(sys.argv[1]); print({'pysubs2', 'lxml'} & {*sys.modules})"
    )
    done = run([sys.executable, "-c", code, FAILING / "joined.csv"], capture_output=True, text=True)
    assert done.stdout == "set()\n"
