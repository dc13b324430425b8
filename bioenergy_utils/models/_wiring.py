"""The forward and backward passes of a network with one hidden layer.

For the inputs x, the activation f and the error e = prediction - y, a plain network has::

    z = W x + b,    h = f(z),    prediction = v . h + c
    delta_j = e v_j f'(z_j)

The slopes of e^2 / 2 are e for c, e h_j for v_j, delta_j for b_j, and delta_j x for row j of W.

Every function takes a stack of networks, one flat row of weights each, so that one NumPy call
serves many restarts. Samples lie along the last axis, where NumPy's inner loops are long.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._checks import Array
from .._stacks import matvec, vecmat


class Unit(NamedTuple):
    """An activation a(z), its slope from z and a, and the range of its values if bounded."""

    value: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]
    limits: tuple[float, float] | None = None
    gain: float = 1.0  # A gentle unit needs larger weights, so its automatic decay is lighter.


def _tanh_slope(z: Array, a: Array) -> Array:
    square = a * a
    return np.subtract(1, square, out=square)


UNITS = {
    "linear": Unit(lambda z: z, lambda z, a: np.ones_like(z)),
    # 1 / (1 + exp(-z)), in a form that cannot overflow.
    "logistic": Unit(
        lambda z: 0.5 + 0.5 * np.tanh(0.5 * z), lambda z, a: a * (1 - a), (0, 1), 0.25
    ),
    "tanh": Unit(np.tanh, _tanh_slope, (-1, 1)),
    "radial": Unit(lambda z: np.exp(-z * z), lambda z, a: -2 * z * a, (0, 1)),
}


def with_bias(rows: Array) -> Array:
    """Lay samples out as columns, under a row of ones that carries the biases."""
    inputs = np.ones((rows.shape[1] + 1, len(rows)))
    inputs[1:] = rows.T
    return inputs


class Layers(NamedTuple):
    """Views of a stack of flat weights, or of anything laid out like them."""

    hidden: Array  # units x (bias, inputs)
    output: Array  # units
    direct: Array  # the output's bias, then in a cascade one weight an input
    context: Array  # units x units in an Elman network, else empty


class Signals(NamedTuple):
    """What a forward pass leaves for the backward pass."""

    hidden: list[tuple[Array, Array]]  # net input and activation, at each presentation
    net_output: Array
    output: Array


class Wiring:
    """The shape of a network: h = f(W x + U h_before) and y = g(v . h + u . x), with biases.

    Only a cascade has u. Only an Elman network, with `n_steps` above 1, has U.
    """

    def __init__(
        self,
        n_inputs: int,
        n_hidden: int,
        activation: str,
        output_activation: str,
        cascade: bool,
        n_steps: int = 1,
    ) -> None:
        self.n_inputs, self.n_hidden, self.n_steps = n_inputs, n_hidden, n_steps
        # Names and not functions, so that a fitted model can be pickled.
        self.activation, self.output_activation = activation, output_activation
        self.n_direct = n_inputs + 1 if cascade else 1
        self.n_context = n_hidden if n_steps > 1 else 0
        # The context amplifies a change in the weights, so an Elman network needs smaller ones.
        self.gain = UNITS[activation].gain * (2 if self.n_context else 1)
        self.output_bias = n_hidden * (n_inputs + 2)
        self.n_weights = self.output_bias + self.n_direct + n_hidden * self.n_context

    def split(self, weights: Array) -> Layers:
        """Name the parts of the second axis of `weights`, without copying."""
        count, units, rest = len(weights), self.n_hidden, weights.shape[2:]
        bias, context = self.output_bias, self.output_bias + self.n_direct
        return Layers(
            weights[:, : bias - units].reshape(count, units, self.n_inputs + 1, *rest),
            weights[:, bias - units : bias],
            weights[:, bias:context],
            weights[:, context:].reshape(count, units, self.n_context, *rest),
        )

    def in_output_layer(self) -> Array:
        """Mark the weights that lead into the output unit."""
        index, bias = np.arange(self.n_weights), self.output_bias
        return (bias - self.n_hidden <= index) & (index < bias + self.n_direct)

    def random_weights(self, count: int, rng: np.random.Generator) -> Array:
        """Draw starting weights that leave the units off their flat tails."""
        weights = rng.uniform(-1, 1, (count, self.n_weights))
        hidden, output, direct, context = self.split(weights)
        hidden /= np.sqrt(self.n_inputs)
        output /= np.sqrt(self.n_hidden)
        context /= np.sqrt(self.n_hidden)
        direct[:] = 0
        if self.output_activation == "radial":  # Flat at 0, so start on one flank.
            output /= 4
            direct[:, 0] = 0.8
        return weights

    def forward(self, layers: Layers, inputs: Array) -> Signals:
        """Run every network on every sample."""
        activate = UNITS[self.activation].value
        drive = layers.hidden @ inputs
        hidden = [(drive, activate(drive))]
        for _ in range(self.n_steps - 1):
            net = drive + layers.context @ hidden[-1][1]
            hidden.append((net, activate(net)))
        net = vecmat(layers.output, hidden[-1][1])
        net += vecmat(layers.direct, inputs) if self.n_direct > 1 else layers.direct
        return Signals(hidden, net, UNITS[self.output_activation].value(net))

    def predict(self, weights: Array, inputs: Array) -> Array:
        """Give the outputs, as networks x samples."""
        return self.forward(self.split(weights), inputs).output

    def gradient(self, layers: Layers, inputs: Array, signals: Signals, error: Array) -> Array:
        """Backpropagate `error`, the slope of a loss with respect to each output."""
        gradient = np.empty((len(error), self.n_weights))
        hidden, output, direct, context = self.split(gradient)
        if self.output_activation != "linear":
            error = error * UNITS[self.output_activation].slope(signals.net_output, signals.output)
        matvec(signals.hidden[-1][1], error, out=output)
        matvec(inputs[: self.n_direct], error, out=direct)
        if not self.n_context:
            # The deltas' two factors are applied to smaller arrays, which saves two long passes.
            slopes = UNITS[self.activation].slope(*signals.hidden[0])
            np.multiply(slopes @ (error[:, None] * inputs).mT, layers.output[..., None], out=hidden)
        else:
            deltas = self._deltas(layers, signals, error)
            np.matmul(sum(deltas[1:], deltas[0]), inputs.T, out=hidden)
            context[:] = sum(
                delta @ before.mT
                for delta, (_, before) in zip(deltas[1:], signals.hidden, strict=False)
            )
        return gradient

    def jacobian(self, layers: Layers, inputs: Array, signals: Signals) -> Array:
        """Give the slope of each output in each weight, as networks x weights x samples."""
        slope = UNITS[self.output_activation].slope(signals.net_output, signals.output)
        jacobian = np.empty((len(slope), self.n_weights, slope.shape[1]), dtype=inputs.dtype)
        hidden, output, direct, context = self.split(jacobian)
        np.multiply(signals.hidden[-1][1], slope[:, None], out=output)
        np.multiply(inputs[: self.n_direct], slope[:, None], out=direct)
        deltas = self._deltas(layers, signals, slope)
        np.multiply(sum(deltas[1:], deltas[0])[:, :, None], inputs, out=hidden)
        context[:] = 0
        for delta, (_, before) in zip(deltas[1:], signals.hidden, strict=False):
            context += delta[:, :, None] * before[:, None]
        return jacobian

    def _deltas(self, layers: Layers, signals: Signals, output_delta: Array) -> list[Array]:
        """Apply the delta rule to the hidden layer, back through each presentation."""
        slope = UNITS[self.activation].slope
        deltas = [slope(*signals.hidden[-1])]
        deltas[0] *= layers.output[..., None] * output_delta[:, None]
        for step in reversed(signals.hidden[:-1]):
            deltas.insert(0, slope(*step) * (layers.context.mT @ deltas[0]))
        return deltas
