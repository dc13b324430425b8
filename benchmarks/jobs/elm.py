"""Choosing an ELM's ridge penalty by leave-one-out, against RidgeCV on the same hidden layer."""

import numpy as np

from benchmarks.job import Job, Outcome, timed

ROWS, INPUTS, UNITS = 530, 5, 100
ALPHAS = np.logspace(-6, 3, 28)


def _table(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Simulate Friedman's first test function, with noise."""
    rng = np.random.default_rng(seed)
    X = rng.random((rows, INPUTS))
    a, b, c, d, e = X.T
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return X, y + rng.normal(size=rows)


def _rmse(errors: np.ndarray) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def _ours(scale: int) -> Outcome:
    from bioenergy_utils.models import ELM

    (X, y), (X_test, y_test) = _table(ROWS * scale, 1), _table(2000, 2)
    seconds, model = timed(lambda: ELM(UNITS, alpha=ALPHAS).fit(X, y), repeats=20)
    return Outcome(seconds, _rmse(model.predict(X_test) - y_test))


def _theirs(scale: int) -> Outcome:
    from sklearn.linear_model import RidgeCV

    (X, y), (X_test, y_test) = _table(ROWS * scale, 1), _table(2000, 2)
    draws = np.random.default_rng(0).random((UNITS, INPUTS + 1))  # the layer that ELM draws
    low, span = X.min(axis=0), np.ptp(X, axis=0)

    def hidden(rows: np.ndarray) -> np.ndarray:
        net = (2 * (rows - low) / span - 1) @ (2 * draws[:, 1:].T - 1) + draws[:, 0]
        return 1 / (1 + np.exp(-net))

    seconds, model = timed(lambda: RidgeCV(ALPHAS).fit(hidden(X), y), repeats=20)
    return Outcome(seconds, _rmse(model.predict(hidden(X_test)) - y_test))


JOBS = [
    Job(
        title=f"ELM tuning, {ROWS} rows, {UNITS} units, {len(ALPHAS)} penalties",
        peer="RidgeCV on the same hidden layer",
        quality="test RMSE",
        ours=_ours,
        theirs=_theirs,
    )
]
