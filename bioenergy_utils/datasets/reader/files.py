"""Opening a file, and telling from its first bytes what kind of file it is."""

import io
import os
from pathlib import Path
from typing import IO

from .grid import LIMITS, Grid, check_limit
from .messages import TableError
from .text_file import read_text_file
from .workbook import read_workbook

Source = str | os.PathLike[str] | IO[bytes]

_ZIP_ARCHIVE = b"PK\x03\x04"  # an .xlsx workbook is one
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as .xlsx or CSV",
    b"%PDF": "a PDF. Copy its table into a spreadsheet, and save that as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"\x89PNG": "a PNG picture. Type its table into a spreadsheet, and save that as .xlsx or CSV",
    b"\xff\xd8\xff": "a JPEG picture. Type its table into a spreadsheet, and save that as .xlsx",
}


def read_grid(
    source: Source,
    sheet: str | int | None,
    encoding: str | None,
    delimiter: str | None,
    notes: list[str],
) -> Grid:
    """Read the cells of a text file, or of one sheet of a workbook."""
    data = _read_bytes(source)
    if not data:
        raise TableError("The file is empty.")
    if data.startswith(_ZIP_ARCHIVE):
        return read_workbook(data, sheet, notes)
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise TableError(f"The file is {what}.")
    if sheet is not None:
        raise TableError(f"The file is text and has no sheets. Leave out sheet={sheet!r}.")
    return read_text_file(data, encoding, delimiter, notes)


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        check_limit(path.stat().st_size, "bytes")
        return path.read_bytes()
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise TypeError("Give a path or a binary file; wrap an upload's content in io.BytesIO.")
    if source.seekable():
        source.seek(0)  # an upload is read again once an ambiguity is settled
    data = source.read(LIMITS["bytes"] + 1)
    check_limit(len(data), "bytes")
    return data
