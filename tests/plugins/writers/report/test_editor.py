"""Correcting topics in the report, in Chromium."""

import random
import re
import wave

import attrs
import numpy as np
import pytest
from playwright.sync_api import expect

import segkit
from results import awkward, awkward_result, result_of, shown, timed
from segkit import Utterance

LINE = ".page p > span > span"
# What a reader sees of the topics, and the lines that lie in each of them.
OUTLINE = """() => [...document.querySelectorAll(".topic, nav li, .blocks a, .chips a, .overlay i")]
    .map(node => [
        node.id,
        (node.closest("a") ?? node.querySelector("a"))?.hash,
        node.style.getPropertyValue("--colour"),
        Math.round(node.style.getPropertyValue("--to")),
        [...node.querySelectorAll("[data-show], .page p > span > span")].map(n => n.textContent),
        [...node.querySelectorAll(".tools button")].map(button => button.hidden),
    ])"""
# For many steps the page does the clicking, which is much quicker.
TO_THE_END = "button => { while (!button.disabled) button.click(); }"
RANDOM_EDITS = """steps => steps.forEach(([index, choice, title]) => {
    const usable = (selector) => [...document.querySelectorAll(selector)]
        .filter(button => !button.disabled && !button.closest("[hidden]"));
    usable(".page p > span > span")[index].click();
    const buttons = [
        ...usable("#line-tools :is([data-action^=add], [data-action^=move])"),
        ...usable(".topic:has(.selected) :is([data-action=join], [data-action=rename])"),
    ];
    buttons[Math.floor(choice * buttons.length)]?.click();
    const form = document.querySelector("form.panel");
    if (form) form.elements.label.value = title;
    form?.requestSubmit();
})"""


def press(page, action, topic=None):
    page.click(f"{f'[id={topic!r}]' if topic else '#dock'} [data-action={action}]")


def rename(page, number, title):
    press(page, "rename", f"topic-{number}")
    page.fill(".panel input", title)
    page.keyboard.press("Enter")


def select(page, index):
    page.locator(LINE).nth(index).dispatch_event("click")


def download(page, path):
    with page.expect_download() as started:
        page.locator(".masthead [data-action=download]").dispatch_event("click")
    started.value.save_as(path)
    return path.read_bytes().decode()


def chapters(page):
    """The chapters that the page offers, and its message."""
    page.locator("[data-action=copyChapters]").dispatch_event("click")
    found = page.input_value("#chapters textarea"), page.text_content("#chapters p")
    page.keyboard.press("Escape")
    return found


def titles(result):
    return {topic.start_index: topic.title for topic in result.segments}


