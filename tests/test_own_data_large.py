"""The comparison on tables that are large enough for the slow models to be screened."""

import dataclasses
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.linear_model import LinearRegression

from bioenergy_utils import own_data
from bioenergy_utils.own_data import rounds
from bioenergy_utils.own_data.candidates import choose_models
from bioenergy_utils.own_data.fitting import choose_weights
from bioenergy_utils.own_data.tuning import InnerFolds, tune_all

MODELS = ["Mean", "Linear", "Response surface", "M5 tree", "LS-SVR"]


def task_of(X, y):
    table = pd.DataFrame(X).add_prefix("x")
    roles = dict.fromkeys(table, "condition")
    return own_data.define_task(table.assign(y=y), "y", roles=roles, question="conditions")


@pytest.fixture(scope="module")
def task():
    return task_of(*make_friedman1(1050, 5, noise=1, random_state=0))


@pytest.fixture(scope="module")
def comparison(task):
    return own_data.compare(task, MODELS)


def first_fold(task, models):
    return tune_all(choose_models(task, models), task, task.encode(task.X), task.folds[0][0])[0]


def test_a_model_that_is_far_behind_is_scored_but_not_averaged(comparison):
    # A quadratic cannot follow Friedman's sine, so it is well behind the kernel method.
    assert all(np.isinf(fit.inner_error) for fit in comparison.fits["Response surface"])
    assert not any("Response surface" in weights for weights in comparison.weights)
    alone = own_data.compare(comparison.task, ["Response surface"])
    assert alone.predictor.weights == {"Response surface": 1}
    np.testing.assert_allclose(alone.averaged, comparison.held_out["Response surface"])


def test_the_leader_is_tuned_as_it_is_without_screening(task, comparison):
    full, screened = first_fold(task, ["LS-SVR"])["LS-SVR"], comparison.fits["LS-SVR"][0]
    assert screened.settings == full.settings
    assert screened.inner_error == pytest.approx(full.inner_error)


def test_held_out_rows_have_no_part_in_the_choices(task, comparison):
    spoiled = task.y.copy()
    spoiled.iloc[task.folds[0][1]] *= -5
    fits = first_fold(dataclasses.replace(task, y=spoiled), MODELS)
    for name, fit in fits.items():
        assert fit[1:] == comparison.fits[name][0][1:]
    assert choose_weights(fits) == comparison.weights[0]


def test_the_scores_and_the_export_say_what_was_not_tuned(comparison, tmp_path):
    folder = own_data.export(comparison, tmp_path / "results")
    notes = pd.read_excel(folder / "results.xlsx", "scores", index_col=0)["note"]
    assert notes.dropna().to_dict() == {"LS-SVR": "not fully tuned"}
    settings = json.loads((folder / "settings.json").read_bytes())
    assert settings["not_fully_tuned"] == ["LS-SVR"]
    assert any(line.startswith("Not fully tuned") for line in settings["summary"])
    assert "slow models (Response surface, LS-SVR)" in (folder / "methods.txt").read_text("utf-8")
    reopened = own_data.load(folder)
    pd.testing.assert_frame_equal(reopened.scores(), comparison.scores())
    assert own_data.methods_paragraph(reopened) == own_data.methods_paragraph(comparison)


def test_several_processes_give_the_same_result(task, monkeypatch):
    def run():
        return own_data.compare(task, ["Linear", "ELM"], extra={"Mine": LinearRegression()})

    serial = run()
    monkeypatch.setattr(rounds, "_VALUES_FOR_PROCESSES", 0)
    monkeypatch.setattr(rounds, "cpu_count", lambda: 2)
    parallel = run()
    pd.testing.assert_frame_equal(parallel.held_out, serial.held_out)
    assert parallel.predictor.weights == pytest.approx(serial.predictor.weights)


def test_a_users_model_stays_in_this_process_on_a_small_table(monkeypatch):
    seen = []

    class Mine(LinearRegression):
        def fit(self, X, y):
            seen.append(len(X))
            return super().fit(X, y)

    monkeypatch.setattr(rounds, "_MODELS_FOR_PROCESSES", 1)
    monkeypatch.setattr(rounds, "cpu_count", lambda: 2)
    own_data.compare(task_of(*make_friedman1(40, 5, random_state=0)), ["Mean"], extra=[Mine()])
    assert max(seen) == 40


@pytest.mark.parametrize(
    ("rows", "settings", "folds"), [(2999, 2999, 3), (3000, 299, 3), (3000, 300, 1)]
)
def test_one_inner_fold_needs_many_rows_and_many_groups(rows, settings, folds):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(settings, 2))[np.arange(rows) % settings]
    task = task_of(X, X[:, 0] + rng.normal(size=rows))
    inner, y = InnerFolds(task, task.encode(task.X), np.arange(rows)), task.y.to_numpy()
    assert len(inner.folds) == folds
    by_hand = np.concatenate([y[test] - np.delete(y, test).mean() for _, test in inner.folds])
    error = inner.errors(choose_models(task, ["Mean"])["Mean"], [{}])
    assert error == pytest.approx([np.mean(by_hand**2)])


def test_a_model_that_was_not_kept_is_fitted_again_when_it_is_used(task, comparison):
    test, model = task.folds[0][1], comparison.fits["Response surface"][0].model
    predicted = model.predict(task.encode(task.X).to_numpy()[test])
    np.testing.assert_allclose(predicted, comparison.held_out["Response surface"].iloc[test])


def test_importance_on_a_sample_matches_the_formula():
    rng = np.random.default_rng(0)
    X, slopes = rng.normal(size=(1500, 3)), np.array([3, 1, 0])
    found = own_data.compare(task_of(X, X @ slopes + rng.normal(size=len(X))), ["Linear"])
    rises = own_data.importance(found)["rise in RMSE"].sort_index()
    # Shuffling an input of variance 1 adds twice its squared slope to the mean squared error.
    np.testing.assert_allclose(rises, np.sqrt(1 + 2 * slopes**2) - 1, atol=0.2)


def test_a_wide_table_is_refused_unless_the_models_are_quick(monkeypatch):
    monkeypatch.setattr(rounds, "cpu_count", lambda: 1)
    wide = task_of(*make_friedman1(2100, 100, noise=1, random_state=0))
    with pytest.raises(ValueError, match="at most 95 inputs, and there are 100"):
        own_data.compare(wide)
    assert own_data.compare(wide, ["Mean", "Linear"]).best == "Linear"
