"""The radial basis function network: Gaussian bumps at cluster centres, and a linear solve."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .._checks import Array, Seed, check_count, check_number
from ._base import Regressor, Scaling
from ._clusters import cluster_centres
from ._replicates import Replicates
from ._ridge_settings import check_features, penalties
from ._solvers.ridge import fit_ridge

_WIDTHS = 2.0 ** np.arange(-3, 3)


class RBFNetwork(Regressor):
    """Network of Gaussian units with a linear output.

    For the standardised row z, the centres c_j and the width sigma::

        h_j(z) = exp(-|z - c_j|^2 / (2 sigma^2)),    f(z) = b + sum_j w_j h_j(z)

    The centres come from k-means. With the h_j of the training rows as the columns of H, and with H
    and y centred, ridge regression gives the weights w::

        (H'H + alpha I) w = H'y

    The width and the penalty alpha (the tutorial's lambda) are chosen together by leave-one-out.
    Rows with equal inputs are left out together.

    Parameters
    ----------
    hidden_units : int, default 100
        Number of centres: at most 5,000, and 50 million over the number of rows. With no more
        distinct rows than this, each is a centre.
    width : float, optional
        Width of every unit, in standard deviations of the inputs. By default six are tried,
        from 1/8 to 4 times the rows' root-mean-square distance from their mean.
    alpha : float, list of float or None, default None
        The ridge penalty, or those to choose from. None tries 28 values from 1e-6 to 1e3.
    random_state : int, Generator, RandomState or None, default 0
        Seed of the clustering.

    Attributes
    ----------
    scaling_ : Scaling
        ``z = scaling_.apply(x)``, which is ``(x - scaling_.centre) / scaling_.spread``.
    centres_ : ndarray of shape (units, inputs)
        The centres, in the inputs' own units: ``c = scaling_.apply(centres_)``.
    output_weights_, intercept_ : ndarray, float
        The output layer, in the target's units.
    width_, alpha_ : float
        The width, in the units of ``z``, and the penalty used.
    loo_residuals_ : ndarray of shape (rows,)
        Each target minus its prediction from the other rows, with the centres kept. After a
        choice among widths or penalties these errors are slightly optimistic.

    Examples
    --------
    >>> X = np.linspace(50, 80, 16)[:, None]
    >>> model = RBFNetwork().fit(X, 95 - 0.02 * (X[:, 0] - 70) ** 2)
    >>> print(f"{model.predict([[65]])[0]:.1f}")
    94.5
    """

    def __init__(
        self,
        hidden_units: int = 100,
        *,
        width: float | None = None,
        alpha: ArrayLike | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.hidden_units = hidden_units
        self.width = width
        self.alpha = alpha
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Place the centres, then solve for the weights at each width and keep the best."""
        units = check_count("hidden_units", self.hidden_units)
        alphas = penalties(self.alpha)
        X, y = self._training_data(X, y)
        check_features("RBFNetwork", len(X), min(units, len(X)), "hidden units")
        self.scaling_ = Scaling.standard(X).ignoring_constants(X)
        Z = self.scaling_.apply(X)
        if self.width is None:
            widths = _WIDTHS * np.sqrt(max(Z.var(axis=0).sum(), 1))
        else:
            widths = np.array([check_number("width", self.width, 0, strict=True)])

        self.centres_ = self.scaling_.undo(cluster_centres(Z, units, self.random_state))
        distances, replicates = self._squared_distances(X), Replicates.find(X, y)
        fits = [fit_ridge(_gaussian(distances, width), y, alphas, replicates) for width in widths]
        best = np.argmin([fit.loo_rmse.min() for fit in fits])
        fit, self.width_ = fits[best], float(widths[best])
        self.output_weights_, self.intercept_ = fit.coef, fit.intercept
        self.alpha_, self.loo_residuals_ = fit.alpha, fit.loo_residuals
        return self

    def hidden_layer(self, X: ArrayLike) -> Array:
        """Return each unit's response (columns) to each row of `X`."""
        return _gaussian(self._squared_distances(self._new_data(X)), self.width_)

    def predict(self, X: ArrayLike) -> Array:
        """Predict the target for each row of `X`."""
        return self.hidden_layer(X) @ self.output_weights_ + self.intercept_

    def _squared_distances(self, X: Array) -> Array:
        return cdist(self.scaling_.apply(X), self.scaling_.apply(self.centres_), "sqeuclidean")


def _gaussian(squared_distances: Array, width: float) -> Array:
    # The floor keeps products of responses clear of subnormal numbers, which are very slow.
    return np.exp(np.maximum(squared_distances / (-2 * width**2), -100))
