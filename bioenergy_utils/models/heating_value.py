"""Higher heating value from a fuel's analysis: a classical correlation, corrected by data."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from .. import fuel
from .._checks import Array, check_number

# A difference, in wt %, that makes one fuel clearly unlike another.
_LENGTHS = {"C": 10, "H": 1.2, "N": 1.5, "S": 1, "O": 10, "VM": 15, "FC": 15, "ash": 10}
# Before the data, the correction changes by about this many MJ/kg over one such length: little if
# the correlation has all the elements, and freely if not.
_SLOPE_WITH_ELEMENTS, _SLOPE_WITHOUT = 0.05, 3.0
_LEAST_SCATTER = 0.8  # MJ/kg. One laboratory may agree with itself better, but not with others.
_TAILS = 3  # degrees of freedom of Student's t, which describes the errors between tables
_LEAST_DISTANCE = 0.1
# The one constant that is fitted to the errors between tables: `python -m tools.heating_value`.
WIDTH = 1.65


class HeatingValueModel(RegressorMixin, BaseEstimator):
    """Predict the HHV of dry fuel in MJ/kg from the ultimate analysis, the proximate, or both.

    The prediction is a published correlation plus a plane fitted to its errors::

        correlation(table) + table[columns_] @ coef_ + intercept_

    A training row counts for less the worse it fits, so a few wrong ones do little harm. The
    interval allows for another laboratory, and is wider for a fuel unlike the training fuels. With
    the typical error s, Student's t, and a fuel's distance d from the median training fuel::

        weight of a row = 1 / (s^2 + error^2 / 4)
        interval = prediction +- t sqrt((WIDTH s)^2 d + variance of the plane)

    The inputs are those of ``C H N S O VM FC ash``, in wt %, that the training table has. Columns
    that state another basis than dry are converted with the table's ash and moisture, or refused.

    Attributes
    ----------
    columns_ : list of str
        The inputs, which `predict` needs too.
    coef_, intercept_ : ndarray, float
        The plane: MJ/kg for each wt % of dry fuel, and MJ/kg.
    centre_ : ndarray
        The median training fuel.
    scatter_ : float
        The typical error of a training row in MJ/kg, and at least 0.8.

    Examples
    --------
    >>> from bioenergy_utils import datasets
    >>> table = datasets.load("biomass_hhv")
    >>> model = HeatingValueModel().fit(table, table["HHV"])
    >>> wood = pd.DataFrame({"C": [50.0], "H": [6.0], "N": [0.2], "S": [0.0], "O": [43.0]})
    >>> model.predict_interval(wood).round().tolist()
    [[18.0, 21.0]]
    """

    def fit(self, table: pd.DataFrame, hhv: ArrayLike) -> Self:
        """Learn from a table of analyses and their measured `hhv`, in MJ/kg."""
        columns = [name for name in _LENGTHS if name in _as_table(table)]
        if not columns:
            raise ValueError(f"The table has none of the columns {', '.join(_LENGTHS)}.")
        analyses, target = _read(table, columns), _read_target(table, hhv)
        # A repeated row is no new evidence.
        rows = np.unique(np.column_stack([analyses, target]), axis=0)
        analyses = pd.DataFrame(rows[:, :-1], columns=columns)
        excess = rows[:, -1] - self.correlation(analyses)

        self.columns_, self.centre_ = columns, analyses.median().to_numpy()
        self._lengths = np.array([_LENGTHS[name] for name in columns])
        design = self._design(analyses)
        slope = _SLOPE_WITH_ELEMENTS if _has_elements(analyses) else _SLOPE_WITHOUT
        prior = np.diag([0.0] + [slope**-2] * len(columns))
        error = excess - np.median(excess)
        for _ in range(10):  # ridge regression, with less weight on the rows that fit badly
            scatter = 1.4826 * float(np.median(np.abs(error)))  # the SD, if errors were normal
            weights = 1 / (max(scatter, 0.5) ** 2 + error**2 / 4)
            self._covariance = np.linalg.inv(design.T * weights @ design + prior)
            plane = self._covariance @ (design.T @ (weights * excess))
            error = excess - design @ plane

        self.scatter_, self._n_rows = max(scatter, _LEAST_SCATTER), len(rows)
        self.coef_ = plane[1:] / self._lengths
        self.intercept_ = float(plane[0] - self.coef_ @ self.centre_)
        return self

    def predict(self, table: pd.DataFrame) -> Array:
        """Return each row's HHV in MJ/kg of dry fuel."""
        return self._mean(self._new_rows(table))

    def predict_interval(self, table: pd.DataFrame, level: float = 0.9) -> Array:
        """Return the range, n × 2, in which a share `level` of measured values should fall.

        The error's variance grows in proportion to the fuel's distance from `centre_`.
        """
        level = check_number("level", level, 0, 1, strict=True)
        analyses = self._new_rows(table)
        if not _has_elements(analyses) and self._n_rows < (needed := len(self.columns_) + 5):
            raise ValueError(
                f"Without C, H, N and O, an interval needs {needed} distinct training rows, and "
                f"there are {self._n_rows}."
            )
        design = self._design(analyses)
        distance = np.sqrt(np.mean(design[:, 1:] ** 2, axis=1))
        of_the_fuel = (WIDTH * self.scatter_) ** 2 * np.maximum(distance, _LEAST_DISTANCE)
        of_the_plane = np.sum(design @ self._covariance * design, axis=1)
        half = stdtrit(_TAILS, (1 + level) / 2) * np.sqrt(of_the_fuel + of_the_plane)
        mean = self._mean(analyses)
        return np.column_stack([np.maximum(mean - half, 0), mean + half])

    @staticmethod
    def correlation(table: pd.DataFrame) -> Array:
        """Return the best published estimate that the table's columns allow, or else zero."""
        if _has_elements(table):
            general = fuel.channiwala_parikh(table)
            # Friedl's parabola suits plants, near 48 % carbon, and fails on sludges and plastics.
            share = 0.5 * np.exp(-(((table["C"] - 48) / 25) ** 2))
            return np.asarray(general + share * (fuel.friedl(table) - general))
        if set(fuel.PROXIMATE) <= set(table) and "C" not in table:
            return np.asarray(fuel.parikh(table))
        return np.zeros(len(table))

    def _new_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        check_is_fitted(self)
        analyses = _read(table, self.columns_)
        for name, column in analyses.items():  # oxygen by difference can fall a little below zero
            _refuse(f"{name} is outside 0 to 100 wt %", ~column.between(-5, 100), analyses.index)
        return analyses

    def _mean(self, analyses: pd.DataFrame) -> Array:
        plane = analyses.to_numpy() @ self.coef_ + self.intercept_
        return np.maximum(self.correlation(analyses) + plane, 0)

    def _design(self, analyses: pd.DataFrame) -> Array:
        """Return a column of ones, and each input's distance from the centre in its own length."""
        scaled = (analyses.to_numpy() - self.centre_) / self._lengths
        return np.column_stack([np.ones(len(scaled)), scaled])


