"""Checks for the backpropagation tutorial."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import approx_fprime
from scipy.special import expit

from ..._checks import Array
from ..answers import compare


def by_hand(answer: float) -> None:
    """Check one hidden weight's slope: x = 2, y = 1, w = 0.5, b = -0.5, v = 3 and c = 0.5."""
    x, v, h = 2, 3, np.tanh(0.5)
    error = v * h + 0.5 - 1
    right = error * v * (1 - h**2) * x
    mistakes = {
        "That is the slope for the bias b. What does w multiply?": right / x,
        "The path from w to the loss also passes through the tanh.": error * v * x,
        "The path from w to the loss also passes through v.": right / v,
        "The error is the prediction minus the measurement.": -right,
        "The slope of tanh is 1 - h², with the unit's output h.": error * v * (1 - 0.5**2) * x,
    }
    compare(answer, right, "Do the forward pass first: z, h, ŷ and e.", mistakes, rtol=0.01)


def patience(answer: Callable[..., Any]) -> None:
    """Check which iteration early stopping keeps."""
    errors = np.array([9.0, 7.0, 7.5, 6.0, 6.4, 6.2, 5.0, 5.5, 5.6, 5.7, 5.8, 4.0])
    for wait, kept in [(2, 3), (1, 1), (3, 6), (20, 11)]:
        mistakes = {
            "That is where training ends. Which iteration's weights are kept?": kept + wait,
            "Training would have ended before it reached that iteration.": errors.argmin(),
            "Return the iteration, not its error.": errors[kept],
        }
        hint = "Remember the best iteration so far, and count the iterations since."
        compare(answer(errors.copy(), wait), kept, hint, mistakes)


def logistic_output(answer: Callable[..., Any]) -> None:
    """Check the gradient of a network with a logistic output, against finite differences."""
    rng = np.random.default_rng(0)
    X, y, theta = rng.normal(size=(6, 2)), rng.uniform(size=6), rng.normal(size=13)

    def net_input(theta: Array) -> Array:
        return np.tanh(X @ theta[:6].reshape(3, 2).T + theta[6:9]) @ theta[9:12] + theta[12]

    jacobian, output = approx_fprime(theta, net_input), expit(net_input(theta))
    right = approx_fprime(theta, lambda theta: np.mean((expit(net_input(theta)) - y) ** 2) / 2)
    mistakes = {
        "The logistic adds one more link to the chain: its own slope.": (output - y) @ jacobian / 6,
        "That is the gradient for a linear output.": (net_input(theta) - y) @ jacobian / 6,
        "The loss is a mean over the rows, not a sum.": 6 * right,
    }
    hint = "Compare yours with finite differences, to see which weights are wrong."
    compare(answer(theta.copy(), X, y), right, hint, mistakes, atol=1e-6)
