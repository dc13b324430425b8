"""A feedforward network with one hidden layer, plain or cascade."""

import math
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from .._checks import Array, Seed, check_choice, check_count, check_number, check_seed, check_size
from ._base import Regressor, Scaling, varies
from ._network_loss import Problem
from ._printed_network import read_input_scaling, read_output_scaling, read_weights
from ._replicates import Replicates
from ._solvers.network_bfgs import BFGS
from ._solvers.network_marquardt import LevenbergMarquardt
from ._solvers.network_momentum import Momentum
from ._solvers.network_runs import Runs, batches, train_restarts
from ._solvers.network_trainer import Trainer
from ._solvers.threads import threads_for
from ._wiring import UNITS, Wiring, with_bias

_TRAINERS: dict[str, type[Trainer]] = {
    "lm": LevenbergMarquardt,
    "bfgs": BFGS,
    "momentum": Momentum,
}
_MAX_DENSE_WEIGHTS = 3_000
_MAX_NUMBERS = 100_000_000


class NeuralNetwork(Regressor):
    """A network with one hidden layer.

    For the scaled inputs x, with the errors e = prediction - y on n rows::

        h = f(W x + b),         prediction = g(v . h + c)
        L = sum(e^2) / (2 n),   P = L + (alpha / n) sum(theta^2) / 2

    Training lowers the penalised loss P, in which theta holds every weight and bias except c. As in
    `MLPRegressor`, `alpha` is divided by n. So it is n times the alpha of the tutorial on faster
    training.

    Inputs are standardised. So is the target, unless the output unit is bounded: then the target's
    range is mapped to the middle 80 % of the unit's.

    Parameters
    ----------
    hidden_units : int, default 10
        Width of the hidden layer.
    activation, output_activation : {"linear", "logistic", "tanh", "radial"}
        The functions f (default "tanh") and g (default "linear"). "radial" is exp(-z²).
    cascade : bool, default False
        Also wire each input straight to the output unit, which adds u . x inside g.
    solver : {"lm", "bfgs", "momentum"}, default "lm"
        Levenberg-Marquardt, BFGS (the quickest for many restarts), or backpropagation with
        momentum. Each iteration uses all rows. The first two hold at most 3,000 weights.
    alpha : float or "auto", default "auto"
        Weight decay; 0 gives plain least squares. With "auto", "lm" estimates it from the data
        by Bayesian regularisation, which takes some 50 iterations to settle. The other solvers
        then use a fixed value that suits noisy tables (2 for tanh units and a linear output).
        Either way, rows with equal inputs count as one piece of evidence.
    learning_rate, momentum : float, default 0.1 and 0.9
        For the "momentum" solver. See `diverged_` for a rate that is too high.
    max_iter : int, optional
        By default 100 for "lm", 200 for "bfgs" and 500 for "momentum". The first two stop
        sooner at a minimum.
    early_stopping : bool or "auto", default "auto"
        Keep the weights with the lowest validation error, and stop when it no longer falls.
        "auto" does so if `fit` is given validation rows. With False they are only watched.
    validation_fraction : float, default 0.15
        Share of rows held out at random, if `early_stopping` is True and `fit` is given none.
        Rows with equal inputs are held out together.
    n_iter_no_change : int, optional
        Iterations that early stopping waits for a new lowest error. By default 10 for "lm",
        20 for "bfgs" and 50 for "momentum".
    n_restarts : int, default 1
        Trainings from different random weights. `predict` uses the one with the lowest
        validation error, or without validation rows the lowest loss. Raising it leaves the
        earlier restarts as they were.
    random_state : int, RandomState, Generator or None, default 0
        Seeds the starting weights and the held-out rows.

    Attributes
    ----------
    coefs_, intercepts_ : list of ndarray
        Weights (inputs x units, units x 1) and biases on the scaled data, as in `MLPRegressor`.
    cascade_coefs_ : ndarray of shape (n_features, 1)
        Weights from the inputs to the output unit; zeros unless `cascade`.
    x_scaling_, y_scaling_ : Scaling
        `apply` goes from the user's units to the network's, and `undo` goes back. With
        ``Z = x_scaling_.apply(X)`` and ``H = f(Z @ coefs_[0] + intercepts_[0])``, the prediction is
        ``y_scaling_.undo(g(H @ coefs_[1] + Z @ cascade_coefs_ + intercepts_[1]))``.
    loss_curve_, validation_curve_ : ndarray of shape (n_iter_ + 1,)
        Half the mean squared error on the scaled training and validation rows, without the
        penalty, at the start and after each iteration. The second is None without such rows.
    alpha_ : float
        The weight decay at the end of training.
    n_iter_ : int
        Iterations run.
    diverged_ : bool
        Whether the "momentum" solver ended with a higher loss than it began with. It keeps the
        best weights that it passed through, so predictions are finite, but they may be poor.
    restart_scores_ : DataFrame
        For each restart, `train_rmse` and `validation_rmse` (in the target's units; NaN without
        validation rows), `n_iter` and `diverged`.
    best_restart_ : int
        The restart that `predict` and the attributes above describe.

    Examples
    --------
    >>> X = np.linspace(300, 700, 40)[:, None]
    >>> y = 50 + 20 * np.sin(X[:, 0] / 80)
    >>> NeuralNetwork(hidden_units=4).fit(X, y).score(X, y) > 0.99
    True
    """

    def __init__(
        self,
        hidden_units: int = 10,
        *,
        activation: str = "tanh",
        output_activation: str = "linear",
        cascade: bool = False,
        solver: str = "lm",
        alpha: float | str = "auto",
        learning_rate: float = 0.1,
        momentum: float = 0.9,
        max_iter: int | None = None,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.15,
        n_iter_no_change: int | None = None,
        n_restarts: int = 1,
        random_state: Seed = 0,
    ) -> None:
        self.hidden_units = hidden_units
        self.activation = activation
        self.output_activation = output_activation
        self.cascade = cascade
        self.solver = solver
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.max_iter = max_iter
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.n_restarts = n_restarts
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Train every restart and choose one.

        Parameters
        ----------
        X, y : array-like of shape (n_rows, n_features) and (n_rows,)
            Training rows.
        X_val, y_val : array-like, optional
            Validation rows, in the same units as `X` and `y`: a pipeline does not transform
            them for you. They choose the stopping point and the restart, so they are no test.

        Returns
        -------
        self
            The fitted network.
        """
        problem, validation, starts = self._pose(X, y, X_val, y_val)
        wiring = problem.wiring
        with threads_for(wiring.n_weights):
            runs, self.best_restart_, curves = self._train(problem, validation, starts)

        best = self.best_restart_
        self._set_weights(wiring, runs.weights)
        self.n_iter_, self.diverged_ = int(runs.n_iter[best]), bool(runs.diverged[best])
        self.alpha_ = float(runs.decay[best] * len(problem.target))
        self.loss_curve_ = curves[: self.n_iter_ + 1, 0]
        self.validation_curve_ = None if validation is None else curves[: self.n_iter_ + 1, 1]
        self.restart_scores_ = pd.DataFrame(
            {
                "train_rmse": np.sqrt(2 * runs.error) * self.y_scaling_.spread,
                "validation_rmse": np.sqrt(2 * runs.validation_error) * self.y_scaling_.spread,
                "n_iter": runs.n_iter,
                "diverged": runs.diverged,
            }
        )
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Predict with the chosen restart.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            Rows to predict.

        Returns
        -------
        ndarray of shape (n_rows,)
            Predictions in the target's units.
        """
        return self._outputs(self._new_data(X), self._weights[[self.best_restart_]])[0]

    def predict_restarts(self, X: ArrayLike) -> Array:
        """Predict with every restart, to see what choosing among them does on untouched rows.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            Rows to predict.

        Returns
        -------
        ndarray of shape (n_restarts, n_rows)
            Predictions in the target's units, in the order of `restart_scores_`.
        """
        rows = self._new_data(X)
        check_size("predict_restarts", len(self._weights) * len(rows), _MAX_NUMBERS, "predictions")
        return self._outputs(rows, self._weights)

    @staticmethod
    def from_weights(
        hidden_weights: ArrayLike,
        hidden_biases: ArrayLike,
        output_weights: ArrayLike,
        output_bias: float,
        *,
        input_ranges: ArrayLike,
        output_range: ArrayLike,
        scaled_inputs: ArrayLike = (0, 1),
        scaled_output: ArrayLike = (0, 1),
        activation: str = "tanh",
        output_activation: str = "linear",
    ) -> "NeuralNetwork":
        """Load the printed weights of a plain network that was trained on min-max scaled data.

        Parameters
        ----------
        hidden_weights : array-like of shape (n_units, n_features)
            One row a hidden unit, as papers print them: the transpose of `coefs_[0]`. If it
            is a DataFrame, `predict` insists on its column names.
        hidden_biases, output_weights : array-like of shape (n_units,)
            Each hidden unit's bias, and its weight to the output.
        output_bias : float
            The output unit's bias.
        input_ranges, output_range : array-like of shape (n_features, 2) and (2,)
            The (low, high) of each input and of the output, in the user's units.
        scaled_inputs, scaled_output : (float, float), default (0, 1)
            What the network saw in place of those lows and highs.
        activation, output_activation : str
            As for `NeuralNetwork`.

        Returns
        -------
        NeuralNetwork
            Ready to predict. It has no training record, and `fit` would start afresh.

        Examples
        --------
        >>> network = NeuralNetwork.from_weights(
        ...     [[2.0]], [-1.0], [0.4], 0.5, input_ranges=[(40, 50)], output_range=(16, 20)
        ... )
        >>> network.predict([[45.0]]).tolist()
        [18.0]
        """
        if np.ndim(hidden_weights) != 2:
            raise ValueError("hidden_weights must be a table with one row for each hidden unit.")
        units, n_inputs = np.shape(hidden_weights)
        network = NeuralNetwork(units, activation=activation, output_activation=output_activation)
        network._check_parameters()
        wiring = network._make_wiring(n_inputs)
        weights = read_weights(wiring, hidden_weights, hidden_biases, output_weights, output_bias)
        network.x_scaling_ = read_input_scaling(input_ranges, scaled_inputs, n_inputs)
        network.y_scaling_ = read_output_scaling(output_range, scaled_output)
        validate_data(network, hidden_weights)  # Records the number and names of the inputs.
        network.best_restart_ = 0
        network._set_weights(wiring, weights)
        return network

    def _check_parameters(self) -> None:
        check_count("hidden_units", self.hidden_units)
        check_choice("activation", self.activation, UNITS)
        check_choice("output_activation", self.output_activation, UNITS)
        check_choice("cascade", self.cascade, [False, True])
        check_choice("solver", self.solver, _TRAINERS)
        if self.alpha != "auto":
            check_number("alpha, unless 'auto',", self.alpha, 0)
        check_number("learning_rate", self.learning_rate, 0, strict=True)
        if check_number("momentum", self.momentum, 0, 1) == 1:
            raise ValueError("momentum must be below 1, or the weights never come to rest.")
        check_choice("early_stopping", self.early_stopping, ["auto", False, True])
        check_number("validation_fraction", self.validation_fraction, 0, 1, strict=True)
        check_count("n_restarts", self.n_restarts)
        for name in ["max_iter", "n_iter_no_change"]:
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))

    def _presentations(self) -> int:
        """Give the number of times that each row passes through the hidden layer."""
        return 1

    def _make_wiring(self, n_inputs: int) -> Wiring:
        units = self.activation, self.output_activation
        return Wiring(n_inputs, int(self.hidden_units), *units, self.cascade, self._presentations())

    def _check_sizes(self, wiring: Wiring, n_rows: int) -> None:
        size, solver = wiring.n_weights, f"The {self.solver!r} solver"
        if self.solver != "momentum":
            check_size(solver, size, _MAX_DENSE_WEIGHTS, "weights ('momentum' holds more)")
        if self.solver == "lm":
            check_size(solver, size * n_rows, _MAX_NUMBERS, "weights x rows ('bfgs' holds more)")
        activations = wiring.n_hidden * wiring.n_steps * n_rows
        check_size(solver, activations, _MAX_NUMBERS, "hidden activations (units x rows)")
        check_size("One fit", size * self.n_restarts, _MAX_NUMBERS, "weights x restarts")

    def _pose(
        self, X: ArrayLike, y: ArrayLike, X_val: ArrayLike | None, y_val: ArrayLike | None
    ) -> tuple[Problem, Problem | None, Array]:
        """Scale the training rows and the validation rows, and draw each restart's weights."""
        self._check_parameters()
        rows, target = self._training_data(X, y)
        wiring = self._make_wiring(rows.shape[1])
        self._check_sizes(wiring, len(rows))
        rng = check_seed("random_state", self.random_state)
        rows, target, held_out = self._hold_out(rows, target, X_val, y_val, rng)
        self.x_scaling_, self.y_scaling_ = Scaling.standard(rows), self._target_scaling(target)

        def scaled(X: Array, y: Array) -> Problem:
            return Problem(wiring, with_bias(self.x_scaling_.apply(X)), self.y_scaling_.apply(y))

        problem, validation = scaled(rows, target), scaled(*held_out) if held_out else None
        replicates = Replicates.find(rows, target)
        problem = problem._replace(
            rows_per_setting=replicates.rows_per_setting,
            pure_error=float(np.sum((problem.target - replicates.means(problem.target)) ** 2)),
        )
        starts = wiring.random_weights(self.n_restarts, rng)
        # A constant column says nothing, so no random weight may act on it if it later varies.
        wiring.split(starts).hidden[:, :, 1:][:, :, ~varies(rows)] = 0
        return problem, validation, starts

    def _hold_out(
        self,
        X: Array,
        y: Array,
        X_val: ArrayLike | None,
        y_val: ArrayLike | None,
        rng: np.random.Generator,
    ) -> tuple[Array, Array, tuple[Array, Array] | None]:
        """Give the rows to train on, and the validation rows if there are any."""
        if (X_val is None) != (y_val is None):
            raise ValueError("Give both X_val and y_val, or neither.")
        if X_val is not None:
            try:
                rows, target = validate_data(
                    self, X_val, y_val, dtype=np.float64, y_numeric=True, reset=False
                )
            except ValueError as error:
                raise ValueError(f"In X_val or y_val: {error}") from error
            return X, y, (rows, target.astype(np.float64))
        if self.early_stopping in ("auto", False):
            return X, y, None
        replicates = Replicates.find(X, y)
        count = math.ceil(self.validation_fraction * replicates.n_settings)
        held, kept = replicates.split(count, rng)
        if len(kept) < 2:
            raise ValueError(
                f"validation_fraction={self.validation_fraction} leaves {len(kept)} of "
                f"{len(y)} rows to train on, and at least 2 are needed."
            )
        return X[kept], y[kept], (X[held], y[held])

    def _target_scaling(self, target: Array) -> Scaling:
        limits = UNITS[self.output_activation].limits
        if limits is None:
            return Scaling.standard(target)
        # A unit reaches its limits only with infinite weights, so leave a margin.
        centre, half_range = Scaling.symmetric(target)
        spread = half_range / (0.4 * (limits[1] - limits[0]))
        return Scaling(centre - spread * sum(limits) / 2, spread)

    def _train(
        self, problem: Problem, validation: Problem | None, starts: Array
    ) -> tuple[Runs, int, Array]:
        """Train in batches. Give every run, the index of the best, and the best one's curves."""
        kind = _TRAINERS[self.solver]
        max_iter = self.max_iter or kind.default_max_iter
        stops_early = validation is not None and self.early_stopping
        patience = (self.n_iter_no_change or kind.default_patience) if stops_early else None
        stacks = batches(problem.wiring, starts, len(problem.target), self.solver)
        make_trainer = partial(self._trainer, problem)
        return train_restarts(make_trainer, stacks, validation, max_iter, patience)

    def _trainer(self, problem: Problem, weights: Array) -> Trainer:
        auto = self.alpha == "auto"
        alpha = problem.usual_alpha() if auto else float(self.alpha)
        if self.solver == "lm":
            return LevenbergMarquardt(problem, weights, alpha, tune=auto)
        if self.solver == "bfgs":
            return BFGS(problem, weights, alpha)
        return Momentum(problem, weights, alpha, self.learning_rate, self.momentum)

    def _set_weights(self, wiring: Wiring, weights: Array) -> None:
        self._wiring, self._weights = wiring, weights
        hidden, output, direct, _ = wiring.split(weights[self.best_restart_][None])
        self.coefs_ = [hidden[0, :, 1:].T, output.T]
        self.intercepts_ = [hidden[0, :, 0], direct[0, :1]]
        self.cascade_coefs_ = direct.T[1:] if self.cascade else np.zeros((wiring.n_inputs, 1))

    def _outputs(self, rows: Array, weights: Array) -> Array:
        inputs = with_bias(self.x_scaling_.apply(rows))
        stacks = batches(self._wiring, weights, len(rows))
        return np.concatenate(
            [self.y_scaling_.undo(self._wiring.predict(stack, inputs)) for stack in stacks]
        )
