"""Honest tables raise no alarm, and planted slips are found."""

from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from bioenergy_utils.claims import check_scores, list_checks, read_scores, score_intervals
from bioenergy_utils.claims.score_rules import apply_rules
from bioenergy_utils.claims.score_table import parse_rows


def true_scores(y, predicted, ddof=0, r_squared=False):
    error = predicted - y
    r, mse = np.corrcoef(y, predicted)[0, 1], error @ error / (len(y) - ddof)
    return {
        "R2": r**2 if r_squared else 1 - error @ error / (len(y) * y.var()),
        "r": r,
        "RMSE": mse**0.5,
        "MSE": mse,
        "SSE": error @ error,
        "MAE": np.abs(error).mean(),
        "MBE": error.mean(),
        "MAPE": 100 * np.abs(error / y).mean(),
        "error_SD": error.std(ddof=ddof),
        "max_error": np.abs(error).max(),
        "SD": y.std(ddof=1 - ddof),
        "min": y.min(),
        "max": y.max(),
    }


def printed(value, decimals, rule):
    return str(Decimal(value).quantize(Decimal(1).scaleb(-int(decimals)), rule))


def honest_table(rng, r_squared=False):
    """Two models on training, test and all rows, with any errors and any way of printing."""
    train, test = rng.integers(3, 60, 2)
    scale = 10 ** rng.uniform(-2, 3)
    y = scale * (rng.uniform(0.1, 5) + rng.gamma(rng.uniform(0.5, 5), size=train + test))
    sets = {"train": slice(train), "test": slice(train, None), "all": slice(None)}
    ddof, rule = rng.integers(2), rng.choice([ROUND_DOWN, ROUND_HALF_UP])
    decimals, has_n = rng.integers(0, 6, 13), rng.random() < 0.7
    ddof *= has_n  # a paper that divides by n - 1 needs n
    kept, rows = rng.random(13) < rng.uniform(0.3, 1), []
    kept[2] = True
    for model in "AB":
        noise = rng.standard_t(rng.choice([1.5, 30]), len(y)) + rng.choice([0, rng.normal()])
        predicted = y + scale * 10 ** rng.uniform(-2, 0.5) * noise
        for name, part in sets.items():
            scores = true_scores(y[part], predicted[part], ddof, r_squared)
            cells = zip(scores.items(), decimals, kept, strict=True)
            row = {
                key: printed(value, places, rule) for (key, value), places, keep in cells if keep
            }
            rows.append({"model": model, "rows": name} | {"n": str(len(y[part]))} | row)
    return pd.DataFrame(rows).drop(columns=[] if has_n else ["n"])


@pytest.mark.parametrize(
    "count", [300, pytest.param(10_000, marks=pytest.mark.slow)], ids=["quick", "10,000"]
)
def test_honest_tables_raise_no_alarm(count):
    rng, checked = np.random.default_rng(count), 0
    for _ in range(count):
        table = honest_table(rng)
        checks = apply_rules(parse_rows(table))
        assert [check.arithmetic for check in checks if not check.holds] == [], table.to_string()
        checked += len(checks)
    assert checked > 20 * count


def test_r_squared_for_r2_gives_only_alarms_that_name_it():
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(100):
        table = honest_table(rng, r_squared=True)
        found = check_scores(table)
        assert found["condition"].str.contains("not r²").all()
        assert check_scores(table, r2="r squared").empty
        alarms += len(found)
    assert alarms > 20


def sound_table():
    rng = np.random.default_rng(0)
    y = rng.uniform(15, 22, 100)
    sets = {"train": slice(80), "test": slice(80, None), "overall": slice(None)}
    return pd.DataFrame(
        {"model": model, "rows": name, "n": str(len(y[part]))}
        | {key: f"{value:.3f}" for key, value in true_scores(y[part], predicted[part]).items()}
        for model, predicted in {f"M{k}": y + rng.normal(0, k / 3, 100) for k in (1, 2, 3)}.items()
        for name, part in sets.items()
    )


