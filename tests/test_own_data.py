"""The task, its folds, the comparison, intervals and export for a reader's own table."""

import json
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bioenergy_utils import datasets, own_data
from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.datasets import OUR_NAMES
from bioenergy_utils.own_data import compare, define_task, predict
from bioenergy_utils.own_data.folds import make_folds
from bioenergy_utils.own_data.screening import with_unit

SAMPLE = NOTEBOOKS / "sample_runs.csv"
PROCESS = ["temperature", "time", "water"]
QUICK = ["Mean", "Linear"]


@pytest.fixture(scope="module")
def table():
    return own_data.open_file(SAMPLE)


@pytest.fixture(scope="module")
def result(table):
    return compare(define_task(table, "char_yield"), QUICK)


def first_feedstocks(table, count):
    return table[table["sample"].isin(table["sample"].unique()[:count])]


def never_parted(task, labels):
    labels = np.asarray(labels)
    return all(not set(labels[train]) & set(labels[test]) for train, test in task.folds)


def test_the_sample_is_the_simulators_table_and_says_so_under_any_name(table):
    numbers = table.select_dtypes("number")
    assert np.allclose(numbers, datasets.simulate_hydrochar(90)[list(numbers)], atol=0.00501)
    assert own_data.open_file("mine.csv", SAMPLE.read_bytes()).attrs["label"].startswith("Simul")
    edited = SAMPLE.read_bytes().replace(b"simulated", b"real", 88)
    label = own_data.open_file("mine.csv", edited).attrs["label"]
    assert label == "Your file: mine.csv, of which 2 rows are simulated"


def test_a_path_may_start_at_the_home_folder(table, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(NOTEBOOKS))
    digest = own_data.open_file("~/sample_runs.csv").attrs["source"]["sha256"]
    assert digest == table.attrs["source"]["sha256"]


def test_suspect_rows_and_mixed_bases_are_named():
    text = b"Name,VM (db),FC (db),Ash (db),HHV (ar)\na,80,18,2,18\nb,80,28,2,18\nc,80,18,2,18\n"
    found = " ".join(own_data.suspects(own_data.open_file("x.csv", text)))
    assert "1 row (data row 2): An analysis sums" in found
    assert "Duplicates, 1 row (data row 3)" in found and "different bases" in found


@pytest.mark.parametrize("leak", ["energy_recovery", "ER", "liquid", "loose", "copy"])
def test_a_leak_is_used_as_listed_and_reported_despite_typing_errors(table, leak):
    gas = np.random.default_rng(0).uniform(2, 12, 90).round(1)
    extra = {
        "energy_recovery": {},
        "ER": {"ER": table["energy_recovery"].round(1)},
        "liquid": {"gas": gas, "liquid": 100 - gas - table["char_yield"]},
        "loose": {
            "gas": gas,
            "loose": 100 - gas - table["char_yield"] - 9 * (table.index % 3 == 0),
        },
        "copy": {"copy": table["char_yield"] / 100},
    }
    rows = table.assign(**extra[leak])
    rows.loc[[3, 40, 77], leak] *= [0.1, 1.2, 0.5]
    task = define_task(rows, "char_yield", [*PROCESS, "HHV", leak])
    assert list(task.X) == [*PROCESS, "HHV", leak] and list(task.leaks) == [leak]
    assert f"Suspected leak in {leak}" in " ".join(compare(task, QUICK).describe())


def test_strong_honest_inputs_are_no_leak_and_a_calculated_target_is_named():
    fuels = datasets.load("biomass_hhv")
    measured = define_task(fuels, "HHV", list("CHNSO"))
    assert not measured.leaks and "calculated" not in " ".join(measured.notes)
    fuels["HHV"] = (fuels[list("CHNO")] @ [0.34, 1.2, 0.3, -0.1]).round(2)
    task = define_task(fuels, "HHV", list("CHNSO"))
    assert "HHV follows by arithmetic" in task.leaks["C"] and "looks calculated" in " ".join(
        task.notes
    )


