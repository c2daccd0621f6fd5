"""Times, labels and a product's own text stay out of the speech, and no speech is dropped."""

import random
import re

import pytest

import segkit
from documents import SAMPLES, read, starts, topics, turns, word_file, words

FAILING = SAMPLES / "failing"
SAID = [
    "Let us begin with the greenhouse roof.",
    "Two panes cracked during the hail last week.",
    "The glazier can come on Thursday morning.",
    "Then I will move the seedlings the day before.",
    "Next comes the budget for the autumn fair.",
    "We have nine hundred left after the tents.",
    "That should cover the band and the lights.",
    "Good, I will book them both tonight.",
]
TIMES = [3, 11, 24, 38, 52, 61, 75, 128]
CAST = ["Mirela Voss", "Tobin Achter"] * 4
TURNS = list(zip(CAST, SAID, strict=True))


def written(form):
    return "".join(
        form.format(
            i=index,
            n=name,
            a="".join(word[0] for word in name.split()),
            s=said,
            t=f"{time // 60}:{time % 60:02}",
            m=f"{time // 60:02}",
            x=f"{time % 60:02}",
        )
        for index, ((name, said), time) in enumerate(zip(TURNS, TIMES, strict=True), 1)
    )


@pytest.mark.parametrize(
    ("name", "speakers", "times"),
    [
        ("youtube_panel_glued.txt", [None] * 8, TIMES),
        ("teams_recap_pasted.txt", CAST, TIMES),
        ("premiere.txt", ["Speaker 1", "Speaker 2"] * 4, TIMES),
        ("turboscribe_speakers.txt", ["Speaker 1", "Speaker 2"] * 4, TIMES),
        ("meet_classic.txt", CAST, [300, 600]),
        ("fathom_action_items.txt", [f"{name} (Larch Lane)" for name in CAST], TIMES),
    ],
)
def test_exports(name, speakers, times):
    text = (FAILING / name).read_text("utf-8")
    for content in (text, text.replace("\n", "\n\n"), word_file(*text.split("\n"))):
        transcript = read(content)
        said = [(u.speaker, u.text) for u in transcript.utterances]
        assert (said, starts(transcript)) == (list(zip(speakers, SAID, strict=True)), times)


@pytest.mark.parametrize(
    ("name", "speakers"),
    [
        ("numbered_turns.txt", ("Odile", "Tobiah")),
        ("dated_lines.txt", ("Odile", "Tobiah")),
        ("speaker_subject.txt", ("Interviewer", "Subject")),
        ("tags_and_a_link.txt", ("Ann", "Bob")),
    ],
)
def test_typed_turns(name, speakers):
    transcript = segkit.read(FAILING / name)
    typed = [line.partition(": ")[2] for line in (FAILING / name).read_text().splitlines()]
    assert (transcript.speakers, [u.text for u in transcript.utterances]) == (speakers, typed)
    assert starts(transcript) == ([0, 5, 10, 15, 20, 25] if "dated" in name else [])


@pytest.mark.parametrize(
    "form",
    [
        "{n}\n{t}\n{s}\n",
        "{n}\n{t}\n{s}\n\n",
        "{a}\n{n}\n{t}\n{s}\n",
        "{a}\n\n{n} {t}\n{s}\n",
        "{a}\n{n}  {t}\n{s}\n\n",
        "{t}\n{n}\n{s}\n",
        "@{t} - {n}\n{s}\n\n",
        "{n}{t}\n{s}\n",
        "{n}\n{t} | {s}\n",
        "{i}\n{t}\n{n}: {s}\n\n",
        "{t} | {n}\n{s}\n\n",
        "{n} | {t}\n{s}\n",
        "[{n}] ({t})\n{s}\n",
        "[{n}] [{t}] {s}\n",
        "[00:{m}:{x}.000] - {n}\n{s}\n\n",
        "00;{m};{x};00 - 00;{m};{x};20\n{n}\n{s}\n\n",
        "[00:{m}:{x}:00 - 00:{m}:{x}:20]\n{n}\n {s}\n\n",
        "[00:{m}:{x}:00] {n}: {s}\n",
        "{i}. [{t}] {n}: {s}\n",
        "{i}) {n} ({t}): {s}\n",
        "{i}\t{t} {n}: {s}\n",
    ],
)
def test_ways_to_lay_out_a_turn(form):
    transcript = read(written(form))
    assert (turns(transcript), starts(transcript)) == (TURNS, TIMES)


