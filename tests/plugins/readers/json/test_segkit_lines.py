import json
import random
from pathlib import Path

import pytest

import segkit
from segkit_plugins.readers.corpora.qmsum import Qmsum
from segkit_plugins.readers.json.segkit_lines import JsonLines

FAILING = Path(__file__).parents[3] / "samples" / "failing"


def read(*lines, name="talk.jsonl", encoding="utf-8", newline="\n"):
    text = newline.join(
        line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines
    )
    return segkit.read(segkit.Source.from_bytes(text.encode(encoding), name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["talk.jsonl", "talk.txt"])
def test_every_field(encoding, newline, name):
    meeting = read(
        "",
        {"text": "Grüße\u2028zwei", "start": 1, "end": 2.5, "speaker": 0, "topic": "Start"},
        "  ",
        {"text": "", "start": None, "speaker": None, "topic": None, "subtopic": "Part"},
        {"text": "Next", "start": "0.5", "end": 4, "estimated": ["end"], "topic": ""},
        name=name,
        encoding=encoding,
        newline=newline,
    )
    assert meeting.id == "talk"
    assert meeting.utterances == (
        segkit.Utterance("Grüße\u2028zwei", 1, 2.5, "0"),
        segkit.Utterance(""),
        segkit.Utterance("Next", 0.5, 4, end_estimated=True),
    )
    assert meeting.references["top"].boundaries == (2,)
    assert [part.title for part in meeting.references["all"].segments] == ["Start", "Part", ""]


def test_random_marks_come_back():
    rng = random.Random(0)
    for _ in range(30):
        lines = [{"text": f"line {index}"} for index in range(rng.randint(1, 12))]
        marked = [index for index in range(len(lines)) if rng.random() < 0.2]
        for index in marked:
            lines[index]["topic"] = ""
        references = read(*lines).references
        assert bool(references) == bool(marked)
        if marked:
            assert list(references["top"].boundaries) == [index for index in marked if index]


def test_keys_match_in_any_case_and_others_are_noted():
    meeting = read({"Text": "a", "id": 1}, {"text": "b", "Topic ": "B", "topic": None})
    assert meeting.references["top"].boundaries == (1,)
    assert meeting.notes == ('found no times or speakers; kept ["id"] as other data',)


def test_half_a_character_is_replaced():
    assert read(r'{"text": "a\ud83d"}').utterances[0].text == "a\ufffd"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "invalid or truncated JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ("[1]", "one JSON object"),
        ({"speaker": "A"}, '"text" is missing'),
        ({"text": ["a"]}, '"text" must be text'),
        ({"text": "a", "topic": False}, '"topic" must be text'),
        ({"text": "a", "topci": "T"}, 'Did you mean "topic"'),
        ({"text": "a", "sub_topic": "T"}, 'Did you mean "subtopic"'),
        ({"text": "a", "topic": "T", "Topic": "U"}, "given twice"),
        ({"text": "a", "start": "soon"}, "start is not a number"),
        ({"text": "a", "start": True}, "start is not a number"),
        ({"text": "a", "start": float("nan")}, "not a time"),
        ({"text": "a", "estimated": "start"}, '"estimated" must list'),
    ],
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(segkit.InputError, match=rf"^talk\.jsonl, line 3: .*{cause}"):
        read({"text": "fine"}, "", line)


@pytest.mark.parametrize("reader", [JsonLines(), Qmsum()])
@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"\xff\xfe{", b"\0\0\0{\xff", b"PK\x03\x04", b'{"text": "a", "segments": []}'],
)
def test_foreign_input_is_not_recognised(reader, data):
    assert not reader.recognises(segkit.Source.from_bytes(data, "other.json"))


def test_a_topic_on_every_line_is_one_topic():
    meeting = segkit.read(FAILING / "topic_on_every_line.jsonl")
    assert meeting.references["top"].boundaries == (40, 80, 120)


@pytest.mark.parametrize(
    ("titles", "boundaries"),
    [
        (["A", "A", None, None, "A", None], (1, 4)),
        (["", "", ""], (1, 2)),
        (["A", "a ", "B", "B", "A"], (2, 4)),
        (["A", "A", "A", "A", "A", None, "A", "B", "B", "B"], (7,)),
    ],
)
def test_repeated_titles(titles, boundaries):
    meeting = read(*({"text": "a", "topic": title} for title in titles))
    assert meeting.references["top"].boundaries == boundaries


def test_any_marks_survive_a_round_trip():
    rng = random.Random(1)
    for _ in range(300):
        size, density = rng.randint(1, 8), rng.choice([0.3, 0.8, 1])
        topics, subtopics = (
            {
                index: rng.choice(["", "A", "a ", "B"])
                for index in range(size)
                if rng.random() < density
            }
            for _ in range(2)
        )
        marks = segkit.Segmentation.from_marks(topics, size, subtopics)
        assert (
            read(segkit.to_jsonl(segkit.Transcript(["a"] * size), marks)).references["top"] == marks
        )


def test_milliseconds_are_told_by_the_rate_of_speech():
    meeting = segkit.read(FAILING / "milliseconds.jsonl")
    assert [u.start for u in meeting.utterances] == [4.5 * index for index in range(160)]
    assert "milliseconds" in meeting.notes[0]


def test_one_wrong_time_is_estimated():
    meeting = segkit.read(FAILING / "one_wrong_time.jsonl")
    starts = [4.5 * index for index in range(160)]
    assert [u.start for u in meeting.utterances] == pytest.approx(starts, abs=0.5)
    assert [u.start_estimated for u in meeting.utterances].count(True) == len(meeting.notes) == 1
