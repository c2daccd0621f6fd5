"""Checks the docs' examples and links. docs/reference/architecture.md gives the conventions."""

import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

import segkit
from fresh_registry import fresh_registry  # noqa: F401
from segkit.interfaces import KINDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PACKAGE_PAGES = sorted((ROOT / "contrib").glob("*/README.md"))
TUTORIAL = ROOT / "docs" / "plugins" / "tutorial.md"


def blocks(page, *languages):
    """The page's fenced blocks in those languages, but for the ones marked as not run."""
    text = page.read_text("utf-8")
    lines = ["", *text.split("\n")]
    return [
        token
        for token in MarkdownIt().parse(text)
        if token.type == "fence"
        and token.info in languages
        and not re.fullmatch(r"\s*<!-- not run: .+ -->", lines[token.map[0]])
    ]


def saved_as_file(block):
    if named := re.match(r"# file: (\S+)\n", block.content):
        Path(named[1]).write_text(block.content, "utf-8")
    return bool(named)


@pytest.mark.usefixtures("fresh_registry")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != TUTORIAL and blocks(page, "python", "py")],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_python_blocks_run(page, tmp_path, monkeypatch, example, corpus):
    monkeypatch.chdir(tmp_path)
    corpus.rename("marked")
    shutil.copytree(example.parent, "docs/examples")
    for name in ("meeting.vtt", "tuesday.vtt"):
        shutil.copy(example, name)
    names = {"__name__": "__main__"}
    for block in blocks(page, "python", "py"):
        if not saved_as_file(block):
            # The padding makes a traceback give the page's own line numbers.
            code = "\n" * (block.map[0] + 1) + block.content
            exec(compile(code, page, "exec"), names)


@pytest.mark.parametrize("limit", [60, 1500])
def test_the_recipe_for_chunks_keeps_every_word_within_its_limit(example, limit):
    code = blocks(ROOT / "docs" / "guide" / "python.md", "python")[-1].content
    exec(code.partition("passages =")[0], names := {})
    result = segkit.segment(example)
    chunks = list(names["chunks"](result, limit))
    assert limit / 2 < max(len(chunk["text"]) for chunk in chunks) <= limit
    for topic in result.segments:
        own = [chunk for chunk in chunks if chunk["title"] == topic.title]
        lines = [(c, *line.split(": ", 1)) for c in own for line in c["text"].split("\n")]
        assert [(name, word) for _, name, said in lines for word in said.split()] == [
            (u.speaker, word) for u in topic.utterances for word in u.text.split()
        ]
        assert all(name in chunk["speakers"] for chunk, name, _ in lines)
        assert (own[0]["start"], own[-1]["end"]) == (topic.start, topic.utterances[-1].end)


def test_the_tutorial_gives_the_output_that_it_shows(tmp_path, monkeypatch, install):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    output = ""
    for block in blocks(TUTORIAL, "sh", "python", "text"):
        if block.info == "text":
            shown = [line.split() for line in block.content.splitlines() if line != "..."]
            printed = [line.split() for line in output.splitlines()]
            assert all(line in printed for line in shown), output
        elif block.info == "python":
            assert saved_as_file(block)
        elif editable := re.fullmatch(r'pip install -e "\./(\w+)\[test\]"\n', block.content):
            # As pip would leave it: the sources on the path, and the wheel's metadata.
            project = tmp_path / editable[1]
            monkeypatch.setenv("PYTHONPATH", f"{project}{os.pathsep}{install(project)}")
        else:
            done = subprocess.run(["sh", "-ec", block.content], capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            output = done.stdout
    assert "topics" in output


def test_the_component_reference_is_current(cli):
    page = (ROOT / "docs" / "reference" / "components.md").read_text("utf-8")
    assert cli("plugins", "reference").out == page, (
        "segkit plugins reference > docs/reference/components.md"
    )


@pytest.mark.parametrize("kind", KINDS)
def test_each_interface_has_a_page_with_its_methods(kind):
    page = (ROOT / "docs" / "plugins" / f"{kind}.md").read_text("utf-8")
    members = [name for name in vars(KINDS[kind]) if name[0] != "_" and name != "kind"]
    assert [name for name in members if f"`{name}" not in page] == []


def test_the_readme_shows_what_its_first_command_prints(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = blocks(ROOT / "README.md", "sh", "text")[:2]
    arguments = command.content.rpartition("bin/segkit ")[2].split()
    assert cli(*arguments).out.rstrip() == shown.content.rstrip()


def test_the_python_page_names_everything_public():
    page = (ROOT / "docs" / "reference" / "python.md").read_text("utf-8")
    assert set(segkit.__all__) - set(re.findall(r"`(\w+)[`(]", page)) == set()


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    """The targets of the page's relative links and images."""
    inline = [child for token in parsed(page) for child in token.children or ()]
    targets = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [urlsplit(target) for target in targets if target and not urlsplit(target).scheme]


def anchors(page):
    """The anchors that GitHub gives the page's headings."""
    headings = [text for tag, text in pairwise(parsed(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", text.content.lower()).replace(" ", "-") for text in headings}


@pytest.mark.parametrize("page", PAGES + PACKAGE_PAGES, ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for link in links(page):
        target = page.parent / link.path if link.path else page
        assert target.exists(), link.geturl()
        assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_every_page_is_in_an_index():
    indexes = [ROOT / "README.md", *(ROOT / "docs").rglob("README.md")]
    listed = {(index.parent / link.path).resolve() for index in indexes for link in links(index)}
    assert {page.resolve() for page in PAGES[1:]} - listed == set()
