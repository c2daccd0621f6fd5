"""Transcripts as people type them, and prose."""

import pytest

from documents import read, starts, topics, turns, word_file, words

TURNS = [
    ("Ann Lee", "We start with the roof."),
    ("Bo", "It leaks: the moss is back."),
    ("Ann Lee", "10:30 suits the roofer."),
    ("Cy", "Good."),
]
DIALOGUE = "".join(f"{name}: {said}\n" for name, said in TURNS)


def typed(form, gap):
    return gap.join(form.format(n=n, s=s, t=f"00:0{i}:05") for i, (n, s) in enumerate(TURNS))


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "form",
    [
        *[
            "{n}: {s}",
            "{n}:\t{s}",
            "{n} : {s}",
            "{n}：{s}",
            "{n}:\n{s}",
            "  {n}:  {s}  ",
            "{n}:{s}",
        ],
        *["**{n}**: {s}", "**{n}:** {s}", "__{n}__: {s}", "*{n}*: {s}", "<b>{n}:</b> {s}"],
        *["**{n}**\n* {s}", "**{n}**\n\n{s}", "- {n}: {s}", "> **{n}:** {s}", ">> {n}: {s}"],
        *["[{n}]: {s}", "[{n}] {s}", "{n}:\xa0{s}", "1. **{n}**: {s}"],
    ],
)
def test_ways_to_name_a_speaker(form, gap):
    transcript = read(typed(form, gap))
    assert turns(transcript) == TURNS
    assert not transcript.notes and not transcript.references
    assert all(u.start is None for u in transcript.utterances)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "form",
    [
        *["[{t}] {n}: {s}", "({t}) {n}: {s}", "{t} {n}: {s}", "{t} - {n}: {s}", "{t}\t{n}: {s}"],
        *["{n} [{t}]: {s}", "{n} ({t}): {s}", "{n} ({t}):\n{s}", "{n}: [{t}] {s}", "{n} {t}: {s}"],
        *["{n}: ({t})\n{s}", "{n} {t}\n{s}", "{n} - {t}\n{s}", "{t} {n}\n{s}", "{t}\n{n}: {s}"],
        *["[{n} {t}] {s}", "**{n}** ({t}): {s}", "**[{t}] {n}:** {s}", "**{n}**  {t}\n{s}"],
        *["[{t} - {t}] {n}: {s}", "[{t}](https://example.org/?t=5) {n}: {s}", "{n} [{t}]\n{s}"],
        *["### {n} ({t})\n{s}", "{t}: {n}: {s}", "{n}: {t}\n{s}"],
    ],
)
def test_ways_to_give_a_time(form, gap):
    transcript = read(typed(form, gap))
    assert (turns(transcript), starts(transcript)) == (TURNS, [5, 65, 125, 185])
    assert not transcript.notes and not transcript.references


@pytest.mark.parametrize("form", ["[{t}] {s}", "{t} {s}", "{t}\n{s}", "{s} [{t}]"])
def test_times_without_names(form):
    transcript = read(typed(form, "\n"))
    assert turns(transcript) == [(None, " ".join(said for _, said in TURNS))]
    assert starts(transcript)[:3] == [5, 65, 125]


def test_times_of_day_count_from_the_first():
    assert starts(read("[11:59 AM] Ann: One.\n[12:01 PM] Bo: Two.\n[1:00 pm] Ann: Six.")) == [
        0,
        120,
        3660,
    ]


def test_a_mistyped_time_moves_no_word():
    transcript = read(typed("[{t}] {n}: {s}", "\n").replace("00:01:05", "10:01:05"))
    assert (turns(transcript), starts(transcript)) == (TURNS, [5, 125, 185])
    assert "10:01:05" in transcript.notes[0]


@pytest.mark.parametrize(
    "more",
    [
        "and there is one thing to keep in mind: gates open early.",
        "Note: it is slippery.",
        "7:30 is when it opens.",
        "We meet at 7:30",
        "Lunch 12:30",
        "See https://example.org/a_b_c for more.",
        "[inaudible 00:03:10] and so on.",
        "It is 2*3*4, f***ing s***, a <inaudible> b.",
        "# of tiles is 40.",
        "10:30",
    ],
)
@pytest.mark.parametrize("form", ["{n}: {s}", "**{n}**: {s}", "[{t}] {n}: {s}"])
def test_a_line_without_a_name_continues_the_turn(more, form):
    transcript = read(f"{typed(form, chr(10))}\n{more}\n")
    assert turns(transcript) == [*TURNS[:3], ("Cy", f"Good. {more}")]


@pytest.mark.parametrize(
    "speakers",
    [
        "Q A Q A",
        "You Them You Them",
        "ann bo ann cy",
        "ANN BO CY",
        "1 2 1 3",
        "Question Answer " * 2,
    ],
)
def test_kinds_of_name(speakers):
    transcript = read("".join(f"{name}: Is it so?\n" for name in speakers.split()))
    assert turns(transcript) == [(name, "Is it so?") for name in speakers.split()]


def test_plain_names_on_their_own_lines():
    assert turns(read("\n\n".join(f"{name}\n{said}" for name, said in TURNS))) == TURNS


def test_unpunctuated_turns():
    expected = [("Ann", "hi all"), ("Bo", "room 4"), ("Cy", "ok")]
    assert turns(read("Ann: hi all\nBo: room 4\nCy: ok")) == expected