def test_round_trip_keeps_every_edit(cli, visit, example, tmp_path):
    found = cli("segment", example, "--topics", 5, "--format", "json").json["segments"]
    starts, old = [topic["start_index"] for topic in found], [topic["title"] for topic in found]
    assert cli("segment", example, "--topics", 5, "--output", tmp_path / "report.html").code == 0
    page = visit(tmp_path / "report.html", permissions=["clipboard-read", "clipboard-write"])
    rename(page, 1, "Hello <b>all</b> at 9:30")
    press(page, "join", "topic-5")
    press(page, "offerMoves", "topic-2")
    press(page, "moveLater", "topic-2")
    page.keyboard.press("Enter")
    added = (starts[2] + starts[3]) // 2
    select(page, added)
    press(page, "addTopic")
    page.keyboard.type("Città\n")
    rename(page, 3, "A mistake")
    press(page, "undo")
    expect(page.locator("#status")).to_have_text("Unsaved changes")
    path = tmp_path / "marked" / "planning.jsonl"
    download(page, path)
    expect(page.locator("#status")).to_have_text("Changes downloaded")

    corrected = {
        0: "Hello <b>all</b> at 9:30",
        starts[1] + 2: old[1],
        starts[2]: old[2],
        added: "Città",
        starts[3]: old[3],
    }
    assert titles(segkit.load(path)) == corrected
    assert segkit.read(path).utterances == segkit.read(example).utterances
    published = cli("convert", path, "--format", "youtube").out
    assert published.startswith("0:00 Hello ‹b›all‹/b› at 9∶30\n")
    page.click("[data-action=copyChapters]")
    expect(page.locator("#chapters p")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == published

    model, segmenter = tmp_path / "model.json", "crf:recut=false"
    trained = cli("train", path, "--segmenter", segmenter, "--output", model)
    assert trained.code == 0, trained.err
    original = segkit.read(example)
    marks = {"top": segkit.Segmentation.from_marks(corrected, len(original))}
    expected = segkit.train([attrs.evolve(original, references=marks)], segmenter=segmenter)
    assert segkit.Model.load(model).state == expected.state


def test_download_is_what_python_writes(report, tmp_path):
    data = {"id": 2**70, "f0": 1.0, "7": ("\\u003c", "</script><!--"), "__proto__": True}
    speech = [
        Utterance(f"<{n}>\u2028\ud800", n * 2e1, n * 2e1 + 5, "A", n == 1, False, data)
        for n in range(6)
    ]
    result = result_of(speech, {0: "Straße", 1: " STRASSE", 4: "B\x85"}, {1: "x", 2: "X", 3: ""})
    for each in (result, awkward_result(0), awkward_result(1, times=False)):
        assert download(report(each), tmp_path / "a.jsonl") == segkit.write(each, "jsonl")
    assert segkit.write(result, "jsonl").count('"opens"') == 2


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_the_page_agrees_with_python(report, tmp_path, seed):
    rng, timed = random.Random(seed), seed != 2
    speech = [
        Utterance(f"Line {n}.", *((30.0005 * n, 30.0005 * n + 19) if timed else ()), speaker=who)
        for n, who in enumerate("AAAABBBBBBACCCCCCCAAAAAB")
    ]
    result = result_of(speech, {0: "A", 5: "B", 14: "C"}, {5: "B", 9: "b2"})
    page = report(result)
    before = page.evaluate(OUTLINE), page.inner_text("#transcript")
    typed = [*(shown(awkward(rng)) for _ in range(5)), "", "A", "A"]
    steps = [(rng.randrange(len(speech)), rng.random(), rng.choice(typed)) for _ in range(15)]
    page.evaluate(RANDOM_EDITS, steps)
    text = download(page, tmp_path / "edited.jsonl")
    loaded = segkit.load(tmp_path / "edited.jsonl")
    assert text == segkit.write(loaded, "jsonl") != segkit.write(result, "jsonl")
    assert page.evaluate(OUTLINE) == report(loaded).evaluate(OUTLINE)
    assert page.evaluate("window.ran") is None
    if timed:
        assert chapters(page)[0] == segkit.write(loaded, "youtube")
    page.eval_on_selector("[data-action=undo]", TO_THE_END)
    assert (page.evaluate(OUTLINE), page.inner_text("#transcript")) == before
    page.eval_on_selector("[data-action=redo]", TO_THE_END)
    assert download(page, tmp_path / "redone.jsonl") == text


@pytest.mark.parametrize(
    "result",
    [
        awkward_result(3),
        timed([-9, 19.9995, 19.9995, 3600.5], 4000, ["", "1:2:3 ٣:٤", "<\ufeff>", "A"]),
        timed([1.7e9, 1.7e9 + 10, 1.7e9 + 20], 1.7e9 + 30),
    ],
)
def test_chapters_are_what_python_writes(report, result):
    assert chapters(report(result))[0] == segkit.write(result, "youtube")


@pytest.mark.parametrize(
    ("result", "problem"),
    [
        (timed([0, 20], 40), "gives 2 chapters"),
        (timed([0, 20, 29.9], 60), "chapter at 0:20 lasts 9 s"),
        (timed([0, 20, 40], 60, ["é" * 830] * 3), None),
        (timed([0, 20, 40], 60, ["é" * 831] * 3), "5,000 bytes"),
    ],
)
def test_chapters_are_refused_when_python_refuses_them(report, result, problem):
    text, message = chapters(report(result))
    if problem is None:
        assert text == segkit.write(result, "youtube")
        return
    with pytest.raises(segkit.OptionError, match=problem):
        segkit.write(result, "youtube")
    assert text == "" and "YouTube would ignore" in message and problem in message


def test_the_likeliest_places_are_offered(report):
    speech = [Utterance(f"Line {n}.", 10 * n, 10 * n + 9) for n in range(40)]
    chances = np.zeros(40)
    chances[[1, 6, 7, 18, 20, 23, 33]] = 0.9, 0.3, 0.2, 0.1, 0.8, 0.4, 0.5
    page = report(result_of(speech, {20: "B"}, None, chances), phone=True)
    press(page, "offerSplits", "topic-1")
    expect(page.locator(".offers small")).to_have_text(["1:00", "3:00"])
    page.tap(".offers button:has(em:visible)")
    page.keyboard.type("New\n")
    press(page, "offerMoves", "topic-3")
    expect(page.locator(".offers small")).to_have_text(["3:00", "3:50"])
    page.tap(".offers button:has(em:visible)")
    expect(page.locator("nav li")).to_have_text(["1Topic 10:00", "2New1:00", "3B3:50"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_editing_by_keyboard_alone_without_probabilities(report, planning, tmp_path):
    first, second, *rest = planning.segmentation.segments
    marks = segkit.Segmentation((first, attrs.evolve(second, summary="Old."), *rest))
    path = tmp_path / "marked.jsonl"
    path.write_text(segkit.to_jsonl(planning.transcript, marks), "utf-8")
    page = report(segkit.load(path))
    page.keyboard.type("jjrRoof")
    page.keyboard.press("Tab")
    page.keyboard.press("Control+a")
    page.keyboard.type("New.")
    page.keyboard.press("Tab")
    page.keyboard.type("\nnnnnbLeak\nrForgotten")
    page.keyboard.press("Escape")
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#topic-3 .panel")).to_contain_text("no place to suggest")
    with page.expect_download() as started:
        page.keyboard.press("Control+s")
    assert started.value.suggested_filename == "marked.jsonl"
    started.value.save_as(path)
    _, roof, leak, *_ = segkit.load(path).segments
    assert (roof.title, roof.summary) == ("Roof", "New.")
    assert (leak.title, leak.start_index) == ("Leak", second.start_index + 3)


def test_unsaved_changes_are_shown_and_guarded(report, planning, tmp_path):
    page = report(planning)
    is_guarded = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert not page.evaluate(is_guarded)
    press(page, "offerMoves", "topic-2")
    press(page, "moveEarlier", "topic-2")
    expect(page.locator("#topic-2 .evidence")).to_be_hidden()
    assert page.evaluate(is_guarded) and page.title().startswith("•")
    page.keyboard.press("Control+z")
    expect(page.locator("#topic-2 .evidence")).to_be_visible()
    assert not page.evaluate(is_guarded)
    page.keyboard.type("rStill typing")
    assert "Still typing" in download(page, tmp_path / "a.jsonl")
    assert not page.evaluate(is_guarded)


def test_the_recording_plays_from_a_topic_or_a_line(report, tmp_path):
    with wave.open(str(tmp_path / "call.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 900)
    (tmp_path / "notes.mp3").write_text("This is no recording.")
    page = report(timed([0, 300, 600], 900))
    page.set_input_files("#recording", tmp_path / "notes.mp3")
    expect(page.locator("#player p")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        press(page, "playTopic", "topic-3")
    chooser.value.set_files(tmp_path / "call.wav")
    expect(page.locator("#topic-3 .playing")).to_be_visible()
    select(page, 1)
    press(page, "playLine")
    expect(page.locator("#topic-2 .playing")).to_be_visible()
    expect(page.locator("video")).to_have_js_property("paused", False)
    page.keyboard.press("l")
    expect(page.locator("video")).to_have_js_property("paused", True)
    expect(page.locator("#playhead")).to_have_attribute("d", re.compile(r"^M[3-6]\d\."))
