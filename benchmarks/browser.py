"""Time a slider's whole trip in Chromium: ``python -m benchmarks.browser [NAME ...]``.

The clock runs in the page, from a key press until the new picture has been decoded. It times
JupyterLab, and also the web site if ``make site`` has built it.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.peers import ROOT
from tests.slow.lab import TOKEN, running_lab
from tools.notebooks import find, label

LESSONS = ["00_start_here", "04_svr_dual", "08_abc", "01_biodiesel"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
START_CLOCK = """image => {
    let start;
    addEventListener("keydown", () => (start = performance.now()), { once: true, capture: true });
    window.trip = new Promise(done => {
        const stop = () => image.decode().then(() => done(performance.now() - start));
        image.addEventListener("load", stop, { once: true });
        setTimeout(() => done(null), 2000);  // a move that leaves the picture as it was
    });
}"""


def trips(page: Page, slider: Locator, picture: Locator) -> list[float]:
    """Move a slider three steps down and three up, and give the milliseconds of each move."""
    found = []
    for key in ["ArrowLeft"] * 3 + ["ArrowRight"] * 3:
        picture.evaluate(START_CLOCK)
        slider.press(key)
        found.append(page.evaluate("window.trip"))
    return [trip for trip in found if trip is not None]


def in_lab(page: Page, server: str, lesson: str) -> list[float]:
    """Run a lesson in JupyterLab, and time the first slider of each explorer that follows it."""
    page.goto(f"{server}/lab/tree/{lesson}.ipynb?reset&token={TOKEN}")
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status == 'idle'")
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
    page.wait_for_selector(".noUi-handle")
    page.wait_for_timeout(2000)
    areas = page.locator(".jp-OutputArea", has=page.locator(".noUi-handle")).all()
    parts = [
        (area.locator(".noUi-handle").first, area.locator("img.widget-image")) for area in areas
    ]
    return [trip for slider, picture in parts for trip in trips(page, slider, picture)]


def on_site(page: Page, lesson: str) -> list[float]:
    """Time the same sliders on the built site, read from the disk."""
    if not (path := ROOT / "build" / "site" / "notebooks" / f"{lesson}.html").exists():
        return []
    page.goto(path.as_uri())
    page.wait_for_timeout(5000)  # the equations are typeset first
    forms = page.locator("form.explorer", has=page.locator("[type=range]")).all()
    parts = [(f.locator("[type=range]").first, f.locator("xpath=following::img[1]")) for f in forms]
    return [trip for slider, picture in parts for trip in trips(page, slider, picture)]


def _summary(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ms | {max(times):.0f} ms" if times else " | "


def main(names: list[str]) -> None:
    """Print one Markdown table."""
    print("| Notebook | JupyterLab, median | Slowest | Web site, median | Slowest |")
    print("|---|--:|--:|--:|--:|")
    command = Path(sys.executable).with_name("bioenergy")
    with (
        tempfile.TemporaryDirectory() as home,
        running_lab(command, Path(home, "course"), Path(home)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for lesson in map(label, find(*names or LESSONS)):
            page = browser.new_page()
            page.set_default_timeout(120_000)
            lab, site = in_lab(page, server, lesson), on_site(browser.new_page(), lesson)
            print(f"| {lesson} | {_summary(lab)} | {_summary(site)} |", flush=True)
            page.close()


if __name__ == "__main__":
    main(sys.argv[1:])
