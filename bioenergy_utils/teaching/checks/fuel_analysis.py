"""Checks for the fuel analysis tutorial."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ... import fuel, metrics
from ..answers import compare, require, trials


def carbon_daf(answer: Callable[..., Any]) -> None:
    """Check the conversion from as received to dry and ash-free."""
    cases = [rng.uniform([20, 10, 3], [35, 35, 15]).round(1) for rng in trials()]
    for case in np.vstack([*cases, (45, 0, 8), (30, 40, 0), (50, 0, 0)]):
        carbon, moisture, ash = map(float, case)
        dry, ash_db = (fuel.convert_basis(x, "ar", "db", moisture=moisture) for x in (carbon, ash))
        right = fuel.convert_basis(dry, "db", "daf", ash_db=ash_db)
        mistakes = {
            "You took the ash in wt % of the dry fuel. Here it is in wt % as received.": (
                fuel.convert_basis(dry, "db", "daf", ash_db=ash)
            ),
            "Your result is on the dry basis. Remove the ash from the basis too.": dry,
            "Your result is a fraction. Give it in wt %.": right / 100,
            "The carbon content should rise when water and ash are removed.": carbon**2 / right,
        }
        hint = "In 100 kg of fuel as received, how many kg are combustible matter?"
        compare(answer(carbon, moisture, ash), right, hint, mistakes)


def largest_yield(answer: Callable[..., Any]) -> None:
    """Check the yield at which the first recovery reaches 100 %."""
    cases = [rng.uniform([38, 52, 15, 21], [48, 70, 19, 28]).round(1) for rng in trials()]
    energy_limits, carbon_limits, tie = (40, 55, 16, 25), (42, 63, 18, 23), (40, 60, 16, 24)
    for case in np.vstack([energy_limits, carbon_limits, *cases, tie]):
        feedstock_carbon, char_carbon, feedstock_hhv, char_hhv = map(float, case)
        recoveries = (
            fuel.carbon_recovery(1, char_carbon, feedstock_carbon),
            fuel.energy_recovery(1, char_hhv, feedstock_hhv),
        )
        right = 100 / max(recoveries)
        mistakes = {
            "At your yield one recovery is 100 %, but the other is higher.": 100 / min(recoveries),
            "Your result is a fraction. Give it in per cent.": right / 100,
        }
        hint = "Set each recovery to 100 and solve for the yield."
        found = answer(feedstock_carbon, char_carbon, feedstock_hhv, char_hhv)
        compare(found, right, hint, mistakes)


def lhv_after_drying(answer: Callable[..., Any]) -> None:
    """Check an LHV at a new moisture."""
    cases = [rng.uniform([17, 5, 35, 8], [22, 7, 60, 25]).round(1) for rng in trials()]
    fully_dried, unchanged, negative_lhv = (20, 6, 50, 0), (19, 6, 30, 30), (17, 6, 90, 40)
    for case in np.vstack([*cases, fully_dried, unchanged, negative_lhv]):
        hhv, hydrogen, wet, dried = map(float, case)
        before, right, oven_dry = (
            fuel.lower_heating_value(hhv, hydrogen, moisture) for moisture in (wet, dried, 0)
        )
        mistakes = {
            "An LHV does not convert like a content, because less water must be evaporated too.": (
                before * (100 - dried) / (100 - wet)
            ),
            "Your result is the LHV at zero moisture, but some moisture remains.": oven_dry,
            "The remaining moisture must still be evaporated.": oven_dry * (1 - dried / 100),
        }
        hint = "First find the LHV at zero moisture. Both moistures are given in per cent."
        compare(answer(before, wet, dried), right, hint, mistakes)


def _simulated_fuels(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    contents = rng.uniform([40, 4, 0, 0, 10], [48, 7, 2, 3, 40], (rows, 5))
    table = pd.DataFrame(contents, columns=["C", "H", "N", "S", "O"])
    hhv = fuel.dulong(table) + rng.uniform(0.02, 0.08) * table["O"] + rng.normal(0, 1, rows)
    return table.assign(HHV=hhv)


def _oxygen_term(table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Give what Dulong's formula subtracts for oxygen, and what would make each row exact."""
    without_oxygen = fuel.dulong(table.assign(O=0.0))
    return without_oxygen - fuel.dulong(table), without_oxygen - table["HHV"]


def _oxygen_constant(table: pd.DataFrame) -> float:
    term, needed = _oxygen_term(table)
    return float(np.linalg.lstsq(term.to_frame(), needed, rcond=None)[0][0])


def adapt_dulong(answer: Callable[..., Any]) -> None:
    """Check a constant that is fitted to training rows, and its MAE on test rows."""
    for rng in trials():
        training = _simulated_fuels(rng, int(rng.integers(8, 14)))
        test = _simulated_fuels(rng, 7)
        found = answer(training, test)
        is_pair = isinstance(found, tuple | list | np.ndarray | pd.Series) and len(found) == 2
        require(is_pair, "Return two numbers: the constant a, and then the MAE.")
        found_constant, found_mae = found

        constant = _oxygen_constant(training)
        term, needed = _oxygen_term(training)
        test_term, test_needed = _oxygen_term(test)
        mae = metrics.mae(test_needed, constant * test_term)
        mistakes = {
            "Return the constant a first, and the MAE second.": mae,
            "You fitted a to the test rows. Use the training rows.": _oxygen_constant(test),
            "You fitted a to all the rows. Use only the training rows.": (
                _oxygen_constant(pd.concat([training, test], ignore_index=True))
            ),
            "The sign of a is wrong. Check the order of u and y.": -constant,
            "Both sums in equation (9) need one more factor z.": needed.sum() / term.sum(),
        }
        hint = "The constant a is not right. Calculate u and z for each row, and use equation (9)."
        compare(found_constant, constant, hint, mistakes, rtol=1e-4)

        mistakes = {
            "Your MAE is for the training rows. Use the test rows.": (
                metrics.mae(needed, constant * term)
            ),
            "Take the absolute value of each error before you take the mean.": (
                abs((test_needed - constant * test_term).mean())
            ),
            "Your MAE is for the original formula. Use your fitted a.": (
                metrics.mae(test_needed, test_term)
            ),
        }
        hint = "The constant a is right. The MAE is the mean of the absolute errors of `test`."
        compare(found_mae, mae, hint, mistakes, rtol=1e-4)
