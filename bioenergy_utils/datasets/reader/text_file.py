"""The cells of a CSV or TSV file. Libraries find its encoding and its delimiter."""

import csv
import io
import re
from itertools import islice

import numpy as np

from .grid import HEAD_ROWS, Grid, check_limit, rectangle
from .messages import TableError

_ENCODINGS = ["utf-8", "windows-1252"]  # tried in this order, unless there is a byte-order mark
DELIMITERS = [",", ";", "\t", "|"]
_ADVICE = "Pass its encoding, such as encoding='cp1250' or encoding='utf-16-le'."


def read_text_file(
    data: bytes, encoding: str | None, delimiter: str | None, notes: list[str]
) -> Grid:
    """Split a text file into cells, and record how many stood on each line."""
    text = _without_empty_end(_decode(data, encoding or _find_encoding(data, notes)))
    check_limit(text.count("\n") or text.count("\r"), "rows")
    delimiter = delimiter or _find_delimiter(text)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,  # or an unclosed quote would swallow the rows after it
    )
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise TableError(
            f"Row {len(rows) + 1} has a quotation mark that does not enclose a whole cell "
            f"({error}). Correct it, or pass delimiter= if {delimiter!r} is wrong."
        ) from None
    widths = np.fromiter(map(len, rows), int, len(rows))
    return Grid(rectangle(rows), delimiter, widths)


def _find_encoding(data: bytes, notes: list[str]) -> str:
    from bs4 import UnicodeDammit

    encoding = UnicodeDammit(data, user_encodings=_ENCODINGS).original_encoding or "utf-8"
    if encoding == "windows-1252":
        notes.append("Read the text as Windows-1252; if letters look wrong, pass encoding=.")
    elif not encoding.startswith("utf"):  # any other answer is only the library's guess
        raise TableError(f"The file is not UTF-8, UTF-16 or Windows-1252 text. {_ADVICE}")
    return encoding


def _decode(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise TableError(f"The file cannot be read as {encoding} ({error}). {_ADVICE}") from None
    if "\0" in text:
        raise TableError(f"The file is not {encoding} text: it holds null bytes. {_ADVICE}")
    return text.lstrip("\ufeff").rstrip("\x1a")  # the marks for byte order and for the file's end


def _find_delimiter(text: str) -> str:
    # csv.Sniffer fails on titles and remarks, whose lines have fewer cells than the table's.
    from clevercsv import Detector

    first_lines = "".join(islice(io.StringIO(text, newline=None), HEAD_ROWS))
    dialect = Detector().detect(first_lines, delimiters=DELIMITERS)
    if dialect is None:
        raise TableError(
            "It is unclear which character stands between the cells. Pass it, such as "
            "delimiter=',' or delimiter=';'."
        )
    return dialect.delimiter or ","  # a single column has no delimiter


def _without_empty_end(text: str) -> str:
    """Drop the lines of bare delimiters that a spreadsheet saves for formatted, empty rows."""
    last_value = len(text.rstrip("".join(DELIMITERS) + '" \r\n'))
    line_end = re.compile(r"[\r\n]|$").search(text, last_value)
    kept = text[: line_end.end()] if line_end else text
    ends_inside_quotes = kept.count('"') % 2 == 1
    return text if ends_inside_quotes else kept
