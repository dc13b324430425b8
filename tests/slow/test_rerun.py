"""After Run All, any cell can be run again, and shows what it showed the first time."""

import random
from datetime import datetime

import nbformat
import pytest
from nbclient import NotebookClient

from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course.editions import edition
from bioenergy_utils.course.lessons import code_cells, tags
from tests.lesson_parts import exercises_of
from tools.notebooks import find, label

pytestmark = [pytest.mark.slow, pytest.mark.downloads]
QUICK_SECONDS = 0.5


def shown(cell):
    parts = [o.get("text") or o.get("data", {}) for o in cell.outputs]
    return [p if isinstance(p, str) else (p.get("text/plain"), p.get("image/png")) for p in parts]


def seconds(cell):
    times = cell.metadata.execution
    start, end = (times[key] for key in ("iopub.status.busy", "iopub.status.idle"))
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


@pytest.mark.parametrize("path", find(), ids=label)
def test_every_cell_can_be_run_again_with_the_solutions_pasted_in(path, tmp_path, monkeypatch):
    monkeypatch.setenv("BIOENERGY_CHECK_PROSE", "0")
    for data in NOTEBOOKS.glob("*.csv"):
        (tmp_path / data.name).write_bytes(data.read_bytes())
    notebook = nbformat.from_dict(edition(path.relative_to(NOTEBOOKS), "learner"))
    solutions = {e.cell.id: e.solution for e in exercises_of(nbformat.read(path, as_version=4))}
    for cell in notebook.cells:
        cell.source = solutions.get(cell.id, cell.source)
    cells = code_cells(notebook)
    client = NotebookClient(
        notebook, resources={"metadata": {"path": tmp_path}}, coalesce_streams=True
    )

    def run(cell):
        client.execute_cell(cell, notebook.cells.index(cell))
        return shown(cell)

    with client.setup_kernel():
        first = {cell.id: run(cell) for cell in cells}
        if solutions:
            assert f"{len(solutions)} of {len(solutions)} done" in str(first[cells[-1].id])
            assert "the lesson also uses" not in str(first)
        assert not any(o.get("name") == "stderr" for cell in cells for o in cell.outputs)
        # Backwards, each cell follows all later ones. Shuffled, it also follows earlier ones.
        quick = [cell for cell in cells if seconds(cell) < QUICK_SECONDS]
        for cell in [*reversed(cells), *random.Random(0).sample(quick, len(quick))]:
            again = run(cell)
            if not tags(cell) & {"findings", "timed"}:
                same = again == first[cell.id]
                assert same, f"{cell.source}\n{first[cell.id]!s:.600}\n{again!s:.600}"
