"""`read_table`, which joins the reader's steps."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from ...fuel import BASES, FUEL
from . import bases, cells, scales
from .alignment import check_delimiter, check_widths
from .attributes import FlatDict, FlatList
from .body import find_body
from .files import Source, read_grid
from .grid import HEAD_ROWS, UNCALCULATED, Grid
from .header import find_header
from .headings import join_headings
from .messages import TableError, listing
from .naming import Field, name_columns, note_names
from .ratios import read_ratios
from .vocabulary import KINDS, UNITS, find_basis, interpret, our_unit

NOT_APPLICABLE = " (not applicable)"  # ends the name of the column that marks such cells


def read_table(
    path: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    basis: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    units: Mapping[str, str] | None = None,
    ranges: str | None = None,
    decimal: str | None = None,
    header: int | Sequence[int] | None = None,
    delimiter: str | None = None,
    missing: Collection[str] = (),
    not_applicable: Collection[str] = (),
    skip: Collection[int] = (),
    keep: Collection[int] = (),
    summaries: bool = True,
    pad: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file as a table with the course's column names and units.

    No option is needed unless the file is ambiguous, and then the error names the one to pass.
    Rows are numbered from 1, as a spreadsheet shows them. The limits are 500,000 rows, 25 million
    cells and 250 MB.

    Parameters
    ----------
    path : str, Path or binary file object
        The file. Its content decides how it is read, not its extension.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0.
    encoding : str, optional
        The text encoding, if it is not UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
    basis : {"ar", "ad", "db", "daf"}, optional
        Which columns get our names: as received, air dried, dry, or dry and ash-free. If no heading
        states a basis, the fuel columns are recorded as being on this one. Values are never
        converted here; `fuel.on_basis` does that.
    columns : mapping, optional
        From a heading in the file to its new name, or to None to leave the column out.
    units : mapping, optional
        From a heading, or our name for it, to the unit of the file's numbers, such as
        ``"kcal/kg"``, ``"fraction"`` or ``"%"``.
    ranges : {"midpoint", "missing"}, optional
        How to read a cell such as ``0.5-0.6``.
    decimal : {".", ","}, optional
        The decimal mark, for cells such as ``1,234``.
    header : int, sequence of int or False, optional
        The row or rows of the header; False if there is none.
    delimiter : str, optional
        The character between the cells of a text file.
    missing : collection of str, optional
        More cell contents that mean "not reported".
    not_applicable : collection of str, optional
        Cell contents that mean that a quantity does not exist in that run, such as a steam ratio
        with no steam. They are gaps too, and a further column, "NAME (not applicable)", marks them.
    skip, keep : collection of int, optional
        Rows to leave out, and rows to keep although they look like summaries or remarks.
    summaries : bool, default True
        Look for rows such as "Mean" or "Max". With False, they are data like any other.
    pad : bool, default False
        Take a line with too few cells to lack its last ones.

    Returns
    -------
    pandas.DataFrame
        The data rows, indexed from 0. ``attrs["notes"]`` lists in sentences what was done. By
        column name, ``attrs["headings"]`` gives the file's heading, ``attrs["basis"]`` any stated
        basis, and ``attrs["formulas"]`` the index of each cell that is a workbook formula.

    Raises
    ------
    TableError
        If the file is ambiguous, damaged or too large.

    Examples
    --------
    >>> import io
    >>> text = "Biomass;Carbon (%);GCV (kJ/kg)" + chr(10) + "Straw;45,2 ± 0,3;18100"
    >>> read_table(io.BytesIO(text.encode())).to_dict("records")
    [{'sample': 'Straw', 'C': 45.2, 'HHV': 18.1}]
    """
    basis = (find_basis(basis) or basis) if basis else None  # "dry" is accepted for "db"
    for argument, value, options in (
        ("basis", basis, list(BASES)),
        ("ranges", ranges, ["midpoint", "missing"]),
        ("decimal", decimal, [".", ","]),
    ):
        if value is not None and value not in options:
            raise TableError(f"{argument}={value!r} is not one of {options}.")

    if delimiter is not None and len(delimiter) != 1:
        raise TableError(f"delimiter={delimiter!r} is not one character.")

    notes: list[str] = []
    grid = read_grid(path, sheet, encoding, delimiter, notes)
    header_rows = _header_rows(grid, header)
    skipped, kept = _from_zero(grid, skip, "skip"), _from_zero(grid, keep, "keep")
    body = find_body(grid, header_rows, skipped, kept, summaries, notes)
    if delimiter is None:
        check_delimiter(grid, header_rows, body)
    headings = [
        heading
        for heading in join_headings(grid, header_rows)
        if heading.text or any(map(cells.as_text, grid.cells[body, heading.position]))
    ]
    of_rows = None
    for heading in headings:
        if heading.label not in (columns or {}) and bases.is_basis_column(grid, heading, body):
            body, of_rows = bases.rows_on_basis(grid, heading, body, basis, notes)
    data = grid.cells[body]
    found = [cells.Column(h.label, h.position, body, data[:, h.position]) for h in headings]
    fields = name_columns(headings, found, columns or {}, units or {}, basis, notes)
    bases.record_bases(fields, of_rows, basis, _remarks(grid, [*header_rows, *body]))
    note_names(fields, notes)
    absent = _words(missing) | _words(not_applicable)
    marks, marks_are_shown = cells.file_marks(_value_columns(fields), grid.delimiter)
    rules = cells.Rules(decimal, ranges, absent, marks, marks_are_shown)
    ratios = _read_ratio_fields(fields, rules, notes)
    numeric = [
        f.column.position + 1
        for f in fields
        if f.kind in UNITS or f.column.is_numeric or f.label in ratios
    ]
    cells_needed = 0 if pad else max(numeric, default=0)  # a line must reach the last number
    check_widths(grid, header_rows, body, cells_needed, notes)
    if not numeric:
        raise TableError(
            f"No column holds numbers; the headings are {listing(repr(h.label) for h in headings)}."
            " If they were mistaken, pass header= or delimiter=."
        )

    values = _read_fields([f for f in fields if f.label not in ratios], rules, notes)
    table = _assemble(grid, fields, values | ratios, notes)
    if words := _words(not_applicable):
        _mark_not_applicable(table, fields, words)
    return table


