"""Time every notebook and explorer: ``python -m benchmarks.course [NAME ...]``."""

import json
import statistics
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat

from benchmarks.peers import ROOT
from tools.notebooks import execute, find, label, runnable


def run(path: Path) -> tuple[float, dict[str, Any]]:
    """Return the Run All time of a learner's copy, imports included, and its explorers' timings."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [c for c in notebook.cells if "expect" not in c.metadata.get("tags", [])]
    notebook.cells.append(
        nbformat.v4.new_code_cell("from benchmarks.explorers import report\nreport()")
    )
    execute(notebook, path.parent, PYTHONPATH=str(ROOT))
    stamps = [
        cell.metadata.execution["iopub.status.busy"]
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]
    seconds = (
        datetime.fromisoformat(stamps[-1]) - datetime.fromisoformat(stamps[0])
    ).total_seconds()
    return seconds, json.loads(notebook.cells[-1].outputs[-1].text)


def main(names: list[str]) -> None:
    """Print one Markdown table, and the medians over all explorers."""
    print("| Notebook | Run All | Explorer | Median move | Slowest | Plain pyplot | Ratio |")
    print("|---|--:|---|--:|--:|--:|--:|")
    live = []
    for path in runnable(find(*names)):
        seconds, explorers = run(path)
        start = f"| {label(path)} | {seconds:.0f} s |"
        for name, found in explorers.items():
            if "run" in found:
                cells = f"Run button, {found['run']:.1f} s | | |"
            else:
                live.append(found)
                times = [f"{1000 * found[key]:.0f} ms" for key in ("median", "worst", "plain")]
                cells = " | ".join([*times, f"{found['plain'] / found['median']:.1f}x"])
            print(f"{start} {name} | {cells} |", flush=True)
            start = "| | |"
    print(
        f"\nOver {len(live)} explorers, the median one takes "
        f"{1000 * statistics.median(found['median'] for found in live):.0f} ms a move and is "
        f"{statistics.median(found['plain'] / found['median'] for found in live):.1f}x "
        "faster than plain pyplot. "
        f"The slowest move takes {1000 * max(found['worst'] for found in live):.0f} ms."
    )


if __name__ == "__main__":
    main(sys.argv[1:])
