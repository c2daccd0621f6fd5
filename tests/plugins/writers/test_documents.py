import csv
import io
import json
import re
import sys
import unicodedata

import attrs
import lxml.html
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

import segkit
from results import awkward_result, result_of, shown, timed
from segkit import Utterance

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SPEECH = [
    Utterance("Hello.", 1, 2, "A"),
    Utterance("Again.", 2, 3, "A"),
    Utterance("Costs rose.", 65, 70, "B"),
    Utterance("Rent too.", 80, 90.5, "A"),
]
NESTED = result_of(SPEECH, {0: "Start", 2: "Money & more"}, {2: "Costs", 3: ""})


def rows_of(result, format="csv"):
    return list(csv.DictReader(io.StringIO(segkit.write(result, format).removeprefix("\ufeff"))))


def test_markdown():
    assert segkit.write(NESTED, "markdown").split("\n\n") == [
        "# transcript",
        "2 topics, 1:29, 6 words, 2 speakers",
        "## Contents",
        "- [1\\. Start](#1-start) (0:01)\n- [2\\. Money \\& more](#2-money--more) (1:05)\n"
        "  - [2.1 Costs](#21-costs) (1:05)\n  - [2.2 Topic 2.2](#22-topic-22) (1:20)",
        "## 1. Start",
        "[0:01] **A:** Hello. Again.",
        "## 2. Money \\& more",
        "### 2.1 Costs",
        "[1:05] **B:** Costs rose.",
        "### 2.2 Topic 2.2",
        "[1:20] **A:** Rent too.\n",
    ]
    contents = segkit.write(NESTED, "markdown:transcript=false")
    assert contents.endswith("  - 2.1 Costs (1:05)\n  - 2.2 Topic 2.2 (1:20)\n")


def test_markdown_links_tell_equal_anchors_apart():
    result = result_of(["word"] * 12, dict.fromkeys([0, *range(2, 12)], "A"), {0: "A", 1: "B"})
    assert re.findall(r"#11-[\w-]+", segkit.write(result, "markdown")) == ["#11-a", "#11-a-1"]


@pytest.mark.parametrize("times", [True, False])
@pytest.mark.parametrize("speakers", [True, False])
def test_markdown_renders_as_the_same_text(times, speakers):
    for seed in range(100):
        result = awkward_result(seed, times=times, speakers=speakers)
        page = lxml.html.fromstring(MARKDOWN.render(segkit.write(result, "markdown")))
        tags = [element.tag for element in page.iterdescendants()]
        assert set(tags) <= {"h1", "h2", "p", "ul", "li", "a", "strong", "blockquote"}
        assert [tags.count(tag) for tag in ("h1", "h2", "li", "a")] == [1, 4, 3, 3]
        assert page.find("h1").text_content() == shown(result.transcript.id)
        expected = []
        for number, topic in enumerate(result.segments, 1):
            expected.append(f"{number}. {shown(topic.title) or f'Topic {number}'}")
            expected.append(topic.summary)
            for place, said in enumerate(topic.utterances):
                if place == 0 or said.speaker != topic.utterances[place - 1].speaker:
                    expected += [f"[{segkit.clock(said.start)}]"] if times else []
                    expected += [f"{name}:" for name in [shown(said.speaker or "")] if name]
                expected.append(said.text)
        body = " ".join(element.text_content() for element in page[4:])
        assert shown(body) == shown(" ".join(expected))


def test_long_speech_is_cut_into_paragraphs():
    text = segkit.write(result_of(["Some words are here."] * 300, {}), "markdown")
    assert text.count("Some words are here.") == 300
    assert max(map(len, text.splitlines())) < 700


