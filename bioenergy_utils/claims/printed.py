"""A printed result, and the values that it may stand for."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._checks import check_choice
from .._rounding import fixed

ROUNDINGS = ("rounded or cut short", "rounded", "cut short")
EITHER, ROUNDED, CUT_SHORT = ROUNDINGS
UNJUDGED_ROLES = ("quoted", "input")
ROLES = ("", "headline", "count", *UNJUDGED_ROLES)  # "headline" is accepted, and has no effect

_NUMBER = r"-?\d+(?:\.\d+)?"
# A number as it is pasted from a paper, such as −0.5, 1,272, 93 % or 0.8–0.9.
_PASTED = r"[<>≤≥]?\s*[-−–+]?[\d.,]*\d(?:[eE][-−+]?\d+)?\s*%?"


def stands_for(number: str, rounding: str = EITHER) -> tuple[float, float]:
    """Return the lowest and highest value that would be printed as `number`.

    Examples
    --------
    >>> [round(end, 4) for end in stands_for("0.59")]
    [0.585, 0.6]
    """
    value = Decimal(number)
    step = 10.0 ** int(value.as_tuple().exponent)
    # In steps of the last digit. The extra millionth lets a tie pass, as 18.9175 does for 18.918.
    toward_zero = 1e-6 if rounding == CUT_SHORT else 0.500001
    away = 0.500001 if rounding == ROUNDED else 1 - 1e-9
    below, above = (toward_zero if value > 0 else away), (toward_zero if value < 0 else away)
    return float(value) - below * step, float(value) + above * step


@dataclass(frozen=True)
class Claim:
    """One printed result: a row of ``data/<study>/claims.csv``.

    Attributes
    ----------
    id, where, what : str
        A short key, the place in the paper, and a description.
    printed : str
        As printed: a number (``0.9815``), a bound (``<1.2``, ``>0.85``), a range
        (``0.89 to 0.97``) or words.
    role : {"", "count", "quoted", "input"}
        A count is exact, and at best consistent. Numbers quoted from other work, and numbers that
        we use as inputs, are not judged.
    run : str
        Scores of one fitted model name it here. Their finding needs one reading that suits all.
    finding : str
        The id, in ``findings.csv``, of the finding that rests on this claim.
    paraphrase, kindest : str
        What the paper says, in our words, and the kindest reading of it that we tried.
    """

    id: str
    where: str
    what: str
    printed: str
    role: str = ""
    run: str = ""
    finding: str = ""
    paraphrase: str = ""
    kindest: str = ""

    @property
    def numbers(self) -> list[str]:
        """The printed number, or both ends of a range; none if the claim is in words."""
        match = re.fullmatch(rf"[<>]?({_NUMBER})(?: to ({_NUMBER}))?", self.printed)
        return [number for number in match.groups() if number] if match else []

    @property
    def decimals(self) -> int:
        """How many decimals were printed."""
        return len(self.numbers[0].partition(".")[2])

    @property
    def interval(self) -> tuple[float, float]:
        """All the values that would have been printed this way, rounded or cut short."""
        return self.ends(EITHER)

    def ends(self, rounding: str) -> tuple[float, float]:
        """Return the lowest and highest value behind the printed one, for one of `ROUNDINGS`."""
        check_choice("rounding", rounding, ROUNDINGS)
        if not self.numbers:
            raise ValueError(f"Claim {self.id!r} is in words ({self.printed!r}), not a number.")
        first, last = self.numbers[0], self.numbers[-1]
        if self.printed[0] in "<>":
            return (-math.inf, float(first)) if "<" in self.printed else (float(first), math.inf)
        rounding = ROUNDED if self.role == "count" else rounding
        return stands_for(first, rounding)[0], stands_for(last, rounding)[1]

    def allows(self, ours: Any, rounding: str = EITHER) -> bool:
        """Whether our number, (low, high) range or words could have been printed this way."""
        if not self.numbers:
            return str(ours) == self.printed
        values = np.asarray(ours, dtype=float)
        if np.isnan(values).any():
            raise ValueError(f"Our value for {self.id!r} is NaN.")
        low, high = self.ends(rounding)
        return bool(values.min() <= high and values.max() >= low)

    def format(self, ours: Any) -> str:
        """Write our number, range or words, to the precision of the printed value."""
        if isinstance(ours, str) or not self.numbers:
            return str(ours)
        values = np.atleast_1d(np.asarray(ours, dtype=float))
        finite = values[np.isfinite(values)]
        # One more decimal beside a whole number, so that 89.6 does not pass for 90.
        decimals = self.decimals or int(np.any(np.abs(finite - finite.round()) > 1e-6))
        low, high = (fixed(end, decimals) for end in (min(values), max(values)))
        if len(values) == 2 and len(finite) == 1:
            return f"at most {high}" if np.isinf(values.min()) else f"at least {low}"
        return low if low == high else f"{low} to {high}"


def read_claims(path: Path) -> dict[str, Claim]:
    """Read a claims file, and refuse a repeated id or a number that would be taken for words."""
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    if repeated := sorted(set(rows["id"][rows["id"].duplicated()])):
        raise ValueError(f"These claims are listed twice: {', '.join(repeated)}.")
    claims = {row["id"]: Claim(**row) for row in rows.to_dict("records")}
    for claim in claims.values():
        check_choice(f"The role of {claim.id}", claim.role, ROLES)
        is_number = re.fullmatch(rf"\s*{_PASTED}(?:\s*(?:[-–]|to)\s*{_PASTED})?", claim.printed)
        if is_number and not claim.numbers and claim.role not in UNJUDGED_ROLES:
            raise ValueError(
                f"Claim {claim.id!r} is printed as {claim.printed!r}. Write plain decimals "
                "with no unit, as in -0.5, <1.2 or 0.8 to 0.9."
            )
    return claims
