"""A lesson as each audience gets it."""

import hashlib
from pathlib import Path
from typing import Any

from .._paths import NOTEBOOKS
from .lessons import Notebook, code_cells, read_notebook, source, tags

STUDENT, LEARNER, TEACHER = "student", "learner", "teacher"
#: The tags of the cells that each audience does not get, from the fewest cells to the most.
LEFT_OUT = {
    STUDENT: {"expect", "teacher", "solution"},
    LEARNER: {"expect", "teacher"},
    TEACHER: {"expect"},
}


def edition(name: Path, audience: str) -> Notebook:
    """Make one of the course's notebooks for an audience, and stamp it with its version.

    Parameters
    ----------
    name : Path
        Relative to the course's folder.
    audience : {"student", "learner", "teacher"}
        A learner gets the solutions of the exercises. A teacher also gets the assignments' answers.
    """
    notebook = read_notebook(NOTEBOOKS / name)
    # The same for every audience, so that any copy can be compared with the course's.
    text = "\n".join(source(c) for c in notebook["cells"] if not tags(c) & LEFT_OUT[STUDENT])
    notebook["cells"] = [cell for cell in notebook["cells"] if not tags(cell) & LEFT_OUT[audience]]
    for cell in notebook["cells"]:
        cell["metadata"].pop("mistakes", None)  # the wrong answers that the tests try
    for count, cell in enumerate(code_cells(notebook), start=1):
        for numbered in [cell, *cell["outputs"]]:
            if "execution_count" in numbered:
                numbered["execution_count"] = count
    notebook["metadata"]["bioenergy"] = {
        "notebook": name.as_posix(),
        "audience": audience,
        "version": hashlib.sha256(text.encode()).hexdigest()[:12],
    }
    return notebook


def stamp(notebook: Notebook) -> dict[str, Any]:
    """Read what `edition` wrote. Copies from release 0.1.0 have no stamp."""
    found = notebook["metadata"].get("bioenergy")
    return found if isinstance(found, dict) else {}