def test_csv_rows():
    assert segkit.write(NESTED, "csv").split("\r\n") == [
        "topic,subtopic,start,end,start_index,end_index,title,keywords,confidence,speakers",
        "1,,1.0,65.0,0,2,Start,,,A",
        '2,,65.0,90.5,2,4,Money & more,,,"B, A"',
        "2,1,65.0,80.0,2,3,Costs,,,B",
        "2,2,80.0,90.5,3,4,,,,A",
        "",
    ]
    rows = rows_of(NESTED, "csv:rows=utterances")
    assert [row["text"] for row in rows] == [said.text for said in SPEECH]
    assert [row["topic"] + row["subtopic"] for row in rows] == ["1", "1", "21", "22"]


def test_csv_keeps_negative_times_as_numbers_and_marks_its_encoding():
    assert rows_of(timed([-5, 5], 9))[0]["start"] == "-5.0"
    assert segkit.write(timed([0], 9, ["Café"]), "csv").startswith("\ufefftopic")


@pytest.mark.parametrize("format", ["csv", "csv:rows=utterances"])
def test_no_csv_cell_is_a_formula(format):
    for seed in range(200):
        result = awkward_result(seed)
        text = segkit.write(result, format)
        for delimiter in ",;":
            for row in csv.reader(text.splitlines(), delimiter=delimiter):
                assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in row)
        titles = {int(row["topic"]): row["title"] for row in rows_of(result, format)}
        for number, topic in enumerate(result.segments, 1):
            assert titles[number].replace("'", "") == shown(topic.title).replace("'", "")


@pytest.mark.parametrize(
    "format",
    "table json jsonl csv markdown youtube vtt ffmetadata podcast audacity html notebook".split(),
)
def test_no_output_can_steer_a_terminal(format):
    own = {"csv": {"\n", "\r"}, "audacity": {"\n", "\t"}}.get(format, {"\n"})
    for seed in range(40):
        characters = set(segkit.write(awkward_result(seed), format))
        assert {c for c in characters if unicodedata.category(c) in ("Cc", "Cs", "Zl")} == own
        assert "\u202e" not in characters


def test_json_keeps_awkward_text_exactly():
    for seed in range(40):
        result = awkward_result(seed)
        segments = json.loads(segkit.write(result, "json"))["segments"]
        assert [s["text"] for s in segments] == [topic.text for topic in result.segments]


def test_table():
    assert segkit.write(NESTED).splitlines()[2:] == [
        "#    start  length  title",
        "---  -----  ------  ------------",
        "1     0:01    1:04  Start",
        "2     1:05    0:25  Money & more",
        "2.1   1:05    0:15    Costs",
        "2.2   1:20    0:10",
        "",
    ]
    assert "1          0  3 words  A" in segkit.write(result_of(["a b", "c"], {0: "A"}))


@pytest.mark.parametrize("width", [40, 55, 80])
def test_table_fits_and_keeps_titles_whole(width):
    for seed in range(60):
        result = awkward_result(seed)
        lines = segkit.write(result, f"table:width={width}").splitlines()[2:]
        assert max(map(cell_len, lines)) <= width
        lines = segkit.write(result, f"table:width={width},keywords=0").splitlines()[2:]
        titles = "".join(line[lines[0].index("title") :] for line in lines[2:])
        expected = "".join(shown(topic.title) for topic in result.segments)
        assert titles.replace(" ", "") == expected.replace(" ", "")


def test_table_follows_the_terminal_but_not_a_pipe(monkeypatch):
    result = timed([0], 9, ["several words " * 9])
    monkeypatch.setenv("COLUMNS", "50")
    for is_terminal in (True, False):
        monkeypatch.setattr(sys.stdout, "isatty", lambda answer=is_terminal: answer)
        assert (max(map(len, segkit.write(result).splitlines())) <= 50) == is_terminal


def test_table_lists_the_keywords_that_the_title_lacks():
    topic = segkit.Segment(0, 4, "Roof, large print", ("roof", "large print", "proof", "Friday"))
    result = attrs.evolve(NESTED, segmentation=segkit.Segmentation((topic,)))
    assert "Roof, large print  proof, Friday\n" in segkit.write(result)
