"""Fitting a Gaussian process by marginal likelihood, against scikit-learn's, with one kernel."""

import warnings

import numpy as np

from benchmarks.job import Job, Outcome, timed

INPUTS = 10
ROWS = {1: 400, 10: 1000}
NOTE = "1,000 rows on both sides"


def _table(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Simulate Friedman's first test function, with noise and five idle inputs."""
    rng = np.random.default_rng(seed)
    X = rng.random((rows, INPUTS))
    a, b, c, d, e = X.T[:5]
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return (X - 0.5) * np.sqrt(12), y + rng.normal(size=rows)


def _outcome(model: object, scale: int) -> Outcome:
    (X, y), (X_test, y_test) = _table(ROWS[scale], 1), _table(2000, 2)
    seconds, fitted = timed(lambda: model.fit(X, y), repeats=3 if scale == 1 else 1)
    error = np.sqrt(np.mean((fitted.predict(X_test) - y_test) ** 2))
    return Outcome(seconds, float(error), NOTE * (scale > 1))


def _ours(scale: int) -> Outcome:
    from bioenergy_utils.models import FeedstockGP

    return _outcome(FeedstockGP(tuning_rows=ROWS[scale]), scale)


def _theirs(scale: int) -> Outcome:
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    # The same starting point as ours.
    kernel = 0.5 * kernels.Matern(np.full(INPUTS, 2 * np.sqrt(INPUTS)), nu=1.5)
    kernel += 0.3 / INPUTS * kernels.DotProduct(0, "fixed") + kernels.WhiteKernel(0.05)
    kernel += kernels.ConstantKernel(1, "fixed")
    with warnings.catch_warnings(action="ignore"):  # idle inputs reach the bound on their lengths
        return _outcome(GaussianProcessRegressor(kernel, normalize_y=True), scale)


JOBS = [
    Job(
        title=f"Gaussian process, {ROWS[1]} rows, {INPUTS} length scales",
        peer="scikit-learn's GaussianProcessRegressor",
        quality="test RMSE",
        ours=_ours,
        theirs=_theirs,
    )
]
