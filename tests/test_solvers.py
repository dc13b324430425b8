"""The tuned numerics in models/_solvers, each against its plain formula.

The network's are in test_network_training.py, and the likelihood is in test_feedstock_gp.py.
"""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from threadpoolctl import threadpool_info, threadpool_limits

from bioenergy_utils.models import LSSVR
from bioenergy_utils.models._replicates import Replicates
from bioenergy_utils.models._solvers import lssvr_path, lssvr_search, lssvr_system
from bioenergy_utils.models._solvers.m5_growth import grow
from bioenergy_utils.models._solvers.m5_regression import node_models
from bioenergy_utils.models._solvers.ridge import fit_ridge
from bioenergy_utils.models._solvers.svr_interior import interior_point
from bioenergy_utils.models._solvers.svr_polish import polish
from bioenergy_utils.models._solvers.svr_systems import Systems
from bioenergy_utils.models._solvers.threads import threads_for
from bioenergy_utils.models._svr_dual import Dual


def table(rows, inputs, seed=0, repeated=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, inputs))
    X = np.vstack([X, X[:repeated]])
    return X, np.sin(2 * X[:, 0]) + X[:, -1] + 0.2 * rng.normal(size=len(X))


def bordered_solve(matrix, side, total=0.0):
    """Solve matrix x + b = side with sum(x) = total."""
    ones = np.ones((len(side), 1))
    solution = np.linalg.solve(np.block([[matrix, ones], [ones.T, 0]]), np.append(side, total))
    return solution[:-1], solution[-1]


def test_only_small_matrices_are_kept_to_one_thread():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, user_api="blas"):
        usual = threads()
        if usual <= {1}:
            pytest.skip("This linear algebra library has no threads to limit.")
        with threads_for(100):
            assert threads() == {1}
        with threads_for(5000):
            assert threads() == usual


def test_systems_of_different_sizes_equal_bordered_solves():
    rng = np.random.default_rng(0)
    grams = [rbf_kernel(rng.normal(size=(n, 2))) for n in (7, 1, 12)]
    D, first, second = rng.uniform(0.1, 1, (3, 20))
    given = first.copy()
    systems = Systems(grams)
    x, b = systems.solve(D, first, total=0.4)
    again = systems.solve_again(second)
    assert np.array_equal(first, given)
    for k, part in enumerate([slice(0, 7), slice(7, 8), slice(8, 20)]):
        matrix = grams[k] + np.diag(D[part])
        assert_allclose(np.r_[x[part], b[k]], np.r_[bordered_solve(matrix, first[part], 0.4)])
        assert_allclose(again[part], bordered_solve(matrix, second[part])[0], atol=1e-12)


def plain_optimum(dual):
    n = len(dual.target)

    def minus_D(alphas):
        beta = alphas[:n] - alphas[n:]
        return beta @ dual.gram @ beta / 2 - dual.target @ beta + dual.epsilon * alphas.sum()

    found = minimize(
        minus_D,
        np.zeros(2 * n),
        bounds=[(0, C) for C in np.tile(dual.C, 2)],
        constraints={"type": "eq", "fun": lambda alphas: alphas[:n].sum() - alphas[n:].sum()},
        options={"ftol": 1e-13, "maxiter": 500},
    )
    return found.x[:n] - found.x[n:]


def test_interior_point_and_polish_reach_the_optimum_of_a_general_solver():
    duals = []
    for rows, C in [(9, 0.3), (14, 20.0)]:
        X, y = table(rows, 3, seed=rows)
        duals.append(Dual(rbf_kernel(X), y, C * (1 + np.arange(rows) % 2), 0.15))
    close, rough = interior_point(duals, 1e-10), interior_point(duals, 1e-3)
    for dual, beta, start in zip(duals, close, rough, strict=True):
        expected = plain_optimum(dual)
        assert_allclose(beta, expected, atol=1e-4)
        polished = polish(dual, start)
        assert_allclose(polished, expected, atol=1e-4)
        assert np.array_equal(polished == 0, np.abs(expected) < 1e-7)


@pytest.mark.parametrize("inputs", [3, 40])
def test_ridge_equals_refitting_without_each_setting(inputs):
    X, y = table(15, inputs, repeated=4)
    replicates, alphas = Replicates.find(X, y), np.array([0.01, 1, 30])
    fit = fit_ridge(X, y, alphas, replicates)
    for alpha, rmse in zip(alphas, fit.loo_rmse, strict=True):
        held_out = cross_val_predict(
            Ridge(alpha), X, y, groups=replicates.setting, cv=LeaveOneGroupOut()
        )
        assert rmse == pytest.approx(np.sqrt(np.mean((held_out - y) ** 2)))
    assert_allclose(fit.coef, Ridge(fit.alpha).fit(X, y).coef_)


