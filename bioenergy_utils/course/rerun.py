"""Running a hand-in in a temporary folder, with the course's checks in place of its own."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from .._paths import NOTEBOOKS
from .hand_ins import DATA_SUFFIXES, HandIn, check_calls, course_notebook
from .lessons import checked_names, code_cells, source, tags

OUTCOMES_TYPE = "application/vnd.bioenergy.outcomes+json"
_MOST_RESTARTS = 4
_PATIENCE = 10  # the course's own cells get this many times the limit, for slow computers


@dataclass
class Step:
    """A cell to run, what messages call it, and the exercises that it checks."""

    code: str
    label: str
    exercises: list[str] = field(default_factory=list)
    by_student: bool = False


@dataclass
class Run:
    """What happened in a hand-in.

    Attributes
    ----------
    outcomes : dict
        The outcome and the hint of each exercise that was checked.
    failures : list of (Step, str)
        The steps that did not end well, each with the reason.
    figures : list of str
        The PNG pictures that the student's own cells drew, in base64.
    """

    outcomes: dict[str, tuple[str, str]] = field(default_factory=dict)
    failures: list[tuple[Step, str]] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)


def _redirect_checks(code: str) -> str:
    return re.sub(r"(?<![\w.])exercises\.check\(", "_course.exercises.check(", code)


def _steps(hand_in: HandIn) -> list[Step]:
    """List the student's cells, between the marker's own first and last steps.

    In the kernel, ``_course`` is the `Marker` of ``teaching/marker.py``.
    """
    student = hand_in.student if hand_in.is_assignment else None
    start = (
        f"from bioenergy_utils.teaching.marker import start\nstart({hand_in.lesson!r}, {student!r})"
    )
    steps = [Step(start, "the marker's first step")]
    ours = code_cells(course_notebook(hand_in.lesson))
    defaults = [source(cell) for cell in ours if "parameters" in tags(cell)]
    for number, cell in enumerate(hand_in.notebook["cells"], start=1):
        if cell["cell_type"] != "code" or "install" in tags(cell):
            continue
        # A replication is marked on its default table and budget, whatever the student tried last.
        code = defaults[0] if defaults and "parameters" in tags(cell) else source(cell)
        names = checked_names(code)
        label = f"cell {number}" + (f" ({', '.join(names)})" if names else "")
        steps.append(Step(_redirect_checks(code), label, names, hand_in.wrote(cell)))
    for name, call in check_calls(hand_in.lesson).items():  # in case the student removed a check
        code = f"with _course.last_chance({name!r}) as due:\n    if due: {_redirect_checks(call)}"
        steps.append(Step(code, f"the answer to {name}", [name], by_student=True))
    return [*steps, Step("_course.report()", "the marker's last step")]


def _record(run: Run, step: Step, outputs: list[NotebookNode]) -> None:
    for output in outputs:
        data = output.get("data", {})
        if output.output_type == "error":
            reason = f"{output.ename}: {output.evalue}".splitlines()[0][:200].rstrip(". ")
            run.failures.append((step, f"raises {reason}"))
        elif "image/png" in data and step.by_student:
            run.figures.append(data["image/png"])
        elif OUTCOMES_TYPE in data:  # ours comes last, and replaces any other
            run.outcomes = {name: tuple(pair) for name, pair in data[OUTCOMES_TYPE].items()}


def _attempt(hand_in: HandIn, steps: list[Step], seconds: int) -> Run | tuple[Step, str]:
    """Run the steps in a new kernel. Give the result, or the step that cost the kernel and why."""
    cells = [nbformat.v4.new_code_cell(step.code) for step in steps]
    # With no folders to search, the kernel is this Python, whatever else is installed.
    kernels = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        nbformat.v4.new_notebook(cells=cells),
        kernels,
        allow_errors=True,
        shutdown_kernel="immediate",
        store_widget_state=False,
    )
    client.log.disabled = True  # every failure is reported in the marks
    variables = os.environ | {"OMP_NUM_THREADS": "1", "BIOENERGY_CHECK_PROSE": "0"}
    quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    run = Run()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for path in [*NOTEBOOKS.iterdir(), *hand_in.path.parent.iterdir()]:
            if path.suffix.lower() in DATA_SUFFIXES and path.is_file():
                shutil.copyfile(path, Path(folder, path.name))
        with client.setup_kernel(cwd=folder, env=variables, cleanup_kc=True, **quiet):
            for index, (step, cell) in enumerate(zip(steps, cells, strict=True)):
                client.timeout = seconds if step.by_student else _PATIENCE * seconds
                try:
                    client.execute_cell(cell, index)
                except CellTimeoutError:
                    return step, f"did not finish in {client.timeout} s"
                except DeadKernelError:
                    return step, "stopped Python"
                _record(run, step, cell.outputs)
    return run


def rerun(hand_in: HandIn, seconds: int) -> Run:
    """Run a hand-in from the top, and check its answers.

    A cell that never ends, or that stops Python, is left out, and the notebook starts again
    without it. The other answers then still count.

    Parameters
    ----------
    hand_in : HandIn
        Its file is only read.
    seconds : int
        How long each of the student's own cells may take.
    """
    steps, left_out = _steps(hand_in), []
    while not isinstance(result := _attempt(hand_in, steps, seconds), Run):
        left_out.append(result)
        if len(left_out) > _MOST_RESTARTS:
            return Run(failures=left_out)
        stuck = result[0]
        steps = [s for s in steps if s is not stuck and not set(s.exercises) & set(stuck.exercises)]
    result.failures[:0] = left_out
    return result
