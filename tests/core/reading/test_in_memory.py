"""Data in memory gives what the same data gives in a file, or else a short error."""

import io
import json
import math
from collections import namedtuple
from dataclasses import make_dataclass
from datetime import timedelta
from types import SimpleNamespace

import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


@pytest.fixture(scope="module")
def rows(example):
    said = segkit.read(example).utterances
    return [{"start": u.start, "end": u.end, "speaker": u.speaker, "text": u.text} for u in said]


@pytest.fixture
def stored(tmp_path):
    def store(content, name="file.json"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return store


def assert_same(data, path):
    found, expected = segkit.segment(data), segkit.segment(path)
    assert found.transcript.utterances == expected.transcript.utterances
    assert found.segments == expected.segments and found.boundaries
    assert found.transcript.id == "transcript"


def test_a_data_frame_is_read_as_its_csv_file(pandas, rows, stored):
    frame = pandas.DataFrame(rows).assign(f0=np.arange(len(rows)) / 4)
    frame.loc[3, ["start", "speaker", "f0"]] = math.nan
    frame.loc[5, "text"] = None
    frame.loc[7, "text"] = '=A "quoted", word\non two lines.'
    path = stored(frame.to_csv(index=False), "file.csv")
    lengths = {key: pandas.to_timedelta(frame[key], unit="s") for key in ("start", "end")}
    for variant in (
        frame,
        frame.convert_dtypes(),
        frame.assign(**lengths),
        frame.set_index("start"),
        frame.set_index("start", drop=False),
        frame.astype({"start": "float32", "speaker": "category"}),
    ):
        assert_same(variant, path)


def test_a_data_frame_takes_the_options_of_its_reader(pandas):
    frame = pandas.DataFrame({"speaker": [1, None, 2], "said": ["One.", "Two.", "Three."]})
    found = segkit.read(frame, reader="csv:text=said").utterances
    assert [(u.speaker, u.text) for u in found] == [("1", "One."), ("1", "Two."), ("2", "Three.")]
    with pytest.raises(segkit.InputError, match="same name"):
        segkit.read(pandas.concat([frame, frame], axis=1))


def test_a_list_of_dicts_is_read_as_its_json_file(rows, stored):
    path = stored([row | {"speaker": None} if n == 3 else row for n, row in enumerate(rows)])
    for time in (
        float,
        np.float32,
        lambda seconds: timedelta(seconds=seconds),
        lambda seconds: np.timedelta64(round(seconds * 1000) * 10**6, "ns"),
    ):
        data = [row | {"start": time(row["start"]), "end": time(row["end"])} for row in rows]
        data[3]["speaker"] = math.nan
        assert_same(data, path)


def test_the_results_of_whisper_and_faster_whisper(rows, stored):
    segments = [
        {"id": n, "start": r["start"], "end": r["end"], "text": f" {r['text']}", "tokens": [1, 2]}
        for n, r in enumerate(rows)
    ]
    whole = {"text": "".join(s["text"] for s in segments), "segments": segments, "language": "en"}
    path = stored(whole)
    assert_same(whole, path)
    # faster-whisper's segments were named tuples before they became dataclasses.
    for kind in (make_dataclass("Segment", segments[0]), namedtuple("Segment", segments[0])):
        assert_same([kind(**segment) for segment in segments], path)
        assert_same(((kind(**s) for s in segments), SimpleNamespace(language="en")), path)


def test_a_whole_text_bytes_and_open_files(example, rows, stored):
    text = example.read_text("utf-8")
    for data in (segkit.read_text(text), [text], text.encode("utf-16"), io.StringIO(text)):
        assert_same(data, example)
    prose = " ".join(row["text"] for row in rows)
    assert_same([prose], stored(prose, "file.txt"))


def test_strings_stay_one_utterance_each():
    assert [u.text for u in segkit.read(["One. Two.", "3"]).utterances] == ["One. Two.", "3"]


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        pytest.param("word " * 6000, "read_text", id="long string"),
        ("A: Hello.\nB: Hello.", "read_text"),
        (["WEBVTT", "", "00:01.000 --> 00:02.000", "Hello."], "read_text"),
        ([__file__, __file__], "segment_all"),
        ([{"text": "One.", "segments": []}] * 2, "one of them at a time"),
        ({"One.", "Two."}, "this set"),
        ([("A", "Hello.")], "list of tuple"),
        (["Hello.", math.nan], "str and float"),
        ({"A": "Hello.", "B": "Hello."}, "no format"),
        ({"text": ["One.", "Two."]}, "must be text"),
        (None, "NoneType"),
        ([], "no speech"),
    ],
)
def test_anything_else_is_a_short_error(data, advice):
    with pytest.raises(segkit.InputError, match=advice) as error:
        segkit.segment(data)
    assert len(str(error.value)) < 200


def test_training_and_evaluation_take_marked_data(pandas, stored):
    frames = []
    for seed in range(2):
        meeting = synthetic_meeting((40, 60, 50), seed=seed)
        topics = {0: "A", 40: "B", 100: "C"}
        said = enumerate(meeting.utterances)
        frames.append(
            pandas.DataFrame({"text": f"{u.text}.", "topic": topics.get(n)} for n, u in said)
        )
    paths = [stored(f.to_csv(index=False), f"{n}.csv") for n, f in enumerate(frames)]
    assert segkit.train(frames).state == segkit.train(paths).state
    for data in (frames[0], frames[0].to_dict("records")):
        assert segkit.evaluate(data).summary == segkit.evaluate(paths[0]).summary
        assert [topic.title for topic in segkit.load(data).segments] == ["A", "B", "C"]


def test_to_dicts_gives_flat_rows(example):
    result = segkit.segment(example, depth=2)
    rows = result.to_dicts()
    assert [(r["title"], r["start"], r["end"], r["text"]) for r in rows] == [
        (t.title, t.start, t.end, t.text) for t in result.segments
    ]
    nested = result.to_dicts(subtopics=True)
    assert [row for row in nested if row["subtopic"] is None] == rows != nested
    assert all(isinstance(v, str | int | float | None) for row in nested for v in row.values())
