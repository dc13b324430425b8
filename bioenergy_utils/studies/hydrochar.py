"""Velusamy et al., Sustainability 15, 6088 (2023): its variables, budgets and tuning."""

from typing import NamedTuple

import pandas as pd
from sklearn.model_selection import GroupKFold, KFold

from ..models import BaggedSVR as BaggedSVR  # The notebooks import it from here.
from ..optimize import SwarmSearchCV

LABELS = {
    **{name: f"Feedstock {name} (wt %)" for name in ["C", "H", "N", "O", "VM", "FC", "ash"]},
    "temperature": "Temperature (°C)",
    "time": "Time (min)",
    "water": "Water (wt %)",
    "char_yield": "Yield (%)",
    "char_HHV": "Char HHV (MJ/kg)",
    "char_C": "Char C (wt %)",
    "energy_recovery": "Energy recovery (%)",
    "carbon_recovery": "Carbon recovery (%)",
    **{f"char_{element}C": f"Char {element}/C (atomic)" for element in "HON"},
}
INPUTS, TARGETS = list(LABELS)[:10], list(LABELS)[10:]
WASTES = {"sludge": "sludge|sewage", "food": "food|kitchen", "manure": "manure|dung|litter"}

TEST_SIZE = 0.1
# The text gives no ranges. These are for standardised inputs and targets.
SPACE = {"C": (0.3, 300, "log"), "epsilon": (0.01, 0.5, "log"), "gamma": (0.002, 1, "log")}


class Budget(NamedTuple):
    """How much work each step does."""

    folds: int  # that score a candidate
    search_bags: int  # in each of those folds
    bags: int  # of a final model
    evaluations: int = 200  # of a search for hyperparameters
    nested_folds: int = 2  # in place of `folds`, when every split has a search
    trees: int = 30
    test_folds: int = 10  # each is a 90/10 split, with a search of its own
    feed_folds: int = 5  # the same, holding out whole feedstocks
    splits: int = 20  # with the hyperparameters fixed
    shuffles: int = 5  # of each input, for its importance
    resamples: int = 1000  # of the feedstocks
    refits: int = 200  # resamples for which the model is fitted again
    refit_bags: int = 3
    box_points: int = 300  # tried for each waste after such a fit
    front_evaluations: int = 2000
    optima: int = 2  # models whose optima go to the ledger


BUDGETS = {
    "class": Budget(3, 1, 10),
    "paper": Budget(
        10,
        10,
        10,
        nested_folds=10,
        trees=100,
        splits=200,
        refit_bags=10,
        box_points=3000,
        optima=10,
    ),
}


def waste_kind(names: pd.Series) -> pd.Series:
    """Sort names into the keys of ``WASTES``. One that fits none, or several, is "other".

    Examples
    --------
    >>> waste_kind(pd.Series(["Cow dung", "sludge with food waste", None])).tolist()
    ['manure', 'other', 'other']
    """
    text = names.fillna("").astype(str).str.lower()
    fits = pd.DataFrame({kind: text.str.contains(words) for kind, words in WASTES.items()})
    return fits.idxmax(axis=1).where(fits.sum(axis=1) == 1, "other")


def tuner(budget: Budget, method: str = "slime_mould", grouped: bool = False) -> SwarmSearchCV:
    """Return the multi-task search for C, epsilon and gamma.

    Its score is the mean R² of the targets. That is the paper's Eq. 7, a sum of equally weighted
    squared losses, each divided by its target's variance.

    Parameters
    ----------
    budget : Budget
        One of ``BUDGETS``.
    method : str
        As for `SwarmSearchCV`.
    grouped : bool
        Whether the folds keep together the ``groups`` that are given to ``fit``.
    """
    folds = (GroupKFold if grouped else KFold)(budget.folds, shuffle=True, random_state=0)
    model = BaggedSVR(bags=budget.search_bags)
    return SwarmSearchCV(
        model, SPACE, method=method, max_evaluations=budget.evaluations, cv=folds, refit=False
    )
