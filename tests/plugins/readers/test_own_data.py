"""`Utterance.data`, from files, through regrouping and back to JSON Lines."""

import json
import pickle

import numpy as np
import pytest

import segkit
from segkit import Utterance
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.table import columns

SAID = [
    {"start": 0, "end": 2, "speaker": "Ann", "text": "First the roof."},
    {"start": 2, "end": 4, "speaker": "Bob", "text": "Then the budget."},
]


def read(text, name):
    return segkit.read(segkit.Source.from_bytes(text.encode(), name))


def as_file(suffix, name, values):
    records = [{**said, name: value} for said, value in zip(SAID, values, strict=True)]
    if suffix == "csv":
        rows = [records[0], *(record.values() for record in records)]
        return read("\n".join(";".join(map(str, row)) for row in rows), "m.csv")
    if suffix == "json":
        return read(json.dumps({"segments": records}), "m.json")
    return read("\n".join(map(json.dumps, records)), "m.jsonl")


def data(transcript):
    return [utterance.data for utterance in transcript.utterances]


def test_data_is_read_only_hashable_and_picklable():
    given = {"f0": np.float32(1.5), "tags": ["a", 2], "lost": float("nan"), "none": None}
    utterance = Utterance("Hi.", data=given)
    given["f0"] = 0
    assert utterance.data == {"f0": 1.5, "tags": ("a", 2)}
    assert len({utterance, pickle.loads(pickle.dumps(utterance)), Utterance("Hi.")}) == 2
    assert Utterance("A", data={}).data is Utterance("B").data
    for change in (lambda d: d.update(a=1), lambda d: d.pop("f0"), lambda d: d.__setitem__("a", 1)):
        with pytest.raises(TypeError, match="read-only"):
            change(utterance.data)
    for bad in ({"Topic": "Roof"}, {"text": "x"}, {"nested": {"topic": "Roof"}}, {1: 2}):
        with pytest.raises(segkit.InputError):
            Utterance("Hi.", data=bad)


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv"])
@pytest.mark.parametrize("values", [(120.5, 98), ("s", "qy"), (True, False), ("007", "1")])
def test_a_field_is_read_and_survives_conversion(suffix, values):
    transcript = as_file(suffix, "Pitch (Hz)", values)
    assert data(transcript) == [{"Pitch (Hz)": value} for value in values]
    assert transcript.notes == ()
    assert read(segkit.to_jsonl(transcript), "m.jsonl").utterances == transcript.utterances


@pytest.mark.parametrize("missing", ["", "NA", "nan", "--undefined--"])
def test_a_table_may_have_gaps_and_decimal_commas(missing):
    assert data(as_file("csv", "f0", [missing, "98,5"])) == [{}, {"f0": 98.5}]


MARKS = [name for name, (role, _) in columns._ROLE_OF.items() if role.endswith("topic")]
MARKS += ["Topic", "sub_topic", "Sub-Topic", "topicId", "Chapter Title", "heading", "is_boundary"]
MARKS += ["Agenda Item", "section_2", "Tema (ES)", "title"]


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv"])
@pytest.mark.parametrize("name", MARKS)
def test_marks_never_become_data(suffix, name):
    try:
        transcript = as_file(suffix, name, ["Roof", "Budget"])
    except segkit.InputError as error:
        assert "Did you mean" in str(error)
    else:
        assert data(transcript) == [{}, {}]


def test_a_column_that_json_lines_would_take_for_the_speaker_is_left_out():
    transcript = read("start,text,role\n0,First the roof.,chair\n2,Then the budget.,guest", "m.csv")
    assert data(transcript) == [{}, {}]
    assert transcript.notes == ('ignored the column(s) ["role"]',)
    assert data(as_file("csv", "role", ["chair", "guest"]))[0] == {"role": "chair"}


def test_regrouping_copies_to_parts_and_merges_pieces():
    pieces = [
        Utterance("abc", data={"f0": 100, "act": "s", "laugh": False, "slide": 3}),
        Utterance("efghijklmn. Next.", data={"f0": 200, "act": "q", "laugh": True, "slide": 3}),
        Utterance("Bare."),
    ]
    merged, rest, bare = (utterance.data for utterance in regroup(pieces).utterances)
    assert merged == {"f0": (4 * 100 + 12 * 200) / 16, "act": "s", "laugh": True, "slide": 3}
    assert (rest, bare) == (pieces[1].data, {})


def test_a_recogniser_gives_its_confidence_and_not_its_bookkeeping():
    words = [
        {"word": "Roof.", "start": 0.0, "end": 1.0},
        {"word": "Tax.", "start": 1.0, "end": 2.0},
    ]
    segment = {"id": 0, "seek": 0, "tokens": [5], "start": 0, "end": 2, "avg_logprob": -0.2}
    whisper = {"segments": [segment | {"text": "Roof. Tax.", "words": words}]}
    assert data(read(json.dumps(whisper), "m.json")) == [{"avg_logprob": -0.2}] * 2
