import csv
import io
import random

import pytest

import segkit

FIRST, SECOND = "The kiln cracked a shelf again.", "Then we log the next firing."


def read(*lines, name="talk", reader=None):
    return segkit.read(segkit.Source.from_bytes("\n".join(lines).encode(), name), reader=reader)


def said(*lines):
    return [(u.speaker, u.text) for u in read(*lines).utterances]


@pytest.mark.parametrize(
    ("header", "first", "second", "expected"),
    [
        ("start;end", "0;2640", "2900;5000", [0, 2.64, 2.9, 5]),
        ("START;END", "0;2", "3;5", [0, 2, 3, 5]),
        ("Start;End", "0.0;2640.0", "2900.0;5000.0", [0, 2.64, 2.9, 5]),
        ("Start;Ende", "0,5;2,64", "2,9;5", [0.5, 2.64, 2.9, 5]),
        ("Start;End", "640;2.640", "2.900;5.000", [0.64, 2.64, 2.9, 5]),
        ("Start;End", "0;2.640", "2.900;5", [0, 2.64, 2.9, 5]),
        ("Start;End", "998;1,001", "1,002;1,004.5", [998, 1001, 1002, 1004.5]),
        ("start_ms;endMs", "0;2 640", "2,900;5000", [0, 2.64, 2.9, 5]),
        ("Start (min);End (min)", "0;0.5", "1;2", [0, 30, 60, 120]),
        ("Start Time;Duration", "0:01;2.5", "1:00:03,5;2", [1, 3.5, 3603.5, 3605.5]),
        ("From;To", "00:00:01:05;00:00:03:00", "00:00:04:00;00:00:06:00", [1.2, 3, 4, 6]),
        ("Start;End", "11:59:58 PM;12:00:01 AM", "12:00:02 AM;", [0, 3, 4, None]),
        ("Start;End", "23:59:58;00:00:01", "00:00:02;00:00:04", [0, 3, 4, 6]),
        ("Start;End", "2024-05-01T10:00:00Z;", "2024-05-01 10:00:04;", [0, None, 4, None]),
        ("Start;End", "1.5s;3000 ms", "4 s;6s", [1.5, 3, 4, 6]),
    ],
)
def test_times(header, first, second, expected):
    meeting = read(f"{header};Text", f"{first};{FIRST}", f"{second};{SECOND}")
    assert [time for u in meeting.utterances for time in (u.start, u.end)] == expected


def test_a_doubtful_unit_can_be_stated():
    lines = ["Start,End,Text", f"0,264,{FIRST}", f"290,500,{SECOND}"]
    with pytest.raises(segkit.InputError, match=r"line 3: cannot tell .*290.*csv:unit=s"):
        read(*lines)
    assert read(*lines, reader="csv:unit=s").utterances[1].start == 290


def test_hours_and_minutes_are_not_taken_for_minutes_and_seconds():
    lines = ["Time,Text", f"10:00,{FIRST * 30}", f"10:01,{SECOND}"]
    for reader in (None, "csv:unit=min"):
        assert read(*lines, reader=reader).utterances[-1].start == 60


def test_quotation_marks():
    whisper = [
        "start\tend\ttext",
        '0\t1000\t"Borrow one."',
        '1000\t2000\t"Log it,',
        '2000\t3000\tplease."',
    ]
    assert [text for _, text in said(*whisper)] == ['"Borrow one."', '"Log it, please."']
    assert said("Speaker\tText", 'A\t"Say ""no"",', 'twice."') == [("A", 'Say "no", twice.')]
    resaved = ["start\tend\ttext", '0\t1000\t"Well, yes."', '1000\t2000\t"Oh, no."']
    assert [text for _, text in said(*resaved)] == ["Well, yes.", "Oh, no."]
    for quote in ('""', '\\"'):
        row = f'0,1000,?," Say {quote}no{quote} now."'
        assert said("start,end,speaker,text", row) == [(None, 'Say "no" now.')]


def test_as_people_type_it():
    expected = [("A", "Well, yes."), ("A", "No.")]
    assert said("Speaker,Text", "A,Well, yes.", ",No.") == expected
    assert said("```csv", "Speaker,Text", "A,Well, yes.", ",No.", "```", "") == expected
    assert said("Speaker, Text", 'A, "Well, yes."', "A, No.") == expected


