"""Groups reach every inner fold, or the user is told. Weights reach every fit and score."""

import numpy as np
import pytest
import sklearn
from sklearn import config_context
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    RandomizedSearchCV,
    cross_val_predict,
    cross_val_score,
    cross_validate,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bioenergy_utils import validation
from bioenergy_utils.models import DualSVR
from bioenergy_utils.optimize import SwarmSearchCV

RNG = np.random.default_rng(0)
GROUPS = np.tile(np.arange(20), 4)
# Each group has its own place and its own level, so one neighbour is best only if groups are split.
X = RNG.normal(size=(20, 2))[GROUPS] + 0.01 * RNG.normal(size=(80, 2))
Y = RNG.normal(size=20)[GROUPS]
WEIGHTS = RNG.uniform(0, 3, 80)
GRID, MSE = {"n_neighbors": [1, 24]}, "neg_mean_squared_error"


def swarm(cv=3):
    return SwarmSearchCV(KNeighborsRegressor(), GRID, cv=cv, scoring=MSE, max_evaluations=20)


SEARCHES = [
    swarm(),
    GridSearchCV(KNeighborsRegressor(), GRID, cv=5, scoring=MSE),
    GridSearchCV(KNeighborsRegressor(), GRID, scoring=MSE),
    RandomizedSearchCV(KNeighborsRegressor(), GRID, n_iter=2, cv=GroupKFold(3), scoring=MSE),
]
WRAPPERS = {
    "bare": (lambda s: s, lambda m: m),
    "pipeline": (lambda s: make_pipeline(StandardScaler(), s), lambda m: m[-1]),
    "nested": (lambda s: make_pipeline(StandardScaler(), make_pipeline(s)), lambda m: m[-1][-1]),
    "target": (TransformedTargetRegressor, lambda m: m.regressor_),
}


def test_the_table_tells_grouped_folds_from_ungrouped_ones():
    assert swarm().fit(X, Y).best_params_ == {"n_neighbors": 1}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("search", SEARCHES)
def test_validation_carries_groups_into_any_search(search, wrapper, routing):
    wrap, unwrap = WRAPPERS[wrapper]
    with config_context(enable_metadata_routing=routing):
        fitted = validation.fit_copy(wrap(search), X, Y, groups=GROUPS)
    assert unwrap(fitted).best_params_ == {"n_neighbors": 24}


def test_a_model_with_built_in_folds_gets_grouped_ones_and_keeps_its_parameters():
    ours = validation.fit_copy(RidgeCV(), X, Y, groups=GROUPS)
    theirs = RidgeCV(cv=list(GroupKFold(5).split(X, Y, GROUPS))).fit(X, Y)
    assert (ours.best_score_, ours.cv) == (theirs.best_score_, None)


def test_a_swarm_passes_groups_to_a_search_inside_it():
    inner = make_pipeline(StandardScaler(), SEARCHES[1])
    outer = SwarmSearchCV(inner, {"standardscaler__with_std": [True]}, max_evaluations=10, cv=2)
    best = validation.fit_copy(outer, X, Y, groups=GROUPS).best_estimator_
    assert best[-1].best_params_ == {"n_neighbors": 24}


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (BaggingRegressor(SEARCHES[1]), "cannot reach the GridSearchCV inside BaggingRegressor"),
        (GridSearchCV(RidgeCV(), {}), "cannot reach the RidgeCV inside GridSearchCV"),
        (GridSearchCV(Ridge(), {}, cv=KFold(3)), "rows of one group in both"),
    ],
)
def test_folds_that_groups_cannot_shape_are_refused(model, cause):
    with pytest.raises(ValueError, match=cause):
        validation.rerun(model, X, Y, GroupKFold(2).split(X, Y, GROUPS), groups=GROUPS)


@pytest.mark.parametrize("validate", [cross_validate, cross_val_score, cross_val_predict])
@pytest.mark.parametrize("model", [swarm(), make_pipeline(StandardScaler(), swarm(GroupKFold(3)))])
@pytest.mark.parametrize("n_jobs", [None, 2])
def test_groups_that_scikit_learn_holds_back_are_refused(validate, model, n_jobs):
    with pytest.raises(ValueError, match=r"params=\{'groups': groups\}"):
        validate(model, X, Y, groups=GROUPS, cv=GroupKFold(2), n_jobs=n_jobs)


def test_ungrouped_inner_folds_that_were_asked_for_are_reported():
    with pytest.warns(UserWarning, match="own folds only"):
        cross_validate(swarm(KFold(3)), X, Y, groups=GROUPS, cv=GroupKFold(2))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("routing", [False, True])
def test_the_advice_works(routing):
    options = {"params": {"groups": GROUPS}} | ({} if routing else {"groups": GROUPS})
    with config_context(enable_metadata_routing=routing):
        found = cross_validate(swarm(), X, Y, cv=GroupKFold(5), return_estimator=True, **options)
    assert all(search.best_score_ < -0.1 for search in found["estimator"])  # ungrouped: about 0


@pytest.mark.parametrize("scoring", [None, MSE, "neg_median_absolute_error"])
def test_weights_act_as_in_a_grid_search(scoring):
    if scoring is None and sklearn.__version__.startswith("1.6."):
        pytest.skip("this GridSearchCV does not weight an estimator's own score")
    grid = {"alpha": [0.1, 300]}
    ours = SwarmSearchCV(Ridge(), grid, scoring=scoring, max_evaluations=20)
    theirs = GridSearchCV(Ridge(), grid, scoring=scoring)
    for search in (ours, theirs):
        search.fit(X, Y, sample_weight=WEIGHTS)
    assert ours.best_score_ == pytest.approx(theirs.best_score_)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert ours.best_score_ != pytest.approx(theirs.fit(X, Y).best_score_)


@pytest.mark.parametrize("keyword", ["sample_weight", "ridge__sample_weight"])
def test_weights_reach_the_last_step_of_a_pipeline(keyword):
    model = make_pipeline(StandardScaler(), Ridge(3))
    search = SwarmSearchCV(model, {"ridge__alpha": [3]}, max_evaluations=10)
    search.fit(X, Y, **{keyword: WEIGHTS})
    assert search.predict(X) == pytest.approx(
        model.fit(X, Y, ridge__sample_weight=WEIGHTS).predict(X)
    )


def test_weights_arrive_under_metadata_routing():
    with config_context(enable_metadata_routing=True):
        search = SwarmSearchCV(Ridge(), {"alpha": [3]}, max_evaluations=10)
        routed = make_pipeline(search).fit(X, Y, sample_weight=WEIGHTS)
    assert routed.predict(X) == pytest.approx(Ridge(3).fit(X, Y, WEIGHTS).predict(X))


def test_weights_are_never_dropped_in_silence():
    with pytest.raises(TypeError, match="sample_weight"):
        SwarmSearchCV(DualSVR(), {"C": [1]}, max_evaluations=10).fit(X, Y, sample_weight=WEIGHTS)
    search = SwarmSearchCV(Ridge(), {"alpha": [1]}, scoring="neg_max_error", max_evaluations=10)
    with pytest.warns(UserWarning, match="unweighted"):
        search.fit(X, Y, sample_weight=WEIGHTS)
