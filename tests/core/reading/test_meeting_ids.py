"""Meetings whose files share a stock name are told apart by their folders."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import segkit
from segkit.reading.meeting_ids import with_folder
from segkit.testing import synthetic_meeting

IDS = [f"2027-01-{day:02} 10.00.00 Standup/transcript" for day in range(1, 14)]
EVEN = ("--segmenter", "even", "--topics", 2)


@pytest.fixture(autouse=True)
def archive(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(IDS):
        saved(synthetic_meeting((10, 10 + seed), seed=seed), f"zoom/{name}.jsonl")


def ids(evaluation):
    return [document.id for document in evaluation.documents]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("zoom/monday/transcript.vtt", "monday/transcript"),
        ("a/meeting_saved_closed_caption.txt", "a/meeting_saved_closed_caption"),
        ("a/Transcripts/captions.en-GB.srt", "a/Transcripts/captions.en-GB"),
        ("transcript.vtt", "transcript"),
        ("../transcript.vtt", "transcript"),
        ("zoom/monday.vtt", "monday"),
        (
            "zoom/GMT20270101-100000_Recording.transcript.vtt",
            "GMT20270101-100000_Recording.transcript",
        ),
    ],
)
def test_only_a_stock_name_gains_its_folder(path, expected):
    assert with_folder(Path(path).stem, path) == expected


def test_every_command_gives_the_same_ids_however_the_files_are_named(cli):
    files = sorted(Path("zoom").rglob("*.jsonl"))
    shutil.make_archive("all", "zip", "zoom")
    for inputs in (["zoom"], ["zoom/*/*.jsonl"], ["all.zip"], files):
        assert [r["id"] for r in cli("segment", *inputs, *EVEN, "-f", "json").lines] == IDS
    assert cli("segment", files[4], *EVEN, "-f", "json").json["id"] == IDS[4]
    assert [t.id for t in segkit.read_corpus("zoom")] == IDS
    assert ids(segkit.evaluate("zoom", segmenter="none")) == IDS
    cli("segment", "zoom", *EVEN, "-o", "all.csv")
    rows = csv.DictReader(Path("all.csv").read_text("utf-8-sig").splitlines())
    assert [row["meeting"] for row in rows][::2] == IDS


def test_meetings_takes_the_id_or_the_name_of_the_file(cli):
    for pattern, expected in [(IDS[2], IDS[2:3]), ("2027-01-1*", IDS[9:]), ("transcript", IDS)]:
        assert [t.id for t in segkit.read_corpus("zoom", meetings=pattern)] == expected
    for status in ("done", "kept"):
        found = segkit.segment_all("zoom", segmenter="none", output="out", meetings=IDS[2])
        assert [outcome.status for outcome in found] == [status]


@pytest.mark.parametrize(("output", "format"), [("o.json", "json"), ("o", "json"), ("o", "jsonl")])
def test_score_pairs_by_id(cli, output, format):
    cli("segment", "zoom", *EVEN, "-o", output, "-f", format)
    expected = segkit.evaluate("zoom", segmenter="even", topics=2)
    found = segkit.score("zoom", output)
    assert (ids(found), found.summary) == (IDS, expected.summary)
    assert ids(segkit.score("zoom", output, meetings=IDS[5])) == [IDS[5]]


def test_results_without_folders_in_their_ids_pair_in_order(cli):
    results = cli("segment", "zoom", *EVEN, "-f", "json").lines
    Path("old.json").write_text("\n".join(json.dumps(r | {"id": "transcript"}) for r in results))
    assert ids(segkit.score("zoom", "old.json")) == IDS


def test_folders_of_different_names_still_pair(saved):
    for folder in ("marked", "found"):
        for seed, name in enumerate(("transcript", "monday")):
            saved(synthetic_meeting((10, 10 + seed), seed=seed), f"{folder}/{name}.jsonl")
    assert ids(segkit.score("marked", "found")) == ["monday", "marked/transcript"]
