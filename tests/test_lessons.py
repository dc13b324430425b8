"""What a learner sees in each notebook. The rules are in docs/adding-a-paper.md."""

import ast
import builtins
import re
from collections import Counter

import nbformat
import pytest

from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course.editions import edition
from bioenergy_utils.course.lessons import checked_names, code_cells, source, tags
from bioenergy_utils.course.names import CellNames
from tests.lesson_parts import exercises_of
from tools.notebooks import find, label

each_notebook = pytest.mark.parametrize("path", find(), ids=label)


def read(path):
    return nbformat.read(path, as_version=4)


def copy(path, audience="learner"):
    return edition(path.relative_to(NOTEBOOKS), audience)


def prose(notebook):
    return "\n".join(source(c) for c in notebook["cells"] if c["cell_type"] == "markdown")


def is_folded(cell):
    return cell["metadata"].get("jupyter", {}).get("source_hidden", False)


@each_notebook
def test_a_learner_meets_no_test_code_and_needs_none(path):
    known = {*dir(builtins), "display"}
    cells = [CellNames(source(cell)) for cell in code_cells(copy(path))]
    known = known.union(*(cell.assigned | cell.imported for cell in cells))
    assert {name for cell in cells for name in cell.needed} - known == set()
    assert "expect" not in known and "`expect`" not in prose(copy(path))
    assert [c.source for c in read(path).cells if "expect" in tags(c) and c.outputs] == []


@each_notebook
def test_a_handout_does_not_speak_of_solutions_that_it_lacks(path):
    pattern = (
        r"(?i)unfold|<summary>Solution|(?:folded|worked|its) solution|solutions? (?:is )?below"
    )
    assert re.findall(pattern, prose(copy(path, "student"))) == []


@each_notebook
def test_a_name_that_another_cell_needs_is_set_once(path):
    notebook = read(path)
    lesson = [cell for cell in code_cells(notebook) if not checked_names(cell.source)]
    answers = [CellNames(each.solution) for each in exercises_of(notebook)]
    cells = [CellNames(cell.source) for cell in lesson]
    needed = {name for cell in cells for name in cell.needed}
    times_set = Counter(name for cell in cells + answers for name in cell.assigned)
    times_set.update({name for cell in cells for name in cell.imported})
    needed |= {name for each in answers for name in each.needed - each.assigned}
    assert sorted(name for name in needed if times_set[name] > 1) == []


@each_notebook
def test_plumbing_is_folded_under_a_line_that_says_what_it_does(path):
    for cell in code_cells(copy(path)):
        code = source(cell)
        if is_folded(cell):
            assert code.startswith("# ") and not checked_names(code), code
        elif not checked_names(code):
            assert not re.search(r"@explore\(|plt\.show\(|^(from \S+ )?import ", code, re.M), code
            assert len([line for line in code.splitlines() if line.strip()]) <= 16, code


@each_notebook
def test_an_explorer_follows_its_question(path):
    cells = copy(path)["cells"]
    for before, cell in zip(cells, cells[1:], strict=False):
        if cell["cell_type"] == "code" and re.search(r"explore(_readings)?\(", source(cell)):
            assert before["cell_type"] == "markdown" and "Predict" in source(before), source(cell)


@each_notebook
def test_every_figure_has_alternative_text_of_its_own(path):
    texts = [
        output.metadata.get("image/png", {}).get("alt", "")
        for cell in code_cells(read(path))
        for output in cell.outputs
        if "image/png" in output.get("data", {})
    ]
    assert [text for text in texts if len(text.split()) < 10] == []
    assert len(set(texts)) == len(texts)


@each_notebook
def test_equations_are_numbered_in_order_and_the_glossary_is_linked(path):
    text = prose(read(path))
    numbers = re.findall(r"\\tag\{(\d+)\}", text)
    assert numbers == [str(n + 1) for n in range(len(numbers))]
    assert set(re.findall(r"[Ee]quations?\s\((\d+)\)", text)) <= set(numbers)
    assert "glossary.md)" in text


@pytest.mark.parametrize("path", find("tutorials", "replications"), ids=label)
def test_a_lesson_ends_with_a_task_that_plots_and_concludes(path):
    notebook = read(path)
    *warm_ups, task = exercises_of(notebook)
    assert len(warm_ups) >= 2 and "plt.show()" in task.solution
    assert 15 <= len([line for line in task.solution.splitlines() if line.strip()]) <= 50
    assert "written" in tags(notebook.cells[notebook.cells.index(task.cell) + 1])
    for each in [*warm_ups, task]:
        blanks = [n for n in ast.walk(ast.parse(each.cell.source)) if getattr(n, "value", 0) is ...]
        assert blanks, f"{each.name} has no ... to replace"


@pytest.mark.parametrize("path", find("tutorials"), ids=label)
def test_concept_questions_explain_each_choice(path):
    questions = [cell.source for cell in read(path).cells if "question" in tags(cell)]
    assert len(questions) in (4, 5)
    right_places, longest_is_right = set(), 0
    for question in questions:
        choices = re.findall(r"<summary>(.*?)</summary>\n\n(.*?)\n\n</details>", question, re.S)
        marks = [reply.startswith("✓ **Correct.** ") for _, reply in choices]
        wrong = [reply for _, reply in choices if reply.startswith("✗ **Not correct.** ")]
        assert marks.count(True) == 1 and len(set(wrong)) == len(choices) - 1 >= 2
        assert all(len(reply.split()) > 10 and "$" not in choice for choice, reply in choices)
        right_places.add(marks.index(True))
        longest_is_right += max(choices, key=lambda c: len(c[0])) == choices[marks.index(True)]
    assert len(right_places) > 1 and longest_is_right <= 2, "the right choice can be guessed"