def test_what_is_left_out_is_noted():
    meeting = read("sep=;", "Weekly call;;", ";;", "Who;Text;Mood", "A;Yes.;calm", "Who;Text;Mood")
    assert len(meeting) == 1
    assert [
        key in note for key, note in zip(["Weekly", "Mood", "repeat"], meeting.notes, strict=True)
    ] == [True] * 3


def test_the_text_column_can_be_named():
    lines = ["Speaker,Answer", "A,Yes."]
    with pytest.raises(segkit.InputError, match=r"Answer.*csv:text=NAME"):
        read(*lines, name="talk.csv")
    assert read(*lines, reader="csv:text=answer").utterances[0].text == "Yes."


@pytest.mark.parametrize(
    "rows",
    [
        ["Kiln,One. Two", ",three", "Stall,four. Five."],
        ["Kiln,One. Two", "Kiln,three", "Stall,four. Five."],
        ["Kiln", ",One. Two three", "Stall,", ",four. Five."],
    ],
)
def test_a_topic_column_is_the_reference(rows):
    segments = read("Topic,Text", *rows).references["top"].segments
    assert [(s.title, s.start_index, s.end_index) for s in segments] == [
        ("Kiln", 0, 2),
        ("Stall", 2, 4),
    ]


def test_subtopics_in_unsorted_rows():
    meeting = read("Time,Topic,Sub-topic,Text", "0:09,B,,Three.", "0:01,A,x,One.", "0:05,A,y,Two.")
    assert meeting.references["top"].boundaries == (2,)
    assert meeting.references["all"].boundaries == (1, 2)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["start,end,text", "0,1,a", "soon,2,b"], 'line 3: "start" is not a number'),
        (["start,end,text", "0,1,a", "1,2"], "line 3: the row ends before its text"),
        (["start,end,text", '0,1,"a'], "line 2: a quotation mark"),
        (["start,end,text", '0,1,"a', '1,2,b"'], "line 2: a quotation mark"),
        (["start,end,text", "0,5,1,5,a"], "line 2: the row has 5 cells"),
        (["text,speaker", "Well, yes,A"], "line 2: the row has 3 cells"),
        (["start,text,Text", "0,a,b"], "two columns"),
        (["start,end,text"], "holds no speech"),
        (["0.0\t1.5\tOne", "1.5\t3.0\tTwo"], "no header row"),
        (["topic,start,end,title,keywords", "1,0,9,Kiln,kiln"], "table of topics"),
    ],
)
def test_bad_tables_are_named(lines, cause):
    with pytest.raises(segkit.InputError, match=f"^talk.*{cause}"):
        read(*lines)


def test_prose_is_not_claimed():
    assert len(read("We need three things.", "Name, time, text", "That is all.")) >= 2


def random_table(rng):
    vocabulary = ["kiln", "shelf,", '"probe"', "7,5", "a;b", "Grüße.", "text", "it's", "so\nthen"]
    records = [
        {"Start": 4 * i + 0.5, "End": 4 * i + 4, "Speaker": rng.choice(["A", "B, C"])}
        | {"Text": " ".join(rng.choices(vocabulary, k=rng.randint(3, 12)))}
        for i in range(rng.randint(1, 8))
    ]
    stream, names = io.StringIO(), rng.sample(list(records[0]), 4)
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(stream, delimiter=rng.choice(",;\t"), quoting=quoting)
    writer.writerows([["Weekly call", "", "", ""], []][: rng.randint(0, 2)])
    writer.writerow(map(rng.choice([str.lower, str.upper, str]), names))
    for record in records:
        writer.writerows([[record[name] for name in names], [""] * 4][: rng.randint(1, 2)])
    return stream.getvalue(), records


def test_any_saved_table_gives_its_words():
    rng = random.Random(0)
    for _ in range(300):
        text, records = random_table(rng)
        utterances = read(text).utterances
        assert [(u.speaker, word) for u in utterances for word in u.text.split()] == [
            (record["Speaker"], word) for record in records for word in record["Text"].split()
        ]
        assert (utterances[0].start, utterances[-1].end) == (0.5, records[-1]["End"])


def test_mutations_never_crash():
    rng = random.Random(1)
    for _ in range(500):
        text, _ = random_table(rng)
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([*'",;\t\n:-.e9²\\', ""]) + text[at + rng.randint(0, 9) :]
        try:
            assert len(read(text, name="talk.csv"))
        except segkit.InputError as error:
            assert str(error).startswith("talk")
