"""The form, driven through its widgets as a reader would."""

import io
from datetime import datetime
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from bioenergy_utils import own_data
from bioenergy_utils.teaching.own_data.file import SAMPLE, parse_options
from bioenergy_utils.teaching.own_data.planning import BEST, FRONT, NEXT
from bioenergy_utils.teaching.own_data.search import NEW_FEED
from bioenergy_utils.teaching.own_data.widgets import KEEP_SUSPECT
from bioenergy_utils.teaching.own_data_form import Form, open_form
from bioenergy_utils.teaching.own_data_tables import table_html

CASES = Path(__file__).parent / "cases"
MINE = SAMPLE.read_bytes().replace(b"simulated ", b"")


@pytest.fixture
def form(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    form = Form()
    form.models.options = [("two", ("Mean", "Linear"))]
    return form


@pytest.fixture
def grid():
    """Yield = 100 - 0.2 T - 0.1 t and char HHV = 0.1 T, with a little scatter."""
    runs = pd.MultiIndex.from_product([[200, 225, 250, 275, 300], [10, 30, 60]])
    runs = runs.to_frame(index=False, name=["temperature", "time"])
    scatter = np.random.default_rng(0).normal(0, 0.2, (2, len(runs)))
    runs["char_yield"] = (100 - 0.2 * runs.temperature - 0.1 * runs.time + scatter[0]).round(2)
    runs["char_HHV"] = (0.1 * runs.temperature + scatter[1]).round(2)
    return runs


def upload(control, name, content, size=None):
    """Set what the browser would send."""
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    about = {"name": name, "size": size or len(content), "type": ""}
    if isinstance(control.value, dict):  # ipywidgets 7
        control.metadata, control.data = [about], [content]
        control._counter += 1
    else:
        control.value = (about | {"content": memoryview(content), "last_modified": datetime.now()},)


def open_case(form, name, target=None, **roles):
    upload(form.file.upload, name, (CASES / name).read_bytes())
    if target:
        form.setup.target.value = target
    answer(form, roles)


def answer(form, roles):
    for name, role in roles.items():
        form.setup.roles.menus[name].value = role


def page(widget):
    if widget.layout.display == "none":
        return ""
    own = widget.value if isinstance(getattr(widget, "value", None), str) else ""
    return " ".join([own, *map(page, getattr(widget, "children", []))])


def saved_predictions(folder):
    return pd.read_excel(Path(folder) / "results.xlsx", "predictions")


def test_from_upload_to_export(form, tmp_path):
    assert not form.run.disabled and not form.setup.roles.answers  # the sample needs no answers
    upload(form.file.upload, "<mine>.csv", MINE)
    form.run.click()
    assert "Results for char_yield. Your file: &lt;mine&gt;.csv" in page(form.widget)
    assert form.progress.value == 1 and "imulated" not in page(form.widget)
    assert "We predicted char_yield from" in form.results[0].methods.value
    form.results[0].draw.click()
    form.prediction.predict.click()
    assert "90 % intervals" in form.prediction.report.value and not list(tmp_path.iterdir())
    form.export.click()
    assert "Saved in" in form.exported.value and len(saved_predictions("results")) == 1
    assert "&lt;mine&gt;.csv" in (tmp_path / "results/two_inputs.svg").read_text(encoding="utf-8")

    form.setup.question.value = "conditions"
    assert not form.comparisons and "Results for" not in page(form.widget)
    assert not form.exported.value and not form.run.disabled


def test_a_failed_upload_leaves_nothing_of_the_sample(form):
    form.run.click()
    upload(form.file.upload, "empty.csv", b"")
    assert "empty.csv could not be read" in page(form.widget)
    assert "imulated" not in page(form.widget) and form.run.disabled and not form.comparisons


def test_a_large_file_is_refused_in_words_and_opens_by_name(form, tmp_path):
    upload(form.file.upload, "mine.csv", MINE, size=101_000_000)
    assert "101.0 MB, and an upload may have at most 100 MB" in form.file.report.value
    assert form.run.disabled and not form.file.upload.value
    form.file.path.value = "mine.csv"
    form.file.open.click()
    assert "There is no file named" in form.file.report.value
    (tmp_path / "mine.csv").write_bytes(MINE)
    form.file.open.click()
    assert form.tasks[0].label == "Your file: mine.csv"


def test_no_menu_starts_blank(form):
    open_case(form, "oil_source.csv")
    form.file.words.offer(["trace"])
    menus = [Form().models, form.setup.target, form.file.words.menus["trace"]]
    assert [menu.index for menu in menus] == [0, 0, 0]


def test_the_kernel_keeps_one_form():
    assert open_form() is open_form()


def test_run_waits_for_the_roles_that_are_not_certain(form):
    open_case(form, "oil_source.csv")
    assert "Choose the target" in form.setup.plan.value
    form.setup.target.value = "Yield"
    assert "Choose a role for: Oil source" in form.setup.plan.value and form.run.disabled
    form.run.click()
    assert not form.comparisons
    answer(form, {"Oil source": "feedstock"})
    assert "Feedstocks: 8." in form.setup.plan.value and not form.run.disabled
    answer(form, {"Oil source": ""})
    assert form.run.disabled


def test_one_answer_can_make_another_role_certain(form, grid):
    rows = pd.concat([grid.assign(Origin=f"site {k}", ash=3.0 + k) for k in range(3)])
    upload(form.file.upload, "mine.csv", rows)
    assert form.setup.roles.having("") == ["Origin", "ash"]
    answer(form, {"Origin": "feedstock"})
    assert form.tasks[0].inputs("feed") == ["ash"]
    assert form.tasks[0].question == "conditions"  # three feedstocks are too few for the other
    form.setup.unused.boxes["time"].value = True
    assert "time" not in form.tasks[0].X and form.tasks[0].settings.max() + 1 == 45


def test_a_stated_input_is_used_and_its_leak_stands_beside_the_score(form, grid):
    rows = grid.assign(Loss=100 - grid["char_yield"])
    upload(form.file.upload, "mine.csv", rows)
    answer(form, {"Loss": "condition"})
    form.run.click()
    assert "Loss" in form.comparisons[0].task.X
    assert "Suspected leak in Loss" in form.results[0].summary.value


def test_mapping_a_column_keeps_the_target_and_the_roles(form, grid):
    rows = grid.rename(columns={"char_HHV": "Y2", "time": "X2"}).assign(Note=range(15))
    upload(form.file.upload, "mine.csv", rows)
    form.setup.target.value = "Y2"
    answer(form, {"X2": "condition"})
    form.setup.roles.ignore.click()
    form.setup.also.boxes["char_yield"].value = True
    for heading, name in [("Y2", "char_HHV"), ("X2", "catalyst")]:
        form.file.heading.value, form.file.meaning.value = heading, name
        form.file.rename.click()
    assert [task.y.name for task in form.tasks] == ["char_HHV", "char_yield"]
    assert list(form.tasks[0].X) == ["temperature", "catalyst"]


def test_options_settle_a_workbook(form):
    rows = pd.read_csv(io.BytesIO(MINE))
    rows["Time (min)"] = ["5-15", *rows["Time (min)"][1:]]
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        for name in ["first", "second"]:
            rows.to_excel(book, sheet_name=name, index=False)
    upload(form.file.upload, "runs.xlsx", content.getvalue())
    assert "sheet=" in form.file.report.value and form.file.more.selected_index == 0
    form.file.sheet.value = "second"
    assert "ranges=" in form.file.report.value
    form.file.ranges.value = "midpoint"
    assert form.tasks[0].X["time"].iloc[0] == 10
    form.file.other.value = "skip=[2, 3]"
    assert len(form.tasks[0].y) == 88
    upload(form.file.upload, "mine.csv", MINE)
    assert form.tasks[0].source["read_options"] == {}


@pytest.mark.parametrize("heading", ["time", "Steam"], ids=["refused", "read as text"])
def test_all_the_words_among_numbers_are_offered_at_once(form, grid, heading):
    values = ["MISSING_NR", "MISSING_NA", *grid["time"][2:]]
    upload(form.file.upload, "mine.csv", grid.drop(columns="time").assign(**{heading: values}))
    menus = form.file.words.menus
    assert set(menus) == {"MISSING_NR", "MISSING_NA"} and form.run.disabled
    menus["MISSING_NR"].value = "missing"
    assert form.run.disabled
    menus["MISSING_NA"].value = "not_applicable"
    answer(form, {heading: "condition"})
    X = form.tasks[0].encode(form.tasks[0].X)
    assert np.isnan(X.loc[1, heading]) and X.loc[2, heading] == 0 and len(X) == 15


def test_words_make_categories_only_when_they_are_called_labels(form, grid):
    upload(form.file.upload, "mine.csv", grid.assign(Mesh=["fine", "20", "40"] * 5))
    answer(form, {"Mesh": "condition"})
    assert "what these words mean: fine" in form.setup.plan.value and form.run.disabled
    form.file.words.menus["fine"].value = "label"
    assert set(form.tasks[0].X["Mesh"]) == {"fine", "20", "40"}

    upload(form.file.upload, "mine.csv", grid.assign(time=["overnight", "30", "60"] * 5))
    form.file.words.menus["overnight"].value = "label"
    assert "(labels, not numbers)" in form.file.report.value
    form.file.heading.value, form.file.meaning.value = "time", "(labels, not numbers)"
    form.file.rename.click()
    answer(form, {"time (labels)": "condition"})
    assert form.tasks[0].X["time (labels)"].nunique() == 3


def test_impossible_values_are_named_before_run(form):
    open_case(form, "impossible_yields.csv")
    plan = form.setup.plan.value
    assert all(f"in data row {number}" in plan for number in (4, 10, 21))
    assert "allow=" not in plan and KEEP_SUSPECT in plan and form.tasks[0].y.min() > 0
    form.setup.allow.value = True
    assert form.tasks[0].y.min() == -999


def test_planned_runs_keep_the_comparison_their_names_and_their_flags(form, grid):
    upload(form.file.upload, "mine.csv", grid)
    form.run.click()
    before = form.comparisons[0]
    names = [*(f"plan {k}" for k in range(298)), "Min", "Max"]
    planned = pd.DataFrame({"Run": names, "temperature": 250, "time": 30})
    planned.loc[249, "temperature"] = 900
    upload(form.prediction.upload, "planned.csv", planned)
    report = form.prediction.report.value
    assert form.comparisons[0] is before and list(form.prediction.rows.iloc[:, 0]) == names
    assert "Runs that extrapolate: 1 of 300." in report
    assert report.index("plan 249") < report.index("plan 0")


def test_planned_runs_have_a_place_for_the_options_that_their_errors_advise(form, grid):
    upload(form.file.upload, "mine.csv", grid)
    form.run.click()
    form.prediction.typed.value = "temperature,time\n250,20-40"
    form.prediction.predict.click()
    assert "ranges=" in form.prediction.report.value
    form.export.click()
    assert "Nothing was saved" in form.exported.value and not Path("results").exists()
    form.prediction.options.value = "ranges='midpoint'"
    form.export.click()  # without Predict
    assert saved_predictions("results")["predicted"][0] == pytest.approx(47, abs=0.5)


def test_export_follows_the_form_and_a_double_click_makes_one_folder(form, grid, tmp_path):
    upload(form.file.upload, "mine.csv", grid)
    form.run.click()
    form.export.click()
    form.export.click()
    assert len(list(tmp_path.iterdir())) == 1 and "none were given" in form.exported.value
    form.prediction.predict.click()
    assert not form.exported.value
    form.export.click()
    form.level.value = 0.5
    assert not form.exported.value and "50 % intervals" in form.prediction.report.value
    form.export.click()
    wide, narrow = (saved_predictions(f"results-{k}").eval("high - low")[0] for k in (2, 3))
    assert narrow < wide


def test_two_targets_give_plans_that_are_saved_and_an_export_that_reopens(form, grid):
    upload(form.file.upload, "mine.csv", grid)
    form.setup.also.boxes["char_HHV"].value = True
    form.run.click()
    planning = form.planning
    planning.search.ranges["time"][0].value = "20"
    planning.constraints["char_HHV"][0].value = "26"
    for control in planning.buttons.values():
        control.click()
    best = planning.tables[BEST].iloc[0]
    assert best["time"] == 20 and best["temperature"] == pytest.approx(260, abs=4)
    assert len(planning.tables[NEXT]) == 3 and planning.tables[FRONT]["char_HHV"].min() >= 26
    form.level.value = 0.8
    form.prediction.typed.value = typed = "temperature,time\n240,45"
    form.export.click()
    assert set(pd.read_excel("results/plans.xlsx", None)) == {BEST, NEXT, FRONT}
    assert Path("results/pareto_front.pdf").exists()
    assert Path("results/target-2/scores.pdf").exists()

    planning.search.ranges["time"][0].value = "a little"
    assert not planning.tables and not form.exported.value
    planning.buttons[BEST].click()
    assert "A bound of time must be a number" in planning.reports[BEST].value

    later = Form()
    later.file.reopen.click()
    later.prediction.typed.value = typed
    later.prediction.predict.click()
    assert "80 % intervals" in later.prediction.report.value
    assert later.prediction.report.value == form.prediction.report.value


def test_a_new_feed_is_searched_with_its_own_properties_and_flagged(form):
    form.run.click()
    search = form.planning.search
    search.feed.value, search.properties["C"].value = NEW_FEED, "70"
    form.planning.buttons[BEST].click()
    assert form.planning.tables[BEST]["C"].tolist() == [70]
    assert "Extrapolates: C outside" in form.planning.reports[BEST].value


def test_a_version_1_export_reopens_with_its_predictions(form):
    form.reopen(str(CASES / "export-v1/planned.csv"))
    assert "No export was reopened" in form.file.report.value and form.tasks
    form.reopen(str(CASES / "export-v1/results"))
    upload(form.prediction.upload, "planned.csv", (CASES / "export-v1/planned.csv").read_bytes())
    found = own_data.predict(form.comparisons[0], form.prediction.rows)
    stored = saved_predictions(CASES / "export-v1/results")
    # The model is a network, whose fit differs a little between processors.
    assert found["predicted"].tolist() == pytest.approx(stored["predicted"].tolist(), abs=0.5)
    assert "P3" in form.prediction.report.value and form.run.disabled


def test_thirty_category_labels_do_not_overlap(form, grid):
    rows = pd.concat([grid[::4].assign(Additive=f"additive number {k}") for k in range(30)])
    upload(form.file.upload, "mine.csv", rows)
    answer(form, {"Additive": "condition"})
    form.run.click()
    panel = form.results[0]
    panel.first.value, panel.second.value = "Additive", "time"
    panel.draw.click()
    for name in ["partial_dependence_categories_1", "two_inputs"]:
        FigureCanvasAgg(figure := panel.figures[name]).draw()
        boxes = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
        assert len(boxes) == 30 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_wide_table_continues_below_and_its_text_stays_text():
    html = table_html(pd.DataFrame({f"<b>{k}</b>": [21571.8] for k in range(40)}))
    assert html.count("<table") > 1 and html.count(">21572<") == 40 and "<b>" not in html


@pytest.mark.parametrize("text", ["3", "header=", "header=print(1)", "a=1) + (2"])
def test_options_are_values_only(text):
    with pytest.raises(ValueError, match="name=value"):
        parse_options(text)
