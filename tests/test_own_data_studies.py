"""Default choices on tables laid out as laboratories keep them. All the numbers are simulated."""

import io
from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bioenergy_utils import datasets, fuel, own_data
from bioenergy_utils.own_data import compare, define_task, predict

YIELD = "Yield (%)"
FEEDS, CATALYSTS = ["=A1", "007", "<b>"], ["None", "KOH", "Citric acid"]


def read(rows):
    return own_data.open_file("mine.csv", rows.to_csv(index=False).encode())


@pytest.fixture
def triplicates():
    runs = product(FEEDS, [180, 220, 260], CATALYSTS, [1, 2, 3])
    rows = pd.DataFrame(runs, columns=["Feedstock", "Temp (°C)", "Catalyst", "Rep"])
    scatter = np.random.default_rng(0).normal(size=81)
    return rows.drop(columns="Rep").assign(
        **{YIELD: (90 - 0.15 * rows["Temp (°C)"] + scatter).round(1)}
    )


@pytest.fixture
def box_behnken():
    edges = [[*pair[:k], 0, *pair[k:]] for k in range(3) for pair in product([-1, 1], repeat=2)]
    rows = pd.DataFrame([*edges, *[[0, 0, 0]] * 5], columns=["Heat", "Ratio", "Dose"]) + 5
    scatter = np.random.default_rng(0).normal(size=17)
    return rows.assign(**{YIELD: (50 + 4 * rows["Heat"] + 3 * rows["Ratio"] + scatter).round(1)})


def test_three_feedstocks_at_three_temperatures_can_be_run(triplicates):
    rows = triplicates[triplicates["Catalyst"] == "KOH"]
    assert "Settings: 9. Replicate rows: 18." in " ".join(define_task(read(rows), YIELD).notes)


def test_typed_rows_need_headings(triplicates):
    with pytest.raises(ValueError, match="a line of headings"):
        own_data.read_new_rows("007,200,KOH\n", read(triplicates))


def test_named_fuels_stay_feedstocks_beside_a_class():
    fuels = datasets.load("biomass_hhv")[::12].assign(kind="wood")
    assert define_task(fuels, "HHV").names.name == "sample"


def test_control_runs_marked_by_a_dash_are_kept_and_can_be_predicted(triplicates):
    task = define_task(read(triplicates.replace("None", "-")), YIELD, question="conditions")
    assert len(task.y) == 81 and task.X["catalyst"].nunique() == 3
    new = pd.DataFrame({"sample": "007", "temperature": 220, "catalyst": [None, " koh"]})
    found = predict(compare(task, ["Linear"]), new)
    assert found["predicted"].notna().all() and not found["extrapolates"].any()


def test_a_name_on_each_blocks_first_row_is_filled_down(triplicates):
    names = triplicates["Feedstock"]
    task = define_task(read(triplicates.assign(Feedstock=names.mask(names.duplicated()))), YIELD)
    assert task.names.tolist() == names.tolist() and "sample was copied" in task.notes[0]


def test_heating_values_from_a_formula_are_not_scored():
    fuels = datasets.load("biomass_hhv")[::13].reset_index(drop=True)
    fuels.loc[:7, "HHV"] = fuel.dulong(fuels).round(2)
    task = define_task(fuels, "HHV", list("CHNO"))
    assert task.y.index.min() == 9 and "came from a formula" in " ".join(task.notes)
    kept = define_task(fuels, "HHV", list("CHNO"), allow=["HHV"])
    assert len(kept.y) == len(fuels) and "looks calculated" in " ".join(kept.notes)


def test_formula_cells_among_typed_heating_values_are_not_scored(triplicates):
    table = read(triplicates.rename(columns={YIELD: "HHVo"}))
    table.attrs["formulas"] = {"HHVo": [0, 1, 2]}
    assert define_task(table, "HHVo").y.index.min() == 4
    table.attrs["formulas"] = {"HHVo": list(range(81))}
    assert len(define_task(table, "HHVo").y) == 81


def test_export_spells_categories_as_the_file_does(triplicates, tmp_path):
    found = compare(define_task(read(triplicates), YIELD, question="conditions"), ["Linear"])
    sheet = openpyxl.load_workbook(own_data.export(found, tmp_path / "a") / "results.xlsx")[
        "inputs"
    ]
    assert [cell.value for cell in sheet["D"][1:]] == triplicates["Feedstock"].tolist()
    assert [cell.value for cell in sheet["C"][1:]] == triplicates["Catalyst"].tolist()


def test_a_closing_mean_in_german_is_no_run():
    table = datasets.read_table(io.BytesIO(b"Probe;Ausbeute\na;50,5\nb;60,5\nMittelwert;55,5\n"))
    assert table["Ausbeute"].tolist() == [50.5, 60.5]


def test_names_of_runs_are_asked_about(triplicates):
    table = read(triplicates.assign(**{"Sample ID": [f"R{k}" for k in range(81)]}))
    with pytest.raises(own_data.RoleQuestionError) as caught:
        define_task(table, YIELD)
    assert set(caught.value.columns) == {"Sample ID"}
    assert "3 separate" in define_task(table, YIELD, roles={"Sample ID": "ignored"}).claim()


def test_a_result_among_the_inputs_never_parts_replicates(box_behnken):
    table = read(box_behnken.assign(Purity=np.random.default_rng(1).normal(90, 2, 17)))
    task = define_task(
        table, YIELD, ["Heat", "Ratio", "Dose", "Purity"], roles={"Purity": "result"}
    )
    assert list(task.leaks) == ["Purity"] and len(set(task.settings[12:])) == 1


def test_a_condition_that_is_no_input_still_parts_settings(triplicates):
    assert define_task(read(triplicates), YIELD, ["catalyst"]).settings.max() + 1 == 27


def test_too_few_settings_are_refused(triplicates):
    with pytest.raises(ValueError, match="at least 6 different settings.*there are 3.*We use 9"):
        define_task(read(triplicates[:9]), YIELD)
