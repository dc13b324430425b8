"""Tables about a reader's own data, written so that they fit the page."""

from collections.abc import Sequence

import pandas as pd
from IPython.display import display
from pandas.api.types import is_numeric_dtype

from ..own_data import Comparison, with_unit
from .own_data import as_html

_LINE, _WIDEST_COLUMN = 115, 15  # in characters; a longer cell wraps
_MOST_PLAIN_ROWS = 200


def _rounded(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.4g}"  # 21570, not 2.157e+04


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).map(_rounded, na_action="ignore").fillna("")


def table_html(table: pd.DataFrame) -> str:
    """Write every row, with at least four significant digits. The reader's text stays text.

    The columns that do not fit on one line continue in a further table below.
    """
    text = _as_text(table).rename_axis(index=None, columns=table.index.name)
    room = _LINE - min(max((len(str(label)) for label in text.index), default=0), _WIDEST_COLUMN)
    blocks: list[list[int]] = [[]]
    used = 0
    for position, (name, column) in enumerate(text.items()):
        words = " ".join([str(name), *column]).split()
        longest_cell = min(max(map(len, column), default=0), _WIDEST_COLUMN)
        width = 3 + max([longest_cell, *map(len, words)])
        if used and used + width > room:
            blocks.append([])
            used = 0
        blocks[-1].append(position)
        used += width
    look = "max-height: 420px; overflow: auto; line-height: 1.3"
    return "".join(
        f"<div class='jp-RenderedHTMLCommon mathjax_ignore' style='{look}'>"
        f"{text.iloc[:, block].to_html(border=0)}</div>"
        for block in blocks
    )


def _runs(comparisons: Sequence[Comparison], runs: pd.DataFrame) -> tuple[list[str], pd.DataFrame]:
    """Count the flagged runs, and make a narrow table that starts with them."""
    task, targets = comparisons[0].task, [each.task.y.name for each in comparisons]
    predicted = [f"{name}{end}" for name in targets for end in ("", " low", " high")]
    others = [name for name in runs if name not in [*task.X, *predicted, "extrapolates", "note"]]
    names = [name for name in others if name == runs.columns[0] or not is_numeric_dtype(runs[name])]
    conditions = [name for name in task.inputs("condition") if name in runs]
    settings = runs[conditions].rename(columns=with_unit)
    results = pd.DataFrame(index=runs.index)
    for name in targets:
        parts = _as_text(runs[[name, f"{name} low", f"{name} high"]]).to_numpy()
        cells = [f"{value} ({low} to {high})" if low else value for value, low, high in parts]
        results[with_unit(name)] = cells
    order = [settings, results]
    if runs["note"].ne("").any():  # a flag must stay beside its prediction, even in a wide table
        notes = runs["note"].mask(runs["extrapolates"], "Extrapolates: " + runs["note"])
        order = [results, notes, settings]
    shown = pd.concat([runs[names[:2]], *order], axis=1)

    failed = runs[targets].isna().any(axis=1)
    flagged = runs["extrapolates"] | failed
    lines = [f"Runs that extrapolate: {runs['extrapolates'].sum()} of {len(runs)}."]
    if failed.any():
        lines.append(f"Runs with no prediction: {failed.sum()}.")
    if flagged.any() and not flagged.all():
        lines.append("The runs with a warning are listed first.")
    if (~flagged).sum() > _MOST_PLAIN_ROWS:
        lines.append(
            f"The first {_MOST_PLAIN_ROWS} other runs follow. An export contains all of them."
        )
    lines += [runs.attrs["interval"]] if "interval" in runs.attrs else []
    return lines, pd.concat([shown[flagged], shown[~flagged].head(_MOST_PLAIN_ROWS)])


def with_predictions(rows: pd.DataFrame, predicted: pd.DataFrame) -> pd.DataFrame:
    """Put the result of `own_data.predict_targets` beside its rows, numbered from 1."""
    both = pd.concat([rows.drop(columns=list(predicted), errors="ignore"), predicted], axis=1)
    both.attrs = predicted.attrs
    return both.set_axis(pd.RangeIndex(1, len(both) + 1, name="row"))


def runs_html(title: str, comparisons: Sequence[Comparison], runs: pd.DataFrame) -> str:
    """Write runs with their names, conditions, predictions and flags. No flagged run is hidden."""
    lines, table = _runs(comparisons, runs)
    return as_html(f"{title}. {comparisons[0].task.label}", lines) + table_html(table)


def show_runs(title: str, comparisons: Sequence[Comparison], runs: pd.DataFrame) -> None:
    """Display a table from `with_predictions`, `own_data.next_runs` or the like."""
    lines, table = _runs(comparisons, runs)
    plain = "\n".join([title, *lines, _as_text(table).to_string()])
    display({"text/html": runs_html(title, comparisons, runs), "text/plain": plain}, raw=True)