def test_our_reference_scores_are_scikit_learns():
    y, predicted = np.random.default_rng(0).uniform(1, 5, (2, 30))
    ours = true_scores(y, predicted)
    assert ours["R2"] == pytest.approx(metrics.r2_score(y, predicted))
    assert ours["MAPE"] == pytest.approx(100 * metrics.mean_absolute_percentage_error(y, predicted))


@pytest.mark.parametrize(
    ("columns", "row", "score", "factor", "rule"),
    [
        ("RMSE MAE", 4, "MAE", 1.6, "MAE ≤ RMSE"),
        ("RMSE MAE n", 4, "MAE", 0.1, "√n ≤ MAE"),
        ("RMSE MSE", 4, "RMSE", 1.02, "√MSE"),
        ("RMSE SSE n", 4, "RMSE", 0.9, "SSE / n"),
        ("MAE MBE", 4, "MBE", 100, "MBE"),
        ("R2 r", 4, "r", 0.95, "R² ≤ r²"),
        ("R2 RMSE SD n", 4, "R2", 0.95, "MSE / SD²"),
        ("r RMSE SD n", 4, "r", 0.9, "r² ≥"),
        ("R2 RMSE min max", 7, "RMSE", 3, "max − min"),
        ("R2 RMSE", 4, "R2", 0.95, "every model"),
        ("RMSE n", 5, "RMSE", 1.05, "overall MSE"),
        ("MAE", 5, "MAE", 1.5, "overall value"),
        ("R2", 5, "R2", 0.8, "overall R²"),
        ("MAPE MAE min max", 4, "MAPE", 1.5, "MAPE ≤"),
        ("MAPE RMSE min max", 4, "MAPE", 10, "MAPE ≤"),
        ("RMSE MBE error_SD n", 4, "error_SD", 1.1, "error_SD²"),
        ("RMSE max_error", 4, "max_error", 0.2, "largest error"),
        ("R2", 4, "R2", 1.5, "exceed 1"),
    ],
)
def test_a_planted_slip_is_found(columns, row, score, factor, rule):
    table = sound_table()[["model", "rows", *columns.split()]]
    assert check_scores(table).empty
    table.loc[row, score] = f"{factor * float(table.loc[row, score]):.3f}"
    found = check_scores(table)
    found = found[found["arithmetic"].str.contains(rule, regex=False)]
    assert found[["model", "rows"]].values.tolist() == [table.loc[row, ["model", "rows"]].tolist()]


@pytest.mark.parametrize(
    ("line", "condition"),
    [
        ("R2|RMSE|SD|n\n0.95|1.00|2.00|50", "if R² is 1 − SSE/SST, and not r²"),
        ("R2|RMSE|SD|n\n0.55|1.00|2.00|50", ""),
        ("R2|RMSE\n94.5|1.0", "if it is not in per cent"),
        ("MAPE|MAE|min|max\n0.050|1.00|15.0|22.0", "if MAPE is in per cent, and not a fraction"),
        ("MSE|SSE|n\n1.50|21.0|20", "if SSE is divided by n, and not by the degrees of freedom"),
    ],
)
def test_a_doubtful_definition_is_named(line, condition):
    assert check_scores(line)["condition"].tolist() == [condition]


def test_means_over_folds_need_obey_no_equation():
    assert check_scores("rows|RMSE|MSE\n10-fold CV|1.00|1.30\ntest|1.0 ± 0.4|1.2 ± 0.9").empty
    assert len(check_scores("rows|RMSE|MAE\n10-fold CV|1.00|1.30")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Model\tSet\tMAE\tRMSE\nRandom forest\ttest\t1.5\t1.2\n",
        "| Model | Test MAE | Test RMSE (MJ/kg) |\n|---|---|---|\n| Random forest | 1.5 | 1.2 |",
        "Model;Set;MAE;RMSE\nRandom forest;test;1,5;1,2",
        'Method,Phase,MAE,RMSE\r\n"Random forest",test,15e-1,1.2×10⁰\r\n',
        "Model          MAE_test  RMSE_test\nRandom forest  1.5       1.2",
    ],
)
def test_pasted_tables_read_alike(text):
    found = check_scores(text)
    assert found[["model", "rows", "score"]].values.tolist() == [["Random forest", "test", "MAE"]]


