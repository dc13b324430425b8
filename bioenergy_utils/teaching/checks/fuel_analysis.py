"""Checks for the fuel analysis tutorial."""

from collections.abc import Callable
from typing import Any

from ... import fuel
from ..answers import compare


def carbon_daf(answer: Callable[..., Any]) -> None:
    """Check the move from as received to dry and ash-free."""
    for carbon, moisture, ash in [(30.0, 25.0, 12.0), (44.0, 10.0, 3.0)]:
        dry, ash_db = (fuel.convert_basis(x, "ar", "db", moisture=moisture) for x in (carbon, ash))
        right = fuel.convert_basis(dry, "db", "daf", ash_db=ash_db)
        mistakes = {
            "You took the ash as a share of the dry fuel. Here it is as received.": (
                fuel.convert_basis(dry, "db", "daf", ash_db=ash)
            ),
            "That is the dry basis. The ash must go too.": dry,
            "That is a fraction. Give wt %.": right / 100,
            "Taking out water and ash should raise the share of carbon.": carbon**2 / right,
        }
        hint = "Of 100 kg as received, how many kg can burn?"
        compare(answer(carbon, moisture, ash), right, hint, mistakes)


def largest_yield(answer: Callable[..., Any]) -> None:
    """Check the yield at which the first recovery reaches 100 %."""
    for case in [(40.0, 55.0, 16.0, 25.0), (42.0, 63.0, 18.0, 23.0)]:
        recoveries = (
            fuel.carbon_recovery(1, case[1], case[0]),
            fuel.energy_recovery(1, case[3], case[2]),
        )
        right = 100 / max(recoveries)
        mistakes = {
            "At that yield one recovery is 100 %, but the other is above.": 100 / min(recoveries),
            "That is a fraction. Give per cent.": right / 100,
        }
        compare(answer(*case), right, "Set each recovery to 100 and solve for the yield.", mistakes)


def lhv_after_drying(answer: Callable[..., Any]) -> None:
    """Check an LHV at a new moisture."""
    for wet, dried in [(50.0, 20.0), (35.0, 10.0)]:
        before, right, oven_dry = (fuel.lower_heating_value(20.0, 6.0, m) for m in (wet, dried, 0))
        mistakes = {
            "An LHV does not convert like a share: there is also less water to boil off.": (
                before * (100 - dried) / (100 - wet)
            ),
            "That is the oven-dry fuel's LHV. Some moisture remains.": oven_dry,
            "The remaining moisture must still be boiled off.": oven_dry * (1 - dried / 100),
        }
        hint = "Work back to the LHV of the dry fuel first. Moisture is given in per cent."
        compare(answer(before, wet, dried), right, hint, mistakes)
