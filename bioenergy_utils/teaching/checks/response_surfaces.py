"""Checks for the response surface tutorial."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from scipy import stats
from sklearn.preprocessing import PolynomialFeatures

from ...models import ResponseSurface
from ..answers import compare, trials

_LOWEST, _HIGHEST = (50, 0.5), (80, 1.5)  # of the lesson's temperature and dose
_FACTORIAL = np.array(list(product([50, 65, 80], [0.5, 1, 1.5])))


def decode(answer: Callable[..., Any]) -> None:
    """Check the conversion of a coded factor to its own units."""
    cases = [rng.uniform([-0.9, 20, 70], [0.9, 60, 200]).round(2) for rng in trials()]
    for case in np.vstack([*cases, (-1, 50, 80), (1, 0.5, 1.5), (0, 300, 900), (0.5, -30, 10)]):
        x, low, high = map(float, case)
        span = high - low
        mistakes = {
            "One coded unit is not the whole range.": (low + high) / 2 + x * span,
            "Coded factors run from −1 to 1, not from 0 to 1.": low + x * span,
            "Your result is the distance from the centre, and not the setting.": x * span / 2,
        }
        right = np.interp(x, [-1, 1], [low, high])
        hint = "The coded value −1 should give low, and 1 should give high."
        compare(answer(x, low, high), right, hint, mistakes)


def estimable(answer: Callable[..., Any]) -> None:
    """Check the count of quadratic terms that a design supports."""
    corners = list(product([50, 80], [0.5, 1.5]))
    diagonal = [(50 + 6 * step, 0.5 + 0.2 * step) for step in range(6)]
    two_doses = list(product([50, 60, 70, 80], [0.5, 1.5]))
    cases: list[tuple[Any, int]] = [
        (corners + [(65, 1)] * 3, 5),
        (diagonal, 3),
        (_FACTORIAL, 6),
        (two_doses, 5),
        ([(70, 1)] * 7, 1),
    ]
    # Random settings have no special pattern, so each run adds one to the rank, up to six.
    for rng, runs in zip(trials(), [2, 3, 4, 5, 9], strict=True):
        cases.append((rng.uniform(_LOWEST, _HIGHEST, (runs, 2)), min(runs, 6)))
    for design, right in cases:
        mistakes = {
            "Counting the runs is not sufficient. Some columns may be weighted sums of others.": 6,
            "Your result is the rank of the settings. First make the columns of all six terms.": 2,
        }
        hint = "Count the independent columns of the design matrix."
        compare(answer(np.array(design, dtype=float)), right, hint, mistakes)


def gain_error(answer: Callable[..., Any]) -> None:
    """Check the standard error of a difference between two predictions."""
    quadratic = PolynomialFeatures(2)
    for rng in trials():
        settings = [*product([-1, 0, 1], repeat=2), *rng.uniform(-1, 1, (rng.integers(4), 2))]
        design, s = quadratic.fit_transform(settings), rng.uniform(1.3, 3)
        old, new = quadratic.transform(rng.uniform(-1, 1, (2, 2)))
        # Each prediction is a weighted sum of the runs' yields.
        old_weights, new_weights = np.array([old, new]) @ np.linalg.pinv(design)
        right = s * np.linalg.norm(new_weights - old_weights)
        apart = s * np.linalg.norm([old_weights, new_weights], axis=1)
        mistakes = {
            "You added two variances, as if the predictions were independent.": np.hypot(*apart),
            "You subtracted two standard errors. Subtract the terms instead.": apart[1] - apart[0],
            "Your result is the variance. Take its square root.": right**2,
            "The residual standard deviation s is missing.": right / s,
            "Do not add the noise of a new run. The gain is a difference of two predictions.": (
                np.hypot(right, s)
            ),
        }
        hint = "Write the gain as one vector times b, and use that vector in place of d."
        compare(answer(old, new, design, s), right, hint, mistakes)
    compare(answer(old, old, design, s), 0, "If the setting does not change, the gain is exact.")


def lower_limits(answer: Callable[..., Any]) -> None:
    """Check the lower end of a quadratic surface's 90 % prediction interval."""
    surface = ResponseSurface(terms=["x0", "x1", "x0^2", "x1^2", "x0*x1"])
    for rng, extra_runs, count in zip(trials(), [1, 3, 5, 0, 8], [4, 6, 9, 2, 1], strict=True):
        design = np.vstack([_FACTORIAL, rng.uniform(_LOWEST, _HIGHEST, (extra_runs, 2))])
        candidates = rng.uniform(_LOWEST, _HIGHEST, (count, 2))
        shortfall = (design - rng.uniform(_LOWEST, _HIGHEST)) ** 2 @ [0.01, 20]
        yields = 92 - shortfall + rng.normal(0, 2, len(design))
        found = answer(design, yields, candidates)

        predicted = surface.fit(design, yields).predict(candidates)
        right, upper = surface.predict_interval(candidates, 0.9).T
        runs, df = len(design), surface.residual_df_
        spread = (predicted - right) / stats.t.ppf(0.95, df)
        mistakes = {
            "You returned the predictions. Subtract the half-width of the interval.": predicted,
            "You returned the upper end of the interval.": upper,
            "You used the confidence interval. One new run also has its own noise.": (
                surface.predict_interval(candidates, 0.9, kind="mean")[:, 0]
            ),
            "A 90 % interval leaves 5 % in each tail, and yours leaves 10 %.": (
                surface.predict_interval(candidates, 0.8)[:, 0]
            ),
            "A 90 % interval leaves 5 % in each tail, and yours leaves 2.5 %.": (
                surface.predict_interval(candidates, 0.95)[:, 0]
            ),
            "Use Student's t distribution, because s is only an estimate.": (
                predicted - stats.norm.ppf(0.95) * spread
            ),
            "The degrees of freedom are the number of runs minus the number of terms.": (
                predicted - stats.t.ppf(0.95, runs) * spread * np.sqrt(df / runs)
            ),
        }
        hint = "Calculate b, s and the degrees of freedom from the arguments, and h for each row."
        compare(found, right, hint, mistakes, rtol=0, atol=5e-3)