def test_gaps_merged_names_and_several_targets():
    text = "model|target|rows|R2|RMSE\nA|HHV|test|0.90|1.0\n|yield|test|0.90|7.0\nB|HHV|test|–|2.0"
    assert read_scores(text)["model"].tolist() == ["A", "A", "B"]
    assert list_checks(text).empty


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model|Accuracy\nA|0.9", "'Accuracy' is not recognised"),
        ("model|RMSE\nA|about 3", "RMSE for A is 'about 3'"),
        ("model|SSE\nA|1,272", "no comma"),
        ("model|n|RMSE\nA|20 %|1", "number of rows"),
        ("model RMSE\nRandom forest 1.2", "Line 2 has 3 cells"),
        ("RMSE|RMSE\n1|2", "Two columns give RMSE"),
        ("", "line of headings"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        check_scores(text)


@pytest.mark.parametrize("n", [10, 60])
def test_the_intervals_cover_the_true_scores(n):
    rng = np.random.default_rng(n)
    predicted = rng.normal(20, 2, (1000, n))
    y = predicted + rng.normal(0, 1, (1000, n))
    truth = {"RMSE": 1, "MSE": 1, "MAE": stats.halfnorm.mean(), "R2": 0.8, "r": 0.8**0.5}
    table = pd.DataFrame(map(true_scores, y, predicted))[list(truth)].map("{:.4f}".format)
    found = score_intervals(table.assign(rows="test", n=str(n)))
    covered = found["score"].map(truth).between(found["low"], found["high"])
    assert covered.groupby(found["score"]).mean().between(0.925, 0.985).all()


def test_only_rows_that_were_held_out_get_an_interval():
    held_out = ["test", "small test set", "Fall season", "all test rows", "validation", ""]
    fitted = ["Training", "learning", "calibration", "train + test", "all", "all_data", "AllData"]
    fitted += ["Overall", "total", "whole set", "full data", "entire set", "combined"]
    table = pd.DataFrame({"rows": held_out + fitted, "n": "20", "RMSE": "1.0"})
    assert score_intervals(table)["rows"].tolist() == held_out


@pytest.mark.slow
def test_we_find_the_slips_that_mlscorecheck_finds():
    from mlscorecheck.check.regression import check_1_testset_no_kfold

    rng, found = np.random.default_rng(0), []
    for _ in range(200):
        y = rng.normal(20, 3, 200)
        scores = true_scores(y, y + rng.normal(0, 1.2, 200))
        stated = {name: scores[name] for name in ["MAE", "RMSE", "MSE", "R2"]}
        if has_slip := rng.random() < 0.5:
            stated[rng.choice(list(stated))] *= rng.choice([0.7, 0.9, 1.1, 1.4])
        stated = {name: round(value, 3) for name, value in stated.items()}
        theirs = check_1_testset_no_kfold(
            y.var(), 200, {name.lower(): value for name, value in stated.items()}, eps=1e-3
        )
        row = {name: f"{value:.3f}" for name, value in (stated | {"SD": y.std()}).items()}
        ours = check_scores(pd.DataFrame([row | {"n": "200"}]))
        found.append((has_slip, theirs["inconsistency"], not ours.empty))
    has_slip, theirs, ours = np.transpose(found)
    assert theirs.sum() > 10 and ours[theirs].all()  # we find all that it finds
    assert not ours[~has_slip].any()
