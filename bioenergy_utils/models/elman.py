"""Elman's recurrent network, for rows that are independent samples."""

from .._checks import Array, Seed, check_count
from ._wiring import Wiring
from .network import NeuralNetwork


class ElmanNetwork(NeuralNetwork):
    """A network whose hidden layer also sees its own last activations, the context.

    Rows are independent samples and not a sequence, so **no context passes from one row to the
    next**. Each row starts from a context of zeros and is presented `n_steps` times, with
    h = f(W x + U h + b); the output reads the last h. Training backpropagates through all the
    presentations, and a prediction depends on neither the other rows nor their order.

    Parameters
    ----------
    hidden_units : int, default 6
        Width of the hidden layer, and so of the context.
    n_steps : int, default 3
        Presentations of each row, at least 2: with one, the context would never be used.
    activation, output_activation, cascade, solver, alpha, learning_rate, momentum, max_iter
        As for `NeuralNetwork`.
    early_stopping, validation_fraction, n_iter_no_change, n_restarts, random_state
        As for `NeuralNetwork`.

    Attributes
    ----------
    context_coefs_ : ndarray of shape (hidden_units, hidden_units)
        Weights from the context (rows) to the hidden units (columns). The other attributes are
        those of `NeuralNetwork`.
    """

    # scikit-learn reads a model's parameters from this signature, so it must list them all.
    def __init__(
        self,
        hidden_units: int = 6,
        *,
        n_steps: int = 3,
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
        super().__init__(
            hidden_units,
            activation=activation,
            output_activation=output_activation,
            cascade=cascade,
            solver=solver,
            alpha=alpha,
            learning_rate=learning_rate,
            momentum=momentum,
            max_iter=max_iter,
            early_stopping=early_stopping,
            validation_fraction=validation_fraction,
            n_iter_no_change=n_iter_no_change,
            n_restarts=n_restarts,
            random_state=random_state,
        )
        self.n_steps = n_steps

    def _presentations(self) -> int:
        return check_count("n_steps", self.n_steps, 2)

    def _set_weights(self, wiring: Wiring, weights: Array) -> None:
        super()._set_weights(wiring, weights)
        self.context_coefs_ = wiring.split(weights).context[self.best_restart_].T
