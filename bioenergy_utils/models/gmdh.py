"""The group method of data handling: layers of two-input quadratics, chosen on held-out rows."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, Seed, check_count, check_number, check_seed, check_size
from ._base import Regressor, Scaling
from ._replicates import Replicates

MAX_OUTPUTS = 5_000_000
MARGIN = 0.1  # How far a neuron extrapolates, as a share of each signal's training range
# One over the prior variance of each weight, for standardised signals: the constant is free, the
# slopes have SD 0.5 and the curvatures 0.2.
PRIOR_PRECISION = np.diag([0.0, 4, 4, 25, 25, 25])


class Layer(NamedTuple):
    """The neurons of one fitted layer, the best first. Signals are in standardised units.

    Attributes
    ----------
    pairs : ndarray of shape (n_neurons, 2)
        Which two signals, u and v, each neuron reads: inputs, or neurons of the layer before.
    weights : ndarray of shape (n_neurons, 6)
        The weights of 1, u, v, uv, u² and v².
    limits : ndarray of shape (2, n_signals, 1)
        The lower and upper bounds to which each incoming signal is clipped.
    validation_rmse : ndarray of shape (n_neurons,)
        The held-out error that won each neuron its place, in the units of the target.
    """

    pairs: Array
    weights: Array
    limits: Array
    validation_rmse: Array


class GMDH(Regressor):
    """A polynomial network grown by the group method of data handling.

    Each pair (u, v) of a layer's incoming signals gives a candidate neuron,
    w0 + w1 u + w2 v + w3 uv + w4 u² + w5 v², fitted to the target. Those with the least error on
    held-out rows feed the next layer, and the last layer keeps one. Once the wiring is chosen, the
    weights are fitted again on all rows.

    Parameters
    ----------
    layer_widths : sequence of int, default=(7, 9)
        The neurons kept in each hidden layer; with five inputs the default is a 5-7-9-1 network.
        A layer with fewer candidates keeps them all, and a lone signal is paired with itself.
    validation_fraction : float, default=0.3
        The share of rows held out to choose the neurons. Each part gets at least one row, and
        rows with equal inputs stay together.
    random_state : int, RandomState, Generator or None, default=0
        Decides which rows are held out.

    Attributes
    ----------
    layers_ : list of Layer
        The hidden layers, then the output neuron's.
    x_scaling_, y_scaling_ : Scaling
        The first layer reads ``x_scaling_.apply(X)``. The prediction is ``y_scaling_.undo`` of the
        output neuron's value.
    validation_rows_ : ndarray
        The positions of the held-out rows.

    Notes
    -----
    Three plain layers make a polynomial of degree eight, which can be wrong by many orders of
    magnitude just outside the data. Two additions to the classical method prevent that. Each
    signal is clipped a tenth of its training range beyond either end, so predictions level off
    there. And a neuron's weights carry a ridge penalty in proportion to its residual variance,
    which vanishes when the fit is exact.

    The rows times the candidates of a layer may be at most 5 million.

    Examples
    --------
    >>> X = np.random.default_rng(0).uniform(0, 10, size=(100, 5))
    >>> model = GMDH().fit(X, X[:, 1] * X[:, 3])
    >>> [len(layer.pairs) for layer in model.layers_]
    [7, 9, 1]
    >>> model.layers_[0].pairs[0].tolist()
    [1, 3]
    >>> model.predict([[5, 2, 5, 4, 5]]).round(2).tolist()
    [8.0]
    """

    def __init__(
        self,
        layer_widths: Sequence[int] = (7, 9),
        validation_fraction: float = 0.3,
        random_state: Seed = 0,
    ) -> None:
        self.layer_widths = layer_widths
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose and fit the neurons on inputs `X`, one row a sample, and target `y`."""
        if not np.iterable(self.layer_widths):
            raise ValueError(
                f"layer_widths must be a sequence such as (7, 9), not {self.layer_widths!r}."
            )
        widths = [check_count("Each of layer_widths", width) for width in self.layer_widths] + [1]
        fraction = check_number("validation_fraction", self.validation_fraction, 0, 1, strict=True)
        X, y = self._training_data(X, y)
        n_signals = X.shape[1]
        for width in widths:
            n_pairs = max(math.comb(n_signals, 2), 1)
            check_size("GMDH", n_pairs * len(y), MAX_OUTPUTS, "candidate outputs (rows x pairs)")
            n_signals = min(width, n_pairs)

        self.x_scaling_, self.y_scaling_ = Scaling.standard(X), Scaling.standard(y)
        replicates = Replicates.find(X, y)
        settings = replicates.n_settings
        count = int(np.clip(round((1 - fraction) * settings), 1, settings - 1))
        fitted, held = replicates.split(count, check_seed("random_state", self.random_state))
        shuffled, n_fit = np.concatenate([fitted, held]), len(fitted)
        self.validation_rows_ = np.sort(held)
        y = self.y_scaling_.apply(y[shuffled])

        # `trial` comes from weights that never saw the held-out rows, `final` from the refit.
        trial = final = np.ascontiguousarray(self.x_scaling_.apply(X[shuffled]).T)
        self.layers_ = []
        for width in widths:
            pairs = _pairs(len(trial))
            terms = _terms(trial, pairs, _limits(trial[:, :n_fit]))
            outputs = _outputs(_weights(terms[..., :n_fit], y[:n_fit]), terms)
            rmse = np.sqrt(((outputs - y)[:, n_fit:] ** 2).mean(axis=1))
            best = rmse.round(9).argsort(kind="stable")[:width]  # Rounding noise breaks no tie.
            trial = outputs[best]

            limits = _limits(final)
            terms = _terms(final, pairs[best], limits)
            weights = _weights(terms, y)
            final = _outputs(weights, terms)
            error = rmse[best] * self.y_scaling_.spread
            self.layers_.append(Layer(pairs[best], weights, limits, error))
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return the output neuron's value for each row of `X`."""
        X = self._new_data(X)
        signals = self.x_scaling_.apply(X).T
        for layer in self.layers_:
            signals = _outputs(layer.weights, _terms(signals, layer.pairs, layer.limits))
        return self.y_scaling_.undo(signals[0])


