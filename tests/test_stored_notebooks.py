"""What a committed notebook may hold."""

import json
import re

import nbformat
import pytest

from bioenergy_utils.course import WIDGET_VIEW
from tools.notebooks import find, label

LOCAL_PATH = re.compile(r"(?<![\w.:/])/(?:work|tmp|root|home|Users|var|opt)/|\b[A-Z]:\\\\")


def faults(notebook):
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    data = [output.get("data", {}) for output in outputs]
    text = json.dumps(
        [output.get("text") for output in outputs]
        + [value for bundle in data for kind, value in bundle.items() if kind != "image/png"]
    )
    # The findings are compared by the audit. Any other exempt cell needs a check in it or after it.
    exempt = [
        cell.source + "".join(following.source for following in code[number + 1 : number + 2])
        for number, cell in enumerate(code)
        if {"nbval-ignore-output", "findings"} & set(cell.metadata.get("tags", []))
        == {"nbval-ignore-output"}
    ]
    found = {
        "unexecuted": [cell.execution_count for cell in code] != list(range(1, len(code) + 1)),
        "widget": "widgets" in notebook.metadata or any(WIDGET_VIEW in bundle for bundle in data),
        "warning": any(output.get("name") == "stderr" for output in outputs) or "Warning:" in text,
        "error": any(o.output_type == "error" for o in outputs) or "could not be drawn" in text,
        "path": bool(LOCAL_PATH.search(text)),
        "size": len(nbformat.writes(notebook).encode()) > 1_500_000,
        "exempt without a tolerance check": any("expect(" not in source for source in exempt),
        "skipped": any(re.search("nbval-skip|NBVAL_", str(cell)) for cell in code),
    }
    return [name for name, holds in found.items() if holds]


@pytest.mark.parametrize("path", find(), ids=label)
def test_notebook_is_clean(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert faults(notebook) == []


@pytest.mark.parametrize("path", find(), ids=label)
def test_links_stay_inside_the_course_and_exist(path):
    cells = nbformat.read(path, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for link in re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)[^)]*\)", prose):
        target = (path.parent / link).resolve()
        assert target.exists() and "notebooks" in target.parts, link


@pytest.mark.parametrize(("folder", "least"), [("tutorials", 2), ("replications", 3)])
def test_lessons_have_their_explorers_and_exercises(folder, least):
    assert find(folder)
    for path in find(folder):
        cells = nbformat.read(path, as_version=4).cells
        assert sum("@explore(" in cell.source for cell in cells) >= least, path.name
        assert "exercises.summary()" in [c for c in cells if c.cell_type == "code"][-1].source


def stream(text, name="stdout"):
    return {"outputs": [nbformat.v4.new_output("stream", name=name, text=text)]}


@pytest.mark.parametrize(
    ("planted", "fault"),
    [
        ({"execution_count": None}, "unexecuted"),
        ({"outputs": [nbformat.v4.new_output("display_data", {WIDGET_VIEW: {}})]}, "widget"),
        (stream("did not converge", "stderr"), "warning"),
        (stream("saved to /home/me/out.csv"), "path"),
        (stream("saved to C:\\course"), "path"),
        (stream("x" * 1_500_000), "size"),
        ({"metadata": {"tags": ["nbval-ignore-output"]}}, "exempt without a tolerance check"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_planted_fault_is_found(planted, fault):
    cell = nbformat.v4.new_code_cell("1", **{"execution_count": 1} | planted)
    assert faults(nbformat.v4.new_notebook(cells=[cell])) == [fault]
