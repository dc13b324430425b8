"""The cells of one sheet of an .xlsx workbook.

python-calamine reads the values and the merged ranges, and finds at once where the values end. It
does not tell which cells are formulas or percentages, so openpyxl reads that. openpyxl alone is
slower: it must load every sheet to give merged ranges, and read again to give a formula's value.
"""

import io
import re
import warnings
import zlib
from contextlib import closing
from datetime import datetime
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from .grid import HEAD_ROWS, UNCALCULATED, Grid, check_limit, rectangle
from .header import rate_sheet
from .messages import TableError, listing

Place = tuple[int, int]  # a row and a column, counted from 0

_DAMAGE = (BadZipFile, CalamineError, KeyError, OSError, SyntaxError, ValueError, zlib.error)
_FORMATTING_ALLOWANCE = 20  # a sheet may be this many times the limit, since formatting is skipped


def read_workbook(data: bytes, sheet: str | int | None, notes: list[str]) -> Grid:
    """Read the sheet that is asked for, or else the one that looks most like a table of ours."""
    try:
        _check_unpacked_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            name = _choose_sheet(book, notes) if sheet is None else _find_sheet(book, sheet)
            return _read_sheet(_load_sheet(book, name), data)
    except TableError:
        raise
    except _DAMAGE as error:
        raise TableError(
            f"The file is damaged, or is not an .xlsx workbook ({error}). Save it as .xlsx or CSV."
        ) from error


def _check_unpacked_size(data: bytes) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    in_sheets = sum(part.file_size for part in parts if "worksheets/" in part.filename)
    elsewhere = sum(part.file_size for part in parts) - in_sheets
    check_limit(elsewhere + in_sheets // _FORMATTING_ALLOWANCE, "bytes", ", once unpacked")


def _worksheets(book: CalamineWorkbook) -> dict[str, bool]:
    """Give the name of each sheet that is not a chart, and whether it is visible."""
    return {
        sheet.name: sheet.visible == SheetVisibleEnum.Visible
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }


def _find_sheet(book: CalamineWorkbook, wanted: str | int) -> str:
    """Find a sheet by its position or exact name, or else by its name in any case and spacing."""
    names = list(_worksheets(book))
    for position, name in enumerate(names):
        if wanted in (position, name):
            return name
    for name in names:
        if str(wanted).strip().lower() == name.strip().lower():
            return name
    raise TableError(f"There is no sheet {wanted!r}. Pass sheet= one of {names}.")


def _choose_sheet(book: CalamineWorkbook, notes: list[str]) -> str:
    sheets = _worksheets(book)
    if len(sheets) == 1:
        return next(iter(sheets))
    ratings = {
        name: rate_sheet(_first_rows(_load_sheet(book, name))) if is_visible else -1
        for name, is_visible in sheets.items()
    }
    highest = max(ratings.values())
    best = [name for name in sheets if ratings[name] == highest]
    if len(best) > 1 and highest > 0:
        raise TableError(
            f"Several sheets hold a plausible table: {listing(map(repr, best), 30)}. "
            f"Choose one, such as sheet={best[0]!r}."
        )
    others = listing(repr(name) for name in sheets if name != best[0])
    notes.append(f"Read sheet {best[0]!r}, and not {others}.")
    return best[0]


def _load_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except CalamineError as error:
        raise TableError(
            f"Sheet {name!r} is damaged or too large ({error}). Delete any cells far outside its "
            "table and save it again, or pass sheet= to read another."
        ) from error


def _first_rows(sheet: CalamineSheet) -> Grid:
    rows = sheet.to_python(skip_empty_area=False, nrows=HEAD_ROWS, preserve_errors=True)
    return Grid(rectangle([list(map(_as_cell, row)) for row in rows]))


def _as_cell(value: Any) -> str | float:
    """Keep a number as a float, and give anything else as the text that a spreadsheet shows."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _read_sheet(sheet: CalamineSheet, data: bytes) -> Grid:
    height, width = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
    _check_shape(height, width)
    formulas, percentages = _find_formulas_and_percentages(data, sheet.name, height)

    # A formula with no stored value may lie beyond the last value.
    rows_needed = max([height, *(row + 1 for row, _ in formulas)])
    columns_needed = max([width, *(column + 1 for _, column in formulas)])
    _check_shape(rows_needed, columns_needed)
    stored = np.full((rows_needed, columns_needed), None)
    stored[:height, :width] = sheet.to_python(
        skip_empty_area=False, preserve_errors=True, empty_as_none=True
    )

    is_formula = np.zeros(stored.shape, dtype=bool)
    for place in formulas:
        is_formula[place] = True
        if stored[place] is None:
            stored[place] = UNCALCULATED
    cells = np.vectorize(_as_cell, otypes=[object])(stored)
    for place in percentages:
        if isinstance(cells[place], float):
            cells[place] = f"{cells[place] * 100:.15g}%"

    merges = []
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if top < rows_needed and left < columns_needed:
            cells[top : bottom + 1, left] = cells[top, left]
            is_formula[top : bottom + 1, left] = is_formula[top, left]
            merges += [(row, left, right + 1) for row in range(top, min(bottom + 1, rows_needed))]
    return Grid(cells, formulas=is_formula, merges=merges)


def _check_shape(height: int, width: int) -> None:
    check_limit(height, "rows")
    check_limit(height * width, "cells")


def _find_formulas_and_percentages(
    data: bytes, name: str, height: int
) -> tuple[list[Place], list[Place]]:
    """Find the formulas, and the filled cells that are formatted as percentages."""
    from openpyxl import load_workbook

    formulas, percentages = [], []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, never values
        with closing(load_workbook(io.BytesIO(data), read_only=True, keep_links=False)) as book:
            sheet = book[name]
            sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
            for row, cells in enumerate(sheet.iter_rows()):
                if row >= height + HEAD_ROWS:
                    break  # formatting can run on for a million rows below the table
                for column, cell in enumerate(cells):
                    if cell.data_type == "f":
                        formulas.append((row, column))
                    if cell.data_type in "nf" and cell.value is not None and _is_percentage(cell):
                        percentages.append((row, column))
    return formulas, percentages


def _is_percentage(cell: Any) -> bool:
    """Tell whether a cell is shown times 100. A quoted or escaped % in a format is only a label."""
    style = cell.number_format or ""
    return "%" in style and "%" in re.sub(r'"[^"]*"|[\\_].', "", style)
