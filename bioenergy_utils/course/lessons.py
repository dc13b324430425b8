"""The course's own notebooks: finding them, and reading their cells."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from .._paths import NOTEBOOKS
from .names import CellNames

Notebook = dict[str, Any]
Cell = dict[str, Any]


def course_files() -> Iterator[Path]:
    """List what a copy of the course holds, relative to its folder."""
    for path in sorted(NOTEBOOKS.rglob("*")):
        relative = path.relative_to(NOTEBOOKS)
        if path.is_file() and not any(part.startswith((".", "__")) for part in relative.parts):
            yield relative


def read_notebook(path: Path) -> Notebook:
    """Read a notebook as plain data, or raise a ValueError that says it is damaged."""
    try:
        notebook = json.loads(path.read_bytes())
        notebook["metadata"] = dict(notebook.get("metadata", {}))
        for cell in notebook["cells"]:
            cell["source"], cell["metadata"] = source(cell), dict(cell.get("metadata", {}))
            cell["cell_type"] = str(cell["cell_type"])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} is damaged, or is not a notebook.") from error
    return dict(notebook)


def notebook_bytes(notebook: Notebook) -> bytes:
    """Give a notebook's file."""
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode("utf-8")


def source(cell: Cell) -> str:
    """Give a cell's text, which a file may store as a list of lines."""
    return "".join(cell["source"])


def tags(cell: Cell) -> set[str]:
    """Give a cell's tags."""
    return set(cell["metadata"].get("tags") or [])


def code_cells(notebook: Notebook) -> list[Cell]:
    """List the cells that hold code."""
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def checked_names(code: str) -> list[str]:
    """Name the exercises that `code` checks. It reads text, so the code may have syntax errors."""
    return re.findall(r"""^[^#\n]*\bexercises\.check\(\s*["'](\w+)["']""", code, re.MULTILINE)


def lesson_name(notebook: Notebook) -> str | None:
    """Give the name under which a notebook's exercises are checked, if it has some."""
    code = "\n".join(map(source, code_cells(notebook)))
    found = re.search(r"""\b(?:Exercises|Assignment)\(\s*["'](\w+)["']""", code)
    return found[1] if found else None


@cache
def lessons() -> dict[str, Path]:
    """Find the notebooks that have exercises, by `lesson_name`."""
    paths = [name for name in course_files() if name.suffix == ".ipynb"]
    return {name: path for path in paths if (name := lesson_name(read_notebook(NOTEBOOKS / path)))}


def shared_names(lesson: str) -> set[str]:
    """List the variables and functions that one cell of a lesson sets and another needs."""
    if lesson not in lessons():
        return set()
    cells = [
        CellNames(source(cell))
        for cell in code_cells(read_notebook(NOTEBOOKS / lessons()[lesson]))
        if "expect" not in tags(cell) and not checked_names(source(cell))
    ]
    needed = {name for cell in cells for name in cell.needed}
    return needed & {name for cell in cells for name in cell.assigned | cell.imported}
