"""What was read from a file, and what in it is suspect. Nothing here removes a row."""

import hashlib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import fuel
from .._files import find_file
from ..datasets import our_unit, read_headings, read_table
from .values import describe_impossible, impossible_values


def open_file(path: str | Path, content: bytes | None = None, **options: Any) -> pd.DataFrame:
    """Read a table, and record where it came from.

    Parameters
    ----------
    path : str or Path
        The file, or the name of an upload.
    content : bytes, optional
        An upload's bytes.
    **options
        For `datasets.read_table`.

    Returns
    -------
    DataFrame
        With ``attrs["label"]``, which names the data on every result, and ``attrs["source"]``.
    """
    path = find_file(path) if content is None else path
    table = read_table(path if content is None else io.BytesIO(content), **options)
    name = Path(path).name
    # By content, so that the template's rows are named under any file name.
    names = table.get("sample", pd.Series(dtype=str)).astype(str)
    simulated = names.str.startswith("simulated", na=False).sum()
    if simulated == len(table):
        table.attrs["label"] = f"Simulated sample, not your measurements ({name})"
    else:
        mixed = f", of which {simulated} rows are simulated" if simulated else ""
        table.attrs["label"] = f"Your file: {name}{mixed}"
    data = Path(path).read_bytes() if content is None else content
    digest = hashlib.sha256(data).hexdigest()
    table.attrs["source"] = {"file": name, "sha256": digest, "read_options": options}
    return table


def with_unit(text: str, column: str | None = None) -> str:
    """Add our unit for `column`, which is `text` itself by default, if we know one.

    Examples
    --------
    >>> with_unit("time"), with_unit("RMSE", "HHV"), with_unit("Pressure")
    ('time (min)', 'RMSE (MJ/kg)', 'Pressure')
    """
    return f"{text} ({unit})" if (unit := our_unit(column or text)) else text


def read_new_rows(text: str | bytes | Path, table: pd.DataFrame, **options: Any) -> pd.DataFrame:
    """Read the rows to predict, headed as in `table`'s file or as `with_unit` heads them.

    A heading from that file gets the name and the unit that it was given there. Every row is kept,
    even one that is named like a summary.

    Parameters
    ----------
    text : str, bytes or Path
        Typed or pasted rows, an upload's content, or a file.
    table : DataFrame
        The training table, from `open_file` or ``comparison.task.template()``.
    **options
        For `datasets.read_table`. Those that say where the training table lies, such as its sheet
        or header row, are not reused.
    """
    given = table.attrs.get("source", {}).get("read_options", {})
    stated = {" ".join(key.lower().split()): unit for key, unit in given.get("units", {}).items()}
    names = {with_unit(name): name for name in table}
    units = {heading: our_unit(name) for heading, name in names.items()}
    for name, heading in table.attrs.get("headings", {}).items():
        names[heading] = name
        if unit := stated.get(heading.lower(), stated.get(name.lower())):
            units[heading] = unit
    if isinstance(text, str):
        if "\n" not in text.strip():
            raise ValueError("Give a line of headings, and then a line for each row.")
        text, options = text.lstrip("\r\n").encode(), {"header": 1} | options
    file = io.BytesIO(text if isinstance(text, bytes) else find_file(text).read_bytes())
    place = {
        key: options[key] for key in ("sheet", "encoding", "delimiter", "header") if key in options
    }
    used = [heading for heading in read_headings(file, **place) if heading in names]
    shared = ("basis", "ranges", "missing", "not_applicable")
    inherited: dict[str, Any] = {key: given[key] for key in shared if key in given} | {
        "columns": {heading: names[heading] for heading in used},
        "units": {heading: units[heading] for heading in used if units.get(heading)},
        "summaries": False,
    }
    for key, value in options.items():  # stating one unit or word must not drop the others
        if isinstance(value, Mapping) and isinstance(inherited.get(key), Mapping):
            restated = {names.get(heading, heading) for heading in value}
            kept = {k: v for k, v in inherited[key].items() if names.get(k, k) not in restated}
            value = kept | dict(value)
        elif key in ("missing", "not_applicable") and key in inherited:
            value = [word for words in (inherited[key], value) for word in np.ravel(words).tolist()]
        inherited[key] = value
    rows = read_table(file, **inherited)
    for name in map(names.__getitem__, used):  # these headings mean what they mean in `table`
        rows.attrs["basis"].pop(name, None)
        rows.attrs["basis"] |= fuel.stated_bases(table.filter([name]))
    return rows


def overview(table: pd.DataFrame) -> pd.DataFrame:
    """List each column with its heading in the file, its basis, its gaps and its range."""
    found = {}
    for name, column in table.items():
        holds = f"{column.nunique()} different labels"
        if pd.api.types.is_numeric_dtype(column):
            holds = f"{column.min():g} to {column.max():g}" if column.count() else "nothing"
        found[name] = {
            "heading in the file": table.attrs.get("headings", {}).get(name, name),
            "basis": fuel.BASES.get(table.attrs.get("basis", {}).get(name), ""),
            "gaps": int(column.isna().sum()),
            "holds": holds,
        }
    return pd.DataFrame.from_dict(found, orient="index")


def suspects(table: pd.DataFrame) -> list[str]:
    """Say which values are impossible, break a rule of `fuel.flag_rows`, or are formulas."""
    found = [
        describe_impossible(column, marked)
        for _, column in table.select_dtypes("number").items()
        if (marked := impossible_values(column)).any()
    ]
    for prefix, part in [("", "Feedstock"), ("char_", "Char")]:
        flags = fuel.flag_rows(table, prefix)
        if prefix:  # a char should be like a char, and a duplicate is reported once
            flags = flags.drop(columns=["char_like", "duplicate"])
        for rule in flags.columns[flags.any()]:
            subject = "Duplicates" if rule == "duplicate" else part
            found.append(f"{subject}, {row_list(flags[rule])}: {fuel.FLAG_RULES[rule]}")
    if formulas := table.attrs.get("formulas"):
        each = ", ".join(f"{name} {len(rows)}" for name, rows in formulas.items())
        found.append(
            f"These columns have cells that are calculated by spreadsheet formulas: {each}."
        )
    stated = table.attrs.get("basis", {})
    bases = {name: basis for name, basis in stated.items() if not name.endswith("moisture")}
    if len(set(bases.values())) > 1:
        each = ", ".join(f"{name} ({basis})" for name, basis in bases.items())
        found.append(f"The columns are on different bases, and were not converted: {each}.")
    return found


def row_list(marked: Iterable[bool]) -> str:
    """Count the marked rows and name the first few, numbering the rows of data from 1."""
    rows = np.flatnonzero(np.asarray(marked)) + 1
    first = ", ".join(map(str, rows[:6])) + (", ..." if len(rows) > 6 else "")
    return (
        f"1 row (data row {first})" if len(rows) == 1 else f"{len(rows)} rows (data rows {first})"
    )
