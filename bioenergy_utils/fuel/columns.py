"""The fuel columns, and reading them from a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

ULTIMATE = ("C", "H", "N", "S", "O")
PROXIMATE = ("VM", "FC", "ash")
FUEL = (*ULTIMATE, *PROXIMATE, "moisture", "HHV", "LHV")


def is_fuel_column(name: object) -> bool:
    """Tell whether a name is one of `FUEL`, for the feed or, as in ``char_C``, for the char."""
    return str(name).removeprefix("char_") in FUEL


def numeric_columns(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Return the named columns as floats, or say which is missing, repeated or not a number."""
    require(table, names)
    columns = {}
    for name in names:
        if table[name].ndim > 1:
            raise ValueError(f"The table has more than one column named {name}.")
        try:
            columns[name] = table[name].to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise ValueError(f"Column {name} must hold numbers only: {error}.") from None
    return pd.DataFrame(columns, index=table.index)


def require(table: Any, names: Sequence[str]) -> None:
    """Refuse a table that lacks any of the named columns."""
    if missing := [name for name in names if name not in table]:
        raise ValueError(f"The table lacks these columns: {', '.join(missing)}.")


def as_numbers(values: Any) -> Any:
    """Turn a list or tuple into an array, and leave anything else as it is."""
    return np.asarray(values, dtype=float) if isinstance(values, list | tuple) else values


def are_fractions(columns: Sequence[Any]) -> Any:
    """Mark the rows in which no share is above 1, though one is above 0."""
    shares = np.broadcast_arrays(*(np.asarray(column, dtype=float) for column in columns))
    largest = np.max(shares, axis=0)
    return (largest > 0) & (largest <= 1)


def refuse_fractions(columns: Sequence[Any]) -> None:
    """Refuse an analysis that is in fractions of 1.

    Parameters
    ----------
    columns : sequence of number or array
        Parts of one analysis, with at least one that is always large, such as carbon.
    """
    if np.any(marked := are_fractions(columns)):
        place = f" (first in data row {np.argmax(marked) + 1})" if np.ndim(marked) else ""
        raise ValueError(
            f"The analysis looks like fractions{place}. Give it in wt %, from 0 to 100."
        )
