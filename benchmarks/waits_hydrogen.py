"""Time Run All of the hydrogen replication with ``PAPER_ROWS = True``.

The paper's rows are not public, so a simulated table of the same size takes their place.
"""

import argparse
import re
import tempfile
from datetime import datetime
from pathlib import Path

import nbformat

from benchmarks.job import timed
from bioenergy_utils import datasets
from bioenergy_utils.claims import Ledger
from tools.notebooks import execute, find


def seconds_of(cell: nbformat.NotebookNode) -> float:
    """Return the time that an executed cell took."""
    start, end = (cell.metadata.execution[f"iopub.status.{state}"] for state in ("busy", "idle"))
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


def main() -> None:
    """Print the whole time, with the kernel's start, and the three slowest cells."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", choices=["class", "paper"], default="class")
    parser.add_argument("--reruns", type=int, default=Ledger.min_reruns, help="fewer, for a trial")
    options = parser.parse_args()

    notebook = nbformat.read(find("replications/04")[0], as_version=4)
    (first,) = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    for name, value in {"TABLE": "runs.csv", "PAPER_ROWS": True, "BUDGET": options.budget}.items():
        first.source = re.sub(rf"(?m)^{name} = .*$", f"{name} = {value!r}", first.source)
    before = f"from bioenergy_utils.claims import Ledger\nLedger.min_reruns = {options.reruns}"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(before))
    notebook.cells.append(nbformat.v4.new_code_cell("print(len(scores['poly']), end='')"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        datasets.simulate_hydrogen().to_csv(folder / "runs.csv", index=False)
        seconds, _ = timed(lambda: execute(notebook, folder, BIOENERGY_CHECK_PROSE=""), 1)

    reruns = notebook.cells[-1].outputs[0].text
    print(f"Hydrogen, PAPER_ROWS = True, {options.budget} budget, {reruns} reruns: {seconds:.0f} s")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in sorted(code, key=seconds_of, reverse=True)[:3]:
        print(f"{seconds_of(cell):6.1f} s  {cell.source.splitlines()[0]}")


if __name__ == "__main__":
    main()
