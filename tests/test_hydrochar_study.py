"""The hydrochar paper's model, its printed tables, and the limits on its search."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from bioenergy_utils import datasets
from bioenergy_utils.claims import Ledger
from bioenergy_utils.studies.hydrochar import INPUTS, TARGETS, WASTES, BaggedSVR, Budget, tuner
from bioenergy_utils.studies.hydrochar_design import (
    balances,
    close_feeds,
    goal_scores,
    paper_box,
    pareto_front,
)

RUNS = datasets.load("simulated_hydrochar")
X, Y = RUNS[INPUTS].to_numpy(), RUNS[TARGETS].to_numpy()


def test_it_is_the_mean_of_libsvm_fits_to_its_bags():
    settings = {"C": 3, "epsilon": 0.05, "gamma": 0.07}
    model = BaggedSVR(bags=3, **settings).fit(X[:70], Y[:70])
    inputs, targets = StandardScaler().fit(X[:70]), StandardScaler().fit(Y[:70])
    x, y = inputs.transform(X), targets.transform(Y)
    each = [
        [SVR(tol=1e-8, **settings).fit(x[bag], column[bag]).predict(x[70:]) for column in y.T]
        for bag in model.samples_
    ]
    ours = targets.transform(model.predict(X[70:]))
    np.testing.assert_allclose(ours, np.mean(each, axis=0).T, atol=5e-3)


def test_a_candidate_does_not_depend_on_the_others():
    candidates = [{"C": 0.3}, {"C": 40, "bags": 2}, {"gamma": 0.5, "epsilon": 9}]
    folds = [(X[:40], Y[:40], X[90:]), (X[20:90], Y[20:90], X[:5])]
    together = BaggedSVR(bags=3).predict_candidates(candidates, folds)
    for (x, y, tests), predictions in zip(folds, together, strict=True):
        for candidate, predicted in zip(candidates, predictions, strict=True):
            [[alone]] = BaggedSVR(bags=3).predict_candidates([candidate], [(x, y, tests)])
            np.testing.assert_allclose(predicted, alone, rtol=1e-10)
            exact = BaggedSVR(**{"bags": 3} | candidate).fit(x, y).predict(tests)
            assert (np.abs(predicted - exact) < 0.1 * y.std(axis=0)).all()


def test_a_bad_candidate_does_not_end_a_search():
    [found] = BaggedSVR().predict_candidates([{"C": -1}, {"C": 1}], [(X[:40], Y[:40], X[40:45])])
    assert np.isnan(found[0]).all()
    assert np.isfinite(found[1]).all()


def test_one_target_gives_a_flat_array():
    together = BaggedSVR().fit(X[:60], Y[:60]).predict(X)
    np.testing.assert_allclose(BaggedSVR().fit(X[:60], Y[:60, 2]).predict(X), together[:, 2])


@pytest.mark.parametrize("bad", [{"C": 0}, {"epsilon": -1}, {"gamma": 0}, {"bags": 0}])
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        BaggedSVR(**bad).fit(X, Y)


def test_the_search_scores_the_mean_r2_of_ordinary_fits():
    x, y = X[::5], Y[::5, :2]
    search = tuner(Budget(2, 1, 1)).fit(x, y)
    model = BaggedSVR(bags=1, **search.best_params_)
    scores = [r2_score(y[b], model.fit(x[a], y[a]).predict(x[b])) for a, b in search.cv.split(x)]
    assert search.best_score_ == pytest.approx(np.mean(scores), abs=0.01)


@pytest.mark.parametrize(("name", "prefix"), [("bounds", "bounds"), ("optima", "optimum")])
def test_the_printed_tables_agree_with_the_claims(name, prefix):
    table, ledger = datasets.load(f"hydrochar/{name}"), Ledger("hydrochar")
    for key, value in table.set_index(list(table.columns[:2])).stack().items():
        assert ledger.printed(".".join([prefix, *key])) == value


@pytest.mark.parametrize("waste", WASTES)
def test_closed_feeds_sum_to_100_and_keep_the_rest(waste):
    box = paper_box(waste, closable=True)
    points = np.random.default_rng(0).uniform(*box.to_numpy(), (200, 10))
    closed = pd.DataFrame(close_feeds(points, box), columns=INPUTS)
    np.testing.assert_allclose(closed[["C", "H", "N", "O", "ash"]].sum(axis=1), 100)
    np.testing.assert_allclose(closed[["VM", "FC", "ash"]].sum(axis=1), 100)
    np.testing.assert_array_equal(closed.iloc[:, 6:], points[:, 6:])


def test_balances_match_a_hand_computation_and_the_simulator():
    food = balances(datasets.load("hydrochar/optima").iloc[2])
    assert food["implied carbon recovery"] == pytest.approx(70.65 * 82.74 / 63.87)
    elements = 82.74 * (1 + (0.21 * 1.008 + 0.01 * 16 + 0.23 * 14.007) / 12.011)
    assert food["char C + H + O + N"] == pytest.approx(elements, abs=0.01)
    implied = balances(RUNS)["implied energy recovery"]
    np.testing.assert_allclose(implied, RUNS["energy_recovery"], rtol=1e-3)


def test_limits_hold_back_a_model_that_promises_too_much():
    model = BaggedSVR(C=30, gamma=0.015, bags=1).fit(X, 1.15 * Y)
    free, limited = (
        pareto_front(model.predict, paper_box("food"), "fuel", RUNS[TARGETS], limits=limits)
        for limits in (False, True)
    )
    assert free["energy_recovery"].max() > 100
    assert pd.DataFrame(balances(limited)).max(axis=None) <= 100 + 1e-9
    merit = np.mean(list(goal_scores(limited, "fuel", RUNS[TARGETS]).values()), axis=0)
    np.testing.assert_allclose(limited["merit"], merit)
    assert merit.argmax() == 0


def test_the_printed_manure_box_holds_no_real_feed():
    model = BaggedSVR(bags=1).fit(X, Y)
    with pytest.raises(ValueError, match="no point"):
        pareto_front(model.predict, paper_box("manure"), "fuel", RUNS[TARGETS], limits=True)
