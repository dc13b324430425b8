"""Fuel arithmetic: bases, heating values, ratios, recoveries, and rules for suspect rows.

A `table` is a DataFrame, or a dict of numbers or arrays, with the fuel columns ``C H N S O VM FC
ash`` in wt %. They are on the dry basis, unless the table's ``attrs["basis"]`` states another, as
`datasets.read_table` does. They are then converted, or refused if the table lacks what that needs.
A gap in a row gives a gap in that row's result.
"""

from .arithmetic import (
    ATOMIC_MASS,
    atomic_ratio,
    carbon_recovery,
    channiwala_parikh,
    dulong,
    energy_recovery,
    friedl,
    lower_heating_value,
    oxygen_by_difference,
    parikh,
)
from .basis import BASES, convert_basis, on_basis, quoted_basis, stated_bases
from .columns import FUEL, PROXIMATE, ULTIMATE, is_fuel_column, numeric_columns, refuse_fractions
from .flags import FLAG_RULES, flag_rows

__all__ = [
    "ATOMIC_MASS",
    "BASES",
    "FLAG_RULES",
    "FUEL",
    "PROXIMATE",
    "ULTIMATE",
    "atomic_ratio",
    "carbon_recovery",
    "channiwala_parikh",
    "convert_basis",
    "dulong",
    "energy_recovery",
    "flag_rows",
    "friedl",
    "is_fuel_column",
    "lower_heating_value",
    "numeric_columns",
    "on_basis",
    "oxygen_by_difference",
    "parikh",
    "quoted_basis",
    "refuse_fractions",
    "stated_bases",
]
