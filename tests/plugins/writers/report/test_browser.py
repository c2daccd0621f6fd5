"""Reading and searching the report in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import segkit
from results import awkward_result, result_of, shown, timed
from segkit.testing import synthetic_meeting

LINE = ".page p > span > span"


def coloured(page, name="match"):
    return page.evaluate("name => [...CSS.highlights.get(name) ?? []].map(String)", name)


def shows_the_current_match(page):
    return page.evaluate(
        """() => {
            const box = [...CSS.highlights.get("current")][0].getBoundingClientRect();
            return box.top > 0 && box.bottom < innerHeight;
        }"""
    )


def scrolled(page):
    return page.evaluate("scrollY")


def test_search_by_keyboard(report, planning):
    counts = [topic.text.lower().count("room") for topic in planning.segments]
    page = report(planning)
    page.keyboard.type("/ROOM")
    expect(page.locator("#count")).to_have_text(f"1 of {sum(counts)}")
    assert page.locator(".hits").all_text_contents() == [str(count or "") for count in counts]
    for key, place in (("Enter", 2), ("Shift+Enter", 1), ("Shift+Enter", sum(counts))):
        page.keyboard.press(key)
        expect(page.locator("#count")).to_have_text(f"{place} of {sum(counts)}")
        assert shows_the_current_match(page)
    chosen = scrolled(page)
    page.keyboard.press("Escape")
    expect(page.locator("#count")).to_be_empty()
    assert (scrolled(page), coloured(page)) == (pytest.approx(chosen, abs=1), [])


def test_search_ignores_accents_case_and_joiners(report):
    text = "İ 😀 Café, it’s CAFE. 会议 <b> EIP 8024, eip8024, EIP–8024; email into 15 a.b"
    page = report(result_of([text, "The line", "goes on"], {}))
    eips = ["EIP 8024", "eip8024", "EIP–8024"]
    for query, matches in [
        ("cafe", ["Café", "CAFE"]),
        ("it's", ["it’s"]),
        ("议", ["议"]),
        ("<b>", ["<b>"]),
        ("EIP-8024", eips),
        ("eip8024", eips),
        ("e-mail", ["email"]),
        ("line  goes", ["line goes"]),
        *((query, []) for query in ("in to", "1-5", "a.*", "(-[ \\", "-", "")),
    ]:
        page.fill("#query", query)
        assert coloured(page) == matches


@pytest.mark.parametrize("phone", [False, True])
def test_searching_and_tabbing_keep_the_readers_place(report, planning, phone):
    page = report(planning, phone=phone)
    page.locator(LINE).nth(150).evaluate("line => line.scrollIntoView()")
    place = pytest.approx(scrolled(page), abs=1)
    page.keyboard.press("/")
    assert scrolled(page) == place
    page.keyboard.type("ceiling")
    assert scrolled(page) != place
    page.keyboard.type("s")
    expect(page.locator("#count")).to_have_text("No matches")
    assert scrolled(page) == place
    page.keyboard.press("Backspace")
    page.keyboard.press("Escape")
    assert scrolled(page) == place
    page.keyboard.press("Tab")
    expect(page.locator(".selected")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("[data-action=playLine]")).to_be_focused()
    assert scrolled(page) == place


def test_the_address_and_the_contents_follow_the_reader(report, planning):
    page = report(planning)
    for key, number in zip("jjjjjjk", (1, 2, 3, 4, 5, 5, 4), strict=True):
        page.keyboard.press(key)
        expect(page.locator(f"#topic-{number}")).to_be_focused()
        expect(page.locator(f"#topic-{number} h2")).to_be_in_viewport()
        expect(page).to_have_url(re.compile(f"#topic-{number}$"))
    page.locator(f"#topic-2 {LINE}").nth(2).evaluate("line => line.scrollIntoView()")
    expect(page).to_have_url(re.compile("#topic-2$"))
    expect(page.locator("nav [aria-current] b")).to_have_text("2")
    page.click("#topic-3 h2 a")
    expect(page).to_have_url(re.compile("#topic-3$"))


def test_a_short_last_topic_can_be_reached_on_a_phone(report):
    page = report(timed([0, 3000, 3001, 3002], 3003), phone=True)
    assert min(chip.bounding_box()["width"] for chip in page.locator(".chips a").all()) >= 32
    page.tap(".chips a >> nth=3")
    expect(page.locator("nav [aria-current] b")).to_have_text("4")
    page.tap("#bar >> text=Contents")
    expect(page.locator("#contents-heading")).to_be_in_viewport()


def test_zoom_does_not_reach_the_printout(report, planning):
    page = report(planning)
    zoom = "node => node.scrollWidth / node.clientWidth"
    page.click("[data-action=zoomIn]")
    assert page.eval_on_selector("#scroller", zoom) == pytest.approx(2, abs=0.01)
    page.emulate_media(media="print")
    assert page.eval_on_selector("#scroller", zoom) == pytest.approx(1, abs=0.01)
    expect(page.locator("button:visible")).to_have_count(0)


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

    page = report(planning, color_scheme=scheme, phone=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    paper = luminance(".topic .card", "backgroundColor")
    assert (paper < 0.2) == (scheme == "dark")
    for selector in (".page span", ".page small", ".facts", "#bar a", ".tools button"):
        ink = luminance(selector, "color")
        assert max(ink, paper) / min(ink, paper) > 4.5


@pytest.mark.parametrize("seed", range(3))
def test_awkward_text_stays_text(report, seed):
    result = awkward_result(seed, times=seed != 1, speakers=seed != 2)
    page = report(result, phone=True)
    page.fill("#query", "<")
    assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 360]
    speech = " ".join(page.locator(".page p > span").all_text_contents())
    assert shown(speech) == shown(" ".join(topic.text for topic in result.segments))


def test_transcript_reads_without_scripts(report, planning):
    page = report(planning, java_script_enabled=False)
    assert planning.transcript.utterances[-1].text in page.locator("#topic-5").inner_text()
    expect(page.locator("button:visible, input:visible")).to_have_count(0)
    page.click("#contents a >> nth=2")
    expect(page.locator("#topic-3 .evidence")).to_be_in_viewport()


def test_nine_hours(report):
    meeting = synthetic_meeting([150] * 60, speakers=20)
    result = result_of(meeting, dict.fromkeys(range(0, 9000, 150), ""))
    assert result.document.size.seconds > 9 * 3600
    page = report(result)
    page.fill("#query", "the")
    page.press("#query", "Shift+Enter")
    count = sum(utterance.text.count("the") for utterance in meeting.utterances)
    expect(page.locator("#count")).to_have_text(f"{count} of {count}")
    expect(page).to_have_url(re.compile("#topic-60$"))
    assert len(coloured(page)) <= 1000 < count
    page.click(".blocks a[href='#topic-41']")
    expect(page.locator("#topic-41 h2")).to_be_in_viewport()
    page.click("#topic-41 [data-action=join]")
    expect(page.locator("#topic-40 .selected")).to_be_in_viewport()
    page.click("#signals")
    expect(page.locator(".selected")).to_be_in_viewport()
    index = page.eval_on_selector_all(LINE, "all => all.findIndex(l => l.matches('.selected'))")
    assert meeting.utterances[index].start / result.segments[-1].end == pytest.approx(0.5, abs=0.01)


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
