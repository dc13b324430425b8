"""The reader's error, and the wording that its errors and notes share."""

from collections.abc import Iterable

from ..._checks import BriefError


class TableError(BriefError, ValueError):
    """A file cannot be read without a guess; the message says where, and what settles it."""


def letter(column: int) -> str:
    """Give the spreadsheet letters of a column counted from 0."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join the first few items, and count the rest."""
    every = list(items)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(str, every[:most])) + rest