def read_headings(
    path: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: int | Sequence[int] | None = None,
) -> list[str]:
    """List a file's headings, as ``columns=`` expects them. The options are `read_table`'s."""
    grid = read_grid(path, sheet, encoding, delimiter, [])
    return [heading.label for heading in join_headings(grid, _header_rows(grid, header))]


def _words(words: Collection[str]) -> frozenset[str]:
    return frozenset(map(str, [words] if isinstance(words, str) else words))


def _value_columns(fields: list[Field]) -> list[cells.Column]:
    return [field.column for field in fields if field.name != "sample"]


def _mark_not_applicable(table: pd.DataFrame, fields: list[Field], words: frozenset[str]) -> None:
    for name, field in zip(list(table), fields, strict=True):
        marked = np.array([cells.as_text(cell) in words for cell in field.column.cells])
        if marked.any() and pd.api.types.is_numeric_dtype(table[name]):
            table[name + NOT_APPLICABLE] = marked.astype(int)
        elif marked.any():
            table.loc[marked, name] = NOT_APPLICABLE.strip()


def _from_zero(grid: Grid, rows: int | Collection[int], argument: str) -> set[int]:
    numbers = set(rows) if isinstance(rows, Collection) else {rows}
    if not all(1 <= row <= len(grid.cells) for row in numbers):
        raise TableError(
            f"{argument}={rows} is outside the file's rows, which are numbered from 1 to "
            f"{len(grid.cells)} as in a spreadsheet."
        )
    return {int(row) - 1 for row in numbers}


def _header_rows(grid: Grid, header: int | Sequence[int] | None) -> list[int]:
    if not any(map(cells.as_text, grid.cells.flat)):
        raise TableError("The file is empty.")
    if header is not None:
        return [] if header is False else sorted(_from_zero(grid, header, "header"))
    if not (rows := find_header(grid)):
        raise TableError(
            "No row of column names stands above the numbers. Pass its row, such as header=1, or "
            "header=False if there is none, or delimiter= if the cells were split wrongly."
        )
    return rows


def _remarks(grid: Grid, table_rows: list[int]) -> list[str]:
    """Give the text of the first rows that are neither header nor data."""
    outside = np.setdiff1d(np.arange(len(grid.cells)), table_rows)[: 2 * HEAD_ROWS]
    return [" ".join(map(cells.as_text, row)) for row in grid.cells[outside]]


def _read_ratio_fields(
    fields: list[Field], rules: cells.Rules, notes: list[str]
) -> dict[str, np.ndarray]:
    unitless = [field for field in fields if field.kind in ("any", "ratio")]
    found = {field.label: read_ratios(field.column, rules, notes) for field in unitless}
    return {label: values for label, values in found.items() if values is not None}


