"""Exercises as a learner meets them: in cells, with mistakes, and out of order."""

import nbformat
import pytest

from tools.notebooks import execute

SET_UP = (
    "import numpy as np\nfrom bioenergy_utils.teaching import Exercises\n"
    "exercises = Exercises('svr_dual')"
)
CHECK = "\nexercises.check('tube_loss', total)"
RIGHT = "def total(r, e):\n    return np.maximum(abs(r) - e, 0).sum()"
CELLS = {
    "set-up": SET_UP,
    "answer": "np, mine = __import__('numpy'), 1\n" + RIGHT + CHECK,
    "takes a name": "Exercises, mine = 2, 2" + CHECK,
    "names afterwards": "print(Exercises.__name__, mine)",
    "set-up again": SET_UP + "\nexercises.summary()",
    "error in the function": "def total(r, e):\n    a = 1\n    return r / missing" + CHECK,
    "right again": RIGHT + CHECK,
    "error before the check": "total = 1 / 0" + CHECK,
    "summary after the error": "exercises.summary()",
    "right once more": RIGHT + CHECK,
    "syntax error": "def total(:" + CHECK,
    "summary after the syntax error": "exercises.summary()",
}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    tags = {"tags": ["raises-exception"]}
    cells = [nbformat.v4.new_code_cell(code, metadata=tags) for code in CELLS.values()]
    execute(notebook := nbformat.v4.new_notebook(cells=cells), tmp_path_factory.mktemp("lesson"))
    texts = ["".join(output.get("text", "") for output in c.outputs) for c in notebook.cells]
    return dict(zip(CELLS, texts, strict=True))


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("answer", "✓ Exercise 1 (tube_loss): done"),
        ("takes a name", "the lesson also uses Exercises."),
        ("names afterwards", "Exercises 2"),
        ("set-up again", "1 of 4 done"),
        ("set-up again", "`bioenergy update`"),
        ("error in the function", "Line 3, in total: return r / missing"),
        ("summary after the error", "0 of 4 done\n✗ Exercise 1 (tube_loss): raises an error"),
        ("summary after the syntax error", "0 of 4 done"),
    ],
)
def test_what_the_learner_is_told(printed, cell, said):
    assert said in printed[cell]
