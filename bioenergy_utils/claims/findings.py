"""A finding: one conclusion of a paper, or one slip however many numbers it touches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .evidence import (
    AGREEING,
    CONSISTENT,
    DIFFERS,
    FROM_ROWS,
    INCONSISTENT,
    NEEDS_DATA,
    NOT_CHECKED,
    NOT_JUDGED,
    REPRODUCED,
    TAIL,
    WITHIN_SPREAD,
    Evidence,
    Judgement,
    joined,
    name_readings,
)

HOLDS, DOES_NOT_HOLD, UNCLEAR, NOT_TESTED = "holds", "does not hold", "unclear", "not tested"

_WORST_FIRST = (
    NOT_CHECKED,
    INCONSISTENT,
    DIFFERS,
    NEEDS_DATA,
    WITHIN_SPREAD,
    REPRODUCED,
    CONSISTENT,
    NOT_JUDGED,
)


class Trial(NamedTuple):
    """One test of a statement about the world, on independent rows."""

    outcome: str
    note: str
    anchor: str = ""


@dataclass
class Finding:
    """A row of ``data/<study>/findings.csv``, and what a notebook has found about it.

    Attributes
    ----------
    id, title, where, paper : str
        A key, a few words for the scoreboard, the place in the paper, and what the paper concludes.
    found, data, effect : str
        What we found, on which data, and whether a slip changes the conclusion.
    trials : dict
        The tests on independent rows, by the part of the finding that each one tests.
    """

    id: str
    title: str
    where: str
    paper: str
    found: str = ""
    data: str = ""
    effect: str = ""
    anchor: str = ""
    trials: dict[str, Trial] = field(default_factory=dict)

    @property
    def outcome(self) -> str:
        """The result on independent rows: every part must hold. Empty if there is no such test."""
        outcomes = {trial.outcome for trial in self.trials.values()}
        if NOT_TESTED in outcomes and len(outcomes) > 1:
            outcomes.add(UNCLEAR)
        return next((o for o in (DOES_NOT_HOLD, UNCLEAR, HOLDS, NOT_TESTED) if o in outcomes), "")


def read_findings(path: Path) -> dict[str, Finding]:
    """Read a findings file. A study need not have one."""
    if not path.exists():
        return {}
    rows = pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records")
    return {row["id"]: Finding(**row) for row in rows}


def outcome_of(is_true: ArrayLike) -> tuple[str, float]:
    """Judge a statement by the share of resamples in which it is true, and return that share."""
    truths = np.asarray(is_true)
    if truths.dtype != bool:
        raise ValueError(f"Give True or False for each resample, not values of {truths.dtype}.")
    share = float(truths.mean())
    return HOLDS if share >= 1 - TAIL else DOES_NOT_HOLD if share <= TAIL else UNCLEAR, share


def worst(judgements: Sequence[Judgement]) -> tuple[str, str]:
    """Return the worst verdict among a finding's claims, and the conditions that it rests on."""
    ranked = [found for found in judgements if found.verdict in _WORST_FIRST]
    verdict = min((found.verdict for found in ranked), key=_WORST_FIRST.index, default=NOT_JUDGED)
    conditions = [found.condition for found in ranked if found.verdict == verdict]
    if verdict in AGREEING:  # every claim must agree, so every condition is needed
        conditions = [found.condition for found in ranked if found.verdict in AGREEING]
    elif "" in conditions:  # one claim gives the verdict with no condition at all
        return verdict, ""
    parts = (part for condition in conditions for part in condition.split("; "))
    return verdict, joined(*parts)


def together(scores: Sequence[Mapping[Evidence, Judgement]]) -> Judgement | None:
    """Judge the scores of one fitted model, for which one reading must suit them all.

    Returns None if they share fewer than two readings, or if we lack the paper's rows.
    """
    by_reading = [
        {each.label: (each, found) for each, found in judged.items() if each.kind in FROM_ROWS}
        for judged in scores
    ]
    if not by_reading or len(shared := set.intersection(*map(set, by_reading))) < 2:
        return None
    readings = [each for label, (each, _) in by_reading[0].items() if label in shared]
    verdicts = [[score[each.label][1] for score in by_reading] for each in readings]

    def readings_with(allowed: Sequence[str]) -> list[Evidence]:
        rows = zip(readings, verdicts, strict=True)
        return [each for each, row in rows if all(found.verdict in allowed for found in row)]

    # A reading that leaves a score unjudged is no contradiction, but it is no support either.
    passing = readings_with(AGREEING) or readings_with((*AGREEING, NOT_JUDGED))
    if any(found.verdict == NEEDS_DATA for row in verdicts for found in row):
        return None
    if not passing:
        return Judgement(DIFFERS, condition=readings[0].condition)
    verdict, condition = worst(verdicts[readings.index(passing[0])])
    named = name_readings(passing, readings) if len(passing) < len(readings) else ""
    return Judgement(verdict, condition=joined(condition, named))
