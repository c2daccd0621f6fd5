"""The HTML report of a long transcript and the index of many reports, in headless Chromium."""

import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import segkit
from samples import hours_of

MEETINGS = 1000
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"

# A script is timed up to the end of the frame that shows its effect.
_RUN = """async () => {
    const one = (selector) => document.querySelector(selector);
    const search = (text) => { one("#query").value = text; return one("#query").oninput(); };
    await (%s);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""
_FIRST_SEARCH, _NEXT_SEARCH = 'search("the")', 'search("meeting")'
_JOIN = 'one("#topic-3 [data-action=join]").click()'


def _processor_seconds(browser: Browser, path: Path, scripts: Sequence[str]) -> list[float]:
    """What the page's process spends on opening the file, and then on each script."""
    page = browser.new_page(offline=True)
    page.goto(path.as_uri())
    session, totals = page.context.new_cdp_session(page), [0.0]
    session.send("Performance.enable")
    for script in ("null", *scripts):
        page.evaluate(_RUN % script)
        metrics = session.send("Performance.getMetrics")["metrics"]
        totals.append(next(m["value"] for m in metrics if m["name"] == "ProcessTime"))
    page.close()
    return [after - before for before, after in pairwise(totals)]


def _row(
    browser: Browser, label: str, path: Path, write: Callable[[], str], *scripts: str
) -> list[str]:
    started = time.process_time()
    path.write_text(write(), "utf-8")
    seconds = time.process_time() - started
    runs = [_processor_seconds(browser, path, scripts) for _ in range(3)]
    times = [f"{value:.2f} s" for value in (seconds, *map(min, zip(*runs, strict=True)))]
    return [label, f"{path.stat().st_size / 1e6:.1f} MB", *times, ""][:7]


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Time writing each page, opening it, searching it twice, and removing a boundary."""
    rows = [["page", "size", "write", "open", "first search", "next search", "edit"]]
    writer = segkit.build(segkit.Writer, "html")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        path = Path(name) / "page.html"
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET.split()
        )
        for hours in (1, 10):
            result = segkit.segment(hours_of(corpora, hours))
            writer.write(result)  # This loads the templates.
            scripts = _FIRST_SEARCH, _NEXT_SEARCH, _JOIN
            label = f"report of {hours} hour{'s' * (hours > 1)}"
            rows.append(_row(browser, label, path, lambda r=result: writer.write(r), *scripts))
        reports = [
            writer.write(segkit.segment(meeting)).encode()
            for corpus in ("icsi.zip", "ethereum.zip")
            for meeting in segkit.iter_corpus(corpora / corpus)
        ]
        # A repeating order would compress unusually well.
        drawn = random.Random(0).choices(reports, k=MEETINGS)
        named = [(f"{number}.html", page) for number, page in enumerate(drawn)]
        label = f"index of {MEETINGS:,} meetings, drawn from {len(reports)}"
        rows.append(
            _row(browser, label, path, lambda: writer.index(named), _FIRST_SEARCH, _NEXT_SEARCH)
        )
    yield "The report", rows
