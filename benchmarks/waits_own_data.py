"""Time `own_data.compare` on the largest tables, and then the form's figures and the export."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_friedman1

from benchmarks.job import timed
from bioenergy_utils import datasets, own_data
from bioenergy_utils.teaching.own_data import result_figures

ROWS = 5000


def hydrochar(folder: Path) -> own_data.Task:
    """Return simulated hydrochar runs with 12 inputs, for a new feedstock."""
    datasets.simulate_hydrochar(ROWS, seed=7).round(2).to_csv(folder / "runs.csv", index=False)
    return own_data.define_task(own_data.open_file(folder / "runs.csv"), "char_yield")


def friedman(rows: int, inputs: int) -> own_data.Task:
    """Return Friedman's first function, with five inputs that matter, for new conditions."""
    X, y = make_friedman1(rows, inputs, noise=1, random_state=0)
    table = pd.DataFrame(X).add_prefix("x")
    roles = dict.fromkeys(table, "condition")
    return own_data.define_task(table.assign(y=y), "y", roles=roles, question="conditions")


def attempt(task: own_data.Task) -> own_data.Comparison | None:
    """Compare the models, or return None if the table is refused."""
    try:
        return own_data.compare(task)
    except ValueError as error:
        if "The limit is" not in str(error):
            raise
        return None


def main() -> None:
    """Print one Markdown table. The first comparison includes the start of its processes."""
    print("| Simulated table | `compare` | The form's figures | Export |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tasks = [("Hydrochar", hydrochar(folder))]
        tasks += [("Friedman", friedman(ROWS, inputs)) for inputs in (12, 40, 200)]
        for kind, task in tasks:
            seconds, comparison = timed(partial(attempt, task), 1)
            cells = [f"refused in {seconds:.2g} s", "", ""]
            if comparison is not None:
                drawing = timed(partial(result_figures, comparison), 1)[0]
                saving = timed(partial(own_data.export, comparison, folder / "results"), 1)[0]
                cells = [f"{each:.3g} s" for each in (seconds, drawing, saving)]
            rows, inputs = task.X.shape
            print(f"| {kind}, {rows:,} × {inputs} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