def _read_fields(
    fields: list[Field], rules: cells.Rules, notes: list[str]
) -> dict[str, np.ndarray | pd.Series]:
    values: dict[str, np.ndarray | pd.Series] = {}
    measured = []
    for field in fields:
        column = field.column
        if UNCALCULATED in column.typed:
            place = column.name_cell(int(np.argmax(column.cells == UNCALCULATED)))
            raise TableError(
                f"{place} is a formula whose value was never stored. Open and save the workbook in "
                f"a spreadsheet, or pass columns={{{field.label!r}: None}} to leave the column out."
            )
        if field.kind in UNITS:
            unit = field.unit or our_unit(field.name)
            suffixes = {unit} | ({"%"} & set(UNITS[field.kind]))
            try:
                numbers = cells.read_numbers(column, rules, suffixes, notes, below_1000=unit == "%")
            except cells.NotANumberError as error:
                raise error.with_others(_value_columns(fields), rules) from None
            measured.append(scales.Measured(field, *numbers))
        elif field.name == "sample":
            values[field.label] = cells.read_text(column, rules, is_name=True)
        else:
            values[field.label] = _read_unknown(column, rules, notes)
    scales.check_fractions(measured)
    return values | {each.field.label: scales.convert(each, notes) for each in measured}


def _read_unknown(
    column: cells.Column, rules: cells.Rules, notes: list[str]
) -> np.ndarray | pd.Series:
    """Read numbers if every cell is one, but not codes such as 007 or labels such as 1-2."""
    distinct = column.distinct[1]
    stated = [cell for cell in distinct[:200] if cells.as_text(cell) not in rules.missing]
    if cells.mostly_numbers(stated) and not _holds_codes(column):
        try:
            numbers = cells.read_numbers(column, rules, {"%"}, notes)[0]
        except cells.NotANumberError as error:
            notes.append(f"{error.place}, so the column was kept as text.")
        else:
            is_whole = ((numbers == np.round(numbers)) & (np.abs(numbers) < 1e15)).all()
            return numbers.astype(np.int64) if is_whole else numbers
    elif len({interpret(cells.as_text(cell)).name for cell in distinct[:20]} & set(FUEL)) > 3:
        notes.append(
            f"Column {column.label!r} lists quantities, so the table may lie on its side. "
            "Transpose it to have one sample in each row."
        )
    return cells.read_text(column, rules, is_name=False)


def _holds_codes(column: cells.Column) -> bool:
    """Tell whether any cell would lose digits as a number, or all are labels such as 1-2."""
    if re.search(r"^(?:0\d+|\d{16,})$", column.typed, re.M):
        return True
    filled = (cells.as_text(cell) for cell in column.distinct[1] if cell != "")
    return bool(column.typed.strip()) and all(re.fullmatch(r"\d+-\d+", text) for text in filled)


def _assemble(
    grid: Grid, fields: list[Field], values: dict[str, np.ndarray | pd.Series], notes: list[str]
) -> pd.DataFrame:
    # A column that was denied one of our names must not get it back through its heading.
    given = {field.name for field in fields} | set(KINDS)
    named = {}
    for field in fields:
        heading = f"{field.label} (in file)" if field.label in given else field.label
        named[field.name or heading] = field
    formulas = {} if grid.formulas is None else _note_formulas(grid.formulas, named, notes)
    table = pd.DataFrame({name: values[field.label] for name, field in named.items()})
    table.attrs = {
        "notes": FlatList(notes),
        "headings": FlatDict({name: field.label for name, field in named.items()}),
        "basis": FlatDict({name: f.basis for name, f in named.items() if f.is_fuel and f.basis}),
        "formulas": formulas,
    }
    return table


def _note_formulas(
    is_formula: np.ndarray, named: dict[str, Field], notes: list[str]
) -> dict[str, FlatList]:
    """Note each column that has formulas, and give the index of its rows that do."""
    formulas = {}
    for name, field in named.items():
        rows = field.column.rows
        index = np.flatnonzero(is_formula[rows, field.column.position])
        if len(index):
            formulas[name] = FlatList(index.tolist())
            notes.append(
                f"{len(index):,} of the {len(rows):,} cells of {name!r} are formulas, not "
                f"typed values: rows {listing(rows[index] + 1, 5)}."
            )
    return formulas