@pytest.mark.parametrize(
    "above",
    [
        "Roof meeting\n",
        "Roof meeting\n------------\n\n",
        "Roofs: An Overview\n\n",
        "Date: 4 March 2025\nTime: 10:00\nAttendees: Ann Lee, Bo, Cy\nRoom: 4B\nChair: Ann Lee\n\n",
        "Roof meeting\n\nAgenda\n10:00 Welcome\n10:15 Roof\n10:45 Close\n\n",
        "Agenda:\n- Roof\n- Budget\n\n",
        "# Roof meeting\n\nThese notes were typed later. They may hold errors.\n\n",
        "# Roof\n#### Notes: Cy\n\n| No | Item |\n| --- | --- |\n| 1 | Roof |\n| 2 | Budget\n\n",
        "# Roof\n\n## Summary\n\nBudget: It was agreed.\n\n## Transcript\n\n",
        "## Action items\n\n- Bo: Call the roofer.\n\n",
        "---\ntitle: Roof\ntags:\n  - roof\n---\n\n<!-- typed\nby Cy -->\n",
    ],
)
def test_what_stands_above_the_transcript_is_noted(above):
    transcript = read(above + DIALOGUE)
    assert turns(transcript) == TURNS and not transcript.references
    assert not starts(transcript) and "left out" in transcript.notes[0]


@pytest.mark.parametrize(
    "below",
    ["## Attendees\n* Ann Lee\n* Bo", "## Action items\n- Bo: Call the roofer.", "Links:\n- a.org"],
)
def test_what_stands_below_the_transcript_is_noted(below):
    transcript = read(f"{DIALOGUE}\n{below}\n")
    assert turns(transcript) == TURNS and "below the transcript" in transcript.notes[0]


def test_speech_before_the_first_name_and_after_the_last_stays():
    transcript = read(f"Okay, we are recording.\n\n{DIALOGUE}\n## Close\n\nSo we agree. Thanks.")
    assert turns(transcript)[0] == (None, "Okay, we are recording.")
    assert turns(transcript)[-1] == ("Cy", "Good. So we agree. Thanks.")


def test_a_chat_message_does_not_take_over_the_turn():
    transcript = read(f"{DIALOGUE}\n- Bo: A link.\n\nAnd so we end.")
    assert turns(transcript)[-2:] == [("Bo", "A link."), ("Cy", "And so we end.")]


def test_headings_are_topics_in_markdown_and_word():
    blocks = [
        ("Weekly", "Title"),
        ("Roof", "Heading 1"),
        "**Ann:** One. Two",
        ("Moss", "Heading 2"),
    ]
    blocks += ["Three.", ("Budget (2:50)", "Heading 1"), "**Bo:** Four.", "**Ann:** Five."]
    marks = {"Title": "#", "Heading 1": "##", "Heading 2": "###"}
    markdown = "\n\n".join(b if isinstance(b, str) else f"{marks[b[1]]} {b[0]}" for b in blocks)
    for transcript in (read(markdown), read(word_file(*blocks))):
        assert turns(transcript) == [("Ann", "One. Two Three."), ("Bo", "Four."), ("Ann", "Five.")]
        assert topics(transcript) == [("Roof", 0), ("Budget", 3)]
        assert topics(transcript, "all") == [("Roof", 0), ("Moss", 2), ("Budget", 3)]


@pytest.mark.parametrize("form", ["# {}", "## {} ##", "**{}**", "{}\n---"])
@pytest.mark.parametrize("name", ["", "Ann: "])
def test_kinds_of_heading(form, name):
    text = "\n\n".join([form.format("Roof"), f"{name}One.", form.format("Agenda"), f"{name}Two."])
    assert topics(read(text)) == [("Roof", 0), ("Agenda", 1)]


def test_a_transcript_in_a_table():
    rows = [["Time", "Speaker", "Text"], *([f"0:0{i}", n, s] for i, (n, s) in enumerate(TURNS))]
    markdown = "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["-"] * 3, *rows[1:]])
    for transcript in (read(markdown), read(word_file(rows))):
        assert (turns(transcript), starts(transcript)) == (TURNS, [0, 1, 2, 3])


@pytest.mark.parametrize(
    "text",
    [
        "Hello",
        "so we met\n\nand then we left\n\nand that was it",
        "It leaks, and\nmoss is back.\n\nNote: it is slippery.\n\nParis: A city. It is far.",
        "We met at\n10:30 and left at\n11:45 or so. It was fine.\nWe will meet\nagain in May.",
        "Yes, we did.\nNo, they did not.\nWell, perhaps.\n",
        "[Music] Hello there.\n[Applause] Thanks.",
        "It rained;\nwe stayed in.",
        "<inaudible> so we began.",
        "ID3 tags name the song.",
        "大家好,我们开始。\n好的,请说。",
    ],
)
def test_prose_keeps_every_word(text):
    transcript = read(text)
    assert words(transcript) == text.split()
    assert not transcript.speakers and not starts(transcript) and not transcript.notes


def test_markdown_in_prose():
    text = "# Roof\n\nIt *leaks* **a _lot_**, see [this](https://a.org/(b)) "
    text += "&amp; `that`\\!<br>\n\n- one\n- two"
    assert [u.text for u in read(text).utterances] == [
        "It leaks a lot, see this & that!",
        "one",
        "two",
    ]


def test_names_can_be_left_in_the_text():
    assert words(read(DIALOGUE, "text:speakers=false")) == DIALOGUE.split()
