"""Parameter checks whose messages name the cause, and the array type used throughout."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Seed = int | np.random.Generator | np.random.RandomState | None


class BriefError(Exception):
    """An error whose cause lies in a user's file, so that a notebook shows it with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


def check_count(name: str, value: Any, minimum: int = 1) -> int:
    """Return `value` as an int, if it is a whole number of at least `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def check_number(
    name: str, value: Any, low: float = -math.inf, high: float = math.inf, *, strict: bool = False
) -> float:
    """Return `value` as a float, if it is finite and within the bounds (open, if `strict`)."""
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        number = float(value)
        if low < number < high or (not strict and number in (low, high)):
            return number
    above, below = ("above", "below") if strict else ("at least", "at most")
    limits = [f" {word} {end:g}" for word, end in [(above, low), (below, high)] if abs(end) < 1e308]
    raise ValueError(f"{name} must be a finite number{' and'.join(limits)}, not {value!r}.")


def check_choice(name: str, value: Any, options: Collection[Any]) -> None:
    """Refuse a `value` that is not among `options`."""
    if value not in list(options):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")


def check_seed(name: str, value: Any) -> np.random.Generator:
    """Return the random generator for a seed, a generator, a RandomState or None."""
    if isinstance(value, np.random.RandomState):  # NumPy accepts one only from version 2.2
        return np.random.Generator(value._bit_generator)
    try:
        return np.random.default_rng(value)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be a whole number from 0, a generator or None, not {value!r}."
        ) from None


def check_size(method: str, count: int, limit: int, things: str) -> None:
    """Refuse a problem that a dense method cannot hold, before any memory is taken."""
    if count > limit:
        raise ValueError(f"{method} holds at most {limit:,} {things}, and this needs {count:,}.")
