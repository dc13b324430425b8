"""Roles are certain or asked about; gaps, words and impossible values are handled openly."""

import io
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from bioenergy_utils import datasets, metrics, own_data
from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.own_data import RoleQuestionError, compare, define_task, predict
from bioenergy_utils.own_data.fitting import Average
from bioenergy_utils.own_data.values import impossible_values

CASES = Path(__file__).parent / "cases"
SAMPLE = own_data.open_file(NOTEBOOKS / "sample_runs.csv")
QUICK = ["Mean", "Linear", "Gaussian process"]
GASES = "Methane (mmol/g)|Carbon monoxide (vol%)|Syngas (Nm3/kg)|Tar content (g/Nm3)|CH4 (vol%)"


def case(name, **options):
    return own_data.open_file(CASES / name, **options)


def results(names):
    return dict.fromkeys(names.split("|"), "result")


@pytest.mark.parametrize(
    ("file", "target", "answers", "inputs", "r2"),
    [
        ("recovery_one_typo.csv", "Yield", results("HHV out|EY"), "C H ash HHV temperature", 0.94),
        ("gas_lhv.csv", "H2", results("CO|CH4|LHV") | {"ER": "condition"}, "temperature ER", 0.24),
        ("product_words.csv", "Yield", results("C|HHV"), "temperature", 0.46),
        ("product_heading.xlsx", "Yield", results("C|HHV"), "temperature", 0.46),
        (
            "one_factor.csv",
            "Hydrogen yield (mmol/g)",
            results(GASES + "|CO vol%|Gas LHV (MJ/Nm3)"),
            "temperature",
            0.95,
        ),
        ("oil_source.csv", "Yield", {"Oil source": "feedstock"}, "temperature catalyst", -0.2),
    ],
)
def test_doubt_is_one_question_and_the_answer_gives_an_honest_score(
    file, target, answers, inputs, r2
):
    table = case(file, **{"columns": {"LHV": "LHV"}} if "lhv" in file else {})
    with pytest.raises(RoleQuestionError) as caught:
        define_task(table, target)
    assert set(caught.value.columns) == set(answers)

    call = str(caught.value).splitlines()[-1].strip()
    for name, role in answers.items():
        call = call.replace(f"{name!r}: '?'", f"{name!r}: {role!r}")
    task = eval(call, {"own_data": own_data, "table": table})
    assert list(task.X) == inputs.split()
    assert metrics.r2(task.y, compare(task, QUICK).averaged) == pytest.approx(r2, abs=0.08)


def test_the_sample_needs_no_answers():
    roles = own_data.suggest_roles(SAMPLE)["role"]
    assert roles.value_counts().to_dict() == {
        "feed": 9,
        "condition": 3,
        "result": 3,
        "feedstock": 1,
    }


def test_the_records_of_a_design_are_asked_about_unless_the_inputs_are_listed():
    table, factors = case("design_uncoded.csv"), ["temperature", "time", "catalyst"]
    with pytest.raises(RoleQuestionError, match="PtType"):
        define_task(table, "methyl")
    assert list(define_task(table, "methyl", factors).X) == factors


def test_listed_inputs_do_not_hide_a_doubt_about_the_feedstocks():
    with pytest.raises(RoleQuestionError, match="Oil source: it may name the feedstock"):
        define_task(case("oil_source.csv"), "Yield", ["temperature", "catalyst"])
    table = case("product_words.csv").drop(columns="sample")
    with pytest.raises(RoleQuestionError, match="almost every run its own feedstock"):
        define_task(table, "Yield", ["temperature", "C", "HHV"])


def test_a_retention_time_is_no_leak():
    inputs = ["temperature", "Hydraulic retention time (d)"]
    task = define_task(case("digestion.csv"), "Methane yield (mL/g)", inputs)
    assert (list(task.X), task.leaks) == (inputs, {})


@pytest.mark.downloads
def test_a_chars_heating_value_makes_no_feedstocks():
    table = own_data.open_file(datasets.fetch("wet_waste"))
    with pytest.raises(RoleQuestionError, match="HHV: it changes within a feedstock"):
        define_task(table, "char_yield")
    roles = results("HHV|ER (%)|CR (%)") | {"WC (%)": "condition", "Biomass type": "feed"}
    task = define_task(table, "char_yield", roles=roles)
    assert task.feedstocks.max() + 1 == 79
    assert compare(task, ["Random forest"]).scores()["R2"].item() < 0.3


