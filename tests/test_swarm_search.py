import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import FitFailedWarning, NotFittedError
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, LeaveOneOut, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import check_estimator

from bioenergy_utils.models import DualSVR
from bioenergy_utils.optimize import SwarmSearchCV
from bioenergy_utils.optimize._space import Space

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(36, 3)) * [1, 30, 900], columns=["H", "C", "T"])
y = X.H + np.sin(X.C / 30) + rng.normal(0, 0.1, 36)
GROUPS = np.arange(36) % 9
ALPHA = {"alpha": (1e-3, 1e3, "log")}
SMALL = {"max_evaluations": 8, "population": 3, "cv": 3}


def assert_scores_match_grid_search(search, X=X, y=y, atol=1e-10):
    ours = search.fit(X, y).cv_results_
    grid = [{name: [value] for name, value in each.items()} for each in ours["params"]]
    peer = GridSearchCV(search.estimator, grid, cv=search.cv, scoring=search.scoring).fit(X, y)
    for column in ("split0_test_score", "mean_test_score", "std_test_score"):
        assert_allclose(ours[column], peer.cv_results_[column], atol=atol)
    assert search.best_params_ == peer.best_params_
    assert search.history_[-1] == search.best_score_ == pytest.approx(peer.best_score_, abs=atol)
    assert ours["rank_test_score"][search.best_index_] == 1
    assert search.score(X, y) == pytest.approx(peer.score(X, y))


@pytest.mark.parametrize("method", ["bee_colony", "slime_mould", "random"])
def test_a_pipeline_scores_as_in_grid_search(method):
    space = {
        "svr__C": (0.1, 9, "log"),
        "svr__degree": (2, 3, "int"),
        "svr__kernel": ["rbf", "poly"],
    }
    if method == "random":
        space["standardscaler__with_mean"] = [True, False]
    search = SwarmSearchCV(make_pipeline(StandardScaler(), SVR()), space, method=method, **SMALL)
    assert_scores_match_grid_search(search)
    assert len(pd.DataFrame(search.cv_results_)) == 8
    assert search.feature_names_in_.tolist() == ["H", "C", "T"]


@pytest.mark.parametrize(
    "scoring",
    [
        None,
        "neg_mean_squared_error",
        "neg_root_mean_squared_error",
        "neg_mean_absolute_error",
        "neg_median_absolute_error",
    ],
)
def test_batched_predictions_score_as_in_grid_search(scoring, monkeypatch):
    batches, original = [], DualSVR.predict_candidates
    monkeypatch.setattr(
        DualSVR, "predict_candidates", lambda *given: batches.append(given[1]) or original(*given)
    )
    model, space = make_pipeline(StandardScaler(), DualSVR()), {"dualsvr__C": (0.01, 3, "log")}
    assert_scores_match_grid_search(
        SwarmSearchCV(model, space, scoring=scoring, **SMALL), atol=2e-3
    )
    assert len(batches[0]) == 3


def test_a_scoring_function_gets_the_whole_pipeline():
    def scoring(model, X, y):
        return model.score(X, y) - model[0].scale_[0]

    model, space = make_pipeline(StandardScaler(), DualSVR()), {"dualsvr__C": (0.1, 1.0)}
    assert_scores_match_grid_search(SwarmSearchCV(model, space, scoring=scoring, **SMALL))


def test_several_outputs_precomputed_kernels_and_classes():
    outputs = np.c_[y, X["T"], np.ones(36)]
    assert_scores_match_grid_search(SwarmSearchCV(Ridge(), ALPHA, **SMALL), y=outputs)
    scaled, space = StandardScaler().fit_transform(X), {"C": (0.01, 1, "log")}
    search = SwarmSearchCV(SVR(kernel="precomputed"), space, **SMALL)
    assert_scores_match_grid_search(search, X=scaled @ scaled.T)
    search = SwarmSearchCV(LogisticRegression(), space, scoring="neg_log_loss", **SMALL)
    assert_scores_match_grid_search(search, X=scaled, y=y > 0)


def test_ranges_map_as_stated():
    space = Space({"a": (1, 100, "log"), "b": (2, 4, "int"), "c": (0, 1), "d": ["x", None]})
    keys = space.keys(np.repeat([[-1.0], [0], [1]], 4, axis=1))
    values = [list(space.parameters(key).values()) for key in keys]
    assert values == [[1, 2, 0, "x"], [10, 3, 0.5, None], [100, 4, 1, None]]
    whole = space.axes["b"].numbers((np.arange(300) + 0.5) / 300)
    assert np.bincount(whole).tolist() == [0, 0, 100, 100, 100]


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("cv", [3, GroupKFold(3)])
def test_groups_reach_the_inner_folds_when_nested(routing, cv):
    search = SwarmSearchCV(Ridge(), ALPHA, max_evaluations=1, cv=cv)
    given = {"params": {"groups": GROUPS}} | ({} if routing else {"groups": GROUPS})
    with config_context(enable_metadata_routing=routing):
        outer = cross_validate(
            search, X, y, cv=GroupKFold(2), return_estimator=True, return_indices=True, **given
        )
    for fitted, rows in zip(outer["estimator"], outer["indices"]["train"], strict=True):
        model = Ridge(**fitted.best_params_)
        inner = cross_validate(model, X.iloc[rows], y[rows], groups=GROUPS[rows], cv=GroupKFold(3))
        assert fitted.best_score_ == pytest.approx(inner["test_score"].mean())


