"""Checks for the tutorial on Gaussian processes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import norm

from ..._checks import Array
from ...models import FeedstockGP
from ..answers import compare, trials


def coverage(answer: Callable[..., Any]) -> None:
    """Check the share of measurements that lie inside their 90 % prediction intervals."""
    for rng in trials():
        count = int(rng.integers(150, 250))
        mean, sd = rng.normal(0, 20, count), rng.uniform(0, 4, count)
        noise_sd = rng.uniform(1.5, 3)
        total = np.hypot(sd, noise_sd)
        errors = rng.normal(0, 1.5, count)  # in standard deviations of a measurement
        errors[np.abs(np.abs(errors) - 1.645) < 0.02] = 0  # so that 1.64 and 1.65 pass too
        inside = np.abs(norm.cdf(errors) - 0.5) < 0.45
        size = np.abs(errors) * total
        mistakes = {
            "A measurement also contains noise. Use equation (6).": np.mean(size < 1.645 * sd),
            "Add the two variances, and not the two standard deviations.": np.mean(
                size < 1.645 * (sd + noise_sd)
            ),
            "A measurement can also lie below its interval.": np.mean(errors < 1.645),
            "That is a 95 % interval. The question asks for 90 %.": np.mean(size < 1.96 * total),
            "That is the share outside the intervals.": 1 - inside.mean(),
            "Return a share from 0 to 1, and not a percentage.": 100 * inside.mean(),
            "Divide the count by the number of measurements.": inside.sum(),
        }
        hint = "Compare the size of each residual with half of the width of its interval."
        compare(answer(mean + errors * total, mean, sd, noise_sd), inside.mean(), hint, mistakes)


def replicates(answer: Callable[..., Any]) -> None:
    """Check the posterior standard deviation at a setting that was run several times."""
    for rng, count in zip(trials(), [3, 1, 10, 2, 40], strict=True):
        signal_sd, noise_sd = rng.uniform(2, 5), rng.uniform(1.5, 4)
        covariances = np.full(count, signal_sd**2)
        A = signal_sd**2 + noise_sd**2 * np.eye(count)
        variance = signal_sd**2 - covariances @ np.linalg.solve(A, covariances)
        mistakes = {
            "That is the variance. Take its square root.": variance,
            "That is the error of the mean of the runs. The prior gives information too.": (
                noise_sd / np.sqrt(count)
            ),
            "That is for a new measurement. The question is about the true yield.": np.sqrt(
                variance + noise_sd**2
            ),
        }
        hint = "Use equation (5) for one run, with the noise variance of the mean of the runs."
        compare(answer(count, signal_sd, noise_sd), np.sqrt(variance), hint, mistakes)


def lower_is_better(answer: Callable[..., Any]) -> None:
    """Check the expected improvement of a target that should be low, by numerical integration."""
    steps = np.linspace(-9, 9, 3601)
    for rng in trials():
        best, sd = rng.normal(0, 10), rng.uniform(0.5, 4, 4)
        mean = best + sd * np.append(rng.uniform(0.2, 2, 3) * [1, -1, -1], 0)
        gains = best - (mean[:, None] + sd[:, None] * steps)
        weights = norm.pdf(steps) / norm.pdf(steps).sum()
        mistakes = {
            "That is the expected improvement when higher is better.": (-gains).clip(0) @ weights,
            "An uncertain run may improve on the best even if its mean does not.": (
                best - mean
            ).clip(0),
            "That is the probability of an improvement, and not its expected size.": norm.cdf(
                (best - mean) / sd
            ),
            "An expected improvement is never negative.": -gains.clip(0) @ weights,
        }
        hint = "Which difference is an improvement now? It appears in z too."
        compare(answer(mean, sd, best), gains.clip(0) @ weights, hint, mistakes, atol=1e-4)


def _residuals(
    model: FeedstockGP, X: Array, y: Array, groups: Array, known: Array, scored: Array
) -> Array:
    """Predict the `scored` rows from the `known` rows, with the covariance of `model`."""
    rows = model.transform_rows(X, groups)
    K = model.covariance_(rows, rows)
    A = K[np.ix_(known, known)] + model.covariance_.noise * np.eye(len(known))
    weights = np.linalg.solve(A, model.y_scaling_.apply(y[known]))
    return y[scored] - model.y_scaling_.undo(K[np.ix_(scored, known)] @ weights)


def runs_needed(answer: Callable[..., Any]) -> None:
    """Check the RMSE on new feedstocks after 0, 1, 2, ... runs on each."""
    for rng, most, folds in zip(trials(3), [2, 3, 1], [2, 3, 2], strict=True):
        # The rows are shuffled, and one feedstock has too few of them to be scored.
        number = rng.permutation(np.repeat(range(6), [6, 5, 7, most + 1, most, 6]))
        groups, fold = np.array(list("ABCDEF"))[number], number % folds
        X = rng.uniform(-1, 1, (len(number), 2))
        y = 50 + 8 * np.sin(2 * X[:, 0]) + rng.normal(0, 4, 6)[number] + rng.normal(0, 1, len(X))
        right: list[list[Array]] = []
        all_later: list[list[Array]] = []
        for held_out in range(folds):
            training = np.flatnonzero(fold != held_out)
            model = FeedstockGP().fit(X[training], y[training], groups[training])
            for name in np.unique(groups[fold == held_out]):
                own = np.flatnonzero(groups == name)
                if len(own) > most:
                    later = [
                        _residuals(model, X, y, groups, np.append(training, own[:n]), own[n:])
                        for n in range(most + 1)
                    ]
                    all_later.append(later)
                    right.append([each[most - n :] for n, each in enumerate(later)])
        squares = [np.square(each) for each in right]
        mse = np.hstack(squares).mean(axis=1)
        mistakes = {
            "That is the mean squared error. Take its square root.": mse,
            "Collect the residuals of all the feedstocks, and calculate one RMSE from them.": (
                np.mean([np.sqrt(each.mean(axis=1)) for each in squares], axis=0)
            ),
            "Score the same rows for every count: those after the first `most`.": [
                np.sqrt(np.mean(np.concatenate(each) ** 2)) for each in zip(*all_later, strict=True)
            ],
            "The list needs an entry for `most` runs too.": np.sqrt(mse[:-1]),
            "The list must begin with the RMSE for no runs.": np.sqrt(mse[1:]),
        }
        hint = (
            "Check that the model is fitted to the other folds only, that `fit`, `with_runs` and "
            "`predict` all get the groups, and that each count starts again from the fitted model."
        )
        compare(answer(X, y, groups, fold, most), np.sqrt(mse), hint, mistakes)
