"""Velusamy et al., Sustainability 15, 6088 (2023): its variables, its model and its tuning."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import GroupKFold, KFold

from .._checks import Array, check_count, check_number
from ..models._base import Regressor, Scaling
from ..models._kernels import Kernel, threads_for
from ..models._svr_interior import Dual
from ..models._svr_solver import solve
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


class BaggedSVR(Regressor):
    """The mean of RBF SVRs fitted to bootstrap samples, for one target or several.

    Inputs and targets are standardised, so one C, epsilon and gamma can serve every target. All
    the SVRs share a kernel, so their mean is one weight for each row and target.

    Parameters
    ----------
    C, epsilon, gamma : float
        As for `DualSVR`, on the standardised scale.
    bags : int
        The number of bootstrap samples. Every target has the same ones.
    random_state : int or None
        Draws the samples.

    Attributes
    ----------
    x_scaling_, y_scaling_ : Scaling
        The kernel K compares rows after ``x_scaling_.apply``. The prediction is
        ``y_scaling_.undo(K @ dual_coef_ + intercept_)``.
    support_vectors_ : ndarray of shape (n_rows, n_inputs)
        The training rows, in the user's units.
    dual_coef_ : ndarray of shape (n_rows, n_targets)
        Each row's weight, averaged over the bags.
    intercept_ : ndarray of shape (n_targets,)
        The mean bias.
    samples_ : ndarray of shape (bags, n_rows)
        The rows in each bag.
    """

    _several_outputs = True

    def __init__(
        self,
        *,
        C: float = 5.0,
        epsilon: float = 0.1,
        gamma: float = 0.1,
        bags: int = 10,
        random_state: int | None = 0,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.gamma = gamma
        self.bags = bags
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit an SVR to each target in each bag."""
        return self._fit(*self._training_data(X, y), tol=1e-5)

    def predict(self, X: ArrayLike) -> Array:
        """Return the mean of the bags' predictions, in the targets' own units."""
        return self._predict(self._new_data(X))

    def predict_candidates(
        self, candidates: Sequence[dict[str, Any]], folds: Sequence[tuple[Array, Array, Array]]
    ) -> list[Array]:
        """Predict for `SwarmSearchCV`, as `DualSVR` does, solving just closely enough to rank."""
        models = [BaggedSVR(**self.get_params() | candidate) for candidate in candidates]
        return [
            np.array([model._fit(X, y, tol=1e-2)._predict(tests) for model in models])
            for X, y, tests in folds
        ]

    def _fit(self, inputs: Array, targets: Array, tol: float) -> Self:
        C, epsilon = (
            check_number("C", self.C, 0, strict=True),
            check_number("epsilon", self.epsilon, 0),
        )
        self._kernel = Kernel("rbf", check_number("gamma", self.gamma, 0, strict=True), 1, 0.0)
        self.x_scaling_ = Scaling.standard(inputs).ignoring_constants(inputs)
        self.y_scaling_, self.support_vectors_ = Scaling.standard(targets), inputs.copy()
        self._rows, count = self.x_scaling_.apply(inputs), len(inputs)
        columns = self.y_scaling_.apply(targets).reshape(count, -1).T
        rng = np.random.default_rng(self.random_state)
        self.samples_ = rng.integers(count, size=(check_count("bags", self.bags), count))

        gram = self._kernel(self._rows, self._rows)
        self.dual_coef_, self.intercept_ = np.zeros(columns.T.shape), np.zeros(len(columns))
        with threads_for(count):
            for sample in self.samples_:
                # A row drawn k times is one row with k times the penalty.
                rows, copies = np.unique(sample, return_counts=True)
                bag = gram[np.ix_(rows, rows)]
                duals = [Dual(bag, column[rows], C * copies, epsilon) for column in columns]
                weights = solve(duals, "auto", tol)
                self.dual_coef_[rows] += np.transpose(weights) / self.bags
                self.intercept_ += np.array(list(map(Dual.bias, duals, weights))) / self.bags
        return self

    def _predict(self, inputs: Array) -> Array:
        sums = self._kernel(self.x_scaling_.apply(inputs), self._rows) @ self.dual_coef_
        shape = (len(inputs), *np.shape(self.y_scaling_.centre))
        return self.y_scaling_.undo((sums + self.intercept_).reshape(shape))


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
