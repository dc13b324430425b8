"""The course in a real JupyterLab, in Chromium."""

import json
import re
import sys
from pathlib import Path

import nbformat
import pytest

from tests.slow.lab import TOKEN, request, running_lab
from tools.notebooks import find, label

pytestmark = pytest.mark.slow

PANEL = "jupyterapp.shell.currentWidget"
PICTURE = "img.widget-image"
TROUBLE = re.compile("model not found|Error displaying widget|Loading widget|could not be drawn")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def server(folder, tmp_path_factory):
    command = Path(sys.executable).with_name("bioenergy")
    with running_lab(command, folder, tmp_path_factory.mktemp("home")) as address:
        yield address


def stop_kernels(server):
    for session in json.loads(request(server, "/api/sessions")[1]):
        request(server, f"/api/sessions/{session['id']}", "DELETE")


@pytest.fixture
def visit(page, server):
    def visit(name):
        page.goto("about:blank")
        stop_kernels(server)
        page.goto(f"{server}/lab/tree/{name}.ipynb?reset&token={TOKEN}")
        page.wait_for_function(
            f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel?.status == 'idle'"
        )
        page.wait_for_selector("#jupyterlab-splash", state="detached")

    page.on("dialog", lambda dialog: dialog.accept())
    return visit


def command(page, name, **arguments):
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def run_all(page):
    command(page, "notebook:run-all-cells")
    page.wait_for_selector(PICTURE, state="attached")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def in_kernel(page, expression):
    """Evaluate an expression in the notebook's kernel, and return its text."""
    return page.evaluate(
        f"""async code => {{
            const asked = {{code: '', silent: true, user_expressions: {{value: code}}}};
            const reply = await {PANEL}.sessionContext.session.kernel.requestExecute(asked).done;
            return reply.content.user_expressions.value.data['text/plain'];
        }}""",
        expression,
    )


def changes(page, picture, action):
    before = picture.get_attribute("src")
    action()
    page.wait_for_function(
        "([image, before]) => image.src != before && image.naturalWidth > 0",
        arg=[picture.element_handle(), before],
    )


def assert_readable(page, path):
    cells = nbformat.read(path, as_version=4).cells
    stored = sum("image/png" in o.get("data", {}) for c in cells for o in c.get("outputs", []))
    assert stored > 0 or "assignments" in path.parts
    page.wait_for_function(
        """n => n == [...document.querySelectorAll('.jp-RenderedImage img')]
            .filter(image => image.naturalWidth).length""",
        arg=stored,
    )
    assert not TROUBLE.search(" ".join(page.locator(".jp-OutputArea").all_inner_texts()))


@pytest.mark.parametrize("path", find(), ids=label)
def test_a_notebook_reads_without_being_run(page, visit, folder, path, screenshots):
    visit(label(path))
    assert_readable(page, folder / f"{label(path)}.ipynb")
    assert page.locator("mjx-merror").count() == 0
    height = page.evaluate(f"{PANEL}.content.outerNode.scrollHeight")
    page.set_viewport_size({"width": 1280, "height": min(height + 200, 32_000)})
    for theme in ("Dark", "Light"):
        command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {theme}']", state="attached")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        target = screenshots / f"{label(path).replace('/', '-')}-{theme.lower()}.png"
        page.locator(".jp-NotebookPanel").screenshot(path=target)


def test_every_control_moves_its_picture_and_a_saved_notebook_reopens(
    page, visit, folder, screenshots
):
    name = "replications/01_biodiesel"
    visit(name)
    run_all(page)
    explorers = page.locator(".jp-OutputArea", has=page.locator(PICTURE))
    assert explorers.count() >= 4
    # The first one shows the readings. A choice that does not bear on its number changes nothing.
    readings, *others = explorers.all()
    numbers = readings.locator("select").first
    changes(page, readings.locator(PICTURE), lambda: numbers.select_option(index=1))
    for number, explorer in enumerate(others):
        picture = explorer.locator(PICTURE)
        for track in explorer.locator(".noUi-base").all():
            changes(
                page,
                picture,
                lambda t=track: t.click(position={"x": 0.35 * t.bounding_box()["width"], "y": 1}),
            )
        for menu in explorer.locator("select").all():
            changes(page, picture, lambda m=menu: m.select_option(index=1))
        explorer.screenshot(path=screenshots / f"live-{number}.png")
    command(page, "docmanager:save")
    visit(name)
    assert (folder / f"{name}.ipynb").read_bytes() != find(name)[0].read_bytes()
    assert_readable(page, folder / f"{name}.ipynb")


