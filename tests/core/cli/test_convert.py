"""`convert` and `load` publish a file's own topics."""

import json
from pathlib import Path

import attrs
import pytest

import segkit

RELEASED = Path(__file__).parents[2] / "released"


@pytest.fixture(scope="module")
def found(example):
    return segkit.segment(example, depth=2)


@pytest.fixture
def marked(found, tmp_path):
    path = tmp_path / "planning.jsonl"
    path.write_text(segkit.write(found, "jsonl"), "utf-8")
    return path


def edit(path, changes):
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    path.write_text(
        "".join(map(segkit.json_line, (r | changes.get(i, {}) for i, r in enumerate(rows)))),
        "utf-8",
    )


@pytest.mark.parametrize(
    "format", ["youtube", "vtt", "podcast", "ffmetadata", "audacity", "markdown", "jsonl"]
)
def test_segment_then_convert_gives_what_segment_writes(cli, found, marked, format):
    done = cli("convert", marked, "--format", format)
    assert (done.out, done.err) == (segkit.write(found, format), "")


def test_load_gives_the_same_topics_and_keywords_but_no_confidence(found, marked):
    def unsure(topic):
        children = tuple(map(unsure, topic.subsegments))
        return attrs.evolve(topic, confidence=None, details={}, subsegments=children)

    assert segkit.load(marked).segments == tuple(map(unsure, found.segments))


def test_every_edit_is_kept(cli, found, marked):
    first, second = found.boundaries[:2]
    added = {"topic": "Added <b>", "topic_summary": "In short."}
    edit(marked, {0: {"topic": "Renamed"}, first: {"topic": None}, second - 6: added})
    loaded = segkit.load(marked)
    assert loaded.boundaries == (second - 6, *found.boundaries[1:])
    assert [(t.title, t.summary) for t in loaded.segments[:2]] == [
        ("Renamed", ""),
        ("Added <b>", "In short."),
    ]
    assert not any(u.data for u in loaded.transcript.utterances)
    chapters = cli("convert", marked, "-f", "youtube:subtopics=false").out.splitlines()
    assert [line.partition(" ")[2] for line in chapters[:2]] == ["Renamed", "Added ‹b›"]


def test_an_empty_title_is_filled_only_on_request(cli, found, marked):
    edit(marked, {0: {"topic": "Mine"}, found.boundaries[0]: {"topic": ""}})
    plain = cli("convert", marked, "-f", "youtube:subtopics=false")
    assert "Topic 2" in plain.out and "1 topic(s) have no title; add --titler" in plain.err
    titles = [topic.title for topic in segkit.load(marked, titler="keywords").segments]
    assert titles[0] == "Mine" and all(titles)
    filled = cli("convert", marked, "--titler", "keywords").lines
    assert [row["topic"] for row in filled if "topic" in row] == titles


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.md", "markdown"), ("a.youtube.txt", "youtube"), ("a.ndjson", "jsonl"), ("a", "jsonl")],
)
def test_the_ending_picks_the_format(cli, found, marked, name, format):
    assert cli("convert", marked, "--output", marked.with_name(name)).code == 0
    assert marked.with_name(name).read_text("utf-8") == segkit.write(found, format)


def test_a_file_without_topics_converts_only_to_json_lines(cli, example):
    assert cli("convert", example, "--format", "jsonl").out == cli("convert", example).out != ""
    assert cli("convert", example, "--titler", "keywords").out == cli("convert", example).out
    assert "segkit segment" in cli("convert", example, "--format", "youtube").err
    with pytest.raises(segkit.InputError, match="has no topics"):
        segkit.load(example)


def test_the_report_does_not_compare_the_topics_with_themselves(marked):
    loaded = segkit.load(marked)
    assert segkit.write(loaded, "html") == segkit.write(loaded, "html:reference=none")


def test_youtube_gives_advice_that_convert_can_follow(cli, tmp_path):
    path = tmp_path / "one.jsonl"
    path.write_text('{"start": 0, "text": "Hello.", "topic": "All"}\n')
    assert cli("convert", path, "-f", "youtube").err.endswith("; mark more topics\n")


def test_a_table_of_utterances_keeps_its_titles(found, tmp_path):
    path = tmp_path / "planning.csv"
    path.write_text(segkit.write(found, "csv:rows=utterances"), "utf-8")
    loaded, expected = (r.segmentation.flattened().segments for r in (segkit.load(path), found))
    assert [(s.start_index, s.title) for s in loaded] == [
        (s.start_index, s.title) for s in expected
    ]


def test_json_lines_of_an_earlier_release_load_whole():
    (path,) = RELEASED.rglob("marked.jsonl")
    assert segkit.write(segkit.load(path), "jsonl") == path.read_text("utf-8")


def test_segment_says_once_that_it_replaces_topics(cli, corpus, example):
    assert cli("segment", corpus, "--segmenter", "even").err.count("segkit convert") == 1
    assert cli("segment", example, "--segmenter", "even").err == ""
