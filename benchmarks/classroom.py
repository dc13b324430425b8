"""Time the commands that a teacher uses: ``python -m benchmarks.classroom [HAND_INS]``."""

import csv
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course.editions import STUDENT, edition
from bioenergy_utils.course.lessons import notebook_bytes
from tests.lesson_parts import exercises_of
from tools.notebooks import find


def solved(path: Path) -> bytes:
    """Make a student's copy of a lesson with every exercise and its task done."""
    answers = {each.cell.id: each.solution for each in exercises_of(nbformat.read(path, 4))}
    notebook = edition(path.relative_to(NOTEBOOKS), STUDENT)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return notebook_bytes(notebook)


def seconds(*arguments: str | Path) -> float:
    """Time one ``bioenergy`` command, with Python's start."""
    command = [sys.executable, "-c", "from bioenergy_utils.cli import main; main()", *arguments]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main(count: int = 60) -> None:
    """Print one Markdown table."""
    print("| Command | Time |\n|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        copy, folder, out = (Path(scratch, name) for name in ("copy", "hand-ins", "marks.csv"))
        print(f"| `bioenergy copy` | {seconds('copy', copy):.1f} s |")
        for path in copy.rglob("*.ipynb"):  # as if they were from an older version
            path.write_bytes(path.read_bytes().replace(b'"version": "', b'"version": "0'))
        print(f"| `bioenergy update`, every notebook | {seconds('update', copy):.1f} s |")
        folder.mkdir()
        tutorials = itertools.cycle([solved(path) for path in find("tutorials")])
        for size in (1, count):
            for number in range(size):
                (folder / f"{number}.ipynb").write_bytes(next(tutorials))
            taken = seconds("mark", folder, "--out", out)
            with out.open(encoding="utf-8-sig", newline="") as file:
                full = sum(row["done"] == row["of"] != "0" for row in csv.DictReader(file))
            print(f"| `bioenergy mark`, {size} solved; {full} with full marks | {taken:.0f} s |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
