"""A file's cells as a rectangle, numbered as a spreadsheet shows them, and the limits on it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .messages import TableError

LIMITS = {"rows": 500_000, "cells": 25_000_000, "bytes": 250_000_000}
HEAD_ROWS = 100  # the header is looked for in this many rows
UNCALCULATED = "=(no stored value)"


@dataclass
class Grid:
    """Cells as text, or as floats where a workbook stores numbers. An empty cell is ``""``."""

    cells: np.ndarray
    delimiter: str | None = None
    widths: np.ndarray | None = None  # the fields on each line of a text file
    formulas: np.ndarray | None = None  # True where a workbook's cell is a formula
    merges: list[tuple[int, int, int]] = field(default_factory=list)  # row, first column, stop


def check_limit(count: int, what: str, remark: str = "") -> None:
    """Refuse a file with too many rows, cells or bytes."""
    if count > LIMITS[what]:
        raise TableError(
            f"The file has more than the limit of {LIMITS[what]:,} {what}{remark}. Split it."
        )


def rectangle(rows: list[list[Any]]) -> np.ndarray:
    """Make an array of rows, filling the short ones with empty cells."""
    width = max(map(len, rows), default=0)
    check_limit(width * len(rows), "cells")
    for row in rows:
        if len(row) < width:
            row.extend([""] * (width - len(row)))
    return np.array(rows, dtype=object).reshape(len(rows), width)
