"""From the cells of one column to numbers or text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .grid import UNCALCULATED
from .messages import TableError, letter, listing
from .vocabulary import as_unit

_MISSING = re.compile(
    r"[-–—−]*|[?/.…]|n[./ ]?[adrm]\.?|nan|null|missing|not (?:de(?:tect|termin)|measur|report)ed"
    r"|not available|<? ?(?:b\.?d\.?l\.?|lo[dq]|dl)|traces?"
    r"|#(?:n/a|nv|div/0!|value!|ref!|num!|name\?|null!)",
    re.I,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # East Asian keyboards
_GAP = "[ \u00a0\u202f\u2009'’]"  # between thousands
_NUMBER = (
    rf"[-+−–]?(?:[1-9]\d{{0,2}}(?:{_GAP}\d{{3}})+(?:[.,]\d+)?"
    r"|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"
    r"|\d+\. \d+|\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
)
_CELL = re.compile(
    rf"'?(?P<below>[<≤]=?\s*)?(?P<value>{_NUMBER})"
    rf"(?:\s*%?\s*(?P<error>±|\+/?[-−])\s*{_NUMBER}(?: ?[a-f]{{1,3}})?"
    rf"|\s*(?:[-–—~]|to)\s*(?P<upper>{_NUMBER}))?"
    r"(?P<mark>[*†‡ᵃᵇᶜᵈᵉ]+)?\s*(?P<unit>(?:[%°]|[^\W\d]).*)?"
)
# 1,234 and 1.234 are each a thousand in some countries and about one in others.
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# A mark is surely decimal where it cannot mark thousands: 45,2 or 0,123 or 1234,567 or 1.234,5.
_SHOWS_DECIMAL = {
    mark: re.compile(
        rf"[{mark}](?:\d\d?|\d{{4,}})(?![\d%])|(?<!\d)0[{mark}]\d|\d{{4}}[{mark}]\d"
        rf"|[{other}]\d{{3}}[.,]\d"
    )
    for mark, other in (".,", ",.")
}


def as_text(cell: str | float) -> str:
    """Give a cell as it is shown: a workbook's 12.0 is "12"."""
    return (
        cell.replace("\u00a0", " ").strip(" \t\r\n\u200b\u202f\u3000")
        if isinstance(cell, str)
        else f"{cell:.15g}"
    )


def is_missing(text: str) -> bool:
    """Tell whether text is one of the usual ways to say that there is no value."""
    return bool(_MISSING.fullmatch(text))


def is_number(cell: str | float) -> bool:
    """Tell whether a cell holds a measurement in any of the forms that we read."""
    if not isinstance(cell, str) or cell == UNCALCULATED:
        return True
    match = _CELL.fullmatch(cell.strip())
    return bool(match and (not match["unit"] or as_unit(match["unit"])))


def mostly_numbers(cells: Iterable[str | float]) -> bool:
    """Tell whether numbers are at least as common as words."""
    filled = [cell for cell in cells if not is_missing(as_text(cell))]
    return 2 * sum(map(is_number, filled)) >= len(filled)


@dataclass
class Column:
    """The cells of one column, with what is needed to point at any of them."""

    label: str
    position: int
    rows: np.ndarray
    cells: np.ndarray

    def name_cell(self, index: int) -> str:
        """Name a cell, to begin a message."""
        return f"Cell {letter(self.position)}{self.rows[index] + 1} of column {self.label!r}"

    def point_at(self, index: int) -> str:
        """Name a cell and its content, to begin a message."""
        return f"{self.name_cell(index)} holds {as_text(self.cells[index])!r}"

    @cached_property
    def distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's place among the distinct cells, and those cells."""
        return pd.factorize(self.cells)

    @cached_property
    def typed(self) -> str:
        """The distinct cells that are stored as text, one on each line."""
        return "\n".join([cell for cell in self.distinct[1].tolist() if isinstance(cell, str)])

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers are at least as common as words, judged on the first distinct cells."""
        return mostly_numbers(self.distinct[1][:200])

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell shows to be decimal, as 45,2 does and 1,234 does not."""
        present = [mark for mark in ".," if mark in self.typed]
        return {mark for mark in present if _SHOWS_DECIMAL[mark].search(self.typed)}


