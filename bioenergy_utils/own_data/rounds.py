"""The work of a comparison: a round for each outer fold, and a final round on all the rows.

First every round is tuned. Then each model of each round is fitted, and predicts the held-out rows.
The steps are independent of one another, so in a long comparison processes share them.
"""

import copy
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import cpu_count

from .._checks import Array
from .._parallel import in_parallel
from .candidates import GAUSSIAN_PROCESS, Family, built_in
from .fitting import Tuned, small_fits
from .task import Task
from .tuning import tune_all

# With fewer values and fewer models, starting the processes takes longer than it saves.
_VALUES_FOR_PROCESSES, _MODELS_FOR_PROCESSES = 10_000, 10
_MOST_PROCESSES = 3  # each needs up to 1 GB of memory


class Round(NamedTuple):
    """The fits to one set of training rows, why any other failed, and the held-out predictions."""

    fits: dict[str, Tuned]
    failed: dict[str, str]
    predicted: pd.DataFrame
    spread: pd.Series


class _Step(NamedTuple):
    """One model of one round, with the rows that it must predict."""

    name: str
    fit: Tuned
    X: Array
    groups: Array

    @property
    def is_used_later(self) -> bool:
        """Whether the model may be averaged, or gives the intervals."""
        return bool(np.isfinite(self.fit.inner_error)) or self.name == GAUSSIAN_PROCESS


def run_rounds(
    field: Mapping[str, Family], task: Task, progress: Callable[[float], None]
) -> list[Round]:
    """Tune, fit and test each round's models. The final round is the longest, so it is first."""
    encoded = task.encode(task.X)
    processes = min(cpu_count(), _MOST_PROCESSES) if _needs_processes(field, task, encoded) else 1
    splits = [(np.arange(len(task.y)), np.arange(0)), *task.folds]
    tuning_share = 0.45 if task.is_large else 0.9  # roughly, of the whole time

    rounds: list[Round] = []
    steps: list[tuple[Round, _Step]] = []
    tunings = in_parallel(tune_all, [(field, task, encoded, rows) for rows, _ in splits], processes)
    for (fits, failed), (_, test) in zip(tunings, splits, strict=True):
        held_out = task.y.index[test]
        rounds.append(Round(fits, failed, pd.DataFrame(index=held_out), pd.Series(1.0, held_out)))
        X, groups = encoded.to_numpy()[test], task.groups[test]
        for step in (_Step(name, fit, X, groups) for name, fit in fits.items()):
            if len(test) or step.is_used_later:
                steps.append((rounds[-1], step))
        progress(tuning_share * len(rounds) / len(splits))

    outcomes = in_parallel(_fit_and_predict, [[step] for _, step in steps], processes)
    for number, ((done, step), outcome) in enumerate(zip(steps, outcomes, strict=True), 1):
        if isinstance(outcome, ValueError):
            done.failed[step.name] = str(outcome)
        else:
            done.fits[step.name], done.predicted[step.name], spread = outcome
            if spread is not None:
                done.spread[:] = spread
        progress(1 - (1 - tuning_share) * (1 - number / len(steps)))
    return rounds


def _needs_processes(field: Mapping[str, Family], task: Task, encoded: pd.DataFrame) -> bool:
    if encoded.size > _VALUES_FOR_PROCESSES:
        return True
    # A user's own model stays in this process, where its warnings and its latest code are seen.
    return len(field) >= _MODELS_FOR_PROCESSES and field.keys() <= built_in(task).keys()


@small_fits()
def _fit_and_predict(step: _Step) -> tuple[Tuned, Array, Array | None] | ValueError:
    """Return the fit, its predictions, and a Gaussian process's standard deviations.

    If the model cannot be fitted, the error is returned, so that the other models go on.
    """
    name, fit, X, groups = step
    # A large forest needs much memory. So a copy is fitted, unless the model is used later.
    model = fit.model if step.is_used_later else copy.deepcopy(fit.model)
    try:
        model.fit()
    except ValueError as problem:
        return problem
    if not len(X):
        return fit, np.empty(0), None
    spread = model.spread(X, groups) if name == GAUSSIAN_PROCESS else None
    return fit, model.predict(X, groups), spread
