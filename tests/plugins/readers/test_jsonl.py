import json
import random

import pytest

import segkit
from segkit_plugins.readers.corpora.qmsum import Qmsum
from segkit_plugins.readers.json.segkit_lines import JsonLines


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
    assert meeting.notes == ('ignored the unknown key(s) "id"',)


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
        ({"text": "a", "start": "1:30"}, "number of seconds"),
        ({"text": "a", "start": True}, "number of seconds"),
        ({"text": "a", "start": float("nan")}, "not a time"),
        ({"text": "a", "start": 2, "end": 1}, "before the start"),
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
