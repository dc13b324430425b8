"""The extreme learning machine: a random hidden layer and a linear solve."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, Seed, check_choice, check_count, check_seed
from ._base import Regressor, Scaling, varies
from ._replicates import Replicates
from ._ridge_settings import check_features, penalties
from ._solvers.ridge import fit_ridge

_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "logistic": lambda z: 0.5 + 0.5 * np.tanh(0.5 * z),  # 1 / (1 + exp(-z)), without overflow
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "sine": np.sin,
    "radial": lambda z: np.exp(-z * z),
}


class ELM(Regressor):
    """Extreme learning machine, for one output or several.

    The hidden layer ``H = g(Z W + b)`` acts on the scaled inputs ``Z``. It is drawn at random and
    never trained, with ``W`` uniform in -1..1 and ``b`` in 0..1. The prediction is
    ``H beta + intercept``, where ``beta`` minimises the squared errors plus ``alpha |beta|^2``.

    ``ELM(alpha=0, fit_intercept=False)`` is the plain machine of Huang, Zhu and Siew (2006),
    ``beta = pinv(H) y``.

    Parameters
    ----------
    hidden_units : int, default 100
        Width of the hidden layer: at most 5,000, and 50 million over the number of rows.
    activation : {"logistic", "tanh", "relu", "sine", "radial"}, default "logistic"
        The function ``g``.
    alpha : float, list of float or None, default None
        The ridge penalty; 0 gives the pseudo-inverse. From a list, the value with the least
        leave-one-out error is taken. None tries 28 values from 1e-6 to 1e3. Outputs share
        one penalty, and each counts relative to its own variance.
    standardize : bool, default True
        Scale each input to the range -1..1. If False, inputs are used as given.
    fit_intercept : bool, default True
        Give each output a bias, which is not penalised.
    random_state : int, Generator, RandomState or None, default 0
        Seed of the hidden layer. With one seed, a wider layer extends a narrower one.

    Attributes
    ----------
    scaling_ : Scaling
        ``Z = scaling_.apply(X)``, which is ``(X - scaling_.centre) / scaling_.spread``.
    hidden_weights_, hidden_biases_ : ndarray
        ``W`` (inputs x units) and ``b``, which act on ``Z``.
    output_weights_, intercept_ : ndarray
        ``beta`` (units, or units x outputs) and the output bias, in the target's units.
    alpha_ : float
        The penalty used.
    alphas_, loo_rmse_ : ndarray
        The penalties tried, and the leave-one-out RMSE of each (a column for each output).
    loo_residuals_ : ndarray, shaped like y
        Each target minus its prediction from the other rows, at `alpha_`. Rows with equal
        inputs leave together; the hidden layer and its scaling stay as they are. After a choice
        among penalties these errors are slightly optimistic.

    Examples
    --------
    >>> X = np.linspace(50, 80, 16)[:, None]
    >>> model = ELM().fit(X, 95 - 0.02 * (X[:, 0] - 70) ** 2)
    >>> print(f"{model.predict([[65]])[0]:.1f}")
    94.5
    """

    _several_outputs = True

    def __init__(
        self,
        hidden_units: int = 100,
        *,
        activation: str = "logistic",
        alpha: ArrayLike | None = None,
        standardize: bool = True,
        fit_intercept: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.hidden_units = hidden_units
        self.activation = activation
        self.alpha = alpha
        self.standardize = standardize
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Draw the hidden layer and solve for the output weights."""
        units = check_count("hidden_units", self.hidden_units)
        check_choice("activation", self.activation, _ACTIVATIONS)
        check_choice("standardize", self.standardize, (True, False))
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        alphas = penalties(self.alpha)
        X, y = self._training_data(X, y)
        check_features("ELM", len(X), units, "hidden units")

        self.scaling_ = Scaling.symmetric(X) if self.standardize else Scaling.identity(X)
        # One row of draws a unit, so that adding a unit leaves the others as they were.
        draws = check_seed("random_state", self.random_state).random((units, X.shape[1] + 1))
        self.hidden_weights_, self.hidden_biases_ = 2 * draws[:, 1:].T - 1, draws[:, 0]
        # The rows say nothing of a constant input's effect, so it becomes part of the biases.
        constant = ~varies(X)
        self.hidden_biases_ += self.scaling_.apply(X[0])[constant] @ self.hidden_weights_[constant]
        self.hidden_weights_[constant] = 0

        fit = fit_ridge(self._hidden(X), y, alphas, Replicates.find(X, y), self.fit_intercept)
        self.output_weights_, self.intercept_ = fit.coef, fit.intercept
        self.alpha_, self.alphas_ = fit.alpha, alphas
        self.loo_residuals_, self.loo_rmse_ = fit.loo_residuals, fit.loo_rmse
        return self

    def hidden_layer(self, X: ArrayLike) -> Array:
        """Return ``H``: a row for each row of `X`, a column for each hidden unit."""
        return self._hidden(self._new_data(X))

    def predict(self, X: ArrayLike) -> Array:
        """Predict each output for each row of `X`."""
        return self.hidden_layer(X) @ self.output_weights_ + self.intercept_

    def _hidden(self, X: Array) -> Array:
        net = self.scaling_.apply(X) @ self.hidden_weights_ + self.hidden_biases_
        return _ACTIVATIONS[self.activation](net)
