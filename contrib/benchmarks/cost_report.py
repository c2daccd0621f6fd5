"""The HTML report of a long transcript and the index of many reports, in headless Chromium."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import segkit
from samples import hours_of

MEETINGS = 1000
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"

# Each script is timed up to the end of the frame that shows its effect.
_TIMED = """async () => {
    const one = (selector) => document.querySelector(selector);
    const search = (text) => { one("#query").value = text; return one("#query").oninput(); };
    const started = %s;
    await (%s);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - started;
}"""
_FIRST_SEARCH, _NEXT_SEARCH = 'search("the")', 'search("meeting")'
_JOIN = 'one("#topic-3 [data-action=join]").click()'


def _row(
    browser: Browser, label: str, path: Path, write: Callable[[], str | bytes], *scripts: str
) -> list[str]:
    started = time.process_time()
    content = write()
    seconds = time.process_time() - started
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    runs = []
    for _ in range(5):
        page = browser.new_page(offline=True)
        page.goto(path.as_uri())
        steps = [("0", "null"), *(("performance.now()", script) for script in scripts)]
        runs.append([page.evaluate(_TIMED % step) / 1000 for step in steps])
        page.close()
    times = [f"{time:.2g} s" for time in (seconds, *map(min, zip(*runs, strict=True)))]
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
            for meeting in segkit.iter_corpus(corpora / "icsi.zip")
        ]
        named = [(f"{n}.html", page) for n, page in enumerate(islice(cycle(reports), MEETINGS))]
        label = f"index of {MEETINGS:,} meetings"
        rows.append(
            _row(browser, label, path, lambda: writer.index(named), _FIRST_SEARCH, _NEXT_SEARCH)
        )
    yield "The report", rows
