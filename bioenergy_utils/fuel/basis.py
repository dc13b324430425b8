"""The basis of an analysis: what its 100 % includes, and converting from one to another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._checks import check_choice
from .columns import FUEL, ULTIMATE, as_numbers, is_fuel_column, numeric_columns

BASES = {"ar": "as received", "ad": "air dried", "db": "dry", "daf": "dry and ash-free"}


def quoted_basis(name: str, basis: str) -> str:
    """Give the basis on which one column is quoted, in an analysis on `basis`.

    Ash-free fuel has no ash, so its ash is quoted dry. Dry fuel has no moisture, so its moisture is
    quoted as received.

    Examples
    --------
    >>> [quoted_basis(name, "daf") for name in ("C", "char_ash", "moisture")]
    ['daf', 'db', 'ar']
    """
    quantity = name.removeprefix("char_")
    if quantity == "ash" and basis == "daf":
        return "db"
    if quantity == "moisture" and basis in ("db", "daf"):
        return "ar"
    return basis


def stated_bases(table: Any) -> dict[str, str]:
    """Return the basis that a table, or one column of it, states for each column that it has."""
    recorded = getattr(table, "attrs", {}).get("basis", {})
    return {name: recorded[name] for name in _names(table) if name in recorded} if recorded else {}


def convert_basis(
    values: Any,
    source: str,
    target: str,
    *,
    moisture: Any = None,
    moisture_ad: Any = None,
    ash_db: Any = None,
) -> Any:
    """Restate shares or higher heating values on another basis.

    H and O are those of the fuel itself, without its moisture. An LHV does not convert this way.

    Parameters
    ----------
    values : number, array, Series or DataFrame
        Values on the `source` basis, one row a sample.
    source, target : {"ar", "ad", "db", "daf"}
        As received, air dried, dry, or dry and ash-free.
    moisture, moisture_ad, ash_db : number, array or Series, optional
        In wt %: moisture as received (for "ar"), moisture after air drying (for "ad"), and ash
        in the dry fuel (for "daf").

    Returns
    -------
    number, array, Series or DataFrame
        A Series or DataFrame has its ``attrs["basis"]`` brought up to date. To convert some columns
        of a whole table, use `on_basis`, which keeps that table's record right too.

    Examples
    --------
    >>> round(convert_basis(40.0, "ar", "daf", moisture=20, ash_db=5), 2)
    52.63
    """
    given = {
        "ar": ("moisture", moisture),
        "ad": ("moisture_ad", moisture_ad),
        "daf": ("ash_db", ash_db),
    }

    def mass_per_dry_mass(basis: str) -> Any:
        check_choice("A basis", basis, BASES)
        if basis == "db" or source == target:
            return 1.0
        name, share = given[basis]
        if share is None:
            raise ValueError(f"The {BASES[basis]} basis needs `{name}`, in wt %.")
        rest = share_without(name, share)
        return rest if basis == "daf" else 1 / rest

    factor = mass_per_dry_mass(source) / mass_per_dry_mass(target)
    if not isinstance(values, pd.DataFrame | pd.Series):
        by_row = np.reshape(factor, (-1, 1)) if np.ndim(values) == 2 else factor
        return as_numbers(values) * by_row

    stated = stated_bases(values)
    if others := [f"{name} ({basis})" for name, basis in stated.items() if basis != source]:
        raise ValueError(
            f"The table states another basis than {source!r} for {', '.join(others)}. Convert "
            "the other columns alone, or the whole table with fuel.on_basis."
        )
    converted = values.mul(factor, axis=0)
    if isinstance(values, pd.Series):
        converted = converted.rename(values.name)
    fuel = [name for name in _names(values) if is_fuel_column(name)]
    converted.attrs = values.attrs | {"basis": dict.fromkeys(fuel, target)}
    return converted


def on_basis(
    table: pd.DataFrame, basis: str = "db", columns: Sequence[str] | None = None
) -> pd.DataFrame:
    """Convert a table's analyses from the bases that it states, using its own ash and moisture.

    Parameters
    ----------
    table : DataFrame
        With ``attrs["basis"]``, as from `datasets.read_table`. A column with no entry is dry.
    basis : {"db", "daf", "ar", "ad"}
        The basis that is wanted. Under "daf", ash is given on the dry basis.
    columns : sequence of str, optional
        Those to convert. By default, every fuel column but moisture and LHV.

    Returns
    -------
    DataFrame
        A copy, with its ``attrs["basis"]`` brought up to date.

    Raises
    ------
    ValueError
        If the ash or moisture is lacking, or the numbers contradict the basis that is stated.

    Examples
    --------
    >>> husk = pd.DataFrame({"C": [50.0], "ash": [20.0]})
    >>> husk.attrs["basis"] = {"C": "daf", "ash": "db"}
    >>> on_basis(husk, "db").to_dict("records")
    [{'C': 40.0, 'ash': 20.0}]
    """
    check_choice("basis", basis, BASES)
    if columns is None:
        fuel = [name for name in FUEL if name not in ("moisture", "LHV")]
        columns = [name for name in table if str(name).removeprefix("char_") in fuel]
    stated, result = stated_bases(table), table.copy()
    for prefix in ("", "char_"):
        names = [name for name in columns if _prefix(name) == prefix]
        _refuse_half_stated(names, stated, prefix)
        moves = {}
        for name in names:
            target = quoted_basis(name, basis) if name == f"{prefix}ash" else basis
            if (source := stated.get(name, "db")) != target:
                moves[name] = source, target
        for source in {source for source, _ in moves.values()} - {"db"}:
            _check_closure(table, source, prefix)
        for name, (source, target) in moves.items():
            result[name] = _converted(table, name, source, target)
        stated |= {name: target for name, (_, target) in moves.items()}
    result.attrs = table.attrs | {"basis": stated}
    return result


def share_without(name: str, share: Any) -> Any:
    """Return the mass fraction that is left without `share`, which is in wt %."""
    share = as_numbers(share)
    if np.any((share < 0) | (share >= 100)):
        raise ValueError(f"{name} must be at least 0 and below 100 wt %.")
    return 1 - share / 100


def _names(table: Any) -> list[Any]:
    """List the quantities in a table, in one of its rows, or in one of its columns."""
    is_column = isinstance(table, pd.Series) and not table.index.isin(FUEL).any()
    return [table.name] if is_column else list(table.keys())


def _prefix(name: str) -> str:
    return "char_" if name.startswith("char_") else ""


def _column(table: pd.DataFrame, name: str) -> Any:
    return numeric_columns(table, [name])[name].to_numpy()


def _converted(table: pd.DataFrame, name: str, source: str, target: str) -> Any:
    """Convert one column, with the ash and moisture of the same material."""
    prefix, stated = _prefix(name), stated_bases(table)
    ash, moisture = f"{prefix}ash", f"{prefix}moisture"
    problem = f"{name} is {BASES[source]}, and is needed {BASES[target]}."
    if name in (moisture, f"{prefix}LHV") or (name, source) == (ash, "daf"):
        raise ValueError(f"{problem} We cannot convert it: give it on that basis.")
    shares = {}
    for basis in {source, target} - {"db"}:
        if basis == "daf":
            if ash not in table:
                raise ValueError(f"{problem} Add the column {ash}, so that it can be converted.")
            shares["ash_db"] = _converted(table, ash, stated.get(ash, "db"), "db")
        elif moisture not in table or stated.get(moisture, basis) != basis:
            raise ValueError(
                f"{problem} Add the column {moisture}, {BASES[basis]}, so that it can be converted."
            )
        else:
            shares["moisture" if basis == "ar" else "moisture_ad"] = _column(table, moisture)
    if {source, target} == {"ar", "ad"}:
        raise ValueError(f"{problem} That needs both moistures: use fuel.convert_basis.")
    return convert_basis(_column(table, name), source, target, **shares)


def _refuse_half_stated(names: list[str], stated: dict[str, str], prefix: str) -> None:
    """Refuse to take a column as dry when the columns used with it are not."""
    not_dry = [name for name in names if stated.get(name, "db") != "db"]
    silent = [name for name in names if name not in stated]
    if all(stated[name] == "daf" for name in not_dry):  # ash cannot be ash-free
        silent = [name for name in silent if name != f"{prefix}ash"]
    if not_dry and silent:
        raise ValueError(
            f"{not_dry[0]} is {BASES[stated[not_dry[0]]]}, but no basis is stated for "
            f"{', '.join(silent)}. State it in the heading, as in '{silent[0]} (db)', or set "
            f"table.attrs['basis'][{silent[0]!r}] = 'db'."
        )


def _check_closure(table: pd.DataFrame, basis: str, prefix: str) -> None:
    """Refuse elements that add up as a dry analysis does, though they are stated not to be."""
    stated, ash, moisture = stated_bases(table), f"{prefix}ash", f"{prefix}moisture"
    elements = [prefix + name for name in ULTIMATE if name != "S" or prefix + name in table]
    needed = [ash] if basis == "daf" else [ash, moisture]
    if any(stated.get(name) != basis for name in elements) or not set(needed) <= set(table):
        return
    total = numeric_columns(table, elements).to_numpy().sum(axis=1)
    as_dry = total + _column(table, ash)
    as_stated = total if basis == "daf" else as_dry + _column(table, moisture)
    closes, misses = np.abs(as_dry - 100) <= 1, np.abs(as_stated - 100) > 2
    if np.sum(closes & misses) > np.sum(np.abs(as_stated - 100) <= 1):
        raise ValueError(
            f"The elements are stated to be {BASES[basis]}, but they reach 100 % with the ash, as "
            "a dry analysis does. If you have converted them, clear table.attrs['basis']."
            + (" If H and O include the moisture, subtract it from them." if basis != "daf" else "")
        )