def test_a_fast_drag_ends_on_the_last_value_without_a_backlog(page, visit):
    visit("00_start_here")
    run_all(page)
    in_kernel(page, "first_model.image.observe((pictures := []).append, 'value')")
    # 400 positions within one second: far more than any kernel could draw.
    page.evaluate(
        """async () => {
            const slider = document.querySelector('.noUi-target');
            const handle = slider.querySelector('.noUi-handle');
            const box = slider.getBoundingClientRect();
            const mouse = (kind, share) => handle.dispatchEvent(new MouseEvent(kind, {
                clientX: box.x + share * box.width, clientY: box.y, buttons: 1, bubbles: true}));
            mouse('mousedown', (handle.getBoundingClientRect().x - box.x) / box.width);
            for (let step = 0; step <= 400; step++) {
                mouse('mousemove', step == 400 ? 1.2 : step * 7 % 10 / 10);
                if (step % 4 == 0) await new Promise(done => setTimeout(done, 8));
            }
            mouse('mouseup', 1.2);
        }"""
    )
    drawn = -1
    while drawn != (drawn := int(in_kernel(page, "len(pictures)"))):
        page.wait_for_timeout(1500)
    assert 1 < drawn < 200  # a backlog would draw all 400
    assert float(in_kernel(page, "first_model.values()['flexibility']")) > 2.5
    shown = page.evaluate(
        """async image => new Uint8Array(await (await fetch(image.src)).arrayBuffer())
            .reduce((sum, byte) => sum + byte, 0)""",
        page.locator(PICTURE).element_handle(),
    )
    assert shown == int(in_kernel(page, "sum(first_model.picture(**first_model.values()))"))


def test_stop_ends_a_long_run_and_says_so(page, visit):
    visit("replications/01_biodiesel")
    run_all(page)
    stop = page.get_by_role("button", name="Stop", exact=True)
    explorer = page.locator(".jp-OutputArea", has=stop)
    explorer.locator("select").first.select_option(label="3000")
    explorer.get_by_role("button", name="Run").click()
    explorer.locator(stop).click()
    explorer.get_by_text("The run was stopped").wait_for()
    assert not explorer.locator(PICTURE).is_visible()


def test_the_ledger_filters_links_and_fits_a_phone(page, visit):
    visit("replications/02_miscanthus")
    ledger = page.locator(".ledger", has=page.locator("select"))
    assert ledger.get_by_text("The menus work after").is_visible()
    run_all(page)
    ledger.scroll_into_view_if_needed()
    assert not ledger.get_by_text("The menus work after").is_visible()
    rows, box = ledger.locator("tbody tr:visible"), ledger.locator(".scrolls")
    all_rows = rows.count()

    box.evaluate("box => box.scrollTop = 2000")
    header = ledger.locator("th").first
    assert header.bounding_box()["y"] == pytest.approx(box.bounding_box()["y"], abs=3)

    ledger.locator("select").first.select_option(label="inconsistent")
    assert 0 < rows.count() < all_rows
    assert all("inconsistent" in text for text in rows.all_inner_texts())

    link = rows.locator("a").first
    check = page.locator(link.get_attribute("href"))
    link.click()
    page.wait_for_function(
        "mark => { const y = mark.getBoundingClientRect().y; return y > 0 && y < innerHeight }",
        arg=check.element_handle(),
    )

    page.set_content(ledger.evaluate("ledger => ledger.parentElement.innerHTML"))
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.locator(".scrolls").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_player_steps_and_plays(page, visit):
    visit("tutorials/08_abc")
    run_all(page)
    play = page.get_by_role("button", name="Play")
    explorer = page.locator(".jp-OutputArea", has=page.get_by_role("button", name="Next")).first
    picture = explorer.locator(PICTURE)
    for name in ("Next", "Back"):
        changes(page, picture, explorer.get_by_role("button", name=name).click)
    changes(page, picture, explorer.locator(play).click)
    for _ in range(2):
        changes(page, picture, lambda: None)


def test_no_prompt_covers_the_page_and_a_reload_explains_the_missing_controls(page, visit):
    visit("00_start_here")
    note = page.get_by_text("This explorer shows a stored picture")
    run_all(page)
    assert page.get_by_role("img", name="Heating value against carbon").count() == 1
    assert note.count() == 0 and page.get_by_text("Jupyter news").count() == 0
    command(page, "docmanager:save")
    page.reload()
    note.wait_for()
    page.get_by_role("link", name="glossary").first.click()
    page.locator(".jp-MarkdownViewer h1", has_text="Glossary").wait_for()


def test_a_concept_question_marks_a_choice_before_any_cell_has_run(page, visit):
    visit("tutorials/04_svr_dual")
    wrong = page.locator("details", has_text="Not correct").first
    assert not wrong.get_by_text("Not correct").is_visible()
    wrong.locator("summary").click()
    assert wrong.get_by_text("Not correct").is_visible()
