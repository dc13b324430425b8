"""Which rows below the header hold data."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from .cells import as_text, is_missing, is_number
from .grid import Grid
from .messages import TableError, listing
from .rows import Row, as_row, count_names, count_numbers, filled

_SUMMARY = re.compile(
    r"(?:(?:grand|overall) )?(?:means?|averages?|avg|median|totals?|sum|m(?:in|ax)(?:imum)?"
    r"|mittelwert|durchschnitt|summe|standardabweichung|moyenne|[ée]cart.type|promedio"
    r"|st(?:andard|d)?\.? ?dev(?:iation)?)(?: values?| of .*| ?(?:±|\+/-) ?sd| ?\(.*\))?[.: ]*",
    re.I,
)
# Also names of samples (SD is sawdust), so these count only below a row that surely is a summary.
_SHORT_SUMMARY = re.compile(r"(?:s\.?d|std|sem?|rsd|cv|n|count|range)[.: ]*", re.I)
_REMARK = re.compile(r"[*†‡`]|#(?!\w)|(?:notes?|sources?)\b|[a-d]\)? [A-Za-z]{2}|\S+ ?[:=] ", re.I)

# Two of the reasons for skipping a row, as the notes give them.
_IS_EMPTY = "empty"
_IS_SUMMARY = "a summary of other rows"


def find_body(
    grid: Grid,
    header: Sequence[int],
    skip: Collection[int],
    keep: Collection[int],
    summaries: bool,
    notes: list[str],
) -> np.ndarray:
    """Give the data rows, counted from 0 like `skip` and `keep`, and note every other row."""
    cells = grid.cells
    start = max(header, default=-1) + 1
    doubtful = [i for i in _doubtful_rows(cells, header, start) if i not in skip and i not in keep]
    _note_header(cells, header, start, notes)
    skipped = dict.fromkeys(skip, "named in skip=")
    skipped |= _reasons_to_skip(cells, header, start, doubtful, summaries, notes)

    is_data = np.arange(len(cells)) >= start
    is_data[list(skipped)] = False
    body = np.flatnonzero(is_data)
    if not len(body):
        raise TableError(
            "The file has no rows of data below its header. Check header=, keep= and delimiter=."
        )
    if inner := [i + 1 for i, why in skipped.items() if why == _IS_SUMMARY and i < body[-1]]:
        raise TableError(
            f"Row {inner[0]}, {_first_text(cells[inner[0] - 1])!r}, looks like a summary but has "
            f"data below it. Pass skip={inner} to leave such rows out, or keep={inner} if they are "
            "samples."
        )
    _note_skipped(cells, skipped, body[-1], notes)
    return body


def _doubtful_rows(cells: np.ndarray, header: Sequence[int], start: int) -> list[int]:
    """Find the few rows that may not be data by their first cells, so that long files are quick."""
    is_filled = cells != ""
    firsts = cells[np.arange(len(cells)), is_filled.argmax(axis=1)].tolist()
    header_firsts = {as_text(firsts[i]).lower() for i in header}
    odd = {first for first in set(firsts) if _is_odd_first_cell(first, header_firsts)}
    starts_oddly = np.array([first in odd for first in firsts])
    is_doubtful = starts_oddly | (is_filled.sum(axis=1) < 2)
    return (np.flatnonzero(is_doubtful[start:]) + start).tolist()


def _is_odd_first_cell(cell: str | float, header_firsts: set[str]) -> bool:
    if not isinstance(cell, str):
        return False
    text = cell.strip()
    if not text or text.lower() in header_firsts:
        return True
    return bool(_SUMMARY.fullmatch(text) or _SHORT_SUMMARY.fullmatch(text) or _REMARK.match(text))


def _reasons_to_skip(
    cells: np.ndarray,
    header: Sequence[int],
    start: int,
    doubtful: list[int],
    summaries: bool,
    notes: list[str],
) -> dict[int, str]:
    """Judge each doubtful row by the first rule that applies. A row that none skips is data."""
    header_rows = [_in_lower_case(as_row(cells[i])) for i in header]
    has_sample_names = _first_column_is_text(cells[start:])
    reasons: dict[int, str] = {}
    for i in doubtful:
        row = as_row(cells[i]) if (cells[i] != "").any() else []
        first, *rest = filled(row) or [""]
        if not first:
            reasons[i] = _IS_EMPTY
        elif _in_lower_case(row) in header_rows:
            reasons[i] = "the header again"
        elif rest and not summaries:
            continue
        elif _is_summary(first, follows_summary=reasons.get(i - 1) == _IS_SUMMARY):
            reasons[i] = _IS_SUMMARY
        elif _SHORT_SUMMARY.fullmatch(first):
            notes.append(f"Kept row {i + 1}, {first!r}, as a sample; if not, pass skip=[{i + 1}].")
        elif header and _is_another_header(row):
            raise TableError(
                f"Row {i + 1} looks like the header of a second table, with other columns. Save "
                f"each table apart, or pass skip=range({i + 1}, {len(cells) + 1}) for the first or "
                f"header={i + 1} for the second."
            )
        elif _is_remark(row, has_sample_names):
            reasons[i] = "a remark with no numbers"
    return reasons


def _in_lower_case(row: Row) -> Row:
    return [text.lower() for text in row]


def _first_column_is_text(cells: np.ndarray) -> bool:
    first_column = (cells != "").any(axis=0).argmax()
    return not any(map(is_number, cells[:3, first_column]))


def _is_summary(first: str, follows_summary: bool) -> bool:
    return bool(_SUMMARY.fullmatch(first) or (follows_summary and _SHORT_SUMMARY.fullmatch(first)))


def _is_another_header(row: Row) -> bool:
    return count_names(row) > 2 and not count_numbers(row)


def _is_remark(row: Row, has_sample_names: bool) -> bool:
    """Tell a footnote or a sentence from a sample with no measurements, which stays."""
    texts = filled(row)
    if len(row) == 1 or any(is_number(text) or is_missing(text) for text in texts):
        return False
    may_be_a_name = has_sample_names and len(texts[0].split()) <= 4
    return bool(_REMARK.match(texts[0])) or (len(texts) == 1 and not may_be_a_name)


def _first_text(cells: np.ndarray) -> str:
    return next((as_text(cell) for cell in cells if cell != ""), "")


def _note_header(cells: np.ndarray, header: Sequence[int], start: int, notes: list[str]) -> None:
    above = {i: " ".join(filled(as_row(cells[i]))) for i in range(start) if i not in header}
    if titles := [f"{i + 1} ({title[:80]!r})" for i, title in above.items() if title]:
        notes.append(_skipped_sentence(titles, "above the header"))
    if len(header) > 1:
        notes.append(f"Read rows {listing(i + 1 for i in header)} together as the header.")


def _note_skipped(cells: np.ndarray, skipped: dict[int, str], last: int, notes: list[str]) -> None:
    for why in dict.fromkeys(skipped.values()):
        rows = sorted(i for i in skipped if skipped[i] == why)
        if why == _IS_EMPTY:
            named = [str(i + 1) for i in rows if i < last]  # those below the table need no note
        else:
            named = [f"{i + 1} ({_first_text(cells[i])[:40]!r})" for i in rows]
        if named:
            notes.append(_skipped_sentence(named, why))


def _skipped_sentence(rows: list[str], why: str) -> str:
    return f"Skipped {'rows' if len(rows) > 1 else 'row'} {listing(rows)}: {why}."