@pytest.mark.parametrize("low_rank", [False, True])
def test_lssvr_equals_refitting_without_each_setting(low_rank):
    X, y = table(20, 3, repeated=4)
    K, replicates = X @ X.T if low_rank else rbf_kernel(X), Replicates.find(X, y)
    assert (lssvr_path._low_rank_factor(K, 1e-9) is not None) == low_rank
    Cs = np.array([0.1, 5, 1000])
    for C, rmse in zip(Cs, lssvr_path.leave_one_out(K.copy(), y, replicates, Cs), strict=True):
        M, residuals = K + np.eye(len(y)) / C, np.empty(len(y))
        for kept, out in LeaveOneGroupOut().split(X, groups=replicates.setting):
            beta, b = bordered_solve(M[np.ix_(kept, kept)], y[kept])
            residuals[out] = y[out] - K[np.ix_(out, kept)] @ beta - b
        solution = lssvr_system.solve(K.copy(), y, replicates, C)
        assert_allclose(np.r_[solution.beta, solution.bias], np.r_[bordered_solve(M, y)])
        assert_allclose(solution.loo_residuals, residuals, atol=1e-8)
        assert rmse == pytest.approx(np.sqrt(np.mean(residuals**2)))


@pytest.mark.parametrize("settings", [{}, {"kernel": "cubic"}, {"C": [1e4, 1, 100, 1e30]}])
@pytest.mark.parametrize(
    "data", [make_friedman1(450, noise=1, random_state=3), table(300, 2, 1, 150)]
)
def test_a_search_from_a_sample_is_nearly_as_good_as_the_whole_search(settings, data, monkeypatch):
    whole = LSSVR(**settings).fit(*data)
    monkeypatch.setattr(lssvr_search, "LARGE_TABLE", 300)
    monkeypatch.setattr(lssvr_search, "SAMPLE_ROWS", 200)
    quick = LSSVR(**settings).fit(*data)
    assert quick.loo_rmse_ < 1.02 * whole.loo_rmse_
    rebuilt = LSSVR(**settings | {"C": quick.C_, "gamma": quick.gamma_}).fit(*data)
    assert_allclose(quick.loo_residuals_, rebuilt.loo_residuals_)


def test_a_large_fit_holds_one_kernel_matrix():
    X, y = table(1300, 3)
    tracemalloc.start()
    LSSVR(C=10, gamma=0.3).fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * 8 * len(y) ** 2


def rows_of_nodes(X, splits):
    rows = {0: np.arange(len(X))}
    for node in np.flatnonzero(splits.left >= 0):
        goes_left = X[rows[node], splits.feature[node]] <= splits.threshold[node]
        rows[splits.left[node]] = rows[node][goes_left]
        rows[splits.left[node] + 1] = rows[node][~goes_left]
    return rows


@pytest.mark.parametrize("digits", [0, 8])  # With 0, many rows are equal and cannot be separated.
@pytest.mark.parametrize("min_leaf", [1, 3])
def test_every_cut_has_the_greatest_reduction_of_the_standard_deviation(digits, min_leaf):
    X, y = table(70, 2)
    X = X.round(digits)
    splits = grow(X, y, 4, min_leaf)
    for node, rows in rows_of_nodes(X, splits).items():

        def spread(left, rows=rows):
            return sum(len(side) * side.std() for side in (y[rows][left], y[rows][~left]))

        cuts = [column <= value for column in X[rows].T for value in column]
        spreads = [spread(cut) for cut in cuts if min(cut.sum(), (~cut).sum()) >= min_leaf]
        assert splits.n_rows[node] == len(rows)
        if len(rows) >= 4 and y[rows].std() > 0.05 * y.std() and spreads:
            chosen = X[rows, splits.feature[node]] <= splits.threshold[node]
            assert spread(chosen) == pytest.approx(min(spreads))
        else:
            assert splits.left[node] == -1
            assert (splits.leaf_of_row[rows] == node).all()


def test_every_node_model_is_backward_elimination_by_least_squares():
    X, y = table(90, 4)
    splits = grow(X, y, 12, 6)
    intercept, coef, sse = node_models(X, y, splits)

    def tested(node):
        left = splits.left[node]
        return set() if left < 0 else {splits.feature[node]} | tested(left) | tested(left + 1)

    def fit(rows, terms):
        design = np.column_stack([np.ones(len(rows)), X[np.ix_(rows, sorted(terms))]])
        n, v = design.shape
        weights, (squares,), *_ = np.linalg.lstsq(design, y[rows])
        return np.sqrt(squares / n) * (n + v) / (n - v), squares, weights

    for node, rows in rows_of_nodes(X, splits).items():
        terms = tested(node)
        while terms:
            error, weakest = min((fit(rows, terms - {j})[0], j) for j in terms)
            if error > fit(rows, terms)[0]:
                break
            terms.remove(weakest)
        _, squares, weights = fit(rows, terms)
        assert set(np.flatnonzero(coef[node])) == terms
        assert_allclose(np.r_[intercept[node], coef[node, sorted(terms)]], weights)
        assert sse[node] == pytest.approx(squares)