def test_control_runs_with_gaps_are_kept():
    roles = {"Catalyst to feed (g/g)": "condition"}
    assert len(define_task(case("controls.csv"), "H2 yield (mmol/g)", roles=roles).y) == 25


def test_a_gap_is_filled_from_the_training_rows_alone():
    rows = SAMPLE.assign(time=SAMPLE["time"].mask(SAMPLE.index % 3 == 0))
    task = define_task(rows, "char_yield", ["temperature", "time"])
    found = compare(task, [LinearRegression()])
    train, test = task.folds[0]
    median = task.X["time"].iloc[train].median()
    X = task.X.fillna(median).assign(gap=task.X["time"].isna())
    expected = LinearRegression().fit(X.iloc[train], task.y.iloc[train]).predict(X.iloc[test])
    assert len(task.y) == 90 and np.allclose(found.averaged.iloc[test], expected)
    new = predict(found, pd.DataFrame({"temperature": [200, None], "time": [None, 30]}))
    assert new["note"].tolist() == ["time was filled in", "no value for temperature"]
    assert new["predicted"].notna().tolist() == [True, False]


def test_words_are_offered_at_once_and_not_applicable_is_no_gap():
    rng = np.random.default_rng(0)
    steam = rng.choice([0, 0.5, 1, 1.5], 40)
    rows = pd.DataFrame({"Temp": rng.integers(700, 900, 40).astype(object), "Steam": steam})
    rows["H2 yield"] = (10 + 8 * steam + rng.normal(0, 0.3, 40)).round(2)
    rows["Steam"] = rows["Steam"].astype(object).mask(steam == 0, "MISSING_NA")
    rows.loc[np.flatnonzero(steam)[:2], "Steam"] = "MISSING_NR"
    content = rows.to_csv(index=False).encode()
    with pytest.raises(ValueError, match="Steam.*MISSING_N.*MISSING_N"):
        define_task(own_data.open_file("a.csv", content), "H2 yield", ["temperature", "Steam"])
    with pytest.raises(ValueError, match="not a number") as caught:
        own_data.open_file("a.csv", content + b"lost,1,18\n")
    assert set(caught.value.words) == {"lost", "MISSING_NA", "MISSING_NR"}

    options = {"missing": ["MISSING_NR"], "not_applicable": ["MISSING_NA"]}
    table = own_data.open_file("a.csv", content, **options)
    task = define_task(table, "H2 yield", ["temperature", "Steam"])
    assert "training rows: Steam (2)." in " ".join(task.notes)
    planned = own_data.read_new_rows("Temp,Steam\n800,MISSING_NA\n800,1", table)
    assert predict(compare(task, ["Linear"]), planned)["predicted"].tolist() == pytest.approx(
        [10, 18], abs=0.4
    )


def test_numbers_are_labels_only_if_asked():
    rows = SAMPLE.assign(reactor=np.resize(["1", "2", "old"], 90))
    task = define_task(rows, "char_yield", ["temperature", "reactor"], categories=["reactor"])
    assert task.encode(task.X).shape[1] == 4


def test_impossible_values_are_named_before_any_fit():
    table = case("impossible_yields.csv")
    task = define_task(table, "char_yield")
    for text in (" ".join(own_data.suspects(table)), " ".join(task.describe())):
        assert all(f"in data row {row}" in text for row in (4, 10, 21))
    assert task.y.between(0, 100).all() and task.X["temperature"].min() > 0
    assert define_task(table, "char_yield", allow=["char_yield"]).y.max() == 715


def test_no_prediction_or_interval_passes_100_per_cent():
    found = compare(define_task(case("near_100.csv"), "methyl"), ["Response surface"])
    grid = pd.MultiIndex.from_product([range(40, 90, 2), range(20, 130, 5)])
    new = predict(found, grid.to_frame(name=["temperature", "time"]), 0.8)
    assert new["predicted"].max() == new["high"].max() == 100 and new["low"].min() >= 0


def test_rounding_is_no_extrapolation():
    ratio = np.resize([1, 1.5, 2.33], 90)
    found = compare(define_task(SAMPLE.assign(ratio=ratio), "char_yield", ["ratio"]), ["Linear"])
    flags = predict(found, pd.DataFrame({"ratio": [7 / 3, 2.4]}))["extrapolates"]
    assert flags.tolist() == [False, True]