@dataclass(frozen=True)
class Rules:
    """The caller's choices about cells, and the decimal marks that the file itself suggests."""

    decimal: str | None
    ranges: str | None
    missing: frozenset[str]
    file_marks: set[str]
    marks_are_shown: bool  # by some cell, and not merely assumed

    def is_gap(self, text: str) -> bool:
        """Tell whether text means "no value", in the caller's words or in the usual ones."""
        return text in self.missing or is_missing(text)


def file_marks(columns: list[Column], delimiter: str | None) -> tuple[set[str], bool]:
    """Find the decimal marks that the numeric columns use, and whether a cell shows them."""
    numeric = [column for column in columns if column.is_numeric]
    marks = set().union(*(column.decimal_marks for column in numeric))
    # With no sign of a country that writes decimal commas, 19.949 is what it seems.
    if not marks and delimiter != ";" and not any("," in column.typed for column in numeric):
        return {"."}, False
    return marks, bool(marks)


def read_text(column: Column, rules: Rules, is_name: bool) -> pd.Series:
    """Read a column as text. A sample may be called "NA" or "-"; a category is then missing."""
    codes, distinct = column.distinct

    def is_gap(text: str) -> bool:
        if is_name and not text.startswith("#"):  # an error such as #N/A is never a name
            return not text or text in rules.missing
        return rules.is_gap(text)

    texts = [None if is_gap(text) else text for text in map(as_text, distinct.tolist())]
    return pd.Series(np.array(texts, dtype=object)[codes], dtype="str")


class _UnreadableError(Exception):
    """A cell is not a number; the message says why, and what to do."""


class NotANumberError(TableError):
    """A column holds words, which is a fault only if it is one of our quantities.

    ``words`` lists the words among the numbers, so that all can be settled at once.
    """

    def __init__(
        self, column: Column, index: int, rules: Rules, others: Iterable[str] = ()
    ) -> None:
        self._cell, self.place = (column, index), column.point_at(index)
        self.words = list(dict.fromkeys([as_text(column.cells[index]), *others]))
        words = [*sorted(rules.missing), *self.words]
        super().__init__(
            f"{self.place}, which is not a number in the column's unit. Correct it, or pass "
            f"missing={words} to leave it empty, or skip=[{column.rows[index] + 1}] to leave the "
            "row out."
        )

    def with_others(self, columns: list[Column], rules: Rules) -> "NotANumberError":
        """Add the first few words from the table's other columns of numbers."""
        texts = (as_text(cell) for c in columns if c.is_numeric for cell in c.distinct[1][:2000])
        words = [text for text in texts if not is_number(text) and not rules.is_gap(text)]
        return NotANumberError(*self._cell, rules, list(dict.fromkeys(words))[:12])


def _to_float(text: str, decimal: str | None, is_percent: bool, applied: list[str]) -> float:
    """Convert one number, and add to `applied` each rule that this needed."""
    if ". " in text:
        applied.append("closed the space after a decimal point")
    text = re.sub(_GAP, "", text).replace("−", "-").replace("–", "-")
    marks = re.findall("[.,]", text)
    if _EITHER.fullmatch(text) and not is_percent:
        if decimal is None:
            raise _UnreadableError(
                f"where {marks[0]!r} may mark decimals or thousands. Pass decimal='.' or "
                "decimal=',' to say which is the decimal mark."
            )
    elif marks:  # the last mark is the decimal one, unless it is repeated, as in 1,234,567
        decimal = marks[-1] if marks.count(marks[-1]) == 1 else ""
    for thousands in set(marks) - {decimal}:
        applied.append(f"took {thousands!r} to separate thousands")
        text = text.replace(thousands, "")
    return float(text.replace(",", "."))


def _evaluate(cell: re.Match[str], decimal: str | None, rules: Rules, applied: list[str]) -> float:
    """Give the one value that a cell stands for, and add to `applied` each rule that was used."""
    is_percent = cell["unit"] == "%"
    value = _to_float(cell["value"], decimal, is_percent, applied)
    if cell["upper"]:
        if rules.ranges is None:
            raise _UnreadableError("a range. Pass ranges='midpoint' or ranges='missing'.")
        is_midpoint = rules.ranges == "midpoint"
        applied.append("read a range as its midpoint" if is_midpoint else "read a range as missing")
        upper = _to_float(cell["upper"], decimal, is_percent, applied)
        value = (value + upper) / 2 if is_midpoint else np.nan
    if cell["below"]:
        applied.append("read a value below a limit as half that limit")
        value /= 2
    if cell["error"]:
        applied.append("kept the value and dropped the uncertainty after ±")
    if cell["mark"]:
        applied.append("dropped a footnote mark")
    if is_percent:
        applied.append("read a cell shown with % as that percentage")
    return value


