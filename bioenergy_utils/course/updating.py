"""Replacing the older lessons in a copy of the course, and keeping the learner's work."""

import ast
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from .._files import staged
from .colab import prepare_for_colab
from .copying import audience_of, copy_course, is_for_colab
from .editions import LEARNER, edition, stamp
from .lessons import (
    Cell,
    Notebook,
    checked_names,
    notebook_bytes,
    read_notebook,
    source,
    tags,
)

EARLIER = "earlier versions"


class UpdateReport(NamedTuple):
    """The new files, the answers carried into each replaced file, and where the old files are."""

    added: list[Path]
    replaced: dict[Path, int]
    kept_in: Path


def _is_answered(cell: Cell) -> bool:
    """Whether the learner has replaced every ``...`` of an exercise with code that can run."""
    with suppress(SyntaxError, ValueError):
        parts = ast.walk(ast.parse(source(cell)))
        return not any(isinstance(part, ast.Constant) and part.value is ... for part in parts)
    return False


def _places(notebook: Notebook) -> dict[str, Cell]:
    """Find the cells that a learner fills in, by names that do not change between versions."""
    places, exercise = {}, ""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and len(names := checked_names(source(cell))) == 1:
            exercise = names[0]
            if exercise not in places or _is_answered(cell):
                places[exercise] = cell
        elif "student" in tags(cell):
            places["the student's name"] = cell
        elif "written" in tags(cell):
            # Its bold opening words name the question. The learner writes below them.
            places[f"{exercise} {source(cell).split('**')[:2]}"] = cell
    return places


def _carry_answers(old: Notebook, new: Notebook) -> int:
    """Put the answers of `old` into `new`, and count them."""
    blanks, count = _places(new), 0
    for place, cell in _places(old).items():
        filled_in = _is_answered(cell) if cell["cell_type"] == "code" else True
        if filled_in and place in blanks and source(cell) != source(blanks[place]):
            blanks[place]["source"] = source(cell)
            if cell["cell_type"] == "code":
                blanks[place].update(outputs=[], execution_count=None)
            count += 1
    return count


def update_course(folder: Path) -> UpdateReport:
    """Replace the notebooks in `folder` that are from another version of the course.

    Each of them is first saved, unchanged, in a dated folder. Its finished answers and written
    conclusions are carried into the new notebook. Files of the present version are not touched.

    Parameters
    ----------
    folder : Path
        A copy of the course. A copy without solutions stays without them, and a copy for Colab
        stays one for Colab.

    Returns
    -------
    UpdateReport
    """
    audience = audience_of(folder) or LEARNER
    copied = copy_course(folder, colab=is_for_colab(folder))
    kept_in = folder / EARLIER / datetime.now().strftime("%Y-%m-%d %H.%M.%S.%f")[:-3]
    report = UpdateReport(copied.copied, {}, kept_in)
    for name in copied.outdated:
        with staged(kept_in / name) as draft:
            draft.write_bytes((folder / name).read_bytes())
        old, notebook = read_notebook(kept_in / name), edition(name, audience)
        if stamp(old).get("colab"):
            prepare_for_colab(notebook)
        report.replaced[name] = _carry_answers(old, notebook)
        with staged(folder / name) as draft:
            draft.write_bytes(notebook_bytes(notebook))
    return report
