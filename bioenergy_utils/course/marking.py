"""Marking a folder of handed-in notebooks."""

import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from .hand_ins import DATA_SUFFIXES, HandIn, check_calls, rubric_points, student_key
from .marks import Mark, feedback_folder, write_marks
from .rerun import rerun

_MOST_PROBLEMS = 3  # later errors usually follow from the first


def _files(folder: Path, out: Path) -> list[Path]:
    """List every file but data, hidden files and our own, so that no hand-in goes unnoticed."""
    ours = feedback_folder(out).resolve()
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.suffix.lower() not in DATA_SUFFIXES
        if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if not path.resolve().is_relative_to(ours)
    ]


def _fill_in(mark: Mark, hand_in: HandIn, seconds: int) -> None:
    mark.lesson, mark.writing = hand_in.lesson, hand_in.writing()
    mark.outcomes = dict.fromkeys(check_calls(hand_in.lesson), ("not checked", ""))
    if hand_in.is_assignment:
        mark.rubric = rubric_points(hand_in.lesson)
        mark.student, mark.code = hand_in.student, hand_in.own_code()
        if not mark.student:
            raise ValueError("STUDENT holds no name or number, so this is not the student's data.")
    run = rerun(hand_in, seconds)
    mark.figures = run.figures
    mark.outcomes |= {name: run.outcomes[name] for name in mark.outcomes if name in run.outcomes}
    for step, reason in run.failures:
        for name in mark.outcomes.keys() & step.exercises:
            if mark.outcomes[name][0] in ("not checked", "not answered yet"):
                mark.outcomes[name] = ("could not be run", f"Its cell {reason}.")
    mark.problems += [f"{s.label.capitalize()} {why}." for s, why in run.failures[:_MOST_PROBLEMS]]
    if more := run.failures[_MOST_PROBLEMS:]:
        mark.problems.append(f"Later cells that fail: {len(more)}.")
    if hand_in.is_other_version:
        mark.problems.append("It is from another version of the course, and may lack exercises.")


def _mark_file(path: Path, folder: Path, seconds: int) -> Mark:
    mark = Mark(path.relative_to(folder).as_posix())
    try:
        _fill_in(mark, HandIn.read(path), seconds)
    except ValueError as error:
        mark.problems.append(str(error))
    except Exception as error:  # whatever one file does, the others must be marked
        mark.problems.append(f"It could not be run. {type(error).__name__}: {error}")
    return mark


def _note_copies(marks: list[Mark]) -> None:
    """Point out assignments that have the same student, or the same code."""
    by_student, by_code = defaultdict(list), defaultdict(list)
    for mark in filter(lambda mark: mark.student, marks):
        by_student[mark.lesson, student_key(mark.student)].append(mark)
        if mark.done:
            by_code[mark.lesson, mark.code].append(mark)
    for group in by_student.values():
        for mark in group:
            if len(group) > 1:
                mark.problems.append(f"{len(group)} hand-ins have this name in STUDENT.")
    for group in by_code.values():
        for mark in group:
            mark.same_code_as = [other.file for other in group if other is not mark]


def mark_folder(
    folder: Path, out: Path, *, seconds: int = 30, jobs: int | None = None
) -> list[Mark]:
    """Rerun the notebooks in `folder`, and write their marks and feedback.

    This runs the students' code with your own permissions. The manual says how to do that safely.

    Parameters
    ----------
    folder : Path
        Searched with its subfolders. Nothing in it is changed.
    out : Path
        The CSV file. An earlier file of that name is kept under another name.
    seconds : int
        How long each of a student's own cells may take.
    jobs : int, optional
        How many notebooks run at once; by default one for each core, and at most eight.

    Returns
    -------
    list of Mark
        One for each file, in the order of their names.
    """
    if not folder.is_dir():
        raise ValueError(f"There is no folder named {folder}.")
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise ValueError(f"The marks need a file name that ends in .csv, and not {out}.")
    if not (files := _files(folder, out)):
        raise ValueError(f"{folder} holds no notebooks.")
    feedback_folder(out).mkdir(parents=True, exist_ok=True)  # fail now, and not after the wait
    pool = ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, 8))  # each waits on its own kernel
    try:
        waiting = [pool.submit(_mark_file, path, folder, seconds) for path in files]
        for _ in tqdm(as_completed(waiting), "Marking", len(files), unit="file"):
            pass
    finally:
        pool.shutdown(cancel_futures=True)
    marks = [each.result() for each in waiting]
    _note_copies(marks)
    write_marks(marks, out)
    return marks
