"""Checks that the cells of a text file stand in the right columns."""

from collections.abc import Sequence

import numpy as np

from .grid import HEAD_ROWS, Grid
from .messages import TableError, listing
from .text_file import DELIMITERS
from .vocabulary import is_qualifier


def check_delimiter(grid: Grid, header: Sequence[int], body: np.ndarray) -> None:
    """Ask about a delimiter that was detected, if the table that it gives speaks against it."""
    if grid.widths is None or not header:
        return
    row = header[-1]
    headings = grid.cells[row, : grid.widths[row]].tolist()
    others = [mark for mark in DELIMITERS if mark != grid.delimiter]
    for mark in others:
        if _may_be_delimiter(mark, headings, grid.cells[body[:HEAD_ROWS]]):
            raise TableError(
                f"The header and most rows hold {mark!r}, so it is unclear what stands between "
                f"the cells. Pass delimiter={mark!r} or delimiter={grid.delimiter!r}."
            )
    splits_only_header = len(headings) > 1 and grid.widths[body].max() == 1
    cuts_off_unit = grid.delimiter == "," and len(header) == 1 and _is_name_and_unit(headings)
    if splits_only_header or cuts_off_unit:
        raise TableError(
            f"Row {row + 1} was split at {grid.delimiter!r}, but the table may have only one "
            f"column. If so, pass delimiter={others[0]!r}. Otherwise pass its delimiter."
        )


def _may_be_delimiter(mark: str, headings: list[str], rows: np.ndarray) -> bool:
    """Tell whether a mark is left inside the header's cells, and inside those of most rows."""
    if mark == ",":  # proves nothing: "C, %" over 45,2 is usual in a file with semicolons
        return False
    rows_with_mark = sum(mark in "".join(row) for row in rows)
    return mark in "".join(headings) and rows_with_mark > len(rows) / 2


def _is_name_and_unit(headings: list[str]) -> bool:
    """Tell whether the header is one heading, such as "H, %", that was cut in two."""
    return len(headings) == 2 and is_qualifier(headings[1])


def check_widths(
    grid: Grid, header: Sequence[int], body: np.ndarray, needed: int, notes: list[str]
) -> None:
    """Refuse lines whose cells may have slid: too many, or fewer than the `needed` number."""
    if grid.widths is None or not header:
        return
    width = int(grid.widths[list(header)].max())
    long = body[(grid.cells[body, width:] != "").any(axis=1)]
    if len(long):
        raise TableError(
            f"Row {long[0] + 1} has {grid.widths[long[0]]} cells but the header has {width}; a "
            f"name or number may hold an unquoted {grid.delimiter!r}. Correct the file, or "
            + (
                f"pass skip={(long + 1).tolist()}."
                if len(long) < min(len(body), 50)
                else "pass delimiter= or header= if either was mistaken."
            )
        )
    short = body[grid.widths[body] < width]
    short = short[(grid.cells[short] != "").sum(axis=1) > 1]
    if len(slid := short[grid.widths[short] < needed]):
        raise TableError(
            f"Row {slid[0] + 1} has {grid.widths[slid[0]]} cells but the header has {width}, so "
            "its numbers may stand in the wrong columns. If only the last cells are left out, "
            "pass pad=True."
        )
    if len(short):
        notes.append(f"Took the last cells as empty in the short rows {listing(short + 1)}.")
