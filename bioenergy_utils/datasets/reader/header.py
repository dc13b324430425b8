"""Which rows of a grid are its header.

The main row is the one above the data that names most of our quantities. Rows of group headings
directly above it, and rows of units or sub-headings below it, belong to the header too.
"""

import re

from .cells import is_missing, is_number
from .grid import HEAD_ROWS, Grid
from .rows import NO_UNIT, Row, as_row, count_names, count_numbers, filled, is_units_row
from .vocabulary import interpret, is_char

_GROUP = re.compile(r"analys[ie]s|ultimate|proximate|composition|feed|condition|yield", re.I)


def find_header(grid: Grid) -> list[int]:
    """Give the header's rows, counted from 0; none if the numbers start without one."""
    rows = {i: row for i, row in enumerate(map(as_row, grid.cells[:HEAD_ROWS])) if any(row)}
    candidates = _candidates(rows)
    if not candidates:
        return []
    main = max(candidates, key=lambda i: _merit(rows[i]))

    top = main
    while top - 1 in rows and _is_group_row(rows[top - 1], below=rows[top]):
        top -= 1
    header = list(range(top, main + 1))

    below = [i for i in rows if i > main]
    has_numbers = [any(is_number(rows[i][j]) for i in below) for j in range(grid.cells.shape[1])]
    for i in below:
        if not _continues_header(rows[i], has_numbers):
            break
        header.append(i)
    return header


def rate_sheet(grid: Grid) -> int:
    """Rate a sheet: 2 for a table with a quantity of ours, 1 for any table, otherwise 0."""
    header = find_header(grid)
    if not header or not any(map(is_number, grid.cells[header[-1] + 1 :].ravel())):
        return 0
    names = {interpret(text).name for i in header for text in as_row(grid.cells[i])}
    return 2 if names - {None, "sample"} else 1


def _candidates(rows: dict[int, Row]) -> list[int]:
    """List the rows that may be the main row, from the top until the data begin."""
    width = max((len(filled(row)) for row in rows.values()), default=0)
    found: list[int] = []
    for i, row in rows.items():
        previous = rows[found[-1]] if found else None
        if _begins_data(row, previous, width):
            break
        if _may_be_header(row, width):
            found.append(i)
    return found


def _looks_like_title(row: Row, width: int) -> bool:
    """Tell whether a row is too short for the table, or starts like "Date:" or "# Export"."""
    texts = filled(row)
    is_short = len(texts) < min(width, 3)
    return is_short or texts[0].endswith(":") or texts[0].startswith("#")


def _has_names_beside_numbers(row: Row) -> bool:
    """Tell a header with numbers, such as "Sample, 300, 400", from a line such as "Ash, 5, dry"."""
    names_needed = 2 if count_numbers(row) == 1 else 1
    return count_names(row) >= names_needed


def _begins_data(row: Row, candidate: Row | None, width: int) -> bool:
    """Tell whether a row is the first sample, given the last candidate for the header above it."""
    if not count_numbers(row):
        return False
    if _looks_like_title(row, width):  # below a sure header, it is a sample with many gaps
        return candidate is not None and count_names(candidate) > 1
    if candidate is not None:
        return True
    return count_numbers(row) > 1 and not _has_names_beside_numbers(row)


def _may_be_header(row: Row, width: int) -> bool:
    if _looks_like_title(row, width):  # or is a header with most of its cells empty
        return not count_numbers(row) and len(filled(row)) > 1 and count_names(row) > 0
    return not count_numbers(row) or _has_names_beside_numbers(row)


def _merit(row: Row) -> tuple[bool, int, int]:
    """Rank a candidate: any row before a units row, then by our names, then by filled cells."""
    return not is_units_row(row), count_names(row), len(filled(row))


def _is_group_row(row: Row, below: Row) -> bool:
    """Tell a row that names groups of columns from a title, which starts at the left edge."""
    pairs = list(zip(row, below, strict=True))
    edge = next(j for j, pair in enumerate(pairs) if any(pair))
    first, rest = row[edge], row[edge + 1 :]
    if count_numbers(row) or first.endswith(":") or not any(rest):
        return False
    # A group heading at the edge is merged with the cell below it or beside it. A title is not.
    spans_down, spans_right = below[edge] in ("", first), rest[0] in ("", first)
    if first and not spans_down and not spans_right:
        return count_names(row) > 1
    return any(_is_group_heading(upper, lower) for upper, lower in pairs if upper)


def _is_group_heading(text: str, below: str) -> bool:
    spans_down = below in ("", text)
    return spans_down or bool(_GROUP.search(text) or is_char(text) or interpret(text).name)


def _continues_header(row: Row, has_numbers: list[bool]) -> bool:
    """Tell units or sub-headings, which stand over numbers, from a first sample with gaps."""
    if all(map(NO_UNIT.fullmatch, filled(row))):
        return True
    words = {j: text for j, text in enumerate(row) if not is_missing(text)}
    over_numbers = [text for j, text in words.items() if has_numbers[j]]
    if not over_numbers or count_numbers(row):
        return False
    are_units_or_names = is_units_row(over_numbers) or count_names(over_numbers) > 1
    names_no_sample = not row[0] and len(over_numbers) == len(words)
    return are_units_or_names or names_no_sample
