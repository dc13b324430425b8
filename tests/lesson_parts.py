"""Reading the exercises of a stored notebook."""

import re
from typing import NamedTuple

from bioenergy_utils.course.lessons import checked_names, tags


class Exercise(NamedTuple):
    name: str
    cell: dict
    solution: str
    mistakes: list


def exercises_of(notebook):
    """Each exercise, the code of its solution, and that code with each listed mistake in it."""
    waiting = None
    for cell in notebook.cells:
        if cell.cell_type == "code" and checked_names(cell.source):
            assert waiting is None, "an exercise has no solution"
            waiting = cell
        elif "solution" in tags(cell) and waiting:
            (name,) = checked_names(waiting.source)
            assert cell.source.startswith("<details>"), "a solution is folded"
            (code,) = re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
            assert checked_names(code) == [name], f"the solution of {name} replaces the whole cell"
            pairs = cell.metadata["mistakes"]
            assert len(pairs) >= 2 and all(right in code for right, _ in pairs), name
            yield Exercise(name, waiting, code, [code.replace(*pair) for pair in pairs])
            waiting = None
    assert waiting is None, "an exercise has no solution"
