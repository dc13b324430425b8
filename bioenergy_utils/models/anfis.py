"""ANFIS: Takagi-Sugeno fuzzy rules, trained by Jang's hybrid rule."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, Seed, check_count, check_number
from ._base import Regressor, Scaling, varies
from ._clusters import cluster_centres
from ._replicates import Replicates
from ._ridge_settings import check_features, penalties
from ._solvers.ridge import RidgeFit, fit_ridge

# The plane that all rules share enters the solve magnified, which cuts its penalty ninefold.
_SHARED = 3.0


class ANFIS(Regressor):
    """Adaptive neuro-fuzzy inference system with first-order Takagi-Sugeno rules.

    Rule j reads "if x is near c_j, then y is the plane g_j(x)". It fires with h_j, the product of a
    Gaussian membership in each input. The prediction f weights each plane by its share s_j::

        h_j(x) = exp(-sum_k (x_k - c_jk)^2 / (2 sigma_jk^2))
        s_j(x) = h_j(x) / (h_1(x) + ... + h_m(x)),    f(x) = sum_j s_j(x) g_j(x)

    There is one rule for each k-means cluster, where a grid of two memberships an input would need
    2,048 rules for 11 inputs.

    Learning is hybrid (Jang, 1993): each epoch solves for the planes by least squares, then
    moves the memberships a step down the gradient of the squared error. A ridge penalty pulls
    the planes toward one that they share, so that few rows give a nearly linear model. The
    epoch with the least leave-one-out error is kept; rows with equal inputs leave together.

    With the residuals r = y - f(x), the loss L = sum(r^2) / 2, and d_jk = (x_k - c_jk) / sigma_jk,
    the gradient is a sum over the rows::

        dL / dc_jk          = -sum r s_j (g_j - f) d_jk / sigma_jk
        dL / d log sigma_jk = -sum r s_j (g_j - f) d_jk^2

    Parameters
    ----------
    n_rules : int, default 8
        Number of rules, or of distinct rows if that is less. There may be at most 5,000 plane
        coefficients, and 50 million over the number of rows.
    epochs : int, default 30
        Number of gradient steps; 0 keeps the memberships that the clustering gave.
    step_size : float, default 0.1
        Length of a step, in standardised centres and logarithms of widths; at most 1.
    alpha : float, list of float or None, default None
        The ridge penalty; 0 is plain least squares. From a list, the value with the least
        leave-one-out error before the first step is taken. None tries 28 from 1e-6 to 1e3.
    random_state : int, Generator, RandomState or None, default 0
        Seed of the clustering.

    Attributes
    ----------
    centres_, widths_ : ndarray of shape (rules, inputs)
        The c and sigma of each membership function, in the inputs' own units.
    rule_intercepts_, rule_coefs_ : ndarray of shape (rules,) and (rules, inputs)
        The planes, in the data's own units: ``g(x) = rule_intercepts_ + rule_coefs_ @ x``.
    alpha_ : float
        The penalty used.
    loo_rmse_ : ndarray of shape (epochs + 1,)
        Leave-one-out error of the planes after each step. It grows optimistic as the
        memberships adapt to the rows, so it is no substitute for a test set.
    best_epoch_ : int
        The number of steps behind the model that was kept.

    Examples
    --------
    >>> X = np.linspace(50, 80, 16)[:, None]
    >>> model = ANFIS(n_rules=3).fit(X, 95 - 0.02 * (X[:, 0] - 70) ** 2)
    >>> print(f"{model.predict([[65]])[0]:.1f}")
    94.5
    """

    def __init__(
        self,
        n_rules: int = 8,
        *,
        epochs: int = 30,
        step_size: float = 0.1,
        alpha: ArrayLike | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.n_rules = n_rules
        self.epochs = epochs
        self.step_size = step_size
        self.alpha = alpha
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Place the rules by clustering, then tune their planes and memberships in turn."""
        rules = check_count("n_rules", self.n_rules)
        epochs = check_count("epochs", self.epochs, minimum=0)
        step = check_number("step_size", self.step_size, 0, 1)
        alphas = penalties(self.alpha)
        X, y = self._training_data(X, y)
        rows, inputs = X.shape
        check_features("ANFIS", rows, min(rules, rows) * (inputs + 1), "plane coefficients")
        self.scaling_ = Scaling.standard(X)
        varying = varies(X)
        Z = self.scaling_.apply(X) * varying

        centres = cluster_centres(Z, rules, self.random_state)
        # Squared distances to two centres differ by about the root of the number of inputs.
        # Widths that grow to match keep the overlap of the rules the same.
        widths = np.full(centres.shape, max(varying.sum(), 1) ** 0.25)
        replicates = Replicates.find(X, y)
        errors: list[float] = []
        for epoch in range(epochs + 1):
            d = (Z[:, None] - centres) / widths
            s = _shares(d)
            planes, fit = _fit_planes(Z, y, s, alphas, replicates)
            # Choosing the penalty afresh would let it chase memberships that fit the noise.
            alphas = np.array([fit.alpha])
            errors.append(fit.loo_rmse.min())
            if epoch == np.argmin(errors):
                self.best_epoch_, best = epoch, (centres, widths, planes)
            g = planes[:, 0] + Z @ planes[:, 1:].T
            gradient = _gradient(y, g, s, d, widths)
            move = -step * gradient / (np.linalg.norm(gradient) or 1)
            centres, widths = centres + move[0], widths * np.exp(move[1])

        centres, widths, planes = best
        self.centres_, self.widths_ = self.scaling_.undo(centres), widths * self.scaling_.spread
        self.rule_coefs_ = planes[:, 1:] / self.scaling_.spread
        self.rule_intercepts_ = planes[:, 0] - self.rule_coefs_ @ self.scaling_.centre
        self.alpha_, self.loo_rmse_ = fit.alpha, np.array(errors)
        return self

    def firing_strengths(self, X: ArrayLike) -> Array:
        """Return the shares s: a row for each row of `X`, and a column for each rule."""
        return self._shares_at(self._new_data(X))

    def predict(self, X: ArrayLike) -> Array:
        """Predict the target for each row of `X`."""
        X = self._new_data(X)
        g = self.rule_intercepts_ + X @ self.rule_coefs_.T
        return (self._shares_at(X) * g).sum(axis=1)

    def _shares_at(self, X: Array) -> Array:
        return _shares((X[:, None] - self.centres_) / self.widths_)