@pytest.mark.parametrize(
    "form",
    [
        "2027-01-02 14:{m}:{x} {n}: {s}\n",
        "2027-01-02T14:{m}:{x}Z {n}: {s}\n",
        "[2027-01-02T14:{m}:{x}.000+01:00] {n}: {s}\n",
        "Jan 2, 2027 2:{m}:{x} PM {n}: {s}\n",
        "[2027-01-02 14:{m}:{x} UTC] {n}: {s}\n",
        "[02.01.2027, 14:{m}:{x}] {n}: {s}\n",
        "1/2/27, 2:{m}:{x} PM - {n}: {s}\n",
        "{n} (2027/01/02 14:{m}:{x}): {s}\n",
        "{n} 2027-01-02 14:{m}:{x}\n{s}\n\n",
        "[{n}] 2027-01-02 14:{m}:{x}\n{s}\n\n",
        "[2027-01-02 14:{m}:{x}] {n}\n{s}\n",
    ],
)
def test_dated_turns_count_from_the_first(form):
    transcript = read(written(form))
    assert (turns(transcript), starts(transcript)) == (TURNS, [time - 3 for time in TIMES])


@pytest.mark.parametrize(
    "number",
    [
        "{i}. ",
        "{i}) ",
        "({i}) ",
        "[{i}] ",
        "00{i}  ",
        "{i}\t",
        "#{i} ",
        "{i}.",
        "{i}: ",
        "T{i} ",
        "{i}\n",
    ],
)
def test_numbered_turns(number):
    assert turns(read(written(number + "{n}: {s}\n"))) == TURNS


@pytest.mark.parametrize("date", ["2027-01-02 14:00:00", "Jan 2, 2027 2:00 PM"])
def test_a_date_above_the_turns_is_not_their_time(date):
    assert starts(read(f"{date}\n\n" + written("[{t}] {n}: {s}\n"))) == TIMES
    assert starts(read(f"{date}\n\n" + written("{n}: {s}\n"))) == []


def test_the_buttons_of_a_panel_are_left_out():
    panel = (FAILING / "youtube_panel_glued.txt").read_text()
    for text in (panel, panel.partition("\n")[2], re.sub(r"Chapter \d: ", "", panel)):
        transcript = read(f"Transcript\nSearch transcript\n{text}Sync to video time")
        assert [u.text for u in transcript.utterances] == SAID


@pytest.mark.parametrize("form", ["{}: {}\n", "{}\n{}\n\n"])
def test_a_subject_speaks(form):
    spoken = list(zip(["Interviewer", "Subject"] * 4, SAID, strict=True))
    assert turns(read("".join(form.format(*turn) for turn in spoken))) == spoken


@pytest.mark.parametrize("form", ["{t} - {n}\n{s}\n", "{t}\n{n}\n{s}\n\n", "{n}\n{t}\n{s}\n"])
def test_a_short_answer_is_not_a_name(form):
    text = written(form).replace(SAID[1], "Sure").replace(SAID[4], "Sure")
    assert turns(read(text)) == [(n, "Sure" if s in SAID[1:5:3] else s) for n, s in TURNS]


def test_captions_without_names_pass_midnight():
    transcript = read(written("23:{m}:{x} {s}\n").replace("23:00", "23:59").replace("23:0", "00:0"))
    assert [u.text for u in transcript.utterances] == SAID and starts(transcript)[-1] == 185


def test_a_heading_without_speech_is_counted():
    transcript = read("## Roof\nAnn: One.\n## The fair\n## Budget\nBo: Two.\nAnn: Three.")
    assert topics(transcript) == [("Roof", 0), ("Budget", 1)]
    assert transcript.notes == ("left out 2 words of headings that open no topic ('The fair')",)


