"""What a referee sees: the checks on a table of scores in sentences, and the scores' intervals."""

from html import escape

import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes

from ..claims import list_checks, read_scores
from .figures import COLOURS

# For each thing that a table may lack: the columns that give it, and what it would let us check.
_WOULD_HELP = {
    ("n",): "n, the number of rows, to calculate the intervals and check the overall scores",
    ("SD",): "SD, the standard deviation of the measured target, to check each R² separately",
    ("min", "max"): "min and max of the measured target, to check a MAPE",
}


def show_contradictions(table: str | pd.DataFrame, r2: str = "unstated") -> None:
    """Say how many checks a table of scores allows, and give the arithmetic of each that fails.

    Parameters
    ----------
    table, r2
        As for `claims.check_scores`.
    """
    checks, columns = list_checks(table, r2=r2), set(read_scores(table))
    failed = checks[~checks["holds"]]
    summary = f"Checks made: {len(checks)}. Contradictions: {len(failed)}."
    if checks.empty:
        summary = "No check is possible, because no two of these scores constrain each other."
    elif failed.empty:
        summary += " These scores can all be true, but that does not prove that they are."
    items = []
    for row in failed.itertuples():
        place = ", ".join(filter(None, [row.model, row.rows, row.score]))
        condition = f" This is a contradiction only {row.condition}." if row.condition else ""
        items.append((f"{place}.", row.arithmetic + condition))
    wanted = [
        text
        for names, text in _WOULD_HELP.items()
        if not columns.issuperset(names) and ("min" not in names or "MAPE" in columns)
    ]
    advice = f"More checks are possible if the paper gives: {'; '.join(wanted)}." if wanted else ""
    listed = "".join(f"<li><b>{escape(head)}</b> {escape(text)}</li>" for head, text in items)
    html = f"<p><b>{summary}</b></p><ol>{listed}</ol><p>{advice}</p>"
    plain = "\n".join(filter(None, [summary, *map(" ".join, items), advice]))
    page = f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'
    display({"text/html": page, "text/plain": plain}, raw=True)


def draw_intervals(ax: Axes, intervals: pd.DataFrame, score: str) -> None:
    """Draw one score's interval for each model, from the result of `claims.score_intervals`."""
    names = [f"{row.model} {row.rows} (n = {row.n})".strip() for row in intervals.itertuples()]
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    for name, row in zip(names, intervals.itertuples(), strict=True):
        if row.score == score:
            ax.plot(
                [row.low, row.high], [places[name]] * 2, "|-", color=COLOURS.blue, lw=2.5, ms=10
            )
            ax.plot(row.value, places[name], "o", color=COLOURS.black)
    ax.set_yticks(range(len(places)), list(places), parse_math=False)
    ax.set(xlabel=score.replace("R2", "R²"), ylim=(len(places) - 0.5, -0.5))
