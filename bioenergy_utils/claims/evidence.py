"""The rules that turn the evidence on one claim into its verdict. The first that applies wins."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from .printed import EITHER, ROUNDED, UNJUDGED_ROLES, Claim

VERDICTS = ("inconsistent", "reproduced", "consistent", "within spread", "differs", "needs data")
INCONSISTENT, REPRODUCED, CONSISTENT, WITHIN_SPREAD, DIFFERS, NEEDS_DATA = VERDICTS
NOT_JUDGED = "not judged"
UNJUDGED = (NOT_JUDGED, *UNJUDGED_ROLES)
NOT_CHECKED = "not checked"  # no cell has given evidence yet
AGREEING = (REPRODUCED, CONSISTENT, WITHIN_SPREAD)
MIN_RERUNS = 200
TAIL = 0.025
# The kinds of evidence that are arithmetic on the paper's other numbers, and those that need rows.
FROM_PRINTED = ("cross-check", "follows")
FROM_ROWS = ("computed", "rerun")

_TOO_WIDE = 0.8  # a band that covers this share of the possible values excludes almost nothing
# Among the readings of one claim, the kindest verdict counts.
_KINDEST_FIRST = (*AGREEING, NOT_JUDGED, DIFFERS, NEEDS_DATA, "")


@dataclass(frozen=True, eq=False)
class Evidence:
    """One of our results on one claim, under one reading of the paper.

    Attributes
    ----------
    kind : {"cross-check", "follows", "derived", "computed", "rerun", "absent", "unjudged"}
        The method of `Ledger` that recorded it.
    ours : number, (low, high), str or array
        Our value, or one for each rerun.
    how : str
        The arithmetic, what was tried, or a reason.
    condition : str
        An assumption that holds for every reading.
    reading : dict
        Our choice for each thing that the paper leaves unstated.
    possible : (low, high) or list of str, optional
        All that a rerun could have given.
    other_data : str
        The name of the table, if it is not the paper's.
    anchor : str
        The place in the notebook where this was computed.
    """

    kind: str
    ours: Any = ""
    how: str = ""
    condition: str = ""
    reading: Mapping[str, str] = field(default_factory=dict)
    possible: Sequence[Any] | None = None
    other_data: str = ""
    anchor: str = ""

    @property
    def label(self) -> str:
        """The reading in words."""
        return ", ".join(self.reading.values())


class Judgement(NamedTuple):
    """What the evidence says of one claim."""

    verdict: str
    ours: str = ""
    note: str = ""
    condition: str = ""
    borderline: bool = False
    anchor: str = ""


def judge(claim: Claim, evidence: Evidence, rounding: str = EITHER) -> Judgement:
    """Apply the rules to one piece of evidence.

    Parameters
    ----------
    claim : Claim
        The printed result.
    evidence : Evidence
        Ours, under one reading.
    rounding : str
        One of `ROUNDINGS`: how the printed value lost its other digits.

    Returns
    -------
    Judgement
        Its ``verdict`` is empty for a cross-check that agrees, which alone proves nothing.
    """
    if evidence.kind in ("absent", "unjudged"):
        found = Judgement(NEEDS_DATA if evidence.kind == "absent" else NOT_JUDGED, "", evidence.how)
    elif evidence.kind == "rerun":
        found = _judge_reruns(claim, evidence, rounding)
    else:
        found = _judge_value(claim, evidence, rounding)
    if evidence.other_data:
        note = joined(f"our value is from other data: {evidence.other_data}", found.note)
        return Judgement(NEEDS_DATA, found.ours, note, anchor=evidence.anchor)
    condition = joined(evidence.condition, found.condition) if found.verdict else ""
    return found._replace(condition=condition, anchor=evidence.anchor)


def _judge_value(claim: Claim, evidence: Evidence, rounding: str) -> Judgement:
    agrees, ours = claim.allows(evidence.ours, rounding), claim.format(evidence.ours)
    if evidence.kind in FROM_PRINTED:
        if not agrees:
            return Judgement(INCONSISTENT, ours, f"from {evidence.how}")
        verdict = CONSISTENT if evidence.kind == "follows" else ""
        return Judgement(verdict, ours, f"it agrees with {evidence.how}")
    if not agrees:
        return Judgement(DIFFERS, ours, evidence.how)
    verdict = CONSISTENT if claim.role == "count" else REPRODUCED
    only_if_cut = rounding == EITHER and not claim.allows(evidence.ours, ROUNDED)
    return Judgement(verdict, ours, evidence.how, "if it was cut short" if only_if_cut else "")


def band(draws: Any) -> list[float]:
    """Return the median and the central 95 % of reruns. An undefined score ranks below all."""
    levels = [0.5, TAIL, 1 - TAIL]
    return np.quantile(_ranked(draws), levels, method="closest_observation").tolist()


def _ranked(draws: Any) -> Any:
    return np.nan_to_num(np.asarray(draws, dtype=float).ravel(), nan=-np.inf, neginf=-np.inf)


def _judge_reruns(claim: Claim, evidence: Evidence, rounding: str) -> Judgement:
    """Place the printed value among the reruns."""
    total, possible = np.size(evidence.ours), evidence.possible
    if claim.numbers:
        values, (low, high) = _ranked(evidence.ours), claim.ends(rounding)
        reach, needed = min(np.sum(values <= high), np.sum(values >= low)), TAIL
        median, *ends = band(values)
        ours = f"{claim.format(median)} ({claim.format(ends)})"
        note = f"our value is the median of {total:,} reruns, with their central 95 % in brackets"
        below = 100 * np.mean(values <= float(claim.numbers[0]))
        place = f"{below:.1f} % of them are at or below the printed value"
        too_wide = possible is not None and np.ptp(ends) >= _TOO_WIDE * np.ptp(possible)
    else:
        outcomes = Counter(map(str, np.ravel(evidence.ours)))
        reach, needed, ours = outcomes[claim.printed], 2 * TAIL, outcomes.most_common(1)[0][0]
        note = f"our value is the most common result of {total:,} reruns"
        place = f"{100 * reach / total:.1f} % of them give the printed result"
        possible = ["yes", "no"] if claim.printed in ("yes", "no") else possible
        too_wide = possible is not None and all(outcomes[p] >= needed * total for p in possible)
    note = joined(note, "" if evidence.other_data else place, evidence.how)
    if reach / total >= needed and too_wide:
        return Judgement(
            NOT_JUDGED, ours, joined("the reruns vary too much to test this value", note)
        )
    doubt = stats.binomtest(int(reach), total).proportion_ci(0.95, method="wilson")
    verdict = WITHIN_SPREAD if reach / total >= needed else DIFFERS
    return Judgement(verdict, ours, note, borderline=bool(doubt.low < needed < doubt.high))


def weigh(claim: Claim, judged: Mapping[Evidence, Judgement]) -> Judgement:
    """Give a claim's verdict from all its evidence, under all the readings."""
    if claim.role in UNJUDGED:
        return Judgement(claim.role)
    # A contradiction must stand under every reading of one piece of arithmetic.
    by_arithmetic: dict[str, list[Evidence]] = {}
    for evidence in judged:
        if evidence.kind in FROM_PRINTED:
            by_arithmetic.setdefault(evidence.how, []).append(evidence)
    for readings in by_arithmetic.values():
        if all(judged[each].verdict == INCONSISTENT for each in readings):
            return _with_all_readings(judged[readings[0]], readings)

    others = [each for each in judged if judged[each].verdict != INCONSISTENT]
    best = min(others, key=lambda each: _rank(judged[each]), default=None)
    if best is None or not judged[best].verdict:
        return Judgement(NOT_CHECKED)
    found, readings = judged[best], [each for each in judged if each.kind == best.kind]
    readings = by_arithmetic[best.how] if best.kind == "follows" else readings
    passing = [each for each in readings if judged[each].verdict == found.verdict]
    if found.verdict in AGREEING and len(passing) < len(readings):
        found = found._replace(condition=joined(found.condition, name_readings(passing, readings)))
    elif found.verdict == DIFFERS:
        found = _with_all_readings(found, readings)
        found = found._replace(borderline=any(judged[each].borderline for each in readings))
    agreed = [judged[each].note for each in others if not judged[each].verdict]
    return found._replace(note=joined(found.note, *agreed))


