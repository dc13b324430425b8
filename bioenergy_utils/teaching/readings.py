"""The explorer in which a reader reproduces a printed number under each reading of the paper."""

from collections import Counter
from collections.abc import Mapping
from textwrap import shorten
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator

from ..claims import ROUNDINGS, Claim, Evidence, Ledger, band, judge
from .controls import choice, slider
from .explorer import Explorer, explore
from .figures import COLOURS

_MOST_READINGS = 12
_ON_PRINTED_NUMBERS = ("cross-check", "follows", "derived")


def explore_readings(ledger: Ledger, numbers: Mapping[str, str]) -> Explorer:
    """Show our value for a printed number under all its readings, and the verdict of each.

    There is a control for each thing that the readings vary, one for how the number was rounded,
    and one that picks a single split.

    Parameters
    ----------
    ledger : Ledger
        With the evidence already recorded, at most 12 readings for each number.
    numbers : dict
        The id of each claim to offer, by its label in the list. Each must be a number.

    Returns
    -------
    Explorer
        Already displayed.
    """
    shown = {key: _drawable(ledger, key) for key in numbers.values()}
    levels: dict[str, dict[str, None]] = {}
    for evidence in (each for readings in shown.values() for each in readings):
        for factor, level in evidence.reading.items():
            levels.setdefault(factor, {})[level] = None
    factors = {f"choice_{i}": name for i, name in enumerate(levels) if len(levels[name]) > 1}
    controls: dict[str, Any] = {"key": choice("Printed number", dict(numbers))}
    controls |= {key: choice(name, list(levels[name])) for key, name in factors.items()}
    controls["rounding"] = choice("The number was", ROUNDINGS)
    counts = [len(e.ours) for readings in shown.values() for e in readings if e.kind == "rerun"]
    if counts:
        controls["split"] = slider("Mark one split", 1, min(counts), 1)

    verdicts = ledger.to_frame()

    def reproduce_a_number(ax: Axes, key: str, rounding: str, split: int = 1, **picks: str) -> None:
        wanted = {factors[name]: level for name, level in picks.items()}
        readings = shown[key]
        # A control that this number does not depend on has no say.
        chosen = max(readings, key=lambda e: sum(wanted.get(k) == v for k, v in e.reading.items()))
        _draw(ax, ledger[key], readings, chosen, rounding, split)
        overall = verdicts.loc[key]
        condition = f" ({overall.condition})" if overall.condition else ""
        ledger_line = f"The ledger, over all the evidence: {overall.verdict}{condition}"
        ax.set_title(
            f"Your reading, with the number {rounding}: {_verdict(ledger[key], chosen, rounding)}\n"
            + shorten(ledger_line, 105, placeholder=" …")
        )

    height = 1.7 + 0.42 * max(3, *map(len, shown.values()))
    uses_rows = any(e.kind not in _ON_PRINTED_NUMBERS for each in shown.values() for e in each)
    data = "The paper's printed numbers" + (f"; {ledger.data}" if uses_rows else "")
    alt = "Our value of the chosen number under each reading, beside the value that is printed."
    return explore(size=(9, height), data=data, alt=alt, **controls)(reproduce_a_number)


def _drawable(ledger: Ledger, key: str) -> list[Evidence]:
    readings = [each for each in ledger.evidence(key) if not isinstance(each.ours, str)]
    if not ledger[key].numbers or not 0 < len(readings) <= _MOST_READINGS:
        raise ValueError(f"{key!r} must be a number with 1 to {_MOST_READINGS} readings.")
    return readings


def _verdict(claim: Claim, evidence: Evidence, rounding: str) -> str:
    verdict = judge(claim, evidence, rounding).verdict
    if evidence.other_data:
        return f"{verdict} (not the paper's rows)"
    return verdict or "no contradiction"


def _ends(evidence: Evidence) -> Any:
    """Return our value's range: for reruns, their central 95 %."""
    values = np.ravel(np.asarray(evidence.ours, dtype=float))
    if evidence.kind != "rerun":
        return np.array([values.min(), values.max()])
    return np.array(band(values)[1:])


def _draw(
    ax: Axes, claim: Claim, readings: list[Evidence], chosen: Evidence, rounding: str, split: int
) -> None:
    marks = np.concatenate([claim.interval, *map(_ends, readings)])
    marks = marks[np.isfinite(marks)]
    # One wild reading would squeeze all the others into a point.
    is_log = marks.min() > 0 and marks.max() > 30 * marks.min()
    place = np.log10 if is_log else np.asarray
    low, high = place([marks.min(), marks.max()])
    margin = 0.08 * (high - low) or 0.5
    limits = (low - margin, high + margin)

    def at(values: Any) -> Any:
        return np.clip(place(np.maximum(values, 1e-300) if is_log else values), *limits)

    printed = at(claim.ends(rounding))
    ax.axvspan(*printed, color=COLOURS.red, alpha=0.25, lw=0)
    ax.axvline(at(float(claim.numbers[0])), color=COLOURS.red)
    repeated = Counter(each.label for each in readings)
    for row, evidence in enumerate(readings):
        colour = COLOURS.blue if evidence is chosen else COLOURS.grey
        ax.plot(at(_ends(evidence)), [row, row], "|-", color=colour, lw=3, ms=9, mew=2)
        if evidence.kind == "rerun":
            values = at(np.nan_to_num(np.asarray(evidence.ours, dtype=float), nan=-np.inf))
            counts, edges = np.histogram(values, 60, limits)
            counts[[0, -1]] = 0  # these hold all that is off the scale
            heights = row - 0.4 * counts / max(counts.max(), 1)
            ax.stairs(heights, edges, baseline=row, fill=True, color=colour, alpha=0.35)
            ax.plot(values[split - 1], row, "o", color=COLOURS.black, ms=5)
        name = evidence.label
        if not name or repeated[name] > 1:
            name = ", ".join(filter(None, [name, evidence.how])) or "our value"
        style: dict[str, Any] = {"size": 8.5, "va": "top", "transform": ax.get_yaxis_transform()}
        style["bbox"] = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
        style["weight"] = "bold" if evidence is chosen else "normal"
        ax.text(0.005, row + 0.13, shorten(name, 85, placeholder=" …"), **style)
        ax.text(0.995, row + 0.13, _verdict(claim, evidence, rounding), ha="right", **style)

    label = f"{claim.what}. Printed: {claim.printed} (red)" + (
        "; logarithmic scale" if is_log else ""
    )
    ax.set(xlim=limits, ylim=(max(len(readings), 3) - 0.4, -0.55), yticks=[])
    ax.set_xlabel(shorten(label, 115, placeholder=" …"))
    if is_log:
        locator = LogLocator(subs=(1, 3) if high - low < 4 else (1,), numticks=8)
        ticks = np.array(locator.tick_values(10 ** limits[0], 10 ** limits[1]))
    else:
        ticks = np.array(MaxNLocator(6).tick_values(*limits))
    ticks = ticks[(place(ticks) > limits[0] + margin / 3) & (place(ticks) < limits[1] - margin / 3)]
    ax.set_xticks(place(ticks), [f"{tick:.8g}" for tick in ticks.round(12)])
    ax.grid(False)
