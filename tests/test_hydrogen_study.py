import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVR

from bioenergy_utils import datasets
from bioenergy_utils.models import M5Tree, MomentumGrid, NeuralNetwork
from bioenergy_utils.studies import hydrogen, hydrogen_measured
from bioenergy_utils.teaching import hydrogen as drawing
from bioenergy_utils.validation import fit_copy, random_splits

RUNS = datasets.simulate_hydrogen(60, seed=3)
X, Y = RUNS[hydrogen.INPUTS].to_numpy(), RUNS["H2"].to_numpy()


@pytest.mark.parametrize("columns", [1, 11])
def test_the_grid_search_agrees_with_scikit_learn(columns):
    # A rate of 50 diverges, and the last column never varies.
    grid = {"hidden_units": [1, 4], "learning_rate": [0.05, 0.4, 50], "momentum": [0, 0.8]}
    rows = np.column_stack([X[:, :columns], np.ones(len(X))])
    network, folds, groups = hydrogen.mlp(random_state=4), GroupKFold(3), RUNS["sample"]
    ours = fit_copy(MomentumGrid(network, grid, folds), rows, Y, groups=groups)
    theirs = GridSearchCV(network, grid, cv=folds).fit(rows, Y, groups=groups)
    np.testing.assert_allclose(ours.scores_, theirs.cv_results_["mean_test_score"], atol=1e-8)
    assert ours.best_params_ == theirs.best_params_
    np.testing.assert_allclose(ours.predict(rows), theirs.predict(rows))


def test_the_grid_search_refuses_another_network():
    with pytest.raises(ValueError, match="Use GridSearchCV"):
        MomentumGrid(NeuralNetwork(), hydrogen.MLP_GRID, hydrogen.inner_folds()).fit(X, Y)


def test_range_scaled_inputs_are_not_standardised_again():
    settings = {"C": 30, "epsilon": 0.5, "gamma": 0.2}
    ours = hydrogen.svr(scaling=hydrogen.RANGE_SCALED, **settings).fit(X, Y).predict(X)
    scaled = minmax_scale(X, (-1, 1))
    np.testing.assert_allclose(ours, SVR(**settings).fit(scaled, Y).predict(scaled), atol=0.01)


def test_refit_reports_each_split():
    shares = []
    hydrogen.refit(M5Tree(), X, Y, random_splits(len(Y), 4), progress=shares.append)
    assert shares == [0.25, 0.5, 0.75, 1]


def test_a_series_holds_every_other_setting_constant():
    rows = pd.DataFrame(
        [
            ("oak", 400, 1, 10),
            ("oak", 600, 1, 14),
            ("oak", 800, 2, 0),
            ("pine", 500, np.nan, 9),
            ("pine", 600, np.nan, 6),
            ("straw", 700, 1, 50),
        ],
        columns=["feedstock", "T", "size", "gas"],
    )
    found = hydrogen_measured.series_slopes(rows, "T", "gas", ["T", "size"])
    assert found["feedstock"].tolist() == ["oak", "pine"]
    np.testing.assert_allclose(found.iloc[:, 1:], [[0.02, 400, 600], [-0.03, 500, 600]])


@pytest.mark.downloads
def test_the_loaders_keep_the_runs_that_the_field_test_reports():
    tables = hydrogen_measured.load_pyrolysis(), hydrogen_measured.load_gasification()
    assert [(len(rows), rows["feedstock"].nunique()) for rows in tables] == [(316, 48), (159, 30)]


def crosses(ax):
    return [x for line in ax.lines if line.get_marker() == "x" for x in line.get_xdata()]


def test_impossible_shares_are_marked():
    parity, curve, surface, possible = Figure().subplots(4)
    x, shares = np.array([1.0, 2, 3, 4]), np.array([-6.0, 0, 100, 130])
    drawing.draw_parity(parity, x, shares, (0, 50))
    drawing.draw_curve(curve, "C", x, shares, None, (0, 50))
    drawing.draw_map(surface, {"C": x, "N": x[:2]}, np.c_[shares, x], (0, 50), "Model")
    drawing.draw_curve(possible, "C", x, x, None, (0, 50))
    assert crosses(parity) == crosses(curve) == crosses(surface) == [1, 4]
    assert crosses(possible) == []


@pytest.mark.parametrize(("score", "shown"), [(-0.5, "-0.500"), (-4321.0, "-4.32e+03")])
def test_a_score_below_the_scale_is_shown_as_it_is(score, shown):
    ax = Figure().subplots()
    drawing.draw_against_search(ax, score, np.array([0.5, 0.9]))
    assert f"Your R² (red): {shown}." in ax.get_title()
    assert "below this scale" in ax.texts[0].get_text()
    assert len(ax.lines) == 1