def _rank(found: Judgement) -> tuple[int, bool, bool]:
    """Put the kindest verdict first. Among equals, prefer one with a value, then a clear one."""
    is_weak = found.borderline and found.verdict != DIFFERS
    return _KINDEST_FIRST.index(found.verdict), not found.ours, is_weak


def _with_all_readings(found: Judgement, readings: list[Evidence]) -> Judgement:
    if len(readings) == 1:
        return found
    shown = f"none of the {len(readings)} readings agrees; our value is {readings[0].label}"
    return found._replace(note=joined(found.note, shown))


def name_readings(some: Sequence[Evidence], every: Sequence[Evidence]) -> str:
    """Describe some of the readings, leaving out the choices that make no difference."""
    factors = dict.fromkeys(name for each in every for name in each.reading)

    def levels(readings: Sequence[Evidence], name: str) -> list[str]:
        return list(dict.fromkeys(each.reading.get(name, "") for each in readings))

    kept = {name: levels(some, name) for name in factors}
    labels = list(dict.fromkeys(each.label for each in some))
    if math.prod(map(len, kept.values())) == len(labels):
        narrowed = [name for name in factors if len(kept[name]) < len(levels(every, name))]
        if all(len(kept[name]) <= 2 for name in narrowed):
            return ", ".join(" or ".join(kept[name]) for name in narrowed)
    return f"{labels[0]}, or under {len(labels) - 1} other reading{'s' * (len(labels) > 2)}"


def joined(*parts: str) -> str:
    """Join notes or conditions, leaving out the empty and the repeated ones."""
    return "; ".join(dict.fromkeys(filter(None, parts)))
