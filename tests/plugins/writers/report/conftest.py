import pytest
from playwright.sync_api import expect, sync_playwright

import segkit
from results import program

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
QUIET += "--disable-component-update --disable-sync"
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
# Only a failure waits this long.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture
def visit(browser):
    """Opens a file. Its page may ask for nothing but pages on the disk, and may log no error."""
    faults, pages = [], []

    def check(request):
        is_page = request.is_navigation_request() and request.url.startswith("file:")
        if not (is_page or request.url.startswith(("blob:", "data:"))):
            faults.append(request.url)

    def open_file(path, *, phone=False, **device):
        page = browser.new_page(offline=True, **device, **(PHONE if phone else {}))
        pages.append(page)
        page.on("request", check)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda log: log.type == "error" and faults.append(log.text))
        page.goto(path.as_uri())
        return page

    yield open_file
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def report(visit, tmp_path):
    """Opens a result's report."""

    def open_report(result, **device):
        path = tmp_path / "report.html"
        path.write_bytes(segkit.write(result, "html").encode())
        return visit(path, **device)

    return open_report


@pytest.fixture(scope="session")
def planning(example):
    return segkit.segment(example, segmenter="cohesion", topics=5)
