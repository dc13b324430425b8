import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from bioenergy_utils import datasets, validation
from bioenergy_utils.models import FeedstockGP
from bioenergy_utils.models._gp_covariance import Rows
from bioenergy_utils.models._solvers.gp_likelihood import Likelihood, _unpack
from bioenergy_utils.studies.hydrochar import INPUTS

RNG = np.random.default_rng(0)
FEED = np.repeat(np.arange(12), 8)
X, NEW = RNG.uniform(-1, 1, (96, 3)), RNG.uniform(-1, 1, (96, 3))
OFFSETS = RNG.normal(0, 2, 12)


def truth(rows):
    return 10 + 3 * np.sin(2 * rows[:, 0]) + rows[:, 1]


Y = truth(X) + OFFSETS[FEED] + RNG.normal(0, 0.2, 96)
MODEL = FeedstockGP().fit(X, Y, groups=FEED)


def test_without_groups_it_is_scikit_learns_process():
    model = FeedstockGP().fit(X, Y)
    c = model.covariance_
    kernel = 1 + c.smooth * kernels.Matern(c.lengths, nu=1.5) + kernels.WhiteKernel(c.noise)
    kernel += c.trend / 3 * kernels.DotProduct(0, "fixed")
    theirs = GaussianProcessRegressor(kernel, optimizer=None, normalize_y=True)
    theirs.fit(model.x_scaling_.apply(X), Y)
    expected = theirs.predict(model.x_scaling_.apply(NEW), return_std=True)
    assert np.allclose(model.predict(NEW, return_std=True), expected)


@pytest.mark.parametrize("kinds", [0, 1, 2])
def test_the_cost_is_a_normal_density_and_the_gradient_is_its_slope(kinds):
    rng = np.random.default_rng(kinds)
    rows, y = Rows(X[:30], rng.integers(-1, 4, (30, kinds))), rng.normal(size=30)
    logs = rng.normal(-0.5, 0.5, 6 + 5 * kinds)
    likelihood, c = Likelihood(rows, y), _unpack(logs, 3)
    cost, gradient = likelihood(logs)
    density = multivariate_normal(cov=c.within(rows) + c.noise * np.eye(30)).logpdf(y)
    assert cost == pytest.approx(-density - 15 * np.log(2 * np.pi))
    slopes = approx_fprime(logs, lambda at: likelihood(at)[0], 1e-7)
    assert gradient == pytest.approx(slopes, rel=1e-3, abs=1e-4)


def test_a_known_group_gets_its_offset_and_a_new_one_does_not():
    known, known_sd = MODEL.predict(NEW, FEED, return_std=True)
    new, new_sd = MODEL.predict(NEW, FEED + 100, return_std=True)
    assert np.std(known - truth(NEW) - OFFSETS[FEED]) < 0.25
    assert np.std(new - truth(NEW)) < 0.25
    assert np.array_equal(new, MODEL.predict(NEW))
    assert known_sd.max() < 0.6 and new_sd.min() > 1.2
    misses = np.hypot(known - truth(NEW) - OFFSETS[FEED], 0.2)  # for a new run, with its noise
    assert np.mean(misses) / np.mean(known_sd) == pytest.approx(1, abs=0.25)
    assert MODEL.covariance_.lengths.argmin() == 0


def test_one_run_of_a_new_feed_teaches_its_offset():
    taught = MODEL.with_runs(NEW[:1], truth(NEW[:1]) + 3, ["mine"])
    assert np.mean(taught.predict(NEW, ["mine"] * 96) - truth(NEW)) == pytest.approx(3, abs=0.4)
    assert len(MODEL.rows_.z) == 96


def test_the_covariance_agrees_with_the_deviations_and_the_attributes_with_the_mean():
    labels = [None, 3, 3, "new", "new"]
    mean, sd = MODEL.predict(NEW[:5], labels, return_std=True)
    covariance = MODEL.predict_covariance(NEW[:5], labels)
    assert covariance.diagonal() + MODEL.noise_sd_**2 == pytest.approx(sd**2)
    assert covariance[3, 4] > 10 * abs(covariance[0, 3])
    across = MODEL.covariance_(MODEL.transform_rows(NEW[:5], labels), MODEL.rows_)
    assert MODEL.y_scaling_.undo(across @ MODEL.dual_coef_) == pytest.approx(mean)


def test_labels_may_be_text_in_two_columns_and_the_order_of_rows_does_not_matter():
    labels = pd.DataFrame({"feed": [f"f{k}" for k in FEED], "paper": FEED // 3})
    order = RNG.permutation(96)
    first = FeedstockGP().fit(X, Y, labels).predict(NEW, labels)
    second = FeedstockGP().fit(X[order], Y[order], labels.iloc[order]).predict(NEW, labels)
    assert first == pytest.approx(second, abs=0.01)
    with pytest.raises(ValueError, match="2 labels for each of 96"):
        FeedstockGP().fit(X, Y, labels).predict(NEW, FEED)


def test_editing_the_labels_after_the_fit_changes_no_prediction():
    labels = FEED.astype(object)
    model = FeedstockGP().fit(X, Y, groups=labels)
    labels[:] = labels[::-1]
    assert np.array_equal(model.predict(NEW, FEED), MODEL.predict(NEW, FEED))


def test_close_readings_count_once():
    rows = np.arange(96).repeat(3)
    thrice = FeedstockGP().fit(X[rows], Y[rows] + np.tile([-0.01, 0, 0.01], 96), FEED[rows])
    assert thrice.predict(NEW, FEED) == pytest.approx(MODEL.predict(NEW, FEED), abs=0.01)


def test_a_skewed_input_is_logged_and_may_be_zero():
    dose = np.append(0, RNG.lognormal(0, 2, 60))[:, None]
    model = FeedstockGP().fit(dose, np.log1p(dose[:, 0]))
    assert np.isfinite(model.log_scales_).all() and np.isnan(MODEL.log_scales_).all()
    assert model.predict([[0], [20]]) == pytest.approx(np.log1p([0, 20]), abs=0.05)


def test_tuning_on_some_groups_loses_little():
    few = FeedstockGP(tuning_rows=48).fit(X, Y, FEED)
    assert np.std(few.predict(NEW, FEED) - truth(NEW) - OFFSETS[FEED]) < 0.3


def test_its_intervals_cover_new_simulated_feedstocks():
    covered = []
    for seed in range(4):
        runs = datasets.simulate_hydrochar(400, seed=seed)
        ((train, test),) = validation.random_splits(400, 1, 0.6, groups=runs["sample"])
        old, new = runs.iloc[train], runs.iloc[test]
        model = validation.fit_copy(
            FeedstockGP(), old[INPUTS], old.char_yield, groups=old["sample"]
        )
        mean, sd = model.predict(new[INPUTS], new["sample"], return_std=True)
        covered.append(np.mean(np.abs(new.char_yield - mean) < 1.645 * sd))
    assert 0.83 < np.mean(covered) < 0.96
