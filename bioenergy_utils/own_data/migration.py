"""Reading an export of format version 1, whose rows stand only in its workbook."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..fuel import FUEL
from .values import physical_limits

_BLIND = "Chosen inside each fold"
# Version 1 stores only the settings that were tuned. These were fixed, and have since changed.
_FIXED_THEN = {"Gradient boosting": {"max_iter": 60, "learning_rate": 0.15}}


def from_version_1(settings: Mapping[str, Any], workbook: Path) -> dict[str, Any]:
    """Return the record of `stored.to_record`. One model predicts, with one width of interval."""
    # As objects, so that a label such as "007" or "NA" stays the text that it was.
    sheets = pd.read_excel(
        workbook, ["inputs", "out of fold"], dtype=object, na_filter=False, engine="openpyxl"
    )
    inputs, folds = sheets["inputs"].iloc[:, 1:], sheets["out of fold"]
    # The group's column may repeat one of the other headings, so these are found by position.
    has_names = settings["group"] is not None
    place = folds.iloc[:, 1 + has_names :]
    fold, feedstocks, conditions = (place.iloc[:, k].to_numpy(int) - 1 for k in range(3))
    y = place.iloc[:, 3].astype(float).rename(settings["target"])
    inputs.columns, best = settings["inputs"], settings["best"]["model"]
    tuned = [*settings["settings_by_fold"][best], settings["best"]["settings"]]

    def role(name: str) -> str:
        if name == settings["group"]:
            return "feedstock"
        is_fixed = feedstocks.any() and inputs[name].groupby(feedstocks).nunique().max() == 1
        return "feed" if is_fixed or name in FUEL else "condition"

    data = dict(settings["data"])
    return {
        "data_rows": folds.iloc[:, 0].tolist(),
        "X": inputs.to_dict("list"),
        "y": {y.name: y.tolist()},
        "names": {settings["group"]: folds.iloc[:, 1].tolist()} if has_names else {},
        "limits": [end if np.isfinite(end) else None for end in physical_limits(y)],
        "feedstocks": feedstocks.tolist(),
        "settings": conditions.tolist(),
        "units": (feedstocks if settings["question"] == "feedstock" else conditions).tolist(),
        "fold": fold.tolist(),
        "papers": None,
        "question": settings["question"],
        "roles": {name: role(name) for name in inputs},
        "left_out": settings["left_out"],
        "leaks": {},
        "notes": [f"From the export: {line}" for line in settings["summary"][1:]],
        "label": data.pop("label"),
        "source": data,
        "basis": {},
        "held_out": place.iloc[:, 4:].drop(columns=_BLIND).astype(float).to_dict("list"),
        "averaged": place[_BLIND].astype(float).tolist(),
        "spread": [1.0] * len(y),
        "failed": {},
        "best": best,
        "weights": [{best: 1.0}] * len(tuned),
        "tuned": {best: [_FIXED_THEN.get(best, {}) | each for each in tuned]},
    }
