"""From the numbers in a file to our units, refusing those that cannot be in the unit assumed."""

from dataclasses import dataclass

import numpy as np

from .messages import TableError, listing
from .naming import Field
from .vocabulary import READING_AT_ZERO, UNITS, our_unit

# Hardly ever 1 % or less throughout, unlike sulfur, nitrogen or ash: these betray fractions.
_MAJOR = {"C", "VM", "char_C", "char_VM", "char_yield", "energy_recovery", "carbon_recovery"}
_MAJOR |= {"water", "H2", "ethyl", "methyl"}
_USUALLY_MAJOR = {"H", "O", "FC", "moisture", "ash"}
_PLAUSIBLE = {"share": (0, 100), "energy": (0.5, 60)}


@dataclass
class Measured:
    """One of our quantities as the file gives it, and which of its cells are shown with %."""

    field: Field
    values: np.ndarray
    is_percent: np.ndarray

    @property
    def is_small(self) -> bool:
        """Whether the cells without a % sign could all be fractions."""
        bare = self.values[~self.is_percent]
        return bool((bare > 0).any() and not (bare > 1).any())


def check_fractions(measured: list[Measured]) -> None:
    """Refuse shares that may be fractions of 1 as well as percentages."""
    shares = [m for m in measured if m.field.kind.endswith("share")]
    undecided = [m for m in shares if m.field.unit in (None, "%") and not m.field.unit_by_caller]
    major = [m for m in shares if m.field.name in _MAJOR]
    if not major and all(m.is_small or not np.nansum(m.values) for m in shares):
        major = [m for m in shares if m.field.name in _USUALLY_MAJOR and m.field.unit is None]
    witnesses = [
        m.field
        for m in major
        if m.is_small
        and m.field.unit in (None, "%", "fraction")
        and not (m.field.unit_by_caller and m.field.unit == "%")
    ]

    def is_suspect(m: Measured) -> bool:
        field = m.field
        # A column whose % format was lost in a few cells shows 0.052 among 5.2%.
        if m.is_percent.any() and (m.values[m.is_percent] > 1).all():
            return True
        return any(
            field is other
            or (field.is_fuel and other.is_fuel and (field.unit is None or other.unit == "%"))
            for other in witnesses
        )

    if suspects := [m.field.label for m in undecided if m.is_small and is_suspect(m)]:
        raise TableError(
            f"The plain numbers in {listing(map(repr, suspects), 30)} are all 1 or less, so they "
            f"may be fractions or percentages. Pass units={dict.fromkeys(suspects, 'fraction')}, "
            "with '%' for any column that is in percent."
        )
    for m in undecided:
        small = (m.values > 0) & (m.values <= 1) & ~m.is_percent
        if m.field.name in ("C", "char_C") and small.any():
            raise TableError(
                f"{m.field.column.point_at(int(small.argmax()))}, which may be a fraction among "
                f"percentages. Correct it, or pass units={{{m.field.label!r}: '%'}} if it is right."
            )


def convert(measured: Measured, notes: list[str]) -> np.ndarray:
    """Give the values in our unit."""
    field, values = measured.field, measured.values
    factors = UNITS[field.kind]
    ours = our_unit(field.name)
    unit = field.unit or ours
    if factors[unit] != 1 or unit in READING_AT_ZERO:
        # Rounding far below any measurement's precision makes 0.452 exactly 45.2.
        converted = np.round((values - READING_AT_ZERO.get(unit, 0)) * factors[unit], 11)
        values = np.where(measured.is_percent, values, converted)
        notes.append(f"Converted {field.label!r} from {unit} to {ours}.")
    elif field.unit is None and not field.kind.endswith("share"):
        notes.append(f"{field.label!r} states no unit, and was taken to be in {ours}.")
    if not field.is_fuel:
        return values

    low, high = _PLAUSIBLE[field.kind]
    outside = (values < low) | (values > high)
    if outside.any():
        example = field.column.point_at(int(outside.argmax()))
        if 2 * outside.sum() > np.isfinite(values).sum() and not field.unit_by_caller:
            raise TableError(
                f"{example}, and most of the column is impossible for {field.name} in {unit}. "
                f"Pass units={{{field.label!r}: UNIT}} with one of {listing(map(repr, factors))}, "
                "or decimal= if the decimal mark was mistaken."
            )
        notes.append(
            f"{example}, outside {low} to {high} {ours}. Such values were kept: {outside.sum():,}."
        )
    return values
