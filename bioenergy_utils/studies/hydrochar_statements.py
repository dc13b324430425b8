"""What a table and its models say, in the words and under the ids of the hydrochar claims."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import metrics
from .._checks import Array
from ..claims import Ledger
from ..validation import Reruns
from .hydrochar import INPUTS, TARGETS, WASTES

WEAK = 0.4  # a correlation that is smaller in size
SIMILAR = 10  # medians that are within so many points
LEADING = 3  # an input matters most if it is among so many
MIN_FEEDS = 10  # resampling fewer would understate the uncertainty
NAMED_INPUTS = {
    "char_yield": ["temperature", "water"],
    "char_HHV": ["C", "ash"],
    "char_C": ["C", "ash"],
}
_VARIABLES = INPUTS + TARGETS
_JUDGED_BY_SIZE = [("char_yield", "char_HHV"), ("char_yield", "char_C")]


def _yes(is_true: Any) -> str:
    return "yes" if is_true else "no"


def summarise(rows: pd.DataFrame) -> dict[str, Any]:
    """Return the bounds, means and medians of Table 1 and Section 3.1, for a table of runs."""
    ours: dict[str, Any] = {"rows.all": len(rows)}
    for name in rows[_VARIABLES].dropna(axis=1):
        ours[f"typical.{name}"] = rows[name].median()
        for kind, values in rows.groupby("kind")[name]:
            ours[f"bounds.{kind}.low.{name}"] = values.min()
            ours[f"bounds.{kind}.high.{name}"] = values.max()
            ours[f"mean.{kind}.{name}"] = values.mean()
            ours[f"{name}.{kind}"] = f"about {round(values.mean(), -1):.0f}"
    return ours


def rank_wastes(rows: pd.DataFrame) -> dict[str, str]:
    """Say which waste has the highest and lowest mean of each variable. All three are needed."""
    values, kinds = rows[_VARIABLES].to_numpy(float), rows["kind"].to_numpy()
    parts, names = [values[kinds == waste] for waste in WASTES], list(WASTES)
    if not all(map(len, parts)):
        return {}
    means = np.array([part.mean(axis=0) for part in parts])
    gaps = np.ptp([np.median(part, axis=0) for part in parts], axis=0)
    ours = {}
    for name, mean, gap in zip(_VARIABLES, means.T, gaps, strict=True):
        if np.isfinite(gap):
            ours[f"highest.{name}"] = names[mean.argmax()]
            ours[f"lowest.{name}"] = names[mean.argmin()]
            ours[f"alike.{name}"] = _yes(gap < SIMILAR)
    return ours


def correlate(rows: pd.DataFrame) -> dict[str, str]:
    """Give the sign of each target's correlations, or their size where the paper speaks of that."""
    with np.errstate(invalid="ignore", divide="ignore"):
        matrix = np.corrcoef(rows[_VARIABLES].to_numpy(float).T)
    ours = {}
    for target, line in zip(TARGETS, matrix[len(INPUTS) :].tolist(), strict=True):
        known = {name: r for name, r in zip(_VARIABLES, line, strict=True) if abs(r) <= 1}
        for name, r in known.items():
            is_weak = (target, name) in _JUDGED_BY_SIZE and abs(r) < WEAK
            ours[f"r.{target}.{name}"] = "weak" if is_weak else "positive" if r > 0 else "negative"
        if sizes := [abs(known[name]) for name in INPUTS if name in known]:
            ours[f"r.{target}.inputs"] = "weak" if max(sizes) < WEAK else "not weak"
    return ours


def split_scores(reruns: Reruns, all_rows: bool = False) -> dict[str, Array]:
    """Return R2 and RMSE, with a row for each split and a column for each target."""
    each = []
    for predicted, (_, test) in zip(reruns.predicted, reruns.splits, strict=True):
        scored = slice(None) if all_rows else test
        each.append(metrics.scores(reruns.measured[scored].T, predicted[scored].T, ["R2", "RMSE"]))
    return {name: np.array([scores[name] for scores in each]) for name in ["R2", "RMSE"]}


def winners(contest: str, rivals: Mapping[str, Reruns], targets: Sequence[str]) -> dict[str, Array]:
    """Name the better of two models on each split: by mean R², mean RMSE, and each target's R²."""
    first, second = map(split_scores, rivals.values())
    lead = first["R2"] - second["R2"]
    leads = {"R2": lead.mean(axis=1), "RMSE": (second["RMSE"] - first["RMSE"]).mean(axis=1)}
    leads |= dict(zip(targets, lead.T, strict=True))
    return {f"better.{contest}.{key}": np.where(by > 0, *rivals) for key, by in leads.items()}


