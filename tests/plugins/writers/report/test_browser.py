"""The report in Chromium."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

import segkit
from results import awkward_result, program, result_of, shown
from segkit.testing import synthetic_meeting

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
QUIET += "--disable-component-update --disable-sync"
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture
def report(browser, tmp_path):
    """Opens a result's report. The page may ask for nothing else, and may log no error."""
    path, events, pages = tmp_path / "report.html", [], []

    def open_report(result, **device):
        path.write_bytes(segkit.write(result, "html").encode())
        page = browser.new_page(offline=True, **device)
        pages.append(page)
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.on("console", lambda log: log.type == "error" and events.append(log.text))
        page.goto(path.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert set(events) == {path.as_uri()}


@pytest.fixture(scope="module")
def planning(example):
    return segkit.segment(example, segmenter="cohesion", topics=5)


def test_search_by_keyboard(report, planning):
    counts = [topic.text.lower().count("room") for topic in planning.segments]
    page = report(planning)
    page.keyboard.type("/ROOM")
    expect(page.locator("#count")).to_have_text(f"1 of {sum(counts)}")
    assert page.locator(".hits").all_text_contents() == [str(count or "") for count in counts]
    for key, place in (("Enter", 2), ("Shift+Enter", 1), ("Shift+Enter", sum(counts))):
        page.keyboard.press(key)
        expect(page.locator("#count")).to_have_text(f"{place} of {sum(counts)}")
        expect(page.locator("mark.current")).to_be_in_viewport()
    page.keyboard.type("(.*")
    expect(page.locator("#count")).to_have_text("No matches")
    page.keyboard.press("Escape")
    expect(page.locator("#count")).to_be_empty()


def test_search_ignores_accents_and_case_and_changes_no_text(report):
    text = "İ 😀 Café, it’s CAFE. 会议 <b>"
    page = report(result_of([text], {}))
    for query, marks in [
        ("cafe", ["Café", "CAFE"]),
        ("it's", ["it’s"]),
        ("议", ["议"]),
        ("<b>", ["<b>"]),
        ("", []),
    ]:
        page.fill("#query", query)
        expect(page.locator("mark")).to_have_text(marks)
        assert page.locator("[data-x]").text_content() == text


def test_topics_by_keyboard(report, planning):
    page = report(planning)
    for key, number in zip("jjjjjk", (1, 2, 3, 4, 5, 4), strict=True):
        page.keyboard.press(key)
        expect(page.locator(f"#topic-{number}")).to_be_focused()
        expect(page.locator(f"#topic-{number} h2")).to_be_in_viewport()
    expect(page.locator("nav [aria-current] b")).to_have_text("4")
    page = report(planning)
    for _ in range(11):
        page.keyboard.press("Tab")
    expect(page.locator("nav a").nth(2)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#topic-3 .evidence")).to_be_in_viewport()


def test_timeline_is_to_scale(report, planning):
    page = report(planning)
    lanes = page.locator("#lanes").bounding_box()
    first, last = planning.segments[0].start, planning.segments[-1].end
    for topic, block in zip(planning.segments, page.locator(".blocks a").all(), strict=True):
        share = (block.bounding_box()["x"] - lanes["x"]) / lanes["width"]
        assert share == pytest.approx((topic.start - first) / (last - first), abs=0.002)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_phone_has_no_sideways_scroll_and_readable_contrast(report, planning, scheme):
    def luminance(selector, style):
        colour = page.eval_on_selector(selector, f"node => getComputedStyle(node).{style}")
        red, green, blue = ((int(part) / 255) ** 2.2 for part in re.findall(r"\d+", colour))
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    page = report(planning, color_scheme=scheme, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    paper = luminance(".topic", "backgroundColor")
    assert (paper < 0.2) == (scheme == "dark")
    for selector in (".page span", ".page small", ".facts", "#search a"):
        ink = luminance(selector, "color")
        assert max(ink, paper) / min(ink, paper) > 4.5


@pytest.mark.parametrize("seed", range(3))
def test_awkward_text_stays_text(report, seed):
    result = awkward_result(seed, times=seed != 1, speakers=seed != 2)
    page = report(result, **PHONE)
    page.fill("#query", "<")
    assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 360]
    speech = " ".join(page.locator("[data-x] > span").all_text_contents())
    assert shown(speech) == shown(" ".join(topic.text for topic in result.segments))


def test_transcript_reads_without_scripts(report, planning):
    page = report(planning, java_script_enabled=False)
    assert planning.transcript.utterances[-1].text in page.locator("#topic-5").inner_text()
    expect(page.locator("#search")).to_be_hidden()


def test_nine_hours(report):
    meeting = synthetic_meeting([150] * 60, speakers=20)
    result = result_of(meeting, dict.fromkeys(range(0, 9000, 150), ""))
    assert result.document.size.seconds > 9 * 3600
    page = report(result)
    page.click("#zoom-in")
    zoom = page.eval_on_selector("#scroller", "node => node.scrollWidth / node.clientWidth")
    assert zoom == pytest.approx(2, abs=0.01)
    page.click(".blocks a[href='#topic-41']")
    expect(page.locator("#topic-41 h2")).to_be_in_viewport()
    page.click("#search a")
    page.click("#zoom-out")
    page.click("#signals")
    expect(page.locator(":focus")).to_be_in_viewport()
    assert float(page.locator(":focus").get_attribute("data-x")) == pytest.approx(50, abs=0.2)
    page.fill("#query", "the")
    page.press("#query", "Shift+Enter")
    count = sum(utterance.text.count("the") for utterance in meeting.utterances)
    expect(page.locator("#count")).to_have_text(f"{count} of {count}")
    expect(page.locator("#topic-60 mark.current")).to_be_in_viewport()
    assert page.locator("mark").count() < count / 10


def test_chromium_reads_webvtt_chapters(browser):
    result, page = awkward_result(5), browser.new_page(offline=True)
    cues = page.evaluate(
        """text => new Promise(done => {
            const video = document.body.appendChild(document.createElement("video"));
            const track = video.appendChild(document.createElement("track"));
            Object.assign(track, {kind: "chapters", src: URL.createObjectURL(new Blob([text]))});
            track.track.mode = "hidden";
            track.onload = track.onerror = () => done([...track.track.cues].map(
                cue => [cue.startTime, cue.endTime, cue.getCueAsHTML().textContent]));
        })""",
        segkit.write(result, "vtt"),
    )
    assert cues == [[topic.start, topic.end, shown(topic.title)] for topic in result.segments]
