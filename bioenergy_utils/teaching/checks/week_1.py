"""Data and checks for the assignment of week 1, on replacing a calorimeter by a model."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ... import fuel, metrics
from ..._checks import Array
from ..answers import compare, require, trials

_ELEMENTS = list(fuel.ULTIMATE)
_INPUTS = ["C", "H", "ash"]
_SUPPLIERS, _DELIVERIES, _REPORTS = 12, 6, 18


class _Tables(NamedTuple):
    reports: pd.DataFrame
    archive: pd.DataFrame


def _dry_analyses(rng: np.random.Generator, kinds: int, each: int) -> pd.DataFrame:
    """Simulate `each` similar analyses of several kinds of fuel, with oxygen by difference."""
    typical = rng.uniform([47, 5.6, 0.3, 0.04, 1.5], [54, 6.5, 1.8, 0.2, 13], (kinds, 5))
    spread = rng.normal(0, [0.004, 0.005, 0.08, 0.08, 0.04], (kinds * each, 5))
    table = pd.DataFrame(typical.repeat(each, axis=0) * (1 + spread), columns=[*"CHNS", "ash"])
    table[[*"CHNS"]] = table[[*"CHNS"]].mul(1 - table["ash"] / 100, axis=0)
    table = table.round(2)
    return table.assign(O=100 - table.sum(axis=1))[[*_ELEMENTS, "ash"]].round(2)


def _mass_of_basis(basis: Any, moisture: Any, ash: Any) -> Array:
    """Give the mass that a basis calls 100 %, for each kilogram of dry fuel."""
    return np.select([basis == "ar", basis == "daf"], [100 / (100 - moisture), 1 - ash / 100], 1.0)


def _make_reports(rng: np.random.Generator) -> pd.DataFrame:
    reports = _dry_analyses(rng, _REPORTS, 1)
    reports.insert(0, "basis", rng.permutation(["ar", "db", "daf"] * (_REPORTS // 3)))
    reports.insert(1, "moisture", rng.uniform(8, 45, _REPORTS).round(2))
    mass = _mass_of_basis(reports["basis"], reports["moisture"], reports["ash"])
    reports[_ELEMENTS] = reports[_ELEMENTS].div(mass, axis=0)
    reports.loc[int(rng.integers(_REPORTS)), "C"] += rng.choice([-1, 1]) * rng.uniform(2.5, 7)
    return reports.round(2).set_axis(pd.RangeIndex(1, _REPORTS + 1, name="report"))


def _make_data(rng: np.random.Generator) -> _Tables:
    archive = _dry_analyses(rng, _SUPPLIERS, _DELIVERIES)
    # Each supplier's fuel has an effect of its own, which no input explains.
    own_effect = rng.normal(0, rng.uniform(0.2, 0.45), _SUPPLIERS).repeat(_DELIVERIES)
    offset, noise = rng.uniform(-0.7, 0.3), rng.normal(0, rng.uniform(0.07, 0.14), len(archive))
    archive["HHV"] = (fuel.channiwala_parikh(archive) + offset + own_effect + noise).round(2)
    archive.insert(0, "supplier", np.repeat([*"ABCDEFGHIJKL"], _DELIVERIES))
    return _Tables(_make_reports(rng), archive)


def _held_out(model: Any, archive: pd.DataFrame, folds: Any) -> Array:
    X, y = archive[_INPUTS].to_numpy(), archive["HHV"].to_numpy()
    return np.asarray(cross_val_predict(model, X, y, groups=folds, cv=LeaveOneGroupOut()))


def dry_content(data: _Tables, answer: Callable[..., Any]) -> None:
    """Check the conversion of a content to the dry basis."""
    for rng in trials():
        content, moisture, ash = rng.uniform([5, 5, 1], [50, 50, 20]).round(1).tolist()
        for basis in ["ar", "db", "daf"]:
            mass = _mass_of_basis(basis, moisture, ash)
            mistakes = {f'For "{basis}", you converted in the opposite direction.': content / mass}
            hint = f'The result for "{basis}" is wrong. Which mass does this basis call 100 %?'
            compare(answer(content, basis, moisture, ash), content * mass, hint, mistakes)


def faulty_report(data: _Tables, number: Any, total: Any) -> None:
    """Check which report does not add up to 100 %, and its total."""
    reports = data.reports
    mass = _mass_of_basis(reports["basis"], reports["moisture"], reports["ash"])
    elements = reports[_ELEMENTS].sum(axis=1) * mass
    totals = elements + reports["ash"]
    faulty = (totals - 100).abs().idxmax()
    hint = "That is not the faulty report. Convert the elements to the dry basis before you add."
    compare(number, faulty, hint, {"Give the report's number, not its position.": faulty - 1})
    mistakes = {"The total must include the ash.": elements[faulty]}
    hint = "The report is right, but its total is not. The ash is already on the dry basis."
    compare(total, totals[faulty], hint, mistakes, decimals=2)


def formula_scores(data: _Tables, mbe: Any, rmse: Any) -> None:
    """Check the mean bias error and the RMSE of the Channiwala and Parikh formula."""
    errors = np.asarray(fuel.channiwala_parikh(data.archive) - data.archive["HHV"])
    mistakes = {
        "The MBE has the wrong sign. An error is predicted minus measured.": -errors.mean(),
        "You gave the MAE. The MBE keeps the signs of the errors.": np.abs(errors).mean(),
    }
    compare(mbe, errors.mean(), "The MBE is wrong. Use all rows of archive.", mistakes, decimals=3)
    mistakes = {
        "You gave the MSE. Take its square root.": np.mean(errors**2),
        "You gave the standard deviation of the errors, which leaves out the MBE.": errors.std(),
    }
    hint = "The MBE is right, but the RMSE is not."
    compare(rmse, np.sqrt(np.mean(errors**2)), hint, mistakes, decimals=3)


def two_validations(data: _Tables, known: Any, new: Any) -> None:
    """Check the RMSE of three nearest neighbours, for known suppliers and for new ones."""
    archive = data.archive
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(3))
    by_row, by_supplier = (
        metrics.rmse(archive["HHV"], _held_out(model, archive, folds))
        for folds in [np.arange(len(archive)) % _DELIVERIES, archive["supplier"].to_numpy()]
    )
    advice = "Standardise inside each fit, and calculate one RMSE from all the predictions."
    mistakes = {"known_rmse needs the folds of step 1, not whole suppliers.": by_supplier}
    compare(known, by_row, f"known_rmse is wrong. {advice}", mistakes, decimals=3)
    mistakes = {"For new_rmse, hold out all the rows of one supplier together.": by_row}
    compare(new, by_supplier, f"new_rmse is wrong. {advice}", mistakes, decimals=3)


def supplier_errors(data: _Tables, rmse: Any, supplier: Any, mbe: Any) -> None:
    """Check the errors of the linear model for suppliers that it was not fitted to."""
    archive = data.archive
    X, y = archive[_INPUTS], archive["HHV"]
    errors = _held_out(LinearRegression(), archive, archive["supplier"].to_numpy()) - y
    fitted = LinearRegression().fit(X, y).predict(X)
    mistakes = {"You scored the training rows. Hold out each supplier.": metrics.rmse(y, fitted)}
    hint = "linear_rmse is wrong. Use the three inputs, and one RMSE of all the predictions."
    compare(rmse, np.sqrt(np.mean(errors**2)), hint, mistakes, decimals=3)
    means = errors.groupby(archive["supplier"]).mean()
    worst = means.index[means.abs() > means.abs().max() - 0.002]  # either one, if two are level
    letter = str(supplier).strip().upper()
    require(letter in worst, "Give the letter of the supplier whose MBE is farthest from zero.")
    mistakes = {"worst_mbe has the wrong sign. Use predicted minus measured.": -means[letter]}
    hint = "The supplier is right, but worst_mbe is not the mean of its six errors."
    compare(mbe, means[letter], hint, mistakes, decimals=3)