def _pairs(n_signals: int) -> Array:
    """List every pair of different signals. A lone signal is paired with itself."""
    return np.column_stack(np.triu_indices(n_signals, k=1 if n_signals > 1 else 0))


def _limits(signals: Array) -> Array:
    """Return the bounds to which each signal is clipped."""
    low, high = signals.min(axis=1, keepdims=True), signals.max(axis=1, keepdims=True)
    return np.array([low - MARGIN * (high - low), high + MARGIN * (high - low)])


def _terms(signals: Array, pairs: Array, limits: Array) -> Array:
    """Return 1, u, v, uv, u² and v², with shape (pairs, 6, rows)."""
    u, v = signals.clip(*limits)[pairs.T]
    return np.stack([np.ones_like(u), u, v, u * v, u**2, v**2], axis=1)


def _weights(terms: Array, y: Array) -> Array:
    """Solve the normal equations of all pairs at once: first for the noise, then with its ridge."""
    gram, moments = terms @ terms.mT, (terms @ y)[..., None]
    gram += 1e-11 * len(y) * PRIOR_PRECISION  # Equal or constant signals make it singular.
    noise = np.ones(len(terms))  # With no rows to spare, all of the variance may be noise.
    if (spare_rows := len(y) - 6) > 0:
        residuals = _outputs(np.linalg.solve(gram, moments)[..., 0], terms) - y
        noise = (residuals**2).sum(axis=1) / spare_rows
    return np.linalg.solve(gram + noise[:, None, None] * PRIOR_PRECISION, moments)[..., 0]


def _outputs(weights: Array, terms: Array) -> Array:
    """Return w0 + w1 u + w2 v + w3 uv + w4 u² + w5 v², with shape (pairs, rows)."""
    return (weights[:, None] @ terms)[:, 0]