def leading_inputs(
    importance: Array, inputs: Sequence[str], targets: Sequence[str]
) -> dict[str, str]:
    """Say which inputs lead, given an `importance` for each input (rows) and target (columns).

    A target is left out if the table lacks an input that the paper names, or has so few inputs
    that all of them would lead.
    """
    order = (-importance).argsort(axis=0).T
    top = {name: [inputs[i] for i in order[k, :LEADING]] for k, name in enumerate(targets)}
    ours: dict[str, str] = {}
    for target, named in NAMED_INPUTS.items():
        if target in top and set(named) <= set(inputs) and len(inputs) > LEADING:
            as_named = set(named) <= set(top[target])
            ours[f"inputs.{target}"] = " and ".join(named) if as_named else ", ".join(top[target])
            ours |= {f"leads.{target}.{name}": _yes(name in top[target]) for name in named}
    if firsts := {names[0] for target, names in top.items() if target != "char_yield"}:
        ours["inputs.goals"] = _yes(firsts <= {*"CHNO", "temperature"})
    return ours


def order_wastes(best: pd.DataFrame) -> dict[str, str]:
    """Put the three wastes in order of each column of `best`, which has a row for each waste."""
    if not set(WASTES) <= set(best.index):
        return {}
    ours: dict[str, str] = {}
    for name in best:
        order = best.loc[list(WASTES), name].sort_values(ascending=False).index
        ours |= {f"order.{name}": ", ".join(order), f"best.{name}": order[0]}
    return ours


class Statements:
    """The paper's statements, each beside what a table and its resamples say.

    Parameters
    ----------
    ledger : Ledger
        Supplies the paper's words.
    ours : dict
        What the whole table says, by claim id.
    resampled : sequence of dict
        The same for each resample of the feedstocks.

    Attributes
    ----------
    ours : dict
        Those of the given statements that the paper makes.
    is_true : DataFrame
        Whether each resample agrees with the paper, with a column for each statement.
    """

    def __init__(
        self, ledger: Ledger, ours: Mapping[str, str], resampled: Sequence[Mapping[str, str]]
    ) -> None:
        self.ledger = ledger
        self.ours = {key: ours[key] for key in ledger.claims if key in ours}
        agrees = {k: [each.get(k) == ledger[k].printed for each in resampled] for k in self.ours}
        self.is_true = pd.DataFrame(agrees)

    def table(self) -> pd.DataFrame:
        """Return a row for each statement, with the share of resamples that agree with it."""
        claims = [self.ledger[key] for key in self.ours]
        columns = {
            "the paper": [claim.printed for claim in claims],
            "this table": list(self.ours.values()),
            "resamples that agree with the paper (%)": 100 * self.is_true.mean().to_numpy(float),
        }
        return pd.DataFrame(columns, [claim.what for claim in claims])

    def all_of(self, *keys: str) -> Array | None:
        """Say in which resamples all these statements are true; None if the table lacks one."""
        return self.is_true[list(keys)].all(axis=1).to_numpy() if {*keys} <= {*self.ours} else None

    def parts(self, keys: Mapping[str, str]) -> dict[str, Array | None]:
        """Return `all_of` for each statement, given its id by the name of a finding's part."""
        return {part: self.all_of(key) for part, key in keys.items()}

    def said(self, keys: Mapping[str, str]) -> str:
        """Return a sentence with our side of each statement, given its id by a few words."""
        known = [f"{part}: {self.ours[key]}" for part, key in keys.items() if key in self.ours]
        text = "; ".join(known) or "the table lacks a variable or a waste that this needs"
        return f"{text[0].upper()}{text[1:]}."


def put_to_test(
    ledger: Ledger, finding: str, parts: Mapping[str, Any], feeds: int, data: str = ""
) -> None:
    """Test each part of a finding, given its truth in each resample, or None if it is unknown.

    `feeds` is how many were resampled. `data` labels the runs, if they are a part of the table.
    """
    for part, is_true in parts.items():
        if is_true is None:
            ledger.not_tested(
                finding, "the table lacks a variable or a waste that this needs", part=part
            )
        elif feeds < MIN_FEEDS:
            ledger.not_tested(finding, f"it needs at least {MIN_FEEDS} feedstocks", part=part)
        else:
            ledger.test(finding, is_true, part=part, data="" if ledger.paper_rows else data)
