"""Reading the weights and the scaling of a network as a paper prints them."""

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, check_number
from ._base import Scaling
from ._wiring import Wiring

_LAYOUT = "hidden_weights is read as one row a hidden unit and one column an input."


def read_weights(
    wiring: Wiring,
    hidden_weights: ArrayLike,
    hidden_biases: ArrayLike,
    output_weights: ArrayLike,
    output_bias: float,
) -> Array:
    """Check the printed weights, and lay them out as a stack of one network."""
    units, n_inputs = wiring.n_hidden, wiring.n_inputs
    weights = np.empty((1, wiring.n_weights))
    hidden, output, direct, _ = wiring.split(weights)
    hidden[0, :, 1:] = _printed("hidden_weights", hidden_weights, (units, n_inputs), _LAYOUT)
    hidden[0, :, 0] = _printed("hidden_biases", hidden_biases, (units,), _LAYOUT)
    output[0] = _printed("output_weights", output_weights, (units,), _LAYOUT)
    direct[0] = check_number("output_bias", output_bias)
    return weights


def read_input_scaling(ranges: ArrayLike, scaled: ArrayLike, n_inputs: int) -> Scaling:
    """Give the scaling that takes each input's (low, high) to `scaled`."""
    ends = _ranges("input_ranges", ranges, (n_inputs, 2), _LAYOUT)
    return _mapping(ends, _ranges("scaled_inputs", scaled))


def read_output_scaling(ends: ArrayLike, scaled: ArrayLike) -> Scaling:
    """Give the scaling that takes the output's (low, high) to `scaled`."""
    return _mapping(_ranges("output_range", ends), _ranges("scaled_output", scaled))


def _printed(name: str, values: ArrayLike, shape: tuple[int, ...], advice: str) -> Array:
    array = np.asarray(values, dtype=np.float64)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}. {advice}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity.")
    return array


def _ranges(
    name: str, values: ArrayLike, shape: tuple[int, ...] = (2,), advice: str = "Give (low, high)."
) -> Array:
    ends = _printed(name, values, shape, advice).T
    if np.any(ends[0] >= ends[1]):
        raise ValueError(f"{name} must be (low, high) with low below high.")
    return ends


def _mapping(ends: Array, scaled_ends: Array) -> Scaling:
    """Give the scaling that takes (low, high) to its scaled counterpart."""
    spread = (ends[1] - ends[0]) / (scaled_ends[1] - scaled_ends[0])
    return Scaling(ends[0] - spread * scaled_ends[0], spread)
