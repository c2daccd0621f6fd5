import html
import json

import attrs
import pytest
from markdown_it import MarkdownIt

import segkit
from results import awkward_result, result_of, shown


@pytest.mark.parametrize("seed", range(20))
def test_a_summary_is_shown_as_text(seed):
    result = awkward_result(seed)
    summaries = [topic.summary for topic in result.segments]
    assert [s["summary"] for s in json.loads(segkit.write(result, "json"))["segments"]] == summaries
    report = html.unescape(segkit.write(result, "html"))
    assert all(f'dir="auto">{shown(summary)}</p>' in report for summary in summaries)
    for format in ("markdown", "markdown:transcript=false"):
        blocks = MarkdownIt().parse(segkit.write(result, format))
        texts = [part.content for b in blocks for part in b.children or () if part.type == "text"]
        assert all(any(text.endswith(shown(summary)) for text in texts) for summary in summaries)


def test_json_lines_keep_the_summaries_of_both_levels(tmp_path):
    result = result_of(["one", "two", "three"], {0: "A", 2: "B"}, {0: "a", 1: "b"})
    first, second = result.segmentation.segments
    parts = tuple(attrs.evolve(part, summary=f"On {part.title}.") for part in first.subsegments)
    marks = segkit.Segmentation((attrs.evolve(first, summary="On A.", subsegments=parts), second))
    (tmp_path / "m.jsonl").write_text(segkit.to_jsonl(result.transcript, marks))
    read = segkit.read(tmp_path / "m.jsonl")
    assert (read.references["top"], read.notes) == (marks, ())
