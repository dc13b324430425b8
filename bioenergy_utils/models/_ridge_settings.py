"""The checks that every model with a ridge output layer makes before it fits."""

from typing import Any

import numpy as np

from .._checks import Array, check_number, check_size

ALPHAS = np.logspace(-6, 3, 28)


def penalties(alpha: Any) -> Array:
    """Turn a model's `alpha` (None, a number or a list) into the penalties to try."""
    if alpha is None:
        return ALPHAS.copy()
    values = list(alpha) if np.ndim(alpha) else [alpha]
    if not values:
        raise ValueError("alpha must hold at least one value, or be None.")
    return np.array([check_number("alpha", value, 0) for value in values])


def check_features(method: str, rows: int, count: int, things: str) -> None:
    """Refuse a table of `rows` by `count` features that is too large to decompose."""
    check_size(method, count, 5_000, things)
    check_size(method, rows * count, 50_000_000, f"values (rows times {things})")
