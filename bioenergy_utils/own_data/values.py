"""Values that cannot be what they seem: words among numbers, and impossible numbers."""

import math
import re

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..datasets import our_unit

Limits = tuple[float, float]

_PLACEHOLDERS = [-99, -999, -9999, -99999]
_OVER_100 = 105  # a measured share may pass 100 % by its error
_PART_OF_A_WHOLE = re.compile(r"yield|content|conversion|selectivity|purity|wt|vol|mol|mass", re.I)
_UNBOUNDED_SHARE = re.compile(
    r"energy|recovery|efficiency|densification|increase|change|error", re.I
)
_AMOUNT = re.compile(r"yield|content|concentration|mol/|[lg]/|J/|m3/", re.I)


def stray_words(table: pd.DataFrame) -> dict[str, list[str]]:
    """Find the words that keep columns of numbers from being read as numbers.

    Returns
    -------
    dict
        The words in each such column.

    Examples
    --------
    >>> stray_words(pd.DataFrame({"ER": ["0.2", "0.3", "MISSING_NA"], "agent": ["air"] * 3}))
    {'ER': ['MISSING_NA']}
    """
    found = {}
    for name, column in table.items():
        if name == "sample" or is_numeric_dtype(column):
            continue
        texts = pd.Series(column.dropna().unique(), dtype=str)
        is_word = pd.to_numeric(texts.str.replace(",", "."), errors="coerce").isna()
        if 0 < is_word.sum() <= (~is_word).sum() > 1:
            found[str(name)] = texts[is_word].tolist()
    return found


def physical_limits(column: pd.Series) -> Limits:
    """Return the range that a quantity must keep to, as far as its name and unit tell.

    For an unknown heading, a limit counts only if nine values in ten keep to it.

    Examples
    --------
    >>> physical_limits(pd.Series([61.0, 74.5], name="Conversion (%)"))
    (0, 100)
    """
    name, values = str(column.name), column.dropna()
    unit = our_unit(name)
    if unit == "°C":
        return -273.15, math.inf
    # A condition may be coded from -1 to 1, so even our own names need the values' support.
    if not (unit or "%" in name or _AMOUNT.search(name)) or (values >= 0).mean() < 0.9:
        return -math.inf, math.inf
    is_share = "%" in (unit or name) and not _UNBOUNDED_SHARE.search(name)
    # A heading such as "ER (%)" does not say whether 100 % can be passed.
    is_share = is_share and bool(unit or _PART_OF_A_WHOLE.search(name))
    return 0, 100 if is_share and (values <= 100).mean() >= (0.5 if unit else 0.9) else math.inf


def impossible_values(column: pd.Series, limits: Limits | None = None) -> pd.Series:
    """Mark the values outside a quantity's range, and codes for a gap such as -999."""
    low, high = limits or physical_limits(column)
    if column.name in ("O", "FC", "char_O", "char_FC"):  # by difference, they may fall below zero
        low = min(low, -5)
    is_code = column.isin(_PLACEHOLDERS)
    is_code &= (column[~is_code].dropna() >= 0).all()
    return (column < low) | (column > (_OVER_100 if high == 100 else high)) | is_code


def describe_impossible(column: pd.Series, marked: pd.Series) -> str:
    """Name the impossible values of a column, numbering its rows from 1."""
    cells = [f"{column.iloc[i]:g} in data row {i + 1}" for i in marked.to_numpy().nonzero()[0]]
    more = f", and {len(cells) - 10} more" if len(cells) > 10 else ""
    return f"{column.name} has impossible values: {', '.join(cells[:10])}{more}."
