"""NeuralNetwork and ElmanNetwork as their users call them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.datasets import load_diabetes, make_friedman1
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bioenergy_utils.models import ElmanNetwork, NeuralNetwork

pytestmark = pytest.mark.filterwarnings("error")

SOLVERS = ["lm", "bfgs", "momentum"]
X_ALL, Y_ALL = make_friedman1(600, 5, noise=1.0, random_state=0)
X_ALL = X_ALL * [1e3, 1, 1e-3, 50, 7] + [500, 0, 0, -20, 1e4]
X, Y = X_ALL[:150], Y_ALL[:150]
X_VAL, Y_VAL = X_ALL[150:200], Y_ALL[150:200]
X_TEST, Y_TEST = X_ALL[200:], Y_ALL[200:]


@pytest.mark.parametrize(
    "network",
    [
        *(NeuralNetwork(solver=solver) for solver in SOLVERS),
        NeuralNetwork(cascade=True),
        NeuralNetwork(activation="logistic"),
        NeuralNetwork(activation="radial"),
        *(NeuralNetwork(output_activation=unit) for unit in ["logistic", "tanh", "radial"]),
        ElmanNetwork(),
    ],
    ids=str,
)
def test_learns_a_curved_function_from_unscaled_columns(network):
    line = make_pipeline(StandardScaler(), LinearRegression()).fit(X, Y).predict(X_TEST)
    assert rmse(Y_TEST, network.fit(X, Y).predict(X_TEST)) < 0.85 * rmse(Y_TEST, line)


@pytest.mark.parametrize("n_rows", [21, 60, 300])
def test_defaults_do_not_overfit_a_noisy_table(n_rows):
    X, y = load_diabetes(return_X_y=True)
    ours, ridge = (
        rmse(y[300:], model.fit(X[:n_rows], y[:n_rows]).predict(X[300:]))
        for model in [NeuralNetwork(), make_pipeline(StandardScaler(), RidgeCV([1, 10, 100]))]
    )
    assert ours < 1.15 * ridge


def test_automatic_decay_follows_the_noise():
    clean, noisy = (make_friedman1(200, 5, noise=noise, random_state=0) for noise in (0, 3))
    network = NeuralNetwork().fit(*clean)
    assert network.score(*make_friedman1(200, 5, random_state=1)) > 0.99
    assert NeuralNetwork().fit(*noisy).alpha_ > 10 * network.alpha_


@pytest.mark.parametrize("solver", SOLVERS)
def test_linear_units_give_least_squares(solver):
    network = NeuralNetwork(2, activation="linear", solver=solver, alpha=0).fit(X, Y)
    line = make_pipeline(StandardScaler(), LinearRegression()).fit(X, Y)
    assert_allclose(network.predict(X_TEST), line.predict(X_TEST), atol=1e-3)


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_weights_run_in_scikit_learns_network(activation):
    network = NeuralNetwork(4, activation=activation, max_iter=10).fit(X, Y)
    scaled = StandardScaler().fit_transform(X)
    peer = MLPRegressor(hidden_layer_sizes=4, activation=activation).partial_fit(scaled, Y)
    peer.coefs_, peer.intercepts_ = network.coefs_, network.intercepts_
    assert_allclose(network.predict(X), peer.predict(scaled) * Y.std() + Y.mean())
    assert network.loss_curve_[-1] == pytest.approx(rmse(Y, network.predict(X)) ** 2 / Y.var() / 2)


def test_cascade_adds_a_direct_path():
    network = NeuralNetwork(3, activation="radial", cascade=True, max_iter=10).fit(X, Y)
    scaled = network.x_scaling_.apply(X)
    hidden = np.exp(-((scaled @ network.coefs_[0] + network.intercepts_[0]) ** 2))
    output = hidden @ network.coefs_[1] + scaled @ network.cascade_coefs_ + network.intercepts_[1]
    assert np.abs(network.cascade_coefs_).max() > 0.1
    assert_allclose(network.predict(X), network.y_scaling_.undo(output[:, 0]))


def test_elman_context_is_reset_for_each_row():
    network = ElmanNetwork(3, n_steps=4, n_restarts=3, max_iter=10).fit(X, Y)
    assert np.abs(network.context_coefs_).max() > 0.05
    for row, predicted in zip(network.x_scaling_.apply(X[:5]), network.predict(X), strict=False):
        context = np.zeros(3)
        for _ in range(4):
            drive = row @ network.coefs_[0] + network.intercepts_[0]
            context = np.tanh(drive + context @ network.context_coefs_)
        output = context @ network.coefs_[1] + network.intercepts_[1]
        assert_allclose(network.y_scaling_.undo(output), predicted)
    reversed_fit = ElmanNetwork(3, n_steps=4, n_restarts=3, max_iter=10).fit(X[::-1], Y[::-1])
    assert_allclose(reversed_fit.predict(X[::-1])[::-1], network.predict(X))


@pytest.mark.parametrize("solver", SOLVERS)
def test_early_stopping_keeps_the_lowest_validation_error(solver):
    settings = dict(solver=solver, alpha=0, n_iter_no_change=7, max_iter=80)
    stopped = NeuralNetwork(**settings).fit(X[:40], Y[:40], X_VAL, Y_VAL)
    curve = stopped.validation_curve_
    assert stopped.n_iter_ == curve.argmin() + 7 == len(stopped.loss_curve_) - 1
    error = rmse(Y_VAL, stopped.predict(X_VAL))
    assert error == pytest.approx(np.sqrt(2 * curve.min()) * Y[:40].std())
    watched = NeuralNetwork(early_stopping=False, **settings).fit(X[:40], Y[:40], X_VAL, Y_VAL)
    assert watched.n_iter_ > stopped.n_iter_
    assert_array_equal(watched.validation_curve_[: len(curve)], curve)
    alone = NeuralNetwork(**settings).fit(X[:40], Y[:40])
    assert alone.validation_curve_ is None
    assert_array_equal(watched.predict(X), alone.predict(X))


def test_rows_held_out_are_the_stated_share():
    network = NeuralNetwork(early_stopping=True, validation_fraction=0.2).fit(X, Y)
    train, held, *_ = network.restart_scores_.iloc[0]
    assert 0.8 * train**2 + 0.2 * held**2 == pytest.approx(rmse(Y, network.predict(X)) ** 2)


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_restart_is_scored_and_does_not_depend_on_the_others(solver):
    settings = dict(solver=solver, output_activation="logistic", alpha=0, max_iter=25)
    many, few = (
        NeuralNetwork(n_restarts=count, n_iter_no_change=3, **settings).fit(X, Y, X_VAL, Y_VAL)
        for count in (90, 3)
    )
    scores = many.restart_scores_
    assert_allclose(scores.train_rmse, [rmse(Y, p) for p in many.predict_restarts(X)])
    assert_allclose(scores.validation_rmse, [rmse(Y_VAL, p) for p in many.predict_restarts(X_VAL)])
    assert scores.validation_rmse.nunique() == 90
    assert many.best_restart_ == scores.validation_rmse.argmin()
    assert_allclose(many.predict(X), many.predict_restarts(X)[many.best_restart_])
    lowest = np.sqrt(2 * many.validation_curve_.min()) * many.y_scaling_.spread
    assert lowest == pytest.approx(scores.validation_rmse.min())
    assert_allclose(many.predict_restarts(X)[:3], few.predict_restarts(X), rtol=1e-6)


@pytest.mark.parametrize("rate", [3, 1e3, 1e300])
def test_a_diverging_run_is_flagged_and_stays_finite(rate):
    network = NeuralNetwork(solver="momentum", learning_rate=rate, n_restarts=2).fit(X, Y)
    assert network.diverged_
    assert network.restart_scores_.diverged.all()
    assert rmse(Y, network.predict(X)) < 1.5 * Y.std()
    assert not NeuralNetwork(solver="momentum").fit(X, Y).diverged_


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("output", ["linear", "logistic"])
def test_constant_column_and_constant_target(solver, output):
    network = NeuralNetwork(3, solver=solver, output_activation=output)
    network.fit(np.column_stack([X, np.full(150, 0.1)]), Y)
    same, moved = (network.predict(np.column_stack([X, np.full(150, v)])) for v in (0.1, 900))
    assert_allclose(moved, same, rtol=1e-6)
    assert_allclose(network.fit(X, np.full(150, 18.1)).predict(X_TEST), 18.1, atol=0.01)


@pytest.mark.parametrize("seed", [int, np.random.RandomState, np.random.default_rng])
def test_seeds(seed):
    a, b, c = (NeuralNetwork(max_iter=2, random_state=seed(s)).fit(X, Y) for s in (1, 1, 2))
    assert_array_equal(a.predict(X), b.predict(X))
    assert not np.allclose(a.predict(X), c.predict(X))


PRINTED = dict(
    hidden_weights=[[1.0, -2.0], [0.5, 0.25], [3.0, 0.0]],
    hidden_biases=[0.1, -0.2, 0.3],
    output_weights=[2.0, -1.0, 0.5],
    output_bias=-0.4,
    input_ranges=[(40, 50), (5, 7)],
    output_range=(16, 20),
)


def test_printed_weights_by_hand():
    table = pd.DataFrame(PRINTED["hidden_weights"], columns=["C", "H"])
    network = NeuralNetwork.from_weights(
        **PRINTED | {"hidden_weights": table}, scaled_inputs=(-1, 1), output_activation="logistic"
    )
    # C = 50 and H = 5.5 scale to 1 and -0.5.
    expected = 16 + 4 * expit(2 * np.tanh(2.1) - np.tanh(0.175) + 0.5 * np.tanh(3.3) - 0.4)
    assert_allclose(network.predict(pd.DataFrame({"C": [50], "H": [5.5]})), expected)
    assert_array_equal(network.coefs_[0], table.T)
    with pytest.raises(ValueError, match="same order"):
        network.predict(pd.DataFrame({"H": [5.5], "C": [50]}))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hidden_weights": np.ones((2, 3))}, "one row a hidden unit"),
        ({"hidden_weights": [1, 2]}, "must be a table"),
        ({"output_weights": [1, np.nan, 2]}, "output_weights holds NaN"),
        ({"input_ranges": [(40, 50)]}, "input_ranges must have shape"),
        ({"output_range": (16, 18, 20)}, r"output_range must have shape.*Give \(low, high\).$"),
        ({"output_range": (20, 16)}, "low below high"),
        ({"activation": "relu"}, "activation must be one of"),
    ],
)
def test_bad_printed_weights(change, message):
    with pytest.raises(ValueError, match=message):
        NeuralNetwork.from_weights(**PRINTED | change)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden_units", (5, 5)),
        ("output_activation", "relu"),
        ("cascade", "no"),
        ("solver", "adam"),
        ("alpha", -1),
        ("learning_rate", 0),
        ("momentum", 1),
        ("max_iter", 0),
        ("early_stopping", "yes"),
        ("validation_fraction", 1),
        ("validation_fraction", 0.999),
        ("n_iter_no_change", 0),
        ("n_restarts", 0),
        ("n_steps", 1),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ElmanNetwork(early_stopping=True).set_params(**{name: value}).fit(X, Y)


@pytest.mark.parametrize(
    ("rows", "target", "message"),
    [
        (X_VAL, None, "both X_val and y_val"),
        (X_VAL[:, :4], Y_VAL, "X_val.*4 features"),
        (X_VAL, Y_VAL * np.nan, "y_val.*NaN"),
    ],
)
def test_bad_validation_rows(rows, target, message):
    with pytest.raises(ValueError, match=message):
        NeuralNetwork().fit(X, Y, rows, target)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"hidden_units": 500}, "3,000 weights"), ({"n_restarts": 10**7}, "weights x restarts")],
)
def test_sizes_that_cannot_be_held_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        NeuralNetwork(**settings).fit(X, Y)