def _has_elements(table: pd.DataFrame) -> bool:
    return set("CHNO") <= set(table)


def _as_table(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"Give a DataFrame with named columns, not {type(table).__name__}.")
    if len(table) == 0:
        raise ValueError("The table has no rows.")
    return table


def _read(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Return the named columns as complete numbers, in wt % of dry fuel."""
    analyses = fuel.numeric_columns(_as_table(table), columns)
    for name, column in analyses.items():
        _refuse(f"{name} is missing (NaN) or infinite", ~np.isfinite(column), table.index)
    if {"C", "VM"} & set(columns):
        fuel.refuse_fractions([analyses[name] for name in columns])
    if fuel.stated_bases(table):
        analyses = fuel.numeric_columns(fuel.on_basis(table, "db", columns), columns)
        gaps = analyses.isna().any(axis=1)
        _refuse("The ash or moisture for the dry basis is missing", gaps, table.index)
    return analyses


def _read_target(table: pd.DataFrame, hhv: ArrayLike) -> Array:
    """Return the heating values in MJ/kg of dry fuel."""
    target = column_or_1d(hhv, dtype=np.float64)
    if len(target) != len(table):
        raise ValueError(f"The table has {len(table)} rows, but hhv has {len(target)} values.")
    for basis in fuel.stated_bases(hhv).values():
        both = table.assign(HHV=target)
        both.attrs["basis"] = fuel.stated_bases(table) | {"HHV": basis}
        target = fuel.on_basis(both, "db", ["HHV"])["HHV"].to_numpy()
    _refuse("hhv is missing or infinite", ~np.isfinite(target), table.index)
    if not 1 < np.median(target) < 56:
        raise ValueError(f"hhv must be in MJ/kg, but its median is {np.median(target):g}.")
    return target


def _refuse(fault: str, rows: ArrayLike, index: pd.Index) -> None:
    if len(bad := index[np.asarray(rows)]):
        raise ValueError(f"{fault} in {len(bad)} of {len(index)} rows, first in row {bad[0]}.")
