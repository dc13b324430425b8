"""Nested cross-validation: inner folds choose settings and weights, and outer folds give scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .. import metrics
from .._checks import Array, check_size
from .candidates import AVERAGE, GAUSSIAN_PROCESS, Family, Models, choose_models
from .fitting import Average, Fitted, Training, Tuned, choose_weights
from .folds import make_folds
from .rounds import Round, run_rounds
from .task import FEW_FEEDSTOCKS, Task
from .ties import shown_worse
from .tuning import KEPT_MODELS, SAMPLE_ROWS, models_to_screen

_MOST_ROWS = 5000
_MOST_VALUES = 200_000  # rows times inputs, if a slow model is compared


@dataclass(frozen=True)
class Comparison:
    """The result of `compare`.

    Attributes
    ----------
    task : Task
        What was predicted.
    models : dict
        The models that were compared, by name.
    held_out : DataFrame
        Each model's prediction for each row, from the fold that did not train on it.
    averaged, spread : Series
        The same for the weighted average, and the Gaussian process's standard deviation (else 1).
    fits, weights : dict, list
        Each model's `Tuned` fit in each outer fold, and each fold's weights.
    failed : dict
        The reason for each model that could not be fitted.
    best : str
        The single model with the lowest held-out RMSE.
    finals, predictor : dict, Average
        The models tuned and fitted on all the rows, and their weighted average, which predicts.
    screened, not_fully_tuned : list of str
        On a large table, the slow models, which were first tried on a sample of the training rows,
        and those of them that had some hyperparameters tried only on that sample.
    """

    task: Task
    models: dict[str, Family]
    held_out: pd.DataFrame
    averaged: pd.Series
    spread: pd.Series
    fits: dict[str, list[Tuned]]
    weights: list[dict[str, float]]
    failed: dict[str, str]
    best: str
    finals: dict[str, Tuned]
    predictor: Average
    screened: list[str]
    not_fully_tuned: list[str]

    @property
    def final(self) -> Tuned:
        """The best single model, tuned and fitted on all the rows."""
        return self.finals[self.best]

    @property
    def predictor_name(self) -> str:
        """The model that predicts new rows, in words."""
        if len(weights := self.predictor.weights) == 1:
            return next(iter(weights))
        shares = (f"{name} {100 * weight:.0f} %" for name, weight in weights.items())
        return f"{AVERAGE} ({', '.join(shares)})"

    @cached_property
    def known_feedstock_errors(self) -> Array:
        """Held-out errors on known feedstocks, over the Gaussian process's standard deviation.

        Folds of whole feedstocks measure no such error. So the final models are fitted again, with
        their hyperparameters and weights, on folds that hold out settings.
        """
        task, weights, found = self.task, self.predictor.weights, []
        encoded = task.encode(task.X)
        # One fold of a large table gives enough errors.
        for train, test in make_folds(task.settings, 5)[: 1 if task.is_large else None]:
            known = test[np.isin(task.feedstocks[test], task.feedstocks[train])]
            if len(known) == 0:
                continue
            training, X = Training(task, encoded, train), encoded.to_numpy()[known]
            fits = {
                name: Fitted(self.models[name], self.finals[name].settings, training)
                for name in {*weights, GAUSSIAN_PROCESS}
            }
            errors = (
                Average(fits, weights).predict(X, task.groups[known]) - task.y.to_numpy()[known]
            )
            found += list(np.abs(errors) / fits[GAUSSIAN_PROCESS].spread(X, task.groups[known]))
        return np.sort(found)

    def fold_predictors(self) -> list[Average]:
        """Return the weighted average of each outer fold."""
        return [
            Average({name: self.fits[name][fold].model for name in weights}, weights)
            for fold, weights in enumerate(self.weights)
        ]

    def scores(self) -> pd.DataFrame:
        """Score the held-out predictions, best first, and say which models tie with the best."""
        y, predicted = self.task.y, self.held_out
        if len(self.predictor.weights) > 1:
            predicted = predicted.assign(**{AVERAGE: self.averaged})
        names = ["RMSE", "MAE", "R2"]
        found = pd.DataFrame({k: metrics.scores(y, row, names) for k, row in predicted.items()}).T
        is_worse = shown_worse(predicted.sub(y, axis=0), self.task.units)
        is_lowest = found.index == found["RMSE"].idxmin()
        verdicts = np.select([is_lowest, is_worse], ["best", "worse"], "ties")
        found["against the best"] = verdicts
        if self.not_fully_tuned:
            found["note"] = np.where(found.index.isin(self.not_fully_tuned), "not fully tuned", "")
        return found.sort_values("RMSE", kind="stable")

    def chosen_blind(self) -> pd.Series:
        """Return the held-out predictions of models that were chosen and weighted inside each fold.

        The best of many scores is partly luck. The score of these predictions has no such luck.
        """
        return self.averaged

    def describe(self) -> list[str]:
        """Put the result in sentences."""
        scores, task = self.scores(), self.task
        rmse, r2 = metrics.scores(task.y, self.averaged, ["RMSE", "R2"]).values()
        lines = [
            f"New rows are predicted by: {self.predictor_name}.",
            f"The held-out RMSE is {rmse:.3g} and R² is {r2:.2f}. For these scores, the models and "
            "their weights were chosen again in each fold, without its held-out rows.",
            *task.warnings(),
            f"The best single model is {self.best}, with an RMSE of {scores.RMSE[self.best]:.3g}.",
        ]
        unbeaten = list(scores.index[scores["against the best"] != "worse"])
        if tied := [name for name in unbeaten if name not in (self.best, AVERAGE)]:
            lines.append(f"These models are not clearly worse: {', '.join(tied)}.")
        if "Mean" in unbeaten:
            lines.append("No model predicts clearly better than the mean of the target.")
        elif "Linear" in unbeaten and scores.loc["Linear", "R2"] > 0:
            lines.append("No model is clearly better than the linear model, so it may be enough.")
        if task.question == "feedstock" and task.feedstocks.max() < FEW_FEEDSTOCKS:
            for _, errors in (self.averaged - task.y).groupby(task.feedstocks):
                row = errors.index[0]
                name = f"feedstock of data row {row}" if task.names is None else task.names[row]
                lines.append(f"RMSE with {name} held out: {np.sqrt(np.mean(errors**2)):.3g}.")
        lines += [f"{name} could not be fitted: {why}" for name, why in self.failed.items()]
        if self.not_fully_tuned:
            lines.append(
                f"Not fully tuned, because the table is large: {', '.join(self.not_fully_tuned)}. "
                f"Some of their hyperparameters were tried only on {SAMPLE_ROWS} rows, so full "
                f"tuning might lower their errors. For that, compare at most {KEPT_MODELS} models."
            )
        return [*lines, task.claim()]


def compare(
    task: Task,
    models: Models = None,
    progress: Callable[[float], None] = lambda share: None,
    *,
    extra: Models = None,
) -> Comparison:
    """Tune and score every model on the same folds, and average the best few.

    Parameters
    ----------
    task : Task
        From `define_task`, with at most 5,000 rows. With a slow model, such as a kernel method or a
        forest, the rows times the inputs may be at most 200,000.
    models : list or dict, optional
        Those to compare, such as ``["Linear", "SVR"]``. By default, all of the course's. An entry
        may be any scikit-learn regressor, and a dict gives it a name. It gets a DataFrame in the
        table's units, with gaps filled and with a column of 0 and 1 for each category.
    progress : callable, optional
        Called with the share that is done, from 0 to 1.
    extra : list or dict, optional
        Regressors to compare as well as those.

    Returns
    -------
    Comparison
        Read its ``scores()`` and ``describe()``.
    """
    check_size("The comparison", len(task.y), _MOST_ROWS, "rows")
    field = choose_models(task, models, extra)
    _check_width(task, field)
    rounds = run_rounds(field, task, progress)
    return _collect(task, field, by_fold=rounds[1:], final=rounds[0])


def _check_width(task: Task, field: dict[str, Family]) -> None:
    """Refuse at once a table on which the slow models would take many minutes."""
    rows, inputs = task.X.shape
    if rows * inputs > _MOST_VALUES and any(family.is_slow for family in field.values()):
        raise ValueError(
            f"With {rows:,} rows, the comparison takes at most {_MOST_VALUES // rows} inputs, and "
            f"there are {inputs}. The limit is {_MOST_VALUES:,} values (rows times inputs). Use "
            "fewer inputs, or compare only quick models, in code: "
            "own_data.compare(task, ['Mean', 'Linear', 'Gradient boosting'])."
        )


def _collect(
    task: Task, field: dict[str, Family], by_fold: list[Round], final: Round
) -> Comparison:
    """Join the folds' results. A model that failed in any round is left out of them all."""
    failed: dict[str, str] = {}
    for done in [*by_fold, final]:
        failed |= {name: why for name, why in done.failed.items() if name not in failed}
    if not (names := [name for name in field if name not in failed]):
        raise ValueError(f"No model could be fitted: {failed}")

    def average_of(done: Round) -> Average:
        weights = choose_weights({name: done.fits[name] for name in names})
        return Average({name: done.fits[name].model for name in weights}, weights)

    averages, averaged = [average_of(fold) for fold in by_fold], pd.Series(np.nan, task.y.index)
    for fold, average in zip(by_fold, averages, strict=True):
        of_members = fold.predicted[list(average.weights)].to_numpy().T
        averaged.loc[fold.predicted.index] = average.combine(of_members)
    predicted = pd.concat([fold.predicted[names] for fold in by_fold]).loc[task.y.index]
    spread = pd.Series(1.0, task.y.index)
    if GAUSSIAN_PROCESS in names:
        spread = pd.concat([fold.spread for fold in by_fold]).loc[task.y.index]
    screened = [name for name in models_to_screen(field, task) if name in names]
    return Comparison(
        task=task,
        models=field,
        held_out=predicted,
        averaged=averaged.rename(task.y.name),
        spread=spread,
        fits={name: [fold.fits[name] for fold in by_fold] for name in names},
        weights=[average.weights for average in averages],
        failed=failed,
        best=(predicted.sub(task.y, axis=0) ** 2).mean().idxmin(),
        finals={name: final.fits[name] for name in names},
        predictor=average_of(final),
        screened=screened,
        not_fully_tuned=[name for name in screened if len(field[name].grid) > 1],
    )
