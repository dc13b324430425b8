"""Columns of ratios, such as an alcohol to oil ratio of 6:1."""

import re
from collections.abc import Collection

import numpy as np

from .cells import Column, Rules, as_text

_SIGN = re.compile("[:：/]")
_PART = r"\d+(?:[.,]\d+)?"
_RATIO = re.compile(rf"(?P<first>{_PART})(?: ?[:：/] ?(?P<second>{_PART}))?")
# A spreadsheet takes 6:1 for a time of day, and 30:1 for a duration.
_TURNED_INTO_TIME = re.compile(r"(?:(?P<days>\d+) days?, )?(?P<hours>\d+):(?P<minutes>\d\d):00")
_HEADING = re.compile(r"ratio|molar|\w ?[:/] ?\w|\w[ _-]to[ _-]\w", re.I)
_CLOCK = re.compile(r"time|date|duration|month|\bhh?:mm|\bmm:ss|min:s|h:min", re.I)


def read_ratios(column: Column, rules: Rules, notes: list[str]) -> np.ndarray | None:
    """Read a:b as a divided by b. Give None for any other column, such as one of times."""
    if not _SIGN.search(column.typed) or _CLOCK.search(column.label):
        return None
    codes, distinct = column.distinct
    texts = [as_text(cell) for cell in distinct]
    pairs = {text: _parts(text) for text in texts if not rules.is_gap(text)}
    found = [pair for pair in pairs.values() if pair]
    if len(found) < len(pairs) or not any(_SIGN.search(text) for text in pairs):
        return None
    if not (_HEADING.search(column.label) or _has_one_on_a_side(pairs)):
        return None
    if any(second == 0 for _, second in found):
        notes.append(
            f"{column.label!r} holds a ratio to zero, so it was kept as text. To use it as a "
            "number, give the share of one part."
        )
        return None
    values = {text: pair[0] / pair[1] for text, pair in pairs.items() if pair}
    example = next(text for text in values if _SIGN.search(text))
    notes.append(f"In {column.label!r}, read ratios as numbers: {example} is {values[example]:g}.")
    return np.array([values.get(text, np.nan) for text in texts])[codes]


def _has_one_on_a_side(texts: Collection[str]) -> bool:
    """Tell 6:1 and 1:6 from times such as 6:10. A ratio of 1:12 needs one like 1:6 beside it."""
    if all(re.search(r"[:：] ?1$|^1 ?[:：] ?\d$", text) for text in texts):
        return True
    all_start_with_one = all(re.match("1 ?[:：] ?[1-9]", text) for text in texts)
    return all_start_with_one and any(re.fullmatch(r"1\D+\d", text) for text in texts)


def _parts(text: str) -> tuple[float, float] | None:
    if clock := _TURNED_INTO_TIME.fullmatch(text):
        return 24 * int(clock["days"] or 0) + int(clock["hours"]), int(clock["minutes"])
    if ratio := _RATIO.fullmatch(text):
        first, second = (float((part or "1").replace(",", ".")) for part in ratio.groups())
        return first, second
    return None
