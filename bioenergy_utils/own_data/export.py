"""Writing what a paper needs into a new folder."""

import io
import json
import platform
from collections.abc import Mapping
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from .._checks import check_number
from .._files import staged
from .comparison import Comparison
from .effects import importance
from .methods import methods_paragraph
from .planning import Comparisons, as_list
from .prediction import predict
from .stored import FORMAT_VERSION, to_record

_PACKAGES = ["bioenergy-utils", "numpy", "pandas", "scikit-learn", "scipy"]


def export(
    comparison: Comparisons,
    folder: str | Path = "results",
    *,
    new_rows: pd.DataFrame | None = None,
    level: float = 0.9,
    figures: Mapping[str, Any] | None = None,
    tables: Mapping[str, pd.DataFrame] | None = None,
) -> Path:
    """Write the results, the methods and what `load` needs. Nothing is ever written over.

    Parameters
    ----------
    comparison : Comparison or list of Comparison
        From `compare`. Each of a list gets a folder inside, ``target-1``, ``target-2`` and so on.
    folder : str or Path
        If it exists, the first free one of ``folder-2``, ``folder-3`` and so on is made instead.
    new_rows, level : DataFrame and float, optional
        As for `predict`.
    figures : dict, optional
        matplotlib figures by file name. Each is saved as PDF and as SVG.
    tables : dict, optional
        Such as the result of `next_runs`, by name. They become the sheets of ``plans.xlsx``.

    Returns
    -------
    Path
        The folder that was made.
    """
    check_number("level", level, 0, 1, strict=True)
    if isinstance(comparison, Comparison):
        files = _files(comparison, new_rows, level)
    else:
        targets = [each.task.y.name for each in as_list(comparison)]
        files = {"settings.json": _json({"format_version": FORMAT_VERSION, "targets": targets})}
        for number, each in enumerate(comparison, 1):
            files |= {f"target-{number}/{k}": v for k, v in _files(each, new_rows, level).items()}
    if tables:
        files["plans.xlsx"] = _workbook(tables)
    for name, figure in (figures or {}).items():
        for kind in ("pdf", "svg"):
            figure.savefig(content := io.BytesIO(), format=kind)
            files[f"{name}.{kind}"] = content.getvalue()
    made = _free_name(Path(folder).expanduser().resolve())
    with staged(made) as draft:
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
    return made


def _files(comparison: Comparison, new_rows: pd.DataFrame | None, level: float) -> dict[str, bytes]:
    """Make one target's files, by name."""
    task = comparison.task
    place = {"fold": task.fold + 1, "feedstock": task.feedstocks + 1, "setting": task.settings + 1}
    rows = [task.names, pd.DataFrame(place, task.y.index), task.y.rename("observed")]
    blind = comparison.averaged.rename("Chosen inside each fold")
    sentences = list(dict.fromkeys([task.label, *task.describe(), *comparison.describe()]))
    sheets = {
        "scores": comparison.scores().rename_axis("model"),
        "out of fold": pd.concat([*rows, comparison.held_out, blind], axis=1),
        "inputs": task.X,
        "importance": importance(comparison).rename_axis("input"),
    }
    if new_rows is not None:
        found = predict(comparison, new_rows, level)
        sentences.append(found.attrs["interval"])
        both = pd.concat([new_rows, found], axis=1)
        sheets["predictions"] = both.set_axis(pd.RangeIndex(1, len(both) + 1, name="new row"))
    settings = {
        "format_version": FORMAT_VERSION,
        "data": {"label": task.label, **task.source},
        "target": task.y.name,
        "inputs": list(task.X),
        "roles": task.roles,
        "left_out": task.left_out,
        "suspected_leaks": task.leaks,
        "group": None if task.names is None else task.names.name,
        "question": task.question,
        "level": level,
        "best": {"model": comparison.best, "settings": comparison.final.settings},
        "weights": comparison.predictor.weights,
        "settings_by_fold": {
            name: [fit.settings for fit in fits] for name, fits in comparison.fits.items()
        },
        "not_fully_tuned": comparison.not_fully_tuned,
        "summary": sentences,
        "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
    }
    return {
        "results.xlsx": _workbook({"summary": pd.DataFrame({"summary": sentences})} | sheets),
        "settings.json": _json(settings, indent=2),
        "study.json": _json(to_record(comparison)),
        "methods.txt": f"{methods_paragraph(comparison, level)}\n".encode(),
    }


def _json(content: Mapping[str, Any], indent: int | None = None) -> bytes:
    # Reading options may hold a range or a set.
    return json.dumps(content, indent=indent, ensure_ascii=False, default=list).encode()


def _free_name(wanted: Path) -> Path:
    numbered = (wanted.with_name(f"{wanted.name}-{n}") if n > 1 else wanted for n in count(1))
    return next(path for path in numbered if not path.exists())


def _workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    book = Workbook()
    book.remove(book.active)
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        flat = table.reset_index(drop=not table.index.name, allow_duplicates=True)
        for row, values in enumerate([flat.columns, *flat.itertuples(index=False)], 1):
            for column, value in enumerate(values, 1):
                if isinstance(value, str):  # typed as text, so that "=A1" and "007" stay as written
                    sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", value)).data_type = "s"
                elif pd.notna(value):
                    sheet.cell(row, column, value)
    book.save(content := io.BytesIO())
    return content.getvalue()
