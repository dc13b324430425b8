"""What both support vector regressors share: scikit-learn's kernels, and the prediction."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils.validation import check_is_fitted

from .._checks import Array, check_choice, check_number
from ._base import Regressor, Scaling


class Kernel(NamedTuple):
    """A kernel k(x, x') with every parameter settled.

    By `name`, it is::

        linear:  x.x'                      poly:     (gamma x.x' + coef0)^degree
        rbf:     exp(-gamma |x - x'|^2)    sigmoid:  tanh(gamma x.x' + coef0)

    It works in two steps, so that a search measures the rows once for all its candidates.
    """

    name: str
    gamma: float
    degree: int
    coef0: float

    def __call__(self, left: Array, right: Array) -> Array:
        """Return k(x, x') for each row x of `left` and each row x' of `right`."""
        return self.of(compare_rows(self.name, left, right))

    def of(self, pairs: Array) -> Array:
        """Turn the result of `compare_rows` into kernel values, in a new array."""
        if self.name == "linear":
            return pairs.copy()
        if self.name == "rbf":
            exponent = -self.gamma * pairs
            # exp(-80) is as good as zero, and keeps slow subnormal numbers out of the solvers.
            return np.exp(np.maximum(exponent, -80.0, out=exponent), out=exponent)
        inner = self.gamma * pairs + self.coef0
        if self.name == "sigmoid":
            return np.tanh(inner, out=inner)
        if not np.abs(inner).max() < 1e150 ** (1 / self.degree):
            raise ValueError("The polynomial kernel overflows: lower gamma or degree, or scale X.")
        power = inner
        for _ in range(self.degree - 1):  # many times faster than ** on negative numbers
            power = power * inner
        return power

    def matrix(self, rows: Array) -> Array:
        """Return the kernel matrix K of `rows`, built in blocks to bound the memory."""
        gram = np.empty((len(rows), len(rows)))
        for start in range(0, len(rows), 128):
            gram[start : start + 128] = self(rows[start : start + 128], rows)
        return gram

    def expand(self, rows: Array, centres: Array, weights: Array) -> Array:
        """Return the sum of weight * k(row, centre) for each row, in blocks to bound the memory."""
        if not len(centres):
            return np.zeros(len(rows))
        blocks = (rows[start : start + 512] for start in range(0, len(rows), 512))
        return np.concatenate([self(block, centres) @ weights for block in blocks])


class KernelRegressor(Regressor):
    """A model that predicts f(x) = sum_i dual_coef_i k(z_i, z) + intercept, where z is x scaled."""

    def predict(self, X: ArrayLike) -> Array:
        """Return the prediction for each row of `X`."""
        inputs = self._new_data(X)
        if self._kernel.name == "linear":
            return inputs @ self._slopes + self.intercept_[0]
        rows, centres = self.scaling_.apply(inputs), self.scaling_.apply(self.support_vectors_)
        return self._kernel.expand(rows, centres, self.dual_coef_[0]) + self.intercept_[0]

    @property
    def coef_(self) -> Array:
        """The slopes of a linear fit in the user's units, of shape (1, n_inputs)."""
        check_is_fitted(self)
        if self._kernel.name != "linear":
            raise AttributeError("coef_ exists only for the linear kernel.")
        return self._slopes[None]

    def _set_solution(
        self, kernel: Kernel, scaling: Scaling, vectors: Array, weights: Array, bias: float
    ) -> None:
        """Publish a solution that was found on the scaled rows."""
        if kernel.name == "linear":
            # The weights sum to zero, so centring changes only the bias. Moving it into the bias
            # lets one intercept_ serve both coef_ and dual_coef_.
            self._slopes = weights @ scaling.apply(vectors) / scaling.spread
            bias -= self._slopes @ scaling.centre
            scaling = scaling._replace(centre=np.zeros_like(scaling.centre))
        self._kernel, self.scaling_, self.gamma_ = kernel, scaling, kernel.gamma
        self.support_vectors_, self.dual_coef_ = vectors, weights[None]
        self.intercept_ = np.array([bias])


def compare_rows(kernel: str, left: Array, right: Array) -> Array:
    """Return squared distances for the RBF kernel, and dot products for the others."""
    return cdist(left, right, "sqeuclidean") if kernel == "rbf" else left @ right.T


def input_scaling(inputs: Array, standardize: bool) -> Scaling:
    """Return the scaling from the user's units to those that the kernel sees."""
    if standardize:
        return Scaling.standard(inputs).ignoring_constants(inputs)
    return Scaling.identity(inputs)


def settle_gamma(gamma: Any, kernel: str, inputs: Array) -> float:
    """Return gamma as a number. None makes the kernel's argument about 1 on typical rows."""
    if gamma is None:
        size = inputs.var(axis=0).sum() if kernel == "rbf" else (inputs**2).sum(axis=1).mean()
        # A tenth keeps tanh near its straight part, where it is nearly positive definite.
        return (0.1 if kernel == "sigmoid" else 1.0) / (float(size) if size > 1e-24 else 1.0)
    if isinstance(gamma, str):
        check_choice("gamma, unless a number,", gamma, ["scale", "auto"])
        variance = float(inputs.var()) if gamma == "scale" else 1.0
        return 1 / (inputs.shape[1] * variance) if variance else 1.0
    return check_number("gamma", gamma, 0)


def feature_variance(gram: Array) -> float:
    """Return the rows' variance in the kernel's feature space: the scale on which C acts."""
    diagonal = float(gram.trace()) / len(gram)
    variance = diagonal - float(gram.sum()) / gram.size
    return variance if variance > 1e-12 * abs(diagonal) else abs(diagonal) or 1.0
