"""The form for a reader's own table, in a real JupyterLab, in Chromium."""

from pathlib import Path

import pandas as pd
import pytest

from bioenergy_utils import datasets
from tests.slow import test_browser
from tests.slow.test_browser import PANEL, command

pytestmark = pytest.mark.slow
folder, server, visit = test_browser.folder, test_browser.server, test_browser.visit

CASES = Path(__file__).parents[1] / "cases"


def run_form_cell(page):
    page.locator(".jp-CodeCell").get_by_text("# Show the form.").locator("visible=true").click()
    command(page, "notebook:run-cell")
    form = page.locator(".jp-OutputArea-output", has=page.locator("button.widget-upload"))
    form.get_by_text("1. Choose a file").wait_for()
    return form


@pytest.fixture
def form(page, visit):
    page.set_viewport_size({"width": 1400, "height": 900})
    visit("your_data")
    return run_form_cell(page)


def upload(form, path, label="Upload ("):
    with form.page.expect_file_chooser() as chooser:
        form.locator("button.widget-upload", has_text=label).click()
    chooser.value.set_files(path)


def button(form, name):
    return form.get_by_role("button", name=name, exact=True)


def run(form):
    form.get_by_label("Compare", exact=True).select_option(index=1)
    button(form, "Run").click()
    form.get_by_text("5. Export").wait_for()


def assert_fits(form, screenshot):
    """Look for a table that is wider than its place."""
    form.evaluate("form => form.querySelectorAll('details').forEach(each => each.open = true)")
    form.page.set_viewport_size(
        {"width": 1400, "height": int(form.bounding_box()["height"]) + 1200}
    )
    form.screenshot(path=screenshot)
    edge = (box := form.bounding_box())["x"] + box["width"]
    tables = form.locator("table:visible").all()
    assert tables
    for table in tables:
        assert table.evaluate("t => t.parentNode.scrollWidth <= t.parentNode.clientWidth")
        assert table.bounding_box()["x"] + table.bounding_box()["width"] <= edge


def test_an_upload_gives_results_plans_and_one_export(form, folder, tmp_path, screenshots):
    runs = datasets.simulate_hydrochar(40, seed=3)
    runs["sample"] = "feed " + runs["sample"].factorize()[0].astype(str).astype(object)
    runs.to_csv(tmp_path / "my runs.csv", index=False, sep=";", decimal=",")
    upload(form, tmp_path / "my runs.csv")
    form.get_by_text("Your file: my runs.csv").nth(1).wait_for()
    form.get_by_role("checkbox", name="char_HHV").check()
    form.get_by_text("We predict char_HHV").wait_for()
    run(form)
    assert form.locator("img:visible").count() == 2

    planned = runs.iloc[[0] * 300].assign(sample=[*(f"plan {k}" for k in range(299)), "Max"])
    planned.iloc[-1, planned.columns.get_loc("temperature")] = 900
    planned.to_csv(tmp_path / "planned.csv", index=False)
    form.get_by_text("Predict planned runs").click()
    upload(form, tmp_path / "planned.csv", "Upload planned runs")
    form.get_by_text("Runs that extrapolate: 1 of 300.").wait_for()
    assert form.get_by_role("cell", name="Max", exact=True).is_visible()
    form.get_by_text("Find the best conditions").click()
    for name in ["Best conditions", "Next runs", "Pareto front"]:
        button(form, name).click()
        form.get_by_text(f"{name} for feed 0").wait_for()

    button(form, "Export").dblclick()
    form.get_by_text("Saved in").wait_for()
    assert_fits(form, screenshots / "form-results.png")
    assert test_browser.in_kernel(form.page, "1") == "1"  # both clicks have been handled
    assert [path.name for path in folder.glob("results*")] == ["results"]
    assert len(pd.read_excel(folder / "results/plans.xlsx", "Next runs")) == 3


@pytest.mark.parametrize("saved", [False, True], ids=["unsaved", "saved"])
def test_answers_and_results_outlast_a_reload(page, form, saved):
    upload(form, CASES / "oil_source.csv")
    form.get_by_text("Choose the target, which").wait_for()
    form.get_by_label("Target", exact=True).select_option("Yield")
    form.get_by_text("Choose a role for: Oil source.").wait_for()
    assert button(form, "Run").is_disabled()
    form.locator(".widget-gridbox select").first.select_option("the feedstock's name")
    form.get_by_text("Feedstocks: 8.").wait_for()
    run(form)
    if saved:
        command(page, "docmanager:save")
    page.reload()
    page.wait_for_function(
        f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    page.get_by_text("If you have reloaded the page, run it again").wait_for()
    form = run_form_cell(page)
    form.get_by_text("Results for Yield. Your file: oil_source.csv").wait_for()
    assert "held-out RMSE" in form.locator("img:visible").first.get_attribute("alt")
    assert form.locator("img:visible").first.evaluate("image => image.naturalWidth") > 0
    form.get_by_text("Predict planned runs").click()
    button(form, "Predict").click()
    form.get_by_text("Predictions for the typed rows").wait_for()


def test_a_12_mb_upload_is_read_and_a_larger_one_is_refused_in_words(form, tmp_path):
    runs = pd.read_csv(CASES / "near_100.csv")
    runs = pd.concat([runs] * (1 + 12_000 // len(runs))).assign(Remark="x" * 1000)
    runs.to_csv(large := tmp_path / "large.csv", index=False)
    assert large.stat().st_size > 12e6
    upload(form, large)
    form.get_by_text(f"Read {len(runs)} rows").wait_for()
    (tmp_path / "huge.csv").write_bytes(b"1,2\n" * 25_250_000)
    upload(form, tmp_path / "huge.csv")
    form.get_by_text("huge.csv has 101.0 MB, and an upload may have at most 100 MB.").wait_for()
    upload(form, CASES / "near_100.csv")
    form.get_by_text("Your file: near_100.csv").first.wait_for()
