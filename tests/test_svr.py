import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVR

from bioenergy_utils.models import DualSVR
from bioenergy_utils.models._solvers import svr_choice

KERNELS = ["rbf", "linear", "poly", "sigmoid"]


def table(rows=70, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4))
    return X, X[:, 0] + np.sin(X[:, 1]) + 0.3 * X[:, 2] * X[:, 3] + 0.1 * rng.normal(size=rows)


def in_plant_units(X, y):
    return X * [100, 0.01, 5, 1] + [700, 0.05, 50, 0], 300 * y + 2e4


NEW, NEW_Y = table(100, seed=99)


def test_hand_solution():
    # The flattest line within 0.5 of (0, 0) and (2, 4) is 0.5 + 1.5 x, and w = 2 beta.
    model = DualSVR("linear", C=10, epsilon=0.5, standardize=False).fit([[0], [1], [2]], [0, 2, 4])
    assert model.alpha_ == pytest.approx([0, 0, 0.75])
    assert model.alpha_star_ == pytest.approx([0.75, 0, 0])
    assert (model.coef_.item(), model.intercept_.item()) == pytest.approx((1.5, 0.5))
    assert (model.primal_objective_, model.dual_objective_) == pytest.approx((1.125, 1.125))


@pytest.mark.parametrize("solver", ["interior", "libsvm", "auto"])
@pytest.mark.parametrize("kernel", KERNELS[:3])
@pytest.mark.parametrize(("C", "gamma"), [(1e-3, "auto"), (1.0, "scale"), (20.0, 0.1)])
def test_agrees_with_libsvm(solver, kernel, C, gamma):
    X, y = table()
    stated = {"kernel": kernel, "C": C, "gamma": gamma, "epsilon": 0.1, "coef0": 0.5}
    ours = DualSVR(solver=solver, standardize=False, **stated).fit(X, y)
    theirs = SVR(tol=1e-9, **stated).fit(X, y)
    assert ours.predict(NEW) == pytest.approx(theirs.predict(NEW), abs=2e-4)
    assert np.array_equal(ours.support_vectors_, theirs.support_vectors_)
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_, abs=1e-3 * C)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=2e-4)


@pytest.mark.parametrize("seed", range(40))
def test_optimality_conditions_hold(seed):
    rng = np.random.default_rng(seed)
    X, y = table(int(rng.integers(3, 200)), seed)
    if seed % 2:
        bag = rng.integers(len(y), size=len(y))
        X, y = X[bag], y[bag]
    kernel, gamma = KERNELS[seed % 3], 10 ** rng.uniform(-2, 0)
    C, epsilon = 10 ** rng.uniform(-2, 4), rng.choice([0, 0.01, 0.3])
    model = DualSVR(kernel, C=C, epsilon=epsilon, gamma=gamma, coef0=1, standardize=False)
    model.fit(X, y)
    beta, error = model.alpha_ - model.alpha_star_, y - model.predict(X)
    assert beta.sum() == pytest.approx(0, abs=1e-8 * C)
    assert np.abs(beta).max() <= C * (1 + 1e-12)
    assert not beta[np.abs(error) < epsilon - 1e-4].any()
    outside = np.abs(error) > epsilon + 1e-4
    assert beta[outside] == pytest.approx(C * np.sign(error[outside]))
    gram = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=gamma, coef0=1)
    primal = beta @ gram @ beta / 2 + C * np.maximum(np.abs(error) - epsilon, 0).sum()
    assert model.primal_objective_ == pytest.approx(primal, rel=1e-5)
    assert model.duality_gap_ <= 1e-5 * primal


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kernel", KERNELS)
def test_defaults_are_sound_and_do_not_depend_on_units(kernel):
    X, y = table(120)
    plain = DualSVR(kernel).fit(X, y)
    assert plain.score(NEW, NEW_Y) > 0.8
    new, expected = in_plant_units(NEW, plain.predict(NEW))
    raw = DualSVR(kernel).fit(*in_plant_units(X, y))
    assert raw.predict(new) == pytest.approx(expected, abs=0.05)


def test_standardize_can_be_forced_either_way():
    X, y = in_plant_units(*table())
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    forced = DualSVR(gamma=0.2, standardize=True).fit(X, y)
    assert forced.predict(X) == pytest.approx(DualSVR(gamma=0.2).fit(scaled, y).predict(scaled))
    assert np.array_equal(forced.support_vectors_, X[forced.support_])
    assert DualSVR(standardize=False).fit(X, y).gamma_ == pytest.approx(1 / X.var(axis=0).sum())


def test_linear_weights_are_in_the_users_units():
    X, y = in_plant_units(*table())
    model = DualSVR("linear").fit(X, y)
    assert np.diff(model.predict(X)) == pytest.approx(np.diff(X, axis=0) @ model.coef_[0])
    assert not hasattr(DualSVR().fit(X, y), "coef_")


@pytest.mark.parametrize("solver", ["auto", "interior"])
def test_sigmoid_is_sound_where_libsvm_is_not(solver):
    X, y = table()
    stated = {"kernel": "sigmoid", "C": 100, "gamma": 0.25, "epsilon": 0.1}
    assert SVR(**stated).fit(X, y).score(NEW, NEW_Y) < -10
    assert DualSVR(solver=solver, standardize=False, **stated).fit(X, y).score(NEW, NEW_Y) > 0.5


def test_a_negative_coef0_makes_the_polynomial_kernel_indefinite_too():
    X, y = table()
    model = DualSVR("poly", C=100, gamma=0.25, coef0=-1, solver="interior").fit(X, y)
    assert model.score(NEW, NEW_Y) > 0.5
    assert model.duality_gap_ < 1e-6 * model.primal_objective_


