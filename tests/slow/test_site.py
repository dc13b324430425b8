"""The web site, built with warnings as errors and read in Chromium."""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course.editions import edition
from bioenergy_utils.teaching.explorer import STORED_PICTURE
from tools import slides
from tools.notebooks import find, label

pytestmark = pytest.mark.slow
PUBLIC = {"BIOENERGY_REPOSITORY": "some-one/course"}
WIDTHS = (360, 390, 600, 768, 1009, 1024, 1100, 1280, 1313, 1366, 1440, 1553, 1920)
# The furthest right that the page, or any paragraph in it, reaches.
REACH = """Math.max(document.documentElement.scrollWidth, ...[...document.querySelectorAll(
    'article section > p, form.explorer > *')].map(part => part.getBoundingClientRect().right))"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "tools.site", folder], check=True, env=os.environ | PUBLIC
    )
    return folder


@pytest.fixture(scope="module")
def site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def read(page, address, screenshot=None):
    broken = []
    page.on("response", lambda reply: reply.status >= 400 and broken.append(reply.url))
    page.goto(address)
    if page.locator(".math").count():
        page.wait_for_function("window.MathJax?.isReady")
        page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
        assert (
            page.locator(
                ".math.notranslate:not(:has(.MathJax)), .noError, .merror"
            ).all_inner_texts()
            == []
        )
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 2400})
        assert page.evaluate(REACH) <= width, address
        if screenshot and width in (390, 1366):
            page.screenshot(path=f"{screenshot}-{width}.png")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert page.outside == [] and [url for url in broken if "favicon" not in url] == []


@pytest.mark.parametrize("path", find(), ids=label)
def test_a_notebook_page(page, site, path, screenshots):
    read(
        page,
        f"{site}/notebooks/{label(path)}.html",
        screenshots / f"site-{path.parent.name}-{path.stem}",
    )
    notebook = edition(path.relative_to(NOTEBOOKS), "learner")
    text = page.locator("article").text_content()
    assert "expect(" not in text and STORED_PICTURE not in text
    solutions = page.locator("details:not([open]) > summary", has_text="Solution")
    assert solutions.count() == str(notebook).count("<summary>Solution")
    assert page.evaluate("[...document.images].every(image => image.alt.split(' ').length > 9)")
    link = page.get_by_text("Download this notebook").evaluate("link => link.href")
    assert page.request.get(link).json() == notebook
    colab = page.get_by_text("Open in Colab").get_attribute("href")
    assert page.request.get(f"{site}/{colab.partition('/gh-pages/')[2]}").ok
    assert page.get_by_text("Open in Binder").count() == 1

    assert not page.evaluate("performance.getEntries().some(each => each.name.includes('.webp'))")
    forms = page.locator("form.explorer").all()
    cells = [cell for cell in notebook["cells"] if STORED_PICTURE in str(cell.get("outputs"))]
    assert len(forms) == len(cells)
    for form in forms:
        picture = form.locator("xpath=following::img[1]")
        seen = set()
        for control in form.locator("input, select").all():
            assert control.evaluate("input => input.labels[0].textContent")
            is_tick = control.get_attribute("type") == "checkbox"
            for key in ["Space", "Space"] if is_tick else ["End", "Home", "ArrowDown", "ArrowUp"]:
                control.press(key)
                picture.evaluate("image => image.decode()")  # fails if the frame is missing
                seen.add(picture.get_attribute("src"))
        assert len([address for address in seen if address.endswith(".webp")]) > 1


def test_a_phone_moves_a_slider_and_answers_a_question(browser, site):
    phone = browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True)
    page = phone.new_page()
    page.goto(f"{site}/notebooks/tutorials/04_svr_dual.html")
    form = page.locator("form.explorer", has_text="one control moves at a time").first
    first, second = form.locator("input[type=range]").all()[:2]
    start = first.input_value()
    first.tap(position={"x": 2, "y": 18})
    assert first.input_value() != start
    second.tap(position={"x": 2, "y": 18})
    assert first.input_value() == start
    assert form.locator("xpath=following::img[1]").get_attribute("src").endswith(".webp")
    wrong = page.locator("details", has_text="Not correct").first
    assert not wrong.get_by_text("Not correct").is_visible()
    wrong.locator("summary").tap()
    assert wrong.get_by_text("Not correct").is_visible()
    phone.close()


def test_the_other_pages_fit_and_every_title_is_its_own(page, site, folder):
    pages = [path.relative_to(folder) for path in folder.rglob("*.html")]
    pages = [path for path in pages if path.parts[0] not in ("slides", "_static")]
    titles = [(folder / path).read_text("utf-8").split("title>")[1] for path in pages]
    assert len(set(titles)) == len(titles)
    for path in pages:
        if path.parts[0] != "notebooks" or path.stem == "glossary":
            read(page, f"{site}/{path.as_posix()}")


@pytest.mark.parametrize("title", slides.decks())
def test_a_deck_opens_from_a_file_and_every_slide_fits(page, folder, title, screenshots):
    name = slides.file_name(title)
    page.goto((folder / "slides" / f"{name}.html").as_uri())
    page.wait_for_function("Reveal.isReady() && window.MathJax?.isReady")
    count = page.evaluate("Reveal.getTotalSlides()")
    assert count > 4 * len(slides.decks()[title]) > 0
    for number in range(count):
        page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
        slide = "Reveal.getCurrentSlide()"
        size = page.evaluate(f"[{slide}.scrollWidth, {slide}.scrollHeight, {slide}.innerText]")
        assert size[0] <= 1280 and size[1] <= 720 and "\\" not in size[2], size
        page.screenshot(path=screenshots / f"slides-{name}-{number:02}.png")
        page.keyboard.press("ArrowRight")
    assert page.outside == []


def test_the_front_page_the_reference_and_search(page, site, screenshots):
    read(page, f"{site}/index.html", screenshots / "site-index")
    assert page.locator("th", has_text="Checked on its own numbers").count() == 1
    read(page, f"{site}/api/models.html", screenshots / "site-api")
    assert page.locator("[id='bioenergy_utils.models.DualSVR']").count() == 1
    page.goto(f"{site}/search.html?q=onlooker")
    page.wait_for_selector("#search-results a[href*='08_abc']")
    assert page.outside == []
