"""Joining the rows of a header into one heading for each column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .grid import Grid
from .messages import letter
from .rows import NO_UNIT, Row, as_row, is_units_row
from .vocabulary import as_unit, find_unit, interpret, is_qualifier

_UNITS_ROW_LABEL = re.compile(r"units?:?|basis:?", re.I)


@dataclass(frozen=True)
class Heading:
    """What stands above one column."""

    position: int
    label: str  # unique in the table; arguments and messages use it
    text: str
    groups: tuple[str, ...]  # wider headings above it, the nearest last


def join_headings(grid: Grid, header: Sequence[int]) -> list[Heading]:
    """Give each column's heading, with its unit, its groups and a label that no other has."""
    rows = [as_row(grid.cells[i]) for i in header]
    gives_units = [level > 0 and is_units_row(row) for level, row in enumerate(rows)]
    _spread_wide_headings(grid, header, rows)

    parts = []
    for j in range(grid.cells.shape[1]):
        names, units = _names_and_units([row[j] for row in rows], gives_units)
        own = 2 if _is_one_heading_on_two_rows(names, rows) else 1
        parts.append((" ".join(names[-own:] + units), tuple(names[:-own])))

    repeats = Counter(text for text, _ in parts)
    headings: dict[str, Heading] = {}
    for j, (text, groups) in enumerate(parts):
        label = f"{groups[-1]} {text}" if groups and repeats[text] > 1 else text
        if not label or label in headings:
            label = f"{label} column {letter(j)}".strip()
        headings[label] = Heading(j, label, text, groups)
    return list(headings.values())


def _spread_wide_headings(grid: Grid, header: Sequence[int], rows: list[Row]) -> None:
    """Copy each heading that spans several columns into all of them, in place."""
    for level, (i, row) in enumerate(zip(header, rows, strict=True)):
        spans = [(left, stop) for at, left, stop in grid.merges if at == i and stop > left + 1]
        for left, stop in spans:
            row[left:stop] = [row[left]] * len(row[left:stop])
        if not spans:  # saved as CSV, a merged heading is followed by empty cells
            for j in range(1, len(row)):
                if not row[j] and _shares_group_with_left(j, rows[:level], rows[level + 1 :]):
                    row[j] = row[j - 1]


def _shares_group_with_left(j: int, above: list[Row], below: list[Row]) -> bool:
    """Tell whether columns j - 1 and j both have sub-headings, and no wider group parts them."""
    have_sub_headings = any(row[j - 1] for row in below) and any(row[j] for row in below)
    return have_sub_headings and all(row[j] == row[j - 1] for row in above)


def _names_and_units(texts: list[str], gives_units: list[bool]) -> tuple[list[str], list[str]]:
    """Sort the header's cells over one column, from the top, into names and bracketed units."""
    names: list[str] = []
    units: list[str] = []
    for text, in_units_row in zip(texts, gives_units, strict=True):
        if not text or text in names or (names and NO_UNIT.fullmatch(text)):
            continue
        is_unit = bool(names) and (in_units_row or is_qualifier(text))
        if not is_unit:
            names.append(text)
        elif not _repeats_unit(names[-1], text) and not _UNITS_ROW_LABEL.fullmatch(text):
            units.append(text if text[0] in "([" else f"({text})")
    return names, units


def _repeats_unit(heading: str, unit: str) -> bool:
    """Tell whether a cell of the units row says only what the heading above it has said."""
    if as_unit(unit) and as_unit(unit) in (interpret(heading).unit, find_unit(heading)):
        return True
    bare = re.escape(unit.strip("()[] "))
    return bool(re.search(rf"[(\[] ?{bare} ?[)\]]|[ ,_]{bare}$", heading, re.I))


def _is_one_heading_on_two_rows(names: list[str], rows: list[Row]) -> bool:
    """Tell "Pressure" over "bar" from a group, which would span several columns."""
    if len(names) < 2:
        return False
    upper, lower = names[-2:]
    spans_columns = any(row.count(upper) > 1 for row in rows)
    return not spans_columns and not interpret(lower).name
