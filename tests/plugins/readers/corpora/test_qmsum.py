import json

import pytest

import segkit


def meeting(*spans):
    return {
        "topic_list": [
            {"topic": f"T{number}", "relevant_text_span": own} for number, own in enumerate(spans)
        ],
        "meeting_transcripts": [
            {"speaker": "Chair", "content": f"{{vocalsound}} Item {{gap}} {number} ."}
            for number in range(8)
        ],
    }


def read(text, name="sitting.json"):
    return segkit.read_corpus(segkit.Source.from_bytes(text.encode(), name))


@pytest.mark.parametrize("indent", [None, 4])
def test_every_span_opens_a_topic(indent):
    [sitting] = read(json.dumps(meeting([["1", "3"], ["6", "7"]], [[3, 4]]), indent=indent))
    assert sitting.id == "sitting"
    assert sitting.utterances[2] == segkit.Utterance("Item 2 .", speaker="Chair")
    topics = [(part.start_index, part.title) for part in sitting.references["top"].segments]
    assert topics == [(0, ""), (1, "T0"), (3, "T1"), (6, "T0")]


@pytest.mark.parametrize("name", ["val.jsonl", "val.txt"])
def test_one_meeting_a_line(name):
    sittings = read(f"{json.dumps(meeting([['2', '7']]))}\n\n{json.dumps(meeting())}\n", name)
    assert [(s.id, bool(s.references)) for s in sittings] == [("val-1", True), ("val-2", False)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (meeting([["8", "9"]]), "a turn from 0 to 7"),
        (meeting([["-1", "2"]]), "a turn from 0 to 7"),
        (meeting(["1", "2"]), "a turn from 0 to 7"),
        (meeting(None), "relevant_text_span"),
        ({"meeting_transcripts": []}, "no speech"),
        ({"meeting_transcripts": "text"}, "is not a list"),
        ({"meeting_transcripts": [{"speaker": "A"}]}, r"\[0\].content is missing"),
    ],
)
def test_bad_meetings_are_named(record, cause):
    with pytest.raises(segkit.InputError, match=rf"^val\.jsonl, line 2: .*{cause}"):
        read(f"{json.dumps(meeting())}\n{json.dumps(record)}", "val.jsonl")
