"""The derivatives and the three trainers, against finite differences, hand steps and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from bioenergy_utils.models import ElmanNetwork, NeuralNetwork
from bioenergy_utils.models._network_loss import Problem
from bioenergy_utils.models._solvers import network_linearisation
from bioenergy_utils.models._solvers.network_bfgs import BFGS, InverseHessians
from bioenergy_utils.models._solvers.network_evidence import estimate_alpha
from bioenergy_utils.models._solvers.network_marquardt import LevenbergMarquardt
from bioenergy_utils.models._solvers.network_momentum import Momentum
from bioenergy_utils.models._solvers.network_runs import train
from bioenergy_utils.models._wiring import UNITS, Wiring, with_bias


def small_problem(activation="tanh", output="linear", cascade=False, n_steps=1):
    rng = np.random.default_rng(0)
    wiring = Wiring(2, 3, activation, output, cascade, n_steps)
    X = rng.normal(size=(25, 2))
    problem = Problem(wiring, with_bias(X), np.sin(X[:, 0]) + 0.5 * X[:, 1] ** 2)
    return problem, rng.normal(scale=0.5, size=(4, wiring.n_weights))


def central_differences(func, weights, h=1e-6):
    steps = h * np.eye(weights.shape[1])
    return np.stack([(func(weights + s) - func(weights - s)) / (2 * h) for s in steps], axis=1)


@pytest.mark.parametrize("activation", UNITS)
@pytest.mark.parametrize("output", UNITS)
@pytest.mark.parametrize(("cascade", "n_steps"), [(False, 1), (True, 1), (False, 2), (True, 4)])
def test_gradient_and_jacobian_match_finite_differences(activation, output, cascade, n_steps):
    problem, weights = small_problem(activation, output, cascade, n_steps)
    wiring, inputs = problem.wiring, problem.inputs
    trainer = BFGS(problem, weights, alpha=0.3)
    slopes = central_differences(lambda w: trainer.evaluate(w, trainer.decay)[1], weights)
    assert_allclose(trainer.gradient, slopes, rtol=1e-6, atol=1e-7)
    layers = wiring.split(weights)
    jacobian = wiring.jacobian(layers, inputs, wiring.forward(layers, inputs))
    slopes = central_differences(lambda w: wiring.predict(w, inputs), weights)
    assert_allclose(jacobian, slopes, rtol=1e-6, atol=1e-7)


def test_the_loss_is_the_stated_formula_and_spares_the_output_bias():
    problem, weights = small_problem()
    trainer, X = Momentum(problem, weights, alpha=0.3, rate=0.1, momentum=0), problem.inputs[1:].T
    for theta, error, loss in zip(weights, trainer.error, trainer.loss, strict=True):
        hidden, v, c = theta[:9].reshape(3, 3), theta[9:12], theta[12]
        e = np.tanh(X @ hidden[:, 1:].T + hidden[:, 0]) @ v + c - problem.target
        assert error == pytest.approx(e @ e / (2 * 25))
        assert loss == pytest.approx(error + 0.3 / 25 * (theta[:12] @ theta[:12]) / 2)


def test_a_stack_of_runs_stops_early_as_plain_loops_do():
    problem, starts = small_problem()
    rows = np.random.default_rng(1).normal(size=(15, 2))
    validation = Problem(problem.wiring, with_bias(rows), np.sin(rows[:, 0]))
    runs, _ = train(BFGS(problem, starts, 0.1), validation, max_iter=50, patience=4)
    assert len(set(runs.n_iter)) > 1  # so some runs leave the stack while others go on
    for run, start in enumerate(starts):
        trainer = BFGS(problem, start[None], 0.1)
        path, errors = [start], [validation.error(start[None])[0]]
        while len(errors) - 1 - np.argmin(errors) < 4:
            trainer.step()
            path.append(trainer.weights[0])
            errors.append(validation.error(trainer.weights)[0])
        assert runs.n_iter[run] == len(path) - 1
        assert_allclose(runs.weights[run], path[np.argmin(errors)])


def test_two_momentum_steps_by_hand():
    # One row (x = 1, y = 2) and y = v (b + w x) + c, from b = 0, w = 1, v = 1, c = 0.
    problem = Problem(Wiring(1, 1, "linear", "linear", False), np.ones((2, 1)), np.array([2.0]))
    trainer = Momentum(problem, np.array([[0.0, 1, 1, 0]]), alpha=0, rate=0.1, momentum=0.5)
    trainer.step()  # The residual is -1, and so is every slope.
    assert_allclose(trainer.weights[0], [0.1, 1.1, 1.1, 0.1])
    trainer.step()  # The residual is 1.1 * 1.2 + 0.1 - 2 = -0.58.
    assert_allclose(trainer.weights[0], [0.2138, 1.2138, 1.2196, 0.208])


def test_bfgs_follows_the_textbook_update_across_a_flush_of_held_pairs():
    problem, weights = small_problem()
    trainer = BFGS(problem, weights[:1], alpha=0.1)
    identity, inverse = np.eye(weights.shape[1]), trainer.B.matrix[0].copy()
    for _ in range(InverseHessians.HELD_ROWS // 2 + 8):
        before, gradient = trainer.weights[0], trainer.gradient[0]
        trainer.step()
        s, y = trainer.weights[0] - before, trainer.gradient[0] - gradient
        if s @ y > 0:
            left = identity - np.outer(s, y) / (s @ y)
            inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ y)
        assert_allclose(trainer.direction[0], -inverse @ trainer.gradient[0], atol=1e-9)


@pytest.mark.parametrize(
    "make", [lambda p, w: BFGS(p, w, 0.1), lambda p, w: LevenbergMarquardt(p, w, 0.1, tune=False)]
)
def test_descent_never_climbs_and_ends_where_scipy_finds_nothing_lower(make):
    problem, starts = small_problem()
    for weights in starts[:, None]:
        trainer = make(problem, weights.copy())
        for _ in range(20):
            before = trainer.loss[0]
            trainer.step()
            assert trainer.loss[0] <= before
        runs, _ = train(make(problem, weights), None, 1000, None)
        assert runs.n_iter[0] < 1000
        end, loss = runs.weights[0], runs.loss[0]
        polished = minimize(lambda w: BFGS(problem, w[None], 0.1).loss[0], end)
        assert loss == pytest.approx(polished.fun, rel=1e-5)


def plain_jacobian(problem, weights):
    """Return J, with a row for each sample, by finite differences."""
    return central_differences(lambda w: problem.wiring.predict(w, problem.inputs), weights)[0].T


@pytest.mark.parametrize(("block", "exact"), [(25, False), (7, True), (7, False)])
@pytest.mark.parametrize("wiring", [(), ("logistic", "tanh", True, 3)])
def test_normal_equations_in_blocks_equal_the_plain_products(block, exact, wiring, monkeypatch):
    monkeypatch.setattr(network_linearisation, "BLOCK_ROWS", block)
    problem, starts = small_problem(*wiring)
    J = plain_jacobian(problem, starts[:1])
    e = problem.wiring.predict(starts[0][None], problem.inputs)[0] - problem.target
    found = network_linearisation.Linearisation(problem, starts[:1])
    JtJ, Jte = found.normal_equations(exact)
    tolerance = 1e-7 if exact or block == 25 else 1e-4
    assert_allclose(found.e[0], e, atol=1e-14)
    assert_allclose(JtJ, J.T @ J, atol=tolerance)
    assert_allclose(Jte, J.T @ e, atol=tolerance)


def test_a_marquardt_step_solves_the_damped_system():
    problem, starts = small_problem()
    trainer = LevenbergMarquardt(problem, starts[:1], alpha=0.3, tune=False)
    trainer.damping = 5.0
    J, g = plain_jacobian(problem, starts[:1]), trainer.gradient[0]
    matrix = J.T @ J / len(J) + np.diag(trainer.decay[0] + 5 * trainer.damping_share[0])
    trainer.step()
    assert_allclose(trainer.weights[0] - starts[0], np.linalg.solve(matrix, -g), atol=1e-7)


def test_the_estimate_of_alpha_counts_the_determined_weights_by_eigenvalues():
    problem, starts = small_problem()
    J, weights = plain_jacobian(problem, starts[:1]), starts[0]
    eigenvalues = np.linalg.eigvalsh(J.T @ J)
    used = np.sum(eigenvalues / (eigenvalues + 0.5))
    noise = (2 * 25 * 0.01 + 0.03 * problem.target.var()) / (25 - used)
    spread = (weights @ weights + 7) / (used + 100)
    penalised = np.ones(len(weights), dtype=bool)
    found = estimate_alpha(problem, J.T @ J, weights, penalised, alpha=0.5, error=0.01)
    assert found == pytest.approx(noise / spread)


@pytest.mark.parametrize("kind", [NeuralNetwork, ElmanNetwork])
@pytest.mark.parametrize(("noise", "alpha"), [(0, 0), (0, "auto"), (0.2, "auto")])
def test_single_precision_fits_as_well_as_double(kind, noise, alpha, monkeypatch):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(1600, 2))
    y = np.tanh(X @ [1, -0.5]) + 0.3 * np.tanh(2 * X[:, 1]) + noise * rng.normal(size=len(X))
    single = kind(3, alpha=alpha).fit(X, y).loss_curve_[-1]
    monkeypatch.setattr(network_linearisation, "BLOCK_ROWS", len(X))
    double = kind(3, alpha=alpha).fit(X, y).loss_curve_[-1]
    # Without noise the loss is still falling toward zero, so only its order of magnitude is fixed.
    assert single < (1.01 if noise else 2) * double + 1e-10
