"""Tuning C and gamma of a Gaussian LS-SVR on a simulated table of 530 x 5."""

from typing import Any

import numpy as np

from benchmarks.job import Job, Outcome, timed


def problem(scale: int) -> tuple[Any, ...]:
    """Return training rows, test rows and the grid: C, gamma and a note on it."""
    rng = np.random.default_rng(0)
    rows = 530 * scale
    X = rng.normal(size=(rows + 1000, 5))
    y = X[:, 0] + np.sin(X[:, 1]) + 0.4 * X[:, 2] * X[:, 3] + 0.3 * rng.normal(size=len(X))
    if scale > 1:
        grid = (np.logspace(0, 3, 4), [0.03], "4 values of C and one gamma on both sides")
    else:
        grid = (np.logspace(-1, 4, 11), np.logspace(-2, 0, 5), "11 values of C by 5 of gamma")
    return X[:rows], y[:rows], X[rows:], y[rows:], *grid


def ours(scale: int) -> Outcome:
    """Search the grid by leave-one-out, and fit."""
    from bioenergy_utils.models import LSSVR

    X, y, X_test, y_test, Cs, gammas, note = problem(scale)
    search = LSSVR(C=Cs, gamma=gammas, standardize=False)  # the peer's model
    seconds, model = timed(lambda: search.fit(X, y), 3 if scale == 1 else 1)
    return Outcome(seconds, model.score(X_test, y_test), note)


def theirs(scale: int) -> Outcome:
    """Search the same grid by five-fold cross-validation, and fit."""
    from sklearn.kernel_ridge import KernelRidge
    from sklearn.model_selection import GridSearchCV

    X, y, X_test, y_test, Cs, gammas, note = problem(scale)
    search = GridSearchCV(KernelRidge(kernel="rbf"), {"alpha": 1 / Cs, "gamma": gammas}, cv=5)
    seconds, model = timed(lambda: search.fit(X, y), 3 if scale == 1 else 1)
    return Outcome(seconds, model.score(X_test, y_test), note)


JOBS = [Job("LS-SVR tuning", "GridSearchCV(KernelRidge)", "test R²", ours, theirs)]
