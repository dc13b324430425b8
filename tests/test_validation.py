import os

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    cross_val_predict,
    cross_validate,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bioenergy_utils import validation
from bioenergy_utils.models import ELM
from bioenergy_utils.studies import open_table

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(43, 3)), columns=list("abc"), index=range(100, 143))
Y = X.a - X.b + RNG.normal(size=43)
GROUPS = RNG.choice(list("pqrstuvw"), 43)


def test_splits_cover_the_table_and_keep_groups_whole():
    for train, test in validation.random_splits(43, 30, groups=GROUPS):
        assert sorted([*train, *test]) == list(range(43))
        assert not set(GROUPS[train]) & set(GROUPS[test])


@pytest.mark.parametrize(
    ("groups", "cause"), [(["a"] * 3, "one group"), (["a", None, "b"], "no label")]
)
def test_unusable_groups_are_named(groups, cause):
    with pytest.raises(ValueError, match=cause):
        validation.random_splits(3, 1, groups=groups)


def test_scores_agree_with_scikit_learn_on_splits_of_unequal_size():
    splits = validation.random_splits(43, 12, groups=GROUPS)
    ours = validation.compare_models({"plane": LinearRegression()}, X, Y, splits)
    theirs = cross_validate(LinearRegression(), X, Y, cv=splits, return_train_score=True)
    assert np.allclose(ours.test_R2, theirs["test_score"])
    assert np.allclose(ours.train_R2, theirs["train_score"])


def test_held_out_predictions_agree_with_scikit_learn():
    ours = validation.rerun(LinearRegression(), X, Y, KFold(5).split(X)).held_out()
    assert np.allclose(ours, cross_val_predict(LinearRegression(), X, Y, cv=KFold(5)))


def test_each_split_gets_its_own_seed_for_any_number_of_jobs():
    same_rows = validation.random_splits(43, 1) * 3
    model = make_pipeline(StandardScaler(), ELM(5))
    serial = validation.rerun(model, X, Y, same_rows).predicted
    assert not np.allclose(serial[0], serial[1])
    assert np.array_equal(serial, validation.rerun(model, X, Y, same_rows, n_jobs=2).predicted)


def test_groups_reach_a_search_inside_a_pipeline():
    search = GridSearchCV(Ridge(), {"alpha": [1, 10]}, cv=GroupKFold(3))
    fitted = validation.fit_copy(make_pipeline(StandardScaler(), search), X, Y, groups=GROUPS)
    assert fitted[-1].n_splits_ == 3  # GroupKFold refuses to run without groups


def test_the_corrected_interval_is_a_paired_t_interval_widened():
    first, second = RNG.normal(size=(2, 20))
    plain = stats.ttest_rel(first, second).confidence_interval()
    low, high = validation.difference_interval(first, second, test_size=0.2)
    assert (high - low) / (plain.high - plain.low) == pytest.approx(np.sqrt(1 + 20 / 4))


def test_a_study_table_names_what_is_missing_and_counts_gaps():
    table = open_table(X.assign(b=X.b.mask(X.index < 102)), "", ["a", "b", "z"], ["c"])
    assert (table.inputs, len(table.rows), table.is_default) == (["a", "b"], 41, False)
    assert "here: z" in repr(table) and "2 of 43 rows (b 2)" in repr(table)
    with pytest.raises(ValueError, match="none of the paper's targets"):
        open_table(X, "", ["a"], ["HHV"])
    with pytest.raises(ValueError, match="needs them all"):
        open_table(X, "", ["a", "z"], ["c"], complete=True)


def test_a_file_uploaded_where_the_course_opens_is_found(tmp_path, monkeypatch):
    (tmp_path / "00_start_here.ipynb").touch()
    (tmp_path / "replications").mkdir()
    X[["a", "b"]].to_csv(tmp_path / "mine.csv", index=False)
    monkeypatch.chdir(tmp_path / "replications")
    table = open_table("mine.csv", "", ["a"], ["b"])
    assert len(table.rows) == 43 and "Your file: mine.csv" in table.warning
    with pytest.raises(FileNotFoundError, match="replications and in") as caught:
        open_table("other.csv", "", ["a"], ["b"])
    assert "".join(caught.value._render_traceback_()).count("\n") == 1


def test_groups_are_resampled_whole():
    for rows in validation.resample_groups(GROUPS, 20):
        times = np.bincount(rows, minlength=43)
        assert pd.Series(times).groupby(GROUPS).nunique().eq(1).all()
        assert pd.Series(times).groupby(GROUPS).first().sum() == len(set(GROUPS))


def test_parallel_calls_keep_their_order_and_pass_on_an_error():
    def divide(a, b):
        return a / b, os.getpid()

    cases = [(k, 4) for k in range(20)]
    values, processes = zip(*validation.in_parallel(divide, cases, n_jobs=2), strict=True)
    assert values == tuple(k / 4 for k in range(20))
    assert os.getpid() not in processes
    with pytest.raises(ZeroDivisionError):
        list(validation.in_parallel(divide, [(1, 1), (1, 0)], n_jobs=2))