def test_numbers_that_are_said_stay():
    text = "1. Roof: It leaks.\n2. Budget: It is short.\n3. Fair: It is soon."
    assert words(read(text, "text:speakers=false")) == text.split()
    assert turns(read("Ann: Count.\n1 roof\n2 doors\nBo: Yes.\nAnn: Good."))[0][1].count(" ") == 4


@pytest.mark.parametrize("form", ["({t}) {s} ", "[{t}] {s} ", "{t}{s}\n"])
def test_times_within_a_paragraph(form):
    notice = "(Transkribiert von TurboScribe.ai. Upgrade auf Unbegrenzt.)"
    transcript = read(f"{notice}\n\n{written(form)}\n\n{notice}")
    assert ([u.text for u in transcript.utterances], starts(transcript)) == (SAID, TIMES)
    assert "12 words" in transcript.notes[0]


def russian(number, one, few, many):
    last = 0 if number // 10 == 1 else number % 10
    return one if last == 1 else few if 1 < last < 5 else many


UNITS = {
    "en": lambda n, unit: f"{n} {['second', 'minute', 'hour'][unit]}{'s' * (n != 1)}",
    "de": lambda n, unit: f"{n} {['Sekunde', 'Minute', 'Stunde'][unit]}{'n' * (n != 1)}",
    "es": lambda n, unit: f"{n} {['segundo', 'minuto', 'hora'][unit]}{'s' * (n != 1)}",
    "ja": lambda n, unit: f"{n} {['秒', '分', '時間'][unit]}",
    "zh": lambda n, unit: f"{n}{['秒钟', '分钟', '小时'][unit]}",
    "ru": lambda n, unit: (
        f"{n} {['секунд', 'минут', 'час'][unit]}"
        + russian(n, *(["", "а", "ов"] if unit == 2 else ["а", "ы", ""]))
    ),
}