def _read_plain(column: Column, decimal: str | None) -> np.ndarray:
    """Convert at once the distinct cells that are plain numbers, and leave NaN for the rest."""
    cells = column.distinct[1]
    if decimal != "." and ("." in column.typed or "," in column.typed):
        # A point that is not the decimal mark becomes "?", so that its cell does not pass as plain.
        comma = "." if decimal == "," else ","
        swapped = [
            c.replace(".", "?").replace(",", comma) if isinstance(c, str) else c for c in cells
        ]
        cells = np.array(swapped, dtype=object)
    values = np.full(len(cells), np.nan)
    is_plain = np.isfinite(pd.to_numeric(cells, errors="coerce").astype(float))
    with suppress(ValueError):
        values[is_plain] = cells[is_plain].astype(float)  # to_numeric can miss the last digit
    return values


def _may_be_thousands(column: Column, mark: str, rules: Rules) -> bool:
    """Tell whether a column speaks against the file's decimal mark, as 600, 900 and 1.200 do."""
    texts = column.typed.split()
    marked = [text for text in texts if mark in text]
    if not marked or not all(map(_EITHER.fullmatch, marked)):
        return False
    whole = [float(text) for text in texts if text.isdecimal()]
    whole += [cell for cell in column.distinct[1].tolist() if not isinstance(cell, str)]
    if not (whole := [value for value in whole if value > 0]):
        return not rules.marks_are_shown and all(text.endswith("00") for text in marked)
    # Whatever writes 900 without decimals would not write 1.2 with two more zeros.
    largest = max(abs(float(text.replace(",", "."))) for text in marked)
    padded = all(text.endswith("0") for text in marked) and max(whole) >= 100
    return padded or 10 * largest <= min(whole)


def _decimal_mark(column: Column, rules: Rules, below_1000: bool) -> str | None:
    """Give the caller's mark, or else the column's, or else the file's. None if it is in doubt."""
    if rules.decimal:
        return rules.decimal
    marks = column.decimal_marks or rules.file_marks
    if len(marks) != 1:
        return None
    (mark,) = marks
    if below_1000:  # a stray 5,125 among percentages with points is not five thousand
        other_mark = "," if mark == "." else "."
        return None if other_mark in column.typed else mark
    if not column.decimal_marks and _may_be_thousands(column, mark, rules):
        return None
    return mark


def read_numbers(
    column: Column, rules: Rules, units: set[str], notes: list[str], below_1000: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Give a column's values, and which were shown with %. A cell may end in one of `units`."""
    codes, distinct = column.distinct
    decimal = _decimal_mark(column, rules, below_1000)
    is_percent = np.zeros(len(distinct), dtype=bool)
    values = _read_plain(column, decimal)
    if rules.missing:
        values[[as_text(cell) in rules.missing for cell in distinct]] = np.nan
    found: dict[int, re.Match[str]] = {}
    rules_used: dict[str, list[int]] = defaultdict(list)
    for k in np.flatnonzero(np.isnan(values)).tolist():
        shown = as_text(distinct[k])
        text = shown.translate(_FULL_WIDTH)
        if not text:
            continue
        if shown in rules.missing or is_missing(text):
            rules_used["read as missing"].append(k)
        elif (match := _CELL.fullmatch(text)) and (
            not match["unit"] or as_unit(match["unit"]) in units
        ):
            found[k] = match
        else:
            raise NotANumberError(column, int(np.argmax(codes == k)), rules)
    for k, match in found.items():
        applied: list[str] = []
        try:
            values[k] = _evaluate(match, decimal, rules, applied)
        except _UnreadableError as why:
            raise TableError(f"{column.point_at(int(np.argmax(codes == k)))}, {why}") from None
        is_percent[k] = match["unit"] == "%"
        for rule in dict.fromkeys(applied):
            rules_used[rule].append(k)
    counts = np.bincount(codes)
    for rule, used in rules_used.items():
        count = counts[used].sum()
        how_many = "1 cell" if count == 1 else f"{count:,} cells"
        examples = listing(repr(as_text(distinct[k])) for k in used[:3])
        notes.append(f"In {column.label!r}, {rule}: {how_many}, such as {examples}.")
    return values[codes], is_percent[codes]