def test_sigmoid_agrees_with_libsvm_where_that_is_sound():
    X, y = table()
    stated = {"kernel": "sigmoid", "C": 1, "gamma": 0.05, "epsilon": 0.1, "coef0": -0.5}
    expected = SVR(tol=1e-8, **stated).fit(X, y).predict(NEW)
    assert DualSVR(**stated, standardize=False).fit(X, y).predict(NEW) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_raw_inputs_and_a_large_C_still_give_a_fit(kernel):
    X, y = in_plant_units(*table(200))
    assert DualSVR(kernel, C=1e4, gamma=1.0).fit(X, y).score(X, y) > 0.4


def test_libsvm_cut_short_warns_if_forced_and_is_replaced_if_not(monkeypatch):
    X, y = table(160)
    model = DualSVR("poly", C=1e4, gamma=1.0, standardize=False)
    expected = model.fit(X, y).predict(NEW)
    monkeypatch.setattr(svr_choice, "_suits_libsvm", lambda dual: True)
    assert model.fit(X, y).predict(NEW) == pytest.approx(expected)
    monkeypatch.setattr(svr_choice, "_most_iterations", lambda dual: 20)
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        model.set_params(solver="libsvm").fit(X, y)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kernel", KERNELS)
def test_nothing_to_learn_gives_a_constant(kernel):
    X, y = table()
    wide = DualSVR(kernel, epsilon=50).fit(X, y)
    assert wide.support_.size == 0
    assert wide.predict(NEW) == pytest.approx((y.min() + y.max()) / 2)
    assert DualSVR(kernel).fit(X, np.full(70, 0.1)).predict(NEW) == pytest.approx(0.1)
    for value in (0.0, 0.1):
        flat = DualSVR(kernel, epsilon=0).fit(np.full((71, 4), value), np.arange(71.0))
        assert flat.predict(NEW) == pytest.approx(35, abs=1e-3)


def uneven_folds():
    X, y = table(260)
    bag = np.random.default_rng(0).integers(90, size=90)
    return [(X[:40], y[:40], NEW[:7]), (X[bag], y[bag], NEW[:12]), (X, y, NEW[:3])]


CANDIDATES = [
    {},
    {"C": 0.1},
    {"C": 1e4, "gamma": 0.05, "epsilon": 0.01},
    {"kernel": "poly", "degree": 2, "C": 100.0},
    {"kernel": "linear", "C": 3.0},
    {"kernel": "sigmoid", "C": 100.0, "gamma": 0.25},
    {"solver": "libsvm", "gamma": "scale"},
    {"epsilon": 100.0},
]


def test_candidates_equal_separate_fits():
    model, folds = DualSVR(tol=1e-8), uneven_folds()
    for (X, y, new), rows in zip(folds, model.predict_candidates(CANDIDATES, folds), strict=True):
        expected = [clone(model).set_params(**each).fit(X, y).predict(new) for each in CANDIDATES]
        assert rows == pytest.approx(np.array(expected), abs=2e-4)
    assert vars(model) == vars(DualSVR(tol=1e-8))


def test_a_candidate_does_not_depend_on_its_batch(monkeypatch):
    folds = uneven_folds()
    together = np.hstack(DualSVR().predict_candidates(CANDIDATES, folds))
    monkeypatch.setattr(svr_choice, "_BATCH_ENTRIES", 1)
    apart = np.hstack(DualSVR().predict_candidates(CANDIDATES[::-1], folds))
    assert apart[::-1] == pytest.approx(together, abs=1e-9)


BAD = [
    ({"C": 0}, "C must"),
    ({"epsilon": -1}, "epsilon must"),
    ({"gamma": -1}, "gamma must"),
    ({"gamma": "wide"}, "gamma, unless a number, must"),
    ({"degree": 2.5}, "degree must"),
    ({"coef0": np.nan}, "coef0 must"),
    ({"kernel": "cosine"}, "kernel must"),
    ({"solver": "smo"}, "solver must"),
    ({"standardize": "yes"}, "standardize must"),
    ({"tol": 0}, "tol must"),
    ({"kernel": "poly", "gamma": 1e6, "degree": 60}, "overflows"),
]


@pytest.mark.parametrize(("parameters", "message"), BAD)
def test_a_bad_parameter_is_named_by_fit_and_fails_alone_in_a_batch(parameters, message):
    X, y = table()
    with pytest.raises(ValueError, match=message):
        DualSVR(**parameters).fit(X, y)
    [(bad, good)] = DualSVR().predict_candidates([parameters, {}], [(X, y, NEW)])
    assert np.isnan(bad).all()
    assert np.isfinite(good).all()


def test_bad_folds_unknown_names_and_too_many_rows_are_refused():
    X, y = table()
    with pytest.raises(ValueError, match="no parameter 'cost'"):
        DualSVR().predict_candidates([{"cost": 1}], [(X, y, NEW)])
    with pytest.raises(ValueError, match="same columns"):
        DualSVR().predict_candidates([{}], [(X, y, NEW[:, :2])])
    with pytest.raises(ValueError, match="NaN"):
        DualSVR().predict_candidates([{}], [(X, y * np.nan, NEW)])
    with pytest.raises(ValueError, match="at most 8,000 rows"):
        DualSVR().fit(*table(8_001))


def test_a_polynomial_kernel_with_a_stated_gamma_takes_scikit_learns_constant():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    stated = {"kernel": "poly", "C": 3, "epsilon": 0.1, "gamma": 0.3}
    theirs = SVR(tol=1e-8, **stated).fit(X, y).predict(X)
    assert np.allclose(DualSVR(**stated, standardize=False).fit(X, y).predict(X), theirs, atol=1e-3)
    assert DualSVR("poly").fit(X, y).coef0_ == 1
