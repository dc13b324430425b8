"""Rules that mark the suspect rows of a table of fuels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from .._checks import Array
from .arithmetic import atomic_ratio, channiwala_parikh, dulong, friedl, parikh
from .basis import on_basis, stated_bases
from .columns import PROXIMATE, ULTIMATE, are_fractions, numeric_columns

FLAG_RULES = {
    "impossible": "A share outside 0 to 100 %, an HHV outside 0 to 56 MJ/kg, or atomic ratios "
    "that no fuel has: H/C above 4, or O/C more than 0.6 above half of H/C.",
    "not_closed": "An analysis sums to over 102 %, or with its ash to under 98 %, on every basis.",
    "ash_free": "An analysis reaches 100 % without ash: it is dry and ash-free, or its oxygen "
    "includes the ash.",
    "wet": "An analysis reaches 100 % only with its moisture, so it is not on the dry basis.",
    "duplicate": "Every value but the sample's name repeats an earlier row.",
    "char_like": "Like coal or char: atomic H/C below 1 and O/C below 0.4, or, with no ultimate "
    "analysis, more fixed carbon than volatile matter.",
    "hhv_mismatch": "HHV is more than 25 % away from Channiwala and Parikh's correlation.",
    "hhv_calculated": "HHV equals a classical correlation, or one linear function of the "
    "composition, in far more rows than chance allows.",
}


def flag_rows(table: pd.DataFrame, prefix: str = "") -> pd.DataFrame:
    """Mark suspect rows by the rules in `FLAG_RULES`. Nothing is dropped or changed.

    Parameters
    ----------
    table : DataFrame
        With any of the fuel columns. A rule is False where a column or value it needs is missing.
    prefix : str
        ``"char_"`` checks ``char_C``, ``char_HHV`` and so on instead of the feed.

    Returns
    -------
    DataFrame
        One boolean column a rule, on the index of `table`.

    Examples
    --------
    >>> flags = flag_rows(pd.DataFrame({"VM": [80, 80], "FC": [18, 28], "ash": [2, 2]}))
    >>> flags["not_closed"].tolist()
    [False, True]
    """
    shares = [*ULTIMATE, *PROXIMATE, "moisture"]
    present = [name for name in [*shares, "HHV"] if prefix + name in table]
    values = numeric_columns(table, [prefix + name for name in present]).set_axis(present, axis=1)
    fuel = values.reset_index(drop=True).reindex(columns=[*shares, "HHV"])
    filled = fuel.fillna({"S": 0.0})
    hc, oc = atomic_ratio(fuel, "H"), atomic_ratio(fuel, "O")
    ultimate = _closure(filled[list(ULTIMATE)].sum(axis=1, skipna=False), fuel)
    proximate = _closure(fuel["VM"] + fuel["FC"], fuel)
    unnamed = table.drop(columns="sample", errors="ignore")
    flags = {
        "impossible": ((fuel[shares] < 0) | (fuel[shares] > 100)).any(axis=1)
        | (fuel["HHV"] <= 0)
        | (fuel["HHV"] > 56)  # methane has 55.5
        | (hc > 4)
        | (oc - hc / 2 > 0.6),
        **{name: ultimate[name] | proximate[name] for name in ultimate},
        "duplicate": unnamed.duplicated() if unnamed.size else np.zeros(len(table)),
        "char_like": ((hc < 1) & (oc < 0.4)) | ((hc + oc).isna() & (fuel["FC"] > fuel["VM"])),
        "hhv_mismatch": _mismatched(fuel, stated_bases(table), prefix),
        "hhv_calculated": _calculated(fuel),
    }
    marks = {name: np.asarray(flags[name], dtype=bool) for name in FLAG_RULES}
    return pd.DataFrame(marks, index=table.index)


def _closure(organic: pd.Series, fuel: pd.DataFrame) -> dict[str, pd.Series]:
    """Find the basis, if any, on which an analysis sums to 100 %."""
    gap, no_ash = organic - 100, fuel["ash"].isna()
    off_dry = (gap + fuel["ash"]).abs() > 2
    # With no ash to compare, only a sum that is 100 to rounding tells of the basis.
    ash_free = (off_dry & (gap.abs() <= 1)) | (no_ash & (gap.abs() <= 0.15))
    wet = off_dry & ~ash_free & ((gap + fuel["ash"] + fuel["moisture"]).abs() <= 2)
    not_closed = (off_dry & ~ash_free & ~wet) | (no_ash & (gap > 2))
    return {"not_closed": not_closed, "ash_free": ash_free, "wet": wet}


def _for_formulas(fuel: pd.DataFrame) -> pd.DataFrame:
    """Count missing sulfur as zero, and blank the analyses that the formulas would refuse."""
    filled = fuel.fillna({"S": 0.0})
    filled.loc[are_fractions([filled["C"]]), "C"] = np.nan
    filled.loc[are_fractions([filled[name] for name in PROXIMATE]), "VM"] = np.nan
    return filled


def _mismatched(fuel: pd.DataFrame, stated: dict[str, str], prefix: str) -> Array:
    """Compare each HHV with the correlation. Both must be on one basis, or convertible to it."""
    filled, used = _for_formulas(fuel), [*ULTIMATE, "HHV"]
    bases = {name: stated[prefix + name] for name in fuel if prefix + name in stated}
    if len({bases[name] for name in used if name in bases}) > 1:
        filled.attrs["basis"] = {"S": "db"} | bases
        try:
            filled = on_basis(filled, "db", used)
        except ValueError:
            return np.zeros(len(fuel), dtype=bool)
    estimate = channiwala_parikh(filled.drop(columns="ash"))
    return np.asarray((filled["HHV"] - estimate).abs() > 0.25 * estimate)


def _calculated(fuel: pd.DataFrame) -> Array:
    """Find heating values that were computed from the composition."""
    found = np.zeros(len(fuel), dtype=bool)
    distinct = ~fuel.duplicated().to_numpy()  # a feed that stands in many runs is one witness
    for estimate, fitted in _formulas(fuel, distinct):
        miss = np.abs(fuel["HHV"].to_numpy() - np.asarray(estimate))
        for rounding in (0.006, 0.02, 0.06):
            # A fitted formula matches some rows in any case, so that many do not count.
            free = max(fitted - np.sum(distinct & found & (miss <= rounding)), 0)
            hits = np.sum(miss[distinct & ~found] <= rounding) - free
            near = np.sum(miss[distinct & ~found] <= 10 * rounding) - free
            # Of the measured values within ten roundings, at most 15 % fall within one.
            # bdtrc gives the binomial probability of at least this many hits.
            if hits > 0 and bdtrc(hits - 1, near, 0.15) < 1e-4:
                found |= miss <= rounding * (2 if fitted else 1)  # fitted weights are inexact
    return found


def _formulas(fuel: pd.DataFrame, distinct: Array) -> Iterator[tuple[Any, int]]:
    """Yield each candidate formula's HHV, with the number of rows that fitting could explain."""
    filled = _for_formulas(fuel)
    yield from ((formula(filled), 0) for formula in (dulong, channiwala_parikh, friedl, parikh))
    yield dulong(filled.drop(columns="S")), 0
    yield channiwala_parikh(filled.drop(columns="ash")), 0
    inputs = fuel[[*ULTIMATE, *PROXIMATE]]
    design = inputs.loc[:, inputs.notna().mean() > 0.5].assign(one=1.0).fillna({"S": 0}).to_numpy()
    usable = distinct & np.isfinite(design.sum(axis=1) + fuel["HHV"].to_numpy())
    x, y, terms = design[usable], fuel["HHV"].to_numpy()[usable], design.shape[1]
    if terms > 1 and len(y) >= 2 * terms + 5:
        # Some rows may be measured, so fit the most typical half, then the half that fits best.
        distance = np.abs(x - np.median(x, axis=0)).sum(axis=1)
        for _ in range(20):
            best = np.argsort(distance)[: len(y) // 2 + terms]
            weights = np.linalg.lstsq(x[best], y[best])[0]
            distance = np.abs(y - x @ weights)
        yield design @ weights, 2 * terms