def _shares(d: Array) -> Array:
    """Return s, as rows x rules, from the distances d, as rows x rules x inputs."""
    log_h = -0.5 * np.einsum("nri,nri->nr", d, d)
    # Relative to the nearest rule, so that a row far from all of them is not 0 / 0.
    h = np.exp(log_h - log_h.max(axis=1, keepdims=True))
    return h / h.sum(axis=1, keepdims=True)


def _fit_planes(
    Z: Array, y: Array, s: Array, alphas: Array, replicates: Replicates
) -> tuple[Array, RidgeFit]:
    """Solve for each rule's intercept and slopes, as a shared plane plus its own departure."""
    rows, inputs = Z.shape
    local = s[:, :, None] * np.column_stack([np.ones(rows), Z])[:, None]
    fit = fit_ridge(np.hstack([_SHARED * Z, local.reshape(rows, -1)]), y, alphas, replicates)
    shared = np.append(fit.intercept, _SHARED * fit.coef[:inputs])
    return shared + fit.coef[inputs:].reshape(-1, inputs + 1), fit


def _gradient(y: Array, g: Array, s: Array, d: Array, widths: Array) -> Array:
    """Differentiate L by the centres, and by the logarithms of the widths."""
    f = (s * g).sum(axis=1, keepdims=True)
    by_log_h = (f - y[:, None]) * s * (g - f)
    times_d = by_log_h[:, :, None] * d
    return np.array([times_d.sum(axis=0) / widths, np.einsum("nri,nri->ri", times_d, d)])