def in_words(time, language, joint, least=0):
    fields = [(time // 3600, 2), (time // 60 % 60, 1), (time % 60, 0)]
    said = [UNITS[language](n, unit) for n, unit in fields if n or (unit < least and time < 60)]
    return joint.join(said) or UNITS[language](0, 0)


@pytest.mark.parametrize("form", ["{t}{d}{s}\n", "{t}\n{d}\n{s}\n", "{t} {d} {s}\n"])
@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize(
    ("language", "joint"),
    [("en", ", "), ("de", ", "), ("es", " y "), ("ja", " "), ("zh", ""), ("ru", " ")],
)
def test_the_panel_of_youtube_in_any_language(language, joint, case, form):
    times = range(0, 4000, 7)
    said = [case(speech) for speech in random.Random(1).choices(SAID, k=len(times))]
    text = "".join(
        form.format(t=segkit.clock(time), d=in_words(time, language, joint), s=speech)
        for time, speech in zip(times, said, strict=True)
    )
    transcript = read(text)
    assert words(transcript) == " ".join(said).split()
    assert starts(transcript) == list(times)


def test_chapters_in_the_panel_of_youtube_are_topics():
    assert topics(segkit.read(FAILING / "youtube_panel_glued.txt")) == [("Roof", 0), ("Fair", 4)]
    lines = [f"0:{10 + index}\nwe talk of the roof." for index in range(12)]
    transcript = read("\n".join(["Roof", *lines[:6], "The fair", *lines[6:]]))
    assert topics(transcript) == [("Roof", 0), ("The fair", 6)]


@pytest.mark.parametrize("cast", [CAST, ["Speaker 1", "Speaker 2"], ["Voss, Mirela", "林晓岚"]])
@pytest.mark.parametrize("language", UNITS)
def test_the_panel_of_teams_in_any_language(language, cast):
    times, lines = [3, 9, 60, 64, 120, 3599, 3600, 3725], ["KI-Inhalte können fehlerhaft sein"]
    for index, (time, said) in enumerate(zip(times, SAID, strict=True)):
        name, duration = cast[index // 2 % 2], in_words(time, language, " ", least=2)
        if not index % 2:
            lines += [name[0], "", name, duration + segkit.clock(time)]
        lines += [f"{name} {duration}", said]
    transcript = read("\n".join([*lines, f"{cast[0]} hat die Transkription beendet"]))
    assert turns(transcript) == [(cast[i % 2], " ".join(SAID[2 * i : 2 * i + 2])) for i in range(4)]
    assert starts(transcript) == times


def test_speech_goes_on_after_a_link_of_fathom():
    link = "\n  SCREEN SHARING: Tobin shares - WATCH: https://example.com/a?timestamp=9.9  The"
    transcript = read(written("{t} - {n}\n  {s}\n\n").replace("during the", f"during{link}"))
    assert words(transcript) == " ".join(SAID).replace("during the", "during The").split()
    assert "7 words" in transcript.notes[0]


def test_the_plain_layout_of_meet_in_another_language():
    head = "Garten - Transkript\nTeilnehmer\nMirela Voss, Tobin Achter\nTranskript\n"
    head += "Dieses Transkript wurde automatisch erstellt. Es kann Fehler enthalten.\n"
    text = head + written("{n}: {s}\n") + "Besprechung nach 00:04:12 beendet 👋"
    assert turns(read(text)) == TURNS


def test_a_field_above_a_speaker_of_the_same_name():
    transcript = read("Subject: Kilns\n\n" + (FAILING / "speaker_subject.txt").read_text())
    assert transcript.speakers == ("Interviewer", "Subject") and "Kilns" in transcript.notes[0]


def test_an_opening_talk_without_a_name():
    assert len(words(segkit.read(FAILING / "talk_then_questions.md"))) == 1833
    talk, questions = " ".join(SAID), written("{n}: {s}\n") * 3
    for head in ("Garden\n", "# Garden\nDate: 4 May\n", "# Garden\n## Agenda\n- Roof\n- Fair\n"):
        for spelling in (talk, "\n".join(SAID), "\n\n".join(SAID)):
            assert turns(read(f"{head}\n{spelling}\n\n{questions}"))[0] == (None, talk)
    summed_up = read(f"# Garden\n\n## Summary\n\n{talk}\n\n{questions}")
    assert turns(summed_up)[0] == TURNS[0] and "64 words" in summed_up.notes[0]


def test_tags_that_are_talked_about_stay_in_markdown():
    said = "Put a <div> and </div> round the <span>, use `<br>` and no <p> here."
    transcript = read(f"**Ann:** {said}<br>\n**Bo:** <i>Yes</i>, <b>that</b>.")
    assert turns(transcript) == [("Ann", said.replace("`", "")), ("Bo", "Yes, that.")]


@pytest.mark.parametrize(
    "form",
    [
        "00:{m}:{x}\t{n}:\t{s}\n",
        "14:{m}:{x}\t From  {n} : {s}\n",
        "14:{m}:{x} From {n} to Everyone : {s}\r\n",
        "14:{m}:{x}\t From  {n}  to  Bo(Privately) : {s}\n",
        "14:{m}:{x} From {n} To Everyone:\n\t{s}\n",
        "2027-01-02 14:{m}:{x} From {n} to Everyone:\n\t{s}\n\n",
        "14:{m}:{x} Von {n} an Alle:\n\t{s}\n",
        "14:{m}:{x} De {n} à Tout le monde:\n\t{s}\n",
    ],
)
def test_the_chat_of_zoom_is_no_meeting(form, tmp_path):
    (tmp_path / "chat.txt").write_text(written(form), "utf-8")
    with pytest.raises(segkit.NotATranscript, match="chat of a Zoom meeting"):
        segkit.read(tmp_path / "chat.txt")
    (tmp_path / "talk.txt").write_text(written("14:{m}:{x} De Vries: {s}\n"), "utf-8")
    with pytest.warns(UserWarning, match="chat of a Zoom meeting"):
        assert [transcript.id for transcript in segkit.read_corpus(tmp_path)] == ["talk"]


def test_a_table_of_topics_is_refused(cli, example):
    with pytest.raises(segkit.NotATranscript, match="segkit wrote"):
        read(cli("segment", example).out)