@pytest.mark.parametrize("question", own_data.QUESTIONS)
@pytest.mark.parametrize("analysis", [True, False])
def test_replicates_stay_together_even_with_their_own_names(table, question, analysis):
    rows = pd.concat([table] * 3, ignore_index=True)
    rows["char_yield"] += np.random.default_rng(0).normal(size=270)
    rows["sample"] = [f"run {k}" for k in range(270)]
    rows = rows if analysis else rows[["sample", *PROCESS, "char_yield"]]
    roles = {} if analysis else {"sample": "ignored"}
    task = define_task(rows, "char_yield", roles=roles, question=question)
    assert never_parted(task, np.arange(270) % 90)
    assert sorted(np.concatenate([test for _, test in task.folds])) == list(range(270))
    if analysis:
        assert never_parted(task, rows["C"]) == (question == "feedstock")


def test_names_that_differ_in_case_are_one_feedstock(table):
    rows = table[["sample", *PROCESS, "char_yield"]].copy()
    rows.loc[::2, "sample"] = rows["sample"].str.upper() + " "
    assert never_parted(define_task(rows, "char_yield"), table["sample"])


@pytest.mark.parametrize(
    ("count", "claim"), [(1, "this one"), (2, "2 separate"), (4, "4 separate")]
)
def test_few_feedstocks_work_and_claim_little(table, count, claim):
    rows = first_feedstocks(table, count)
    task = define_task(rows, "char_yield", roles={"water": "condition"})
    found = compare(task, None if count == 2 else QUICK)
    assert claim in found.describe()[-1] and not found.failed
    assert np.isfinite(found.held_out).all(axis=None)
    if count > 1:
        new = predict(found, rows)
        assert new["low"].isna().all() and "needs 9 different feedstocks" in new.attrs["interval"]
        assert predict(found, rows, 0.66)["low"].notna().all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"target": "waste"}, "must be numbers"),
        ({"target": "yield"}, "not 'yield'"),
        ({"inputs": []}, "No input is left"),
        ({"roles": {"time": "input"}}, "The role of time must be"),
        ({"question": "new"}, "question must be"),
    ],
)
def test_an_impossible_task_says_why(table, change, message):
    with pytest.raises(ValueError, match=message):
        define_task(table, **{"target": "char_yield"} | change)


def test_nested_predictions_agree_with_scikit_learn(table):
    task = define_task(table, "char_yield", ["C", "ash", *PROCESS])
    found, X, y = compare(task, ["Linear"]), task.X.to_numpy(), task.y.to_numpy()
    model = TransformedTargetRegressor(
        make_pipeline(StandardScaler(), Ridge()), transformer=StandardScaler()
    )
    for train, test in task.folds[:4]:
        search = GridSearchCV(
            model,
            {"regressor__ridge__alpha": [0.01, 1, 10, 100]},
            cv=make_folds(task.units[train], 3),
            scoring=lambda fit, X, y: -np.sum((fit.predict(X) - y) ** 2),
        )
        expected = search.fit(X[train], y[train]).predict(X[test])
        assert np.allclose(found.held_out["Linear"].iloc[test], expected)


def test_a_folds_own_targets_cannot_reach_its_predictions(result):
    test, y = result.task.folds[0][1], result.task.y.copy()
    y.iloc[test] += 50
    shares = []
    again = compare(replace(result.task, y=y), QUICK, shares.append)
    assert np.allclose(again.held_out.iloc[test], result.held_out.iloc[test])
    assert shares == sorted(shares) and shares[-1] == 1


def test_noise_ties_with_the_mean_and_signal_does_not(table, result):
    assert result.scores()["against the best"].to_dict() == {"Linear": "best", "Mean": "worse"}
    noise = table.assign(char_yield=np.random.default_rng(0).normal(size=90))
    assert "No model predicts clearly" in " ".join(
        compare(define_task(noise, "char_yield"), QUICK).describe()
    )


def test_the_heating_value_model_joins_in_for_hhv():
    task = define_task(datasets.load("biomass_hhv")[::6], "HHV", list("CHNO"))
    assert compare(task, ["Mean", "Heating value model"]).best == "Heating value model"


def test_importance_and_dependence_recover_a_known_line(table):
    scatter = np.random.default_rng(0).normal(size=90)
    rows = table.assign(y=0.5 * table["ash"] + 0.05 * table["temperature"] + scatter)
    found = compare(define_task(rows, "y", ["ash", *PROCESS]), ["Linear"])
    rise = own_data.importance(found)["rise in RMSE"]
    assert list(rise.index[:2]) == ["ash", "temperature"]  # ash is constant within every fold
    assert rise[["time", "water"]].abs().max() < 0.1
    curve = own_data.partial_dependence(found, "ash")["all rows"]
    assert np.polyfit(curve.index, curve, 1)[0] == pytest.approx(0.5, abs=0.03)


