"""What a row of cells holds: the plain facts on which the rules for headers and data rest."""

import re

import numpy as np

from .cells import as_text, is_number
from .vocabulary import interpret, is_qualifier

Row = list[str]

NO_UNIT = re.compile(r"[(\[]?[-–—][)\]]?")  # a dash where a unit would stand
_BRACKETED = re.compile(r"[(\[].*[)\]]")


def as_row(cells: np.ndarray) -> Row:
    """Give each cell as text on one line."""
    return [" ".join(as_text(cell).split()) for cell in cells]


def filled(row: Row) -> Row:
    """Give the cells that are not empty."""
    return [text for text in row if text]


def count_numbers(row: Row) -> int:
    """Count the cells that hold a measurement."""
    return sum(map(is_number, row))


def count_names(row: Row) -> int:
    """Count the different quantities of ours that a row names."""
    return len({interpret(text).name for text in filled(row) if not is_number(text)} - {None})


def is_units_row(row: Row) -> bool:
    """Tell whether a row gives units or bases, although some, such as C or h, are names too."""
    units = [text for text in row if is_qualifier(text) or _BRACKETED.fullmatch(text)]
    return not count_numbers(row) and len(units) > count_names(row[1:]) / 2
