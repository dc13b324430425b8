"""Every assignment, solved for several students without a kernel."""

import inspect
import io
import re
from contextlib import redirect_stdout
from functools import cache
from itertools import permutations
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course.editions import edition
from bioenergy_utils.course.lessons import checked_names, code_cells, source, tags
from bioenergy_utils.teaching import Assignment
from bioenergy_utils.teaching.exercises import DONE, WRONG, judge
from tests.lesson_parts import exercises_of
from tools.notebooks import find

PATHS = {path.stem: path for path in find("assignments/")}
STUDENTS = ["Ada Example", "20270142", "Zoë 李"]
each_assignment = pytest.mark.parametrize("name", PATHS)

#: The count, the mean and the standard deviation of the numbers in the data of STUDENTS[0].
#: A change to a student's data makes the answers in every earlier hand-in wrong.
PINNED = {
    "week_1": (630, 16.932714, 17.503692),
    "week_2": (80, 66.989500, 64.768034),
    "week_3": (486, 40.906203, 34.911721),
    "week_4": (731, 76.676142, 121.599608),
    "week_5": (768, 119.733620, 250.167135),
    "week_6": (184, 106.510380, 76.244503),
    "final_project": (1121, 16.484213, 19.314457),
}


def read(name):
    return nbformat.read(PATHS[name], as_version=4)


@cache
def solve(name, student):
    """Run a student's notebook with the model answers. Give its exercises and their answers."""
    notebook, namespace = read(name), {"display": print}
    solutions = {each.name: each.solution for each in exercises_of(notebook)}
    spying = patch.object(Assignment, "check", autospec=True, side_effect=Assignment.check)
    with spying as spy, plt.rc_context(), patch.object(plt, "show"), redirect_stdout(io.StringIO()):
        for cell in code_cells(notebook):
            if "student" in tags(cell):
                namespace["STUDENT"] = student
            elif "expect" not in tags(cell):
                names = checked_names(cell.source)
                exec(solutions[names[0]] if names else cell.source, namespace)
    plt.close("all")
    return namespace["exercises"], {call.args[1]: call.args[2:] for call in spy.call_args_list}


def numbers_in(data):
    """Every number in a student's data, whatever holds it."""
    if isinstance(data, pd.DataFrame):
        return data.select_dtypes("number").to_numpy(float).ravel().tolist()
    if isinstance(data, np.ndarray | pd.Series | np.number):
        return numbers_in(data.tolist())
    if isinstance(data, str):
        return [float(number) for number in re.findall(r"\d+\.\d+", data)]
    if isinstance(data, int | float):
        return [data]
    if isinstance(data, dict):
        data = list(data.values())
    parts = data if isinstance(data, list | tuple) else getattr(data, "__dict__", {}).values()
    return [number for part in parts for number in numbers_in(part)]


def fingerprint(name, student):
    numbers = np.array(numbers_in(Assignment(name, student).data))
    return len(numbers), np.nanmean(numbers), np.nanstd(numbers)


@each_assignment
@pytest.mark.parametrize("student", STUDENTS)
def test_the_model_answers_pass_for_any_student(name, student):
    exercises, _ = solve(name, student)
    assert exercises.status == dict.fromkeys(exercises.checks, DONE)


@each_assignment
def test_numbers_copied_from_another_student_fail(name):
    for author, copier in permutations(STUDENTS, 2):
        checks = solve(name, copier)[0].checks
        outcomes = [
            judge(checks[exercise], *answers)[0]
            for exercise, answers in solve(name, author)[1].items()
            if not any(map(inspect.isfunction, answers))
        ]
        assert outcomes.count(WRONG) >= 3, f"{copier} copied from {author}: {outcomes}"


@each_assignment
def test_only_capitals_and_spaces_leave_the_data_the_same(name):
    assert fingerprint(name, "  ada   EXAMPLE ") == fingerprint(name, "Ada Example")
    assert fingerprint(name, 20270142) == fingerprint(name, "20270142")
    assert fingerprint(name, "20270143") != fingerprint(name, "20270142")


@each_assignment
def test_the_data_of_a_student_never_changes(name):
    found = fingerprint(name, STUDENTS[0])
    assert name in PINNED, f"add {found} to PINNED"
    assert found == pytest.approx(PINNED[name], rel=0, abs=1e-5)


def rubric_points(name):
    """The points of each row in the rubric's tables, by the text in its first column."""
    (rubric,) = [cell.source for cell in read(name).cells if cell.source.startswith("## Rubric")]
    points = {}
    for table in re.findall(r"(?m)(?:^\|.*\n?)+", rubric):
        head, _, *rows = [re.split(r"\s*\|\s*", line)[1:] for line in table.splitlines()]
        points |= {row[0]: int(row[head.index("Points")]) for row in rows}
    return points


@each_assignment
def test_the_rubric_gives_100_points_and_most_of_them_for_judgement(name):
    points = rubric_points(name)
    checked = [
        [value for row, value in points.items() if f"`{each.name}`" in row]
        for each in exercises_of(read(name))
    ]
    assert all(len(rows) == 1 for rows in checked), "each checked exercise has one row"
    assert sum(points.values()) == 100 and np.sum(checked) < 50


@each_assignment
def test_each_written_answer_has_its_own_heading_and_a_model_answer(name):
    cells = read(name).cells
    places = [place for place, cell in enumerate(cells) if "written" in tags(cell)]
    headings = {re.match(r"\*\*(.+?)\*\*", cells[place].source)[1] for place in places}
    assert len(headings) == len(places) >= 2
    assert all("teacher" in tags(cells[place + 1]) for place in places)


@each_assignment
@pytest.mark.parametrize("audience", ["student", "learner", "teacher"])
def test_only_the_teachers_copy_holds_the_model_answers(name, audience):
    cells = edition(PATHS[name].relative_to(NOTEBOOKS), audience)["cells"]
    text = "\n".join(map(source, cells))
    answers = [each.solution for each in exercises_of(read(name))]
    answers += [cell.source for cell in read(name).cells if "teacher" in tags(cell)]
    assert {answer in text for answer in answers} == {audience == "teacher"}
    assert bool(re.search("Model answer|Marking notes", text)) == (audience == "teacher")
    assert 'STUDENT = ""' in text and "can find any number" in " ".join(text.split())