@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_folds_that_would_ignore_the_groups_are_refused():
    with pytest.raises(ValueError, match="one group in both"):
        SwarmSearchCV(Ridge(), ALPHA, cv=KFold(3)).fit(X, y, GROUPS)


@pytest.mark.slow
def test_n_jobs_does_not_change_the_result():
    one, two = (SwarmSearchCV(Ridge(), ALPHA, n_jobs=n, **SMALL).fit(X, y) for n in (None, 2))
    assert_array_equal(one.cv_results_["mean_test_score"], two.cv_results_["mean_test_score"])


@pytest.mark.parametrize("model", [SVR(), DualSVR()])
def test_failed_candidates_are_reported_and_never_win(model):
    with pytest.warns(FitFailedWarning, match="of 8 candidates failed.*C"):
        search = SwarmSearchCV(model, {"C": [-1, 1]}, **SMALL).fit(X, y)
    assert search.best_params_ == {"C": 1}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"space": {"alfa": (0, 1)}}, "alfa"),
        ({"space": {}}, "space must"),
        ({"space": {"alpha": (0, 1, "log")}}, "low end of alpha.*above 0"),
        ({"space": {"alpha": (2, 1)}}, "high end of alpha"),
        ({"space": {"alpha": (0.5, 2, "int")}}, "whole numbers"),
        ({"space": {"solver": ("svd", "lsqr")}}, "list of categories"),
        ({"space": {"alpha": (-2, -1)}}, "'alpha' parameter"),
        ({"method": "ants"}, "method must"),
        ({"scoring": ["r2"]}, "scoring must"),
        ({"cv": LeaveOneOut(), "max_evaluations": 1}, "two rows"),
    ],
)
def test_bad_settings_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        SwarmSearchCV(Ridge(), ALPHA, **SMALL).set_params(**change).fit(X, y)


def test_progress_seeding_and_no_refit(capsys):
    search = SwarmSearchCV(Ridge(), ALPHA, progress=True, refit=False, **SMALL).fit(X, y)
    assert "8/8" in capsys.readouterr().err
    assert clone(search).fit(X, y).cv_results_["params"] == search.cv_results_["params"]
    with pytest.raises(NotFittedError, match="refit=True"):
        search.predict(X)


@pytest.mark.parametrize("method", ["bee_colony", "slime_mould"])
def test_swarms_find_an_optimum_away_from_the_middle(method):
    def scoring(model, X, y):  # Differences well below 1, as between R² values.
        return -0.02 * ((np.log10(model.alpha) - 2) ** 2 + (np.log10(model.tol) + 7) ** 2)

    space = ALPHA | {"tol": (1e-8, 1e-2, "log")}
    folds = [(np.arange(30), np.arange(30, 36))]
    search = SwarmSearchCV(Ridge(), space, method=method, scoring=scoring, cv=folds)
    assert search.fit(X.to_numpy(), y.to_numpy()).best_score_ > -0.02 * 0.1**2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "name"), [(Ridge(), "alpha"), (DualSVR(), "C"), (LogisticRegression(), "C")]
)
def test_check_estimator(model, name):
    check_estimator(SwarmSearchCV(model, {name: (0.5, 2.0)}, max_evaluations=2, cv=2))


@pytest.mark.parametrize(
    ("scoring", "cv"), [("r2", KFold(3)), ("neg_mean_absolute_error", LeaveOneOut())]
)
def test_a_constant_fold_or_a_single_row_scores_as_in_scikit_learn(scoring, cv):
    rows = np.random.default_rng(0).normal(size=(12, 2))
    target = np.r_[np.ones(4), rows[4:, 0]]
    search = SwarmSearchCV(
        DualSVR(), {"C": (0.5, 5)}, scoring=scoring, cv=cv, max_evaluations=8, population=4
    ).fit(rows, target)
    plain = cross_validate(DualSVR(**search.best_params_), rows, target, scoring=scoring, cv=cv)
    assert search.best_score_ == pytest.approx(plain["test_score"].mean(), abs=1e-3)
