"""An export of any version opens again, and gives the same predictions."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

from bioenergy_utils import own_data
from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.own_data import compare, define_task, export, load, predict

VERSION_1 = Path(__file__).parent / "cases" / "export-v1"
SAMPLE = own_data.open_file(NOTEBOOKS / "sample_runs.csv")
PLANNED = own_data.open_file(VERSION_1 / "planned.csv")
MODELS = ["Linear", "GMDH", "Neural network", "Gaussian process"]


@pytest.fixture(scope="module")
def untidy():
    rows = SAMPLE.replace({"waste": {"food waste": "007", "cattle manure": "NA"}})
    rows = rows.assign(
        time=rows["time"].mask(rows.index % 7 == 0), paper=pd.factorize(rows["sample"])[0] // 2
    )
    return compare(define_task(rows, "char_yield", roles={"paper": "paper"}), MODELS)


def test_it_opens_whole_and_can_be_exported_again(untidy, tmp_path):
    first = export(untidy, tmp_path / "a")
    again = load(export(load(first), tmp_path / "b"))
    pd.testing.assert_frame_equal(predict(again, PLANNED, 0.8), predict(untidy, PLANNED, 0.8))
    pd.testing.assert_frame_equal(again.scores(), untidy.scores())
    pd.testing.assert_frame_equal(own_data.importance(again), own_data.importance(untidy))
    pd.testing.assert_frame_equal(again.task.X, untidy.task.X)
    assert again.describe() == untidy.describe()
    assert {path.suffix for path in first.iterdir()} == {".json", ".xlsx", ".txt"}


def test_version_1_gives_the_predictions_that_it_stored(tmp_path):
    stored = pd.read_excel(VERSION_1 / "results" / "results.xlsx", sheet_name=None)
    old, ends = load(VERSION_1 / "results"), ["predicted", "low", "high"]
    for study in (old, load(export(old, tmp_path / "newer"))):
        found = predict(study, PLANNED)
        # The network is trained again, and another processor may end a little apart.
        assert np.allclose(found[ends], stored["predictions"][ends], atol=0.02)
        assert found["extrapolates"].tolist() == stored["predictions"]["extrapolates"].tolist()
    assert np.allclose(old.scores()["RMSE"], stored["scores"]["RMSE"])
    assert len(own_data.next_runs(old, "simulated sewage sludge 1")) == 3


def test_several_targets_and_their_plans(tmp_path):
    both = [compare(define_task(SAMPLE, name), ["Linear"]) for name in ("char_yield", "char_HHV")]
    front = own_data.pareto_front(both, 1)
    made = export(both, tmp_path / "a", new_rows=PLANNED, tables={"front": front})
    pd.testing.assert_frame_equal(own_data.pareto_front(load(made), 1), front)
    assert len(pd.read_excel(made / "plans.xlsx", "front")) == len(front)


def test_your_own_model_must_be_given_again(tmp_path):
    mine = {"Neighbours": KNeighborsRegressor()}
    found = compare(define_task(SAMPLE, "char_yield"), mine)
    made = export(found, tmp_path / "a")
    with pytest.raises(ValueError, match="your own model 'Neighbours'"):
        load(made)
    pd.testing.assert_frame_equal(predict(load(made, extra=mine), PLANNED), predict(found, PLANNED))


def test_the_methods_and_the_export_tell_of_a_leak(untidy, tmp_path):
    text = own_data.methods_paragraph(untidy)
    assert "held out whole papers" in text and "values (13) were replaced" in text
    leaky = compare(define_task(SAMPLE, "char_yield", ["time", "energy_recovery"]), ["Linear"])
    made = export(leaky, tmp_path / "a")
    assert "Suspected leak in energy_recovery" in (made / "methods.txt").read_text(encoding="utf-8")
    assert list(json.loads((made / "settings.json").read_bytes())["suspected_leaks"]) == [
        "energy_recovery"
    ]


def test_a_wrong_level_or_folder_is_named(untidy, tmp_path):
    with pytest.raises(ValueError, match="level"):
        export(untidy, tmp_path / "a", level=90)
    with pytest.raises(ValueError, match="not a complete export"):
        load(tmp_path)
    shutil.copytree(VERSION_1 / "results", tmp_path / "b")
    (tmp_path / "b" / "results.xlsx").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(ValueError, match="damaged"):
        load(tmp_path / "b")
    (tmp_path / "b" / "settings.json").write_text('{"format_version": 3}', encoding="utf-8")
    with pytest.raises(ValueError, match="version 3. Update"):
        load(tmp_path / "b")
