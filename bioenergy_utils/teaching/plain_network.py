"""The network that the backpropagation tutorial builds, for the lessons and checks that follow it.

One vector, `theta`, holds all weights in the order W (row by row), b, v, c. The prediction for one
row x is ``v @ tanh(W @ x + b) + c``. The table `X` has one row for each value of the target `y`.
"""

import numpy as np

from .._checks import Array


def unpack(theta: Array, inputs: int) -> tuple[Array, Array, Array, float]:
    """Split `theta` into W, b, v and c, for a network with this number of `inputs`."""
    units = (len(theta) - 1) // (inputs + 2)
    W = theta[: units * inputs].reshape(units, inputs)
    b, v = theta[units * inputs : -1].reshape(2, units)
    return W, b, v, theta[-1]


def forward(theta: Array, X: Array) -> tuple[Array, Array, Array]:
    """Return the predictions, the outputs H of the hidden units, and the output weights v."""
    W, b, v, c = unpack(theta, X.shape[1])
    H = np.tanh(X @ W.T + b)
    return H @ v + c, H, v


def predict(theta: Array, X: Array) -> Array:
    """Return one prediction for each row of `X`."""
    return forward(theta, X)[0]


def loss(theta: Array, X: Array, y: Array) -> float:
    """Return half of the mean squared error."""
    return np.mean((predict(theta, X) - y) ** 2) / 2


def gradient(theta: Array, X: Array, y: Array) -> Array:
    """Return the derivative of the `loss` with respect to each weight, by backpropagation."""
    predicted, H, v = forward(theta, X)
    e = predicted - y
    delta = e[:, None] * v * (1 - H**2)
    return np.hstack([(delta.T @ X).ravel(), delta.sum(axis=0), e @ H, e.sum()]) / len(y)


def descend(
    theta: Array, X: Array, y: Array, rate: float, momentum: float, iterations: int
) -> Array:
    """Train by gradient descent. Row k of the result holds the weights after k iterations."""
    path, step = [theta], np.zeros(len(theta))
    for _ in range(iterations):
        step = momentum * step - rate * gradient(path[-1], X, y)
        path.append(path[-1] + step)
        if np.abs(path[-1]).max() > 1e50:  # the steps grow without limit; stop before an overflow
            break
    return np.array(path)
