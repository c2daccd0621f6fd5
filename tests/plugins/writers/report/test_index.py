"""The index of a folder of reports."""

import re
from urllib.parse import unquote

import lxml.html
import pytest
from playwright.sync_api import expect

import segkit
from results import awkward_result, result_of, shown
from segkit.testing import synthetic_meeting


@pytest.fixture
def run(cli, saved, tmp_path):
    """Adds meetings to calls/, and segments the whole folder into calls/out/."""

    def segment(*names, options=()):
        for name in names:
            saved(synthetic_meeting((20, 20), seed=len(name)), f"calls/{name}.jsonl")
        calls = tmp_path / "calls"
        return cli("segment", calls, "--output", f"{calls}/out/", "--format", "html", *options)

    return segment


@pytest.fixture
def index(tmp_path):
    return tmp_path / "calls" / "out" / "index.html"


def listed(index):
    return [unquote(link) for link in lxml.html.parse(index).xpath("//h2/a/@href")]


def test_index_covers_new_kept_and_earlier_results(run, cli, index, example):
    assert run("a", "2026/b #1?").err.endswith("2 done\n")
    assert "1 done" in (again := run("c").err) and "2 kept" in again and "skipped" not in again
    assert listed(index) == ["2026/b #1?.jsonl.html", "a.jsonl.html", "c.jsonl.html"]
    written = index.stat().st_mtime_ns
    assert run().err.endswith("3 kept\n") and index.stat().st_mtime_ns == written
    (index.parent / "a.jsonl.html").unlink()
    (index.parent / "mine.html").write_text("<p>Mine")
    assert cli("segment", example, "--output", index.parent, "--format", "html").code == 0
    assert listed(index) == ["2026/b #1?.jsonl.html", "c.jsonl.html", "planning.vtt.html"]
    for link in lxml.html.parse(index).xpath("//li/a/@href"):
        path, anchor = link.split("#")
        page = lxml.html.fromstring((index.parent / unquote(path)).read_bytes())
        assert page.get_element_by_id(anchor) is not None


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_users_own_index_is_never_replaced(run, index, is_edited):
    if is_edited:
        run("a", "b")
    index.parent.mkdir(parents=True, exist_ok=True)
    with index.open("a") as stream:
        stream.write("<p>Mine")
    content = index.read_bytes()
    done = run("a", "b", "c", options=["--force"])
    assert (done.code, index.read_bytes()) == (0, content)
    assert "index.html: is your own file" in done.err


def test_index_is_not_an_input_and_other_formats_have_none(run, index, tmp_path):
    run("a", "b")
    found = segkit.segment_all(tmp_path / "calls", output=tmp_path / "other", format="markdown")
    assert {o.status for o in found if o.name.endswith("index.html")} == {"skipped"}
    assert sorted(path.name for path in (tmp_path / "other").glob("[!.]*")) == [
        "a.jsonl.md",
        "b.jsonl.md",
    ]


def test_a_damaged_report_is_still_linked(run, index):
    run("a", "b")
    (index.parent / "a.jsonl.html").write_text("<p>Rewritten")
    assert run().code == 0
    assert listed(index) == ["a.jsonl.html", "b.jsonl.html"]


def write_folder(folder, results):
    reports = {f"{name}.html": segkit.write(r, "html").encode() for name, r in results.items()}
    index = segkit.build(segkit.Writer, "html").index(reports.items())
    for name, content in {**reports, "index.html": index.encode()}.items():
        (folder / name).write_bytes(content)
    return folder / "index.html"


def test_search_finds_every_discussion_and_opens_it(visit, tmp_path):
    small_talk = ["We aim to start."] * 60
    may = ["Is EIP 8024 in?", *small_talk, "The Café budget.", "AI and 会议纪要."]
    june = [*small_talk, "Budgets, budgets.", *small_talk, "So eip8024 is out, as is EIP-1."]
    results = {
        "may": result_of(may, {0: "Forks", 61: "Money"}, {61: "Food", 62: "Notes"}),
        "june": result_of(june, {0: "Hello", 60: "Plans"}),
    }
    page = visit(write_folder(tmp_path, results), phone=True)
    for query, found in [
        ("EIP-8024", ["Forks", "Plans"]),
        ("budget", ["Food", "Plans"]),
        ("cafe BUDGET", ["Food"]),
        ("ai", ["Notes"]),
        ("议纪", ["Notes"]),
        ("money", ["Money"]),
        ("802", []),
        ("", ["Forks", "Money", "Food", "Notes", "Hello", "Plans"]),
    ]:
        page.fill("#query", query)
        expect(page.locator("li:not([hidden]) bdi")).to_have_text(found)
    page.fill("#query", "budget")
    page.check("#ranked")
    expect(page.locator("li:not([hidden]) bdi")).to_have_text(["Plans", "Food"])
    expect(page.locator("#count")).to_have_text("2 topics in 2 meetings")
    page.fill("#query", "8024 budget")
    expect(page.locator("#count")).to_have_text("1 topic in 1 meeting")
    page.tap("li:not([hidden]) a")
    expect(page).to_have_url(re.compile(r"june\.html#topic-2"))
    expect(page.locator("#count")).to_have_text("1 of 2")
    expect(page.locator("#topic-2 h2")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("li:not([hidden]) bdi")).to_have_text(["Plans"])


def test_awkward_text_stays_text_and_the_list_reads_without_scripts(visit, tmp_path):
    results = {str(seed): awkward_result(seed) for seed in range(20)}
    index = write_folder(tmp_path, results)
    titles = [
        shown(topic.title) or f"Topic {number}"
        for result in results.values()
        for number, topic in enumerate(result.segments, 1)
    ]
    assert visit(index, java_script_enabled=False).locator("li bdi").all_text_contents() == titles
    page = visit(index, phone=True)
    assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 360]