def test_half_width_is_a_rank_among_the_errors_of_each_folds_own_choice(result):
    lucky = replace(result, averaged=result.task.y - np.arange(1.0, 91))
    assert own_data.half_width(lucky, 0.9) == pytest.approx(82)  # 0.9 × 91, rounded up
    with pytest.raises(ValueError, match="needs 19 different feedstocks.* is 90 %"):
        own_data.half_width(result, 0.95)


def test_new_rows_are_flagged_and_never_dropped(table):
    found = compare(define_task(table, "char_yield", question="conditions"), QUICK)
    rows = table.iloc[[0] * 5].reset_index(drop=True).drop(columns="sample")
    rows.loc[1, "temperature"], rows.loc[2, "waste"], rows.loc[3, "time"] = 400, "algae", np.nan
    rows.loc[4, "C"] += 1
    new = predict(found, rows)
    assert new["extrapolates"].tolist() == [False, True, True, False, True]
    assert new["predicted"].isna().tolist() == [False, False, False, True, False]
    reasons = [
        "temperature outside 150 to 320",
        "a new category",
        "no value for time",
        "a new feed",
    ]
    assert all(map(str.startswith, new["note"][1:], reasons))
    with pytest.raises(ValueError, match="lack these inputs: time"):
        predict(found, rows.drop(columns="time"))


def test_a_new_combination_of_ordinary_values_extrapolates():
    a = np.linspace(0, 1, 30)
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": a, "b": a + rng.normal(0, 0.02, 30), "y": a + rng.normal(0, 0.1, 30)})
    new = predict(
        compare(define_task(rows, "y", ["a", "b"]), QUICK),
        pd.DataFrame({"a": 0.9, "b": [0.9, 0.1]}),
    )
    assert new["note"].tolist() == ["", "far from every row of the table"]


def test_typed_rows_take_the_files_names_and_units_or_ours():
    options = {"columns": {"Q": "HHV"}, "units": {"Q": "kJ/kg"}}
    table = own_data.open_file("x.csv", b"Q,Time (h)\n18000,1\n19000,2\n", **options)
    for text in ["Q\tTime (h)\n18500\t1,5", "HHV (MJ/kg),time (min)\n18.5,90\n"]:
        assert own_data.read_new_rows(text, table).to_dict("list") == {"HHV": [18.5], "time": [90]}
    for name in OUR_NAMES:
        table = pd.DataFrame({name: [1.0]})
        table.attrs = {"source": {"read_options": {}}, "headings": {}}
        rows = own_data.read_new_rows(f"{with_unit(name)},x\n0.7,1", table)
        assert name == "sample" or rows[name].tolist() == [0.7]


def test_export_holds_the_results_keeps_text_and_writes_over_nothing(table, tmp_path):
    names = dict(zip(table["sample"].unique(), ["=1+1", "007", "#N/A"], strict=False))
    rows = table.replace({"sample": names}).rename(columns={"time": "=time"})
    found = compare(define_task(rows, "char_yield", roles={"=time": "condition"}), QUICK)
    (tmp_path / "out").write_text("mine", encoding="utf-8")
    made = [own_data.export(found, tmp_path / "out", new_rows=rows[:2]) for _ in range(2)]
    assert [path.name for path in made] == ["out-2", "out-3"]
    assert (tmp_path / "out").read_text(encoding="utf-8") == "mine"

    book = openpyxl.load_workbook(made[0] / "results.xlsx")
    kinds = {cell.data_type for sheet in book for row in sheet for cell in row}
    assert not kinds & {"f", "e"}
    assert set(names.values()) <= {cell.value for cell in book["out of fold"]["B"]}
    sheets = pd.read_excel(made[0] / "results.xlsx", sheet_name=None, keep_default_na=False)
    held = sheets["out of fold"]
    rmse = np.sqrt(np.mean((held["Linear"] - held["observed"]) ** 2))
    assert rmse == pytest.approx(sheets["scores"]["RMSE"][0])
    assert (held.groupby("sample")["fold"].nunique() == 1).all() and len(sheets["predictions"]) == 2
    settings = json.loads((made[0] / "settings.json").read_text(encoding="utf-8"))
    assert settings["format_version"] == 2 and settings["versions"]["numpy"] == np.__version__
    assert len(settings["settings_by_fold"]["Linear"]) == 10
