"""The stored form of a comparison: its rows and settings as JSON, from which it is fitted again."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from .._files import find_file
from .candidates import GAUSSIAN_PROCESS, Family, Models, built_in, choose_models
from .comparison import Comparison
from .fitting import Average, Fitted, Training, Tuned, small_fits
from .migration import from_version_1
from .task import Task

FORMAT_VERSION = 2
_NUMBERINGS = ("feedstocks", "settings", "units", "fold", "papers")
_DESCRIPTIONS = ("question", "roles", "left_out", "leaks", "notes", "label", "source", "basis")


def to_record(comparison: Comparison) -> dict[str, Any]:
    """Return all that `load` needs, as plain lists and dicts. A gap or no limit is None."""
    task = comparison.task

    def values(column: Any) -> list[Any] | None:
        return (
            None
            if column is None
            else pd.Series(column).astype(object).where(pd.notna, None).tolist()
        )

    return {
        "data_rows": task.X.index.tolist(),
        "X": {name: values(column) for name, column in task.X.items()},
        "y": {task.y.name: values(task.y)},
        "names": {} if task.names is None else {task.names.name: values(task.names)},
        "limits": [end if np.isfinite(end) else None for end in task.limits],
        **{name: values(getattr(task, name)) for name in _NUMBERINGS},
        **{name: getattr(task, name) for name in _DESCRIPTIONS},
        "held_out": {name: values(column) for name, column in comparison.held_out.items()},
        "averaged": values(comparison.averaged),
        "spread": values(comparison.spread),
        "failed": comparison.failed,
        "best": comparison.best,
        "screened": comparison.screened,
        "not_fully_tuned": comparison.not_fully_tuned,
        # One entry for each outer fold, and a last one for the fit to all the rows.
        "weights": [*comparison.weights, comparison.predictor.weights],
        "tuned": {
            name: [fit.settings for fit in [*fits, comparison.finals[name]]]
            for name, fits in comparison.fits.items()
        },
    }


def load(folder: str | Path, *, extra: Models = None) -> Comparison | list[Comparison]:
    """Open an export again. Its models are fitted anew from the stored rows and settings.

    Parameters
    ----------
    folder : str or Path
        Made by `export`, in this release or an earlier one.
    extra : list or dict, optional
        The regressors of your own that were compared, as for `compare`. No code is stored.

    Returns
    -------
    Comparison
        For `predict` and the other functions. An export of several targets gives a list.
    """
    place = _find_export(folder)
    try:
        settings = json.loads((place / "settings.json").read_bytes())
        stated = settings["format_version"]
        if stated > FORMAT_VERSION:
            raise NotImplementedError
        if "targets" in settings:
            parts = [place / f"target-{k}" for k in range(1, len(settings["targets"]) + 1)]
            records = [json.loads((part / "study.json").read_bytes()) for part in parts]
        elif stated == 1:
            records = [from_version_1(settings, place / "results.xlsx")]
        else:
            records = [json.loads((place / "study.json").read_bytes())]
        tasks = list(map(_task, records))
    except NotImplementedError:
        raise ValueError(
            f"{place} has format version {stated}. Update the course to open it."
        ) from None
    except (OSError, KeyError, TypeError, ValueError, BadZipFile) as error:
        raise ValueError(f"{place} is not a complete export, or is damaged: {error!r}") from error
    with small_fits():
        found = [
            _comparison(task, record, extra) for task, record in zip(tasks, records, strict=True)
        ]
    return found if "targets" in settings else found[0]


def stored_level(folder: str | Path) -> float:
    """Return the level of the intervals in an export, so that `predict` can give the same ones."""
    place = _find_export(folder)
    place = place / "target-1" if (place / "target-1").is_dir() else place
    return float(json.loads((place / "settings.json").read_bytes())["level"])


def _find_export(folder: str | Path) -> Path:
    """Find an export from the name of its folder, or of any file in it."""
    place = find_file(folder)
    return place.parent if place.is_file() else place


def _task(record: Mapping[str, Any]) -> Task:
    index = pd.Index(record["data_rows"], name="data row")

    def column(entry: Mapping[str, Any]) -> Any:
        return next((pd.Series(values, index, name=name) for name, values in entry.items()), None)

    X = pd.DataFrame(record["X"], index)
    X = X.astype({name: str for name in X if not is_numeric_dtype(X[name])})
    low, high = record["limits"]
    numberings: dict[str, Any] = {n: record[n] and np.array(record[n]) for n in _NUMBERINGS}
    return Task(
        X=X,
        y=column(record["y"]).astype(float),
        names=column(record["names"]),
        limits=(-np.inf if low is None else low, np.inf if high is None else high),
        **numberings,
        **{name: record[name] for name in _DESCRIPTIONS},
    )


def _comparison(task: Task, record: Mapping[str, Any], extra: Models) -> Comparison:
    """Fit again the models that have a part in some prediction."""
    field: dict[str, Family] = choose_models(task, None, extra) if extra else built_in(task)
    wanted = {record["best"], GAUSSIAN_PROCESS}.union(*record["weights"])
    needed = [name for name in record["tuned"] if name in wanted]
    if lacking := [name for name in needed if name not in field]:
        raise ValueError(
            f"This export uses your own model {lacking[0]!r}, whose code is not stored. "
            f"Give it again: own_data.load(folder, extra={{{lacking[0]!r}: model}})."
        )
    encoded, rows = task.encode(task.X), [train for train, _ in task.folds]
    trainings = [Training(task, encoded, each) for each in [*rows, np.arange(len(task.y))]]
    fits = {
        name: [
            Tuned(Fitted(field[name], settings, training), settings, np.nan)
            for settings, training in zip(record["tuned"][name], trainings, strict=True)
        ]
        for name in needed
    }
    finals = {name: each.pop() for name, each in fits.items()}
    for fit in finals.values():  # the folds' models wait until an importance or a figure needs them
        fit.model.fit()
    index = task.y.index
    return Comparison(
        task=task,
        models={name: field[name] for name in needed},
        held_out=pd.DataFrame(record["held_out"], index),
        averaged=pd.Series(record["averaged"], index, name=task.y.name),
        spread=pd.Series(record["spread"], index),
        fits=fits,
        weights=record["weights"][:-1],
        failed=record["failed"],
        best=record["best"],
        finals=finals,
        predictor=Average({name: fit.model for name, fit in finals.items()}, record["weights"][-1]),
        screened=record.get("screened", []),
        not_fully_tuned=record.get("not_fully_tuned", []),
    )
