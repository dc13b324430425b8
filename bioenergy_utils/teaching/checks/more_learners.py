"""Checks for the tutorial on LS-SVR, RBF networks, ANFIS, GMDH and forests."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...models import LSSVR
from ..answers import compare


def two_rules(answer: Any) -> None:
    """Check the prediction of two fuzzy rules at 60 % carbon."""
    distances, lines = (60 - np.array([45, 80])) / 10, np.array([1 + 0.38 * 60, 10 + 0.26 * 60])
    firing = np.exp(-(distances**2) / 2)
    mistakes = {
        "Divide the strengths by their sum, so that the shares add up to 1.": firing @ lines,
        "The nearer rule should have more say.": lines.mean(),
        "The bell has a 2 in its denominator.": np.average(lines, weights=firing**2),
    }
    hint = "Find each rule's strength, then its share, then weight the two lines."
    compare(answer, np.average(lines, weights=firing), hint, mistakes)


def out_of_bag(answer: Callable[..., Any]) -> None:
    """Check the chance that a bootstrap sample misses a given row."""
    for n in (5, 40):
        missed = (1 - 1 / n) ** n
        mistakes = {
            "That is the chance of being drawn at least once.": 1 - missed,
            "That is the chance of being missed by one draw. There are n draws.": 1 - 1 / n,
            "That is the limit for a very large table. Give the exact chance.": np.exp(-1),
        }
        compare(answer(n), missed, "The draws are independent, and each must miss.", mistakes)


def leave_one_out(answer: Callable[..., Any]) -> None:
    """Check LS-SVR's leave-one-out residuals against the package's."""
    x, y = np.array([[0.0], [0.4], [1.1], [1.5], [2.6]]), np.array([12.0, 17, 18, 24, 31])
    cost, gram = 4.0, np.exp(-((x - x.T) ** 2))
    model = LSSVR(C=cost, gamma=1.0, standardize=False).fit(x, y)
    mistakes = {
        "Those are the residuals of the fit to all rows. Leave each row out.": y - model.predict(x),
        "A residual is measured minus predicted.": -model.loo_residuals_,
        "Those are the predictions. Return the residuals.": y - model.loo_residuals_,
    }
    hint = "Drop row i and column i of K to fit. Predict with row i, and remember the bias."
    compare(answer(gram, y, cost), model.loo_residuals_, hint, mistakes)
