"""Which solver gets which dual, and what is done about a kernel that is not positive definite."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVR

from ..._checks import Array
from .._kernels import feature_variance
from .._svr_dual import Dual
from .svr_interior import interior_point
from .svr_polish import polish

Item = TypeVar("Item")
_BATCH_ENTRIES = 1_000_000  # of kernel matrices held at once


def batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Collect items into batches for `solve`, so that they are never all in memory."""
    batch: list[Item] = []
    entries = 0
    for item in items:
        batch.append(item)
        entries += size(item)
        if entries > _BATCH_ENTRIES:
            yield batch
            batch, entries = [], 0
    yield batch


def solve(duals: Sequence[Dual], solver: str, tol: float) -> list[Array]:
    """Return beta = alpha - alpha* for each dual, whose kernel must be positive semi-definite."""
    found: dict[int, Array] = {}
    for index, dual in enumerate(duals):
        if dual.target.max() - dual.target.min() <= 2 * dual.epsilon:  # the tube holds every row
            found[index] = np.zeros(len(dual.target))
        elif solver == "libsvm":
            found[index] = _libsvm(dual, tol, _most_iterations(dual))[0]
        elif solver == "auto" and _suits_libsvm(dual):
            # A rough answer is enough to polish. Give up at about the other method's cost.
            rows = len(dual.target)
            beta, converged = _libsvm(dual, 1e-3, rows * (10 + rows // 50))
            if converged:
                beta = polish(dual, beta)
                primal, lower = dual.objectives(beta)
                if primal - lower <= tol * primal:
                    found[index] = beta
    rest = [index for index in range(len(duals)) if index not in found]
    if rest:
        found.update(zip(rest, interior_point([duals[index] for index in rest], tol), strict=True))
    return [found[index] for index in range(len(duals))]


def solve_indefinite(dual: Dual, solver: str, tol: float) -> tuple[Dual, Array, Array]:
    """Return the dual that was solved, its beta, and the weights to use with the true kernel.

    With an indefinite kernel libsvm finds a stationary point, which may fit very badly. It is kept
    if |w|^2 = beta'K beta is not negative, which guarantees a loss no worse than a constant's, or
    if its loss is near that of the convex fit. The convex fit drops the negative eigenvalues from
    K, and their eigenvectors from beta.
    """
    converged = False
    if solver != "interior":
        limit = _most_iterations(dual) // (1 if solver == "libsvm" else 10)
        stationary, converged = _libsvm(dual, tol, limit)
        if solver == "libsvm" or (converged and stationary @ dual.gram @ stationary >= 0):
            return dual, stationary, stationary
    # As beta sums to zero, centring K changes nothing but the bias.
    means = dual.gram.mean(axis=0)
    centred = dual.gram - means - means[:, None] + means.mean()
    values, vectors = np.linalg.eigh(centred)
    negative = values < -1e-12 * np.abs(values).max()
    dropped = vectors[:, negative] - vectors[:, negative].mean(axis=0)
    convex = dual._replace(gram=centred - (dropped * values[negative]) @ dropped.T)
    beta = polish(convex, solve([convex], "interior", tol)[0])
    weights = beta - dropped @ (dropped.T @ beta)
    if converged and dual.loss(stationary) <= 1.25 * dual.loss(weights):
        return dual, stationary, stationary
    return convex, beta, weights


def _suits_libsvm(dual: Dual) -> bool:
    """Say whether libsvm should win: its work grows with C, the other's with the cube of n."""
    rows = len(dual.target)
    if rows < 150:
        return False
    stiffness = dual.C.mean() * feature_variance(dual.gram) / dual.target.std()
    return bool(stiffness < (rows / 230) ** 1.5)


def _most_iterations(dual: Dual) -> int:
    """Return a limit on libsvm's iterations that a hopeless case reaches within seconds."""
    return 200_000_000 // max(len(dual.target), 200)


def _libsvm(dual: Dual, tol: float, max_iter: int) -> tuple[Array, bool]:
    """Return libsvm's beta, and whether it converged."""
    spread = float(dual.target.std()) or 1.0
    model = SVR(kernel="precomputed", epsilon=dual.epsilon, tol=tol * spread, max_iter=max_iter)
    unchecked = config_context(assume_finite=True, skip_parameter_validation=True)
    with warnings.catch_warnings(), unchecked:
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(dual.gram, dual.target, sample_weight=dual.C)
    beta = np.zeros(len(dual.target))
    beta[model.support_] = model.dual_coef_[0]
    return beta, model.fit_status_ == 0
