"""What is to be predicted from what, on which rows, and what the result can claim."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from .._checks import Array
from ..datasets import NOT_APPLICABLE
from ..validation import Split
from .values import Limits

QUESTIONS = {"conditions": "new conditions, on these feedstocks", "feedstock": "a new feedstock"}
FEW_FEEDSTOCKS = 4
_MANY_ROWS = 1000


@dataclass(frozen=True)
class Task:
    """A prediction problem that is ready to be cross-validated. Make one with `define_task`.

    Attributes
    ----------
    X, y : DataFrame, Series
        The rows in use, indexed by data row from 1. Columns of text are categories. `X` may have
        gaps.
    names : Series or None
        The feedstocks' names, as in the file.
    feedstocks, settings, units, fold : ndarray
        A number for each row. Replicates share a setting. Rows with one unit are held out together,
        in the outer fold with that number.
    question : {"conditions", "feedstock"}
        The one that the folds answer.
    roles : dict
        The role of each input.
    limits : (float, float)
        The physical range of the target.
    left_out, leaks : dict
        The reason for each column that is not an input, and for each input that is suspect.
    notes : list of str
        Sentences on gaps, replicates and feedstocks.
    label, source : str, dict
        The data's name, and its file, checksum, headings and reading options.
    basis : dict
        The basis of each input and target for which the table states one.
    papers : ndarray or None
        A number for each row's paper.
    """

    X: pd.DataFrame
    y: pd.Series
    names: pd.Series | None
    feedstocks: Array
    settings: Array
    units: Array
    fold: Array
    question: str
    roles: dict[str, str]
    limits: Limits
    left_out: dict[str, str]
    leaks: dict[str, str]
    notes: list[str]
    label: str
    source: dict[str, Any]
    basis: dict[str, str] = field(default_factory=dict)
    papers: Array | None = None

    @cached_property
    def folds(self) -> list[Split]:
        """The outer folds, as row positions."""
        held_out = (self.fold == number for number in np.unique(self.fold))
        return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in held_out]

    @cached_property
    def groups(self) -> Array:
        """The groups that `models.FeedstockGP` can learn from: feedstocks, then papers."""
        kinds = [self.feedstocks, *([] if self.papers is None else [self.papers])]
        return np.column_stack([kind if kind.any() else np.full(len(kind), None) for kind in kinds])

    @property
    def is_large(self) -> bool:
        """Whether there are so many rows that the slowest steps work on a sample of them."""
        return len(self.y) > _MANY_ROWS

    @property
    def held_out_whole(self) -> str:
        """What a fold never divides, in words."""
        if self.question == "conditions":
            return "settings"
        return "feedstocks" if self.units.max() == self.feedstocks.max() else "papers"

    def inputs(self, role: str) -> list[str]:
        """List the inputs that have one role."""
        return [name for name in self.X if self.roles[name] == role]

    def template(self) -> pd.DataFrame:
        """Return the first row's inputs, as a table whose headings `read_new_rows` can follow."""
        row = self.X.head(1).copy()
        row.attrs = {"source": self.source, "basis": self.basis}
        row.attrs["headings"] = self.source.get("headings", {})
        return row

    def encode(self, X: pd.DataFrame) -> pd.DataFrame:
        """Return the inputs as numbers, with a column of 0 and 1 for each category.

        A quantity that is not applicable is zero. One that is not reported stays a gap.
        """
        columns: dict[str, Any] = {}
        for name, known in self.X.items():
            if not is_numeric_dtype(known):
                columns |= {f"{name} = {label}": X[name] == label for label in sorted(set(known))}
            elif (flag := f"{name}{NOT_APPLICABLE}") in self.X:
                columns[name] = X[name].mask(X[flag] == 1, 0)
            else:
                columns[name] = X[name]
        return pd.DataFrame(columns).astype(float)

    def claim(self) -> str:
        """Say what scores from these folds do and do not show."""
        count = self.feedstocks.max() + 1
        if self.question == "conditions":
            these = "this one feedstock" if count == 1 else f"these {count} feedstocks"
            return (
                f"The scores apply to new conditions, within the ranges tried, on {these}. "
                "They say nothing about another feedstock."
            )
        if count <= FEW_FEEDSTOCKS:
            return (
                f"The scores show how each of these {count} feedstocks is predicted from the rest. "
                f"Report them as {count} separate cases, because so few feedstocks cannot show how "
                "well others will be predicted. You can still test new conditions on these "
                "feedstocks."
            )
        return f"The scores apply to a new feedstock of the same kinds as these {count}."

    def warnings(self) -> list[str]:
        """Write one sentence for each suspected leak."""
        return [
            f"Suspected leak in {names}: {why}. The scores may be far too good."
            for names, why in _by_reason(self.leaks)
        ]

    def describe(self) -> list[str]:
        """Put the whole task in sentences."""
        return [
            f"We predict {self.y.name} from {', '.join(self.X)}.",
            *self.warnings(),
            *list_left_out(self.left_out),
            *self.notes,
            f"There are {len(self.folds)} folds, and each holds out whole {self.held_out_whole}.",
            self.claim(),
        ]


def gaps_in(X: pd.DataFrame) -> pd.DataFrame:
    """Mark the inputs that are not reported. One that is not applicable is no gap."""
    flags = {name: X.get(f"{name}{NOT_APPLICABLE}", 0) == 1 for name in X}
    return X.isna() & ~pd.DataFrame(flags, X.index)


def list_left_out(left_out: dict[str, str]) -> list[str]:
    """Write one sentence for each reason, naming its columns."""
    return [f"Left out {names}: {why}." for names, why in _by_reason(left_out)]


def _by_reason(reasons: dict[str, str]) -> list[tuple[str, str]]:
    return [
        (", ".join(name for name in reasons if reasons[name] == why), why)
        for why in dict.fromkeys(reasons.values())
    ]