def test_planned_runs_keep_any_name_and_their_own_layout():
    content = b"My runs\n\nName,Temp,Yield\na,200,80\nb,250,70\n"
    table = own_data.open_file("a.csv", content, header=3, skip=[5])
    planned = own_data.read_new_rows(b"Name,Temp\nMin,200\nMax,250\nMean,225\n", table)
    assert planned["sample"].tolist() == ["Min", "Max", "Mean"]
    assert datasets.read_headings(io.BytesIO(content)) == ["Name", "Temp", "Yield"]


def test_any_regressor_can_join():
    task = define_task(SAMPLE, "char_yield", ["temperature", "time"])
    found = compare(task, ["Linear"], extra={"Neighbours": KNeighborsRegressor()})
    train, test = task.folds[0]
    theirs = KNeighborsRegressor().fit(task.X.iloc[train], task.y.iloc[train])
    assert np.allclose(found.held_out["Neighbours"].iloc[test], theirs.predict(task.X.iloc[test]))
    with pytest.raises(ValueError, match="neither a model's name nor"):
        compare(task, [len])


def test_a_known_feedstock_is_predicted_from_its_own_runs_with_a_narrower_interval():
    rng = np.random.default_rng(0)
    feeds = np.repeat([f"feed {k}" for k in range(12)], 6)
    rows = pd.DataFrame({"sample": feeds, "temperature": np.tile(np.arange(200, 320, 20), 12)})
    offsets = rng.normal(0, 8, 12)
    rows["char_yield"] = 110 - 0.2 * rows.temperature + offsets.repeat(6) + rng.normal(0, 0.5, 72)
    found = compare(define_task(rows, "char_yield"), ["Gaussian process"])
    new = predict(found, pd.DataFrame({"sample": ["Feed 3", "another"], "temperature": 250}))
    assert new["predicted"].tolist() == pytest.approx([60 + offsets[3], 60 + offsets.mean()], abs=1)
    widths = new["high"] - new["low"]
    assert widths[0] < widths[1] / 4


def test_one_wild_model_does_not_take_the_average_with_it():
    class Wild(DummyRegressor):
        def predict(self, X):
            return np.where(X["temperature"] > 1000, 1e6, 110 - 0.2 * X["temperature"])

    rows = SAMPLE.assign(
        y=110 - 0.2 * SAMPLE.temperature + np.random.default_rng(0).normal(size=90)
    )
    found = compare(define_task(rows, "y", ["temperature"]), ["Linear", "M5 tree", Wild()])
    assert "Wild" in found.predictor.weights
    assert abs(predict(found, pd.DataFrame({"temperature": [1100]}))["predicted"].item()) < 130


def test_the_lighter_of_two_models_moves_the_average_by_its_weight_at_most():
    def always(value):
        training = SimpleNamespace(y=np.array([40.0, 60.0]))  # an SD of 10
        return SimpleNamespace(predict=lambda X, groups: np.full(len(X), value), training=training)

    average = Average(
        {"wild": always(1000.0), "sound": always(50.0)}, {"wild": 0.02, "sound": 0.98}
    )
    assert average.predict(np.zeros((1, 1))) == pytest.approx([0.98 * 50 + 0.02 * 60])


def test_an_option_for_new_rows_adds_to_those_of_the_table(tmp_path):
    (tmp_path / "runs.csv").write_text("heat,wait,y\n200,1,5\n220,2,6\n240,3,8\n")
    columns = {"heat": "temperature", "wait": "time"}
    units = {"heat": "°C", "wait": "h"}
    table = own_data.open_file(tmp_path / "runs.csv", columns=columns, units=units)
    rows = own_data.read_new_rows("heat,wait\n473.15,2\n", table, units={"heat": "K"})
    assert rows.loc[0, ["temperature", "time"]].tolist() == pytest.approx([200, 120])


def test_a_percentage_with_an_unknown_meaning_may_pass_100():
    values = [*range(50, 90), 108.56]
    assert not impossible_values(pd.Series(values, name="ER (%)")).any()
    assert impossible_values(pd.Series(values, name="Conversion (%)")).sum() == 1
