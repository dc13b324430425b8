"""A hand-in's mark, and the files in which the teacher and the students read it."""

import csv
import itertools
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from .._files import staged

WRITTEN_ANSWERS = "written answers.html"
# A spreadsheet would run these as formulas, or change them: 007, 1E5, 3-12, or a very long number.
_NOT_TEXT = re.compile(r"\s*[=+\-@]|(0\d+|\d{12,}|\d+[-/.eE][\d/.-]+)$")
_STYLE = (
    "body{font:16px/1.5 sans-serif;max-width:52em;margin:2em auto;padding:0 1em}"
    "pre{white-space:pre-wrap;font:inherit;border-left:3px solid #0072b2;padding-left:1em}"
    "img{max-width:100%}"
)


@dataclass
class Mark:
    """What marking found in one file.

    Attributes
    ----------
    file, lesson, student : str
        The last two are empty where they are not known.
    outcomes : dict
        The outcome and the hint of each exercise.
    problems : list of str
        What the teacher should look at.
    rubric : dict
        In an assignment, the points of each exercise.
    writing : list of (str, str)
        Each question or heading, and what the student wrote there.
    figures : list of str
        The student's PNG pictures, in base64.
    code, same_code_as
        An assignment's own code, and the other files that have the same code.
    """

    file: str
    lesson: str = ""
    student: str = ""
    outcomes: dict[str, tuple[str, str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    rubric: dict[str, int] = field(default_factory=dict)
    writing: list[tuple[str, str]] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    code: str = ""
    same_code_as: list[str] = field(default_factory=list)

    @property
    def done(self) -> int:
        """How many exercises are done."""
        return sum(outcome == "done" for outcome, _ in self.outcomes.values())

    @property
    def points(self) -> int | None:
        """The rubric's points for the exercises that are done, if there is a rubric."""
        earned = [
            points for name, points in self.rubric.items() if self.outcomes[name][0] == "done"
        ]
        return sum(earned) if self.rubric else None


def feedback_folder(out: Path) -> Path:
    """Name the folder of feedback that belongs to a file of marks."""
    return out.with_name(f"{out.stem}-feedback")


def _as_text(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text


def _row(mark: Mark) -> dict[str, object]:
    return {
        "file": _as_text(mark.file),
        "done": mark.done,
        "of": len(mark.outcomes),
        "problem": _as_text(" ".join(mark.problems)),
        "points": mark.points,
        "lesson": mark.lesson,
        "student": _as_text(mark.student),
        "same_code_as": _as_text(", ".join(mark.same_code_as)),
    } | {name: _as_text(outcome) for name, (outcome, _) in mark.outcomes.items()}


def _heading(mark: Mark) -> str:
    who = ", ".join(filter(None, [mark.file, mark.student, mark.lesson]))
    return f"<h2>{escape(who)}</h2><p>{mark.done} of {len(mark.outcomes)} exercises are done.</p>"


def _own_work(mark: Mark) -> str:
    texts = [
        f"<h4>{escape(place)}</h4>"
        + (f"<pre>{escape(text)}</pre>" if text else "<p>No answer.</p>")
        for place, text in mark.writing
    ]
    figures = [
        f'<img alt="Figure {number} of this hand-in" src="data:image/png;base64,{escape(png)}">'
        for number, png in enumerate(mark.figures, start=1)
    ]
    return "".join([*(texts or ["<p>There is no written answer.</p>"]), *figures])


def _feedback(mark: Mark) -> str:
    problems = [f"<p><b>Problem:</b> {escape(problem)}</p>" for problem in mark.problems]
    exercises = [
        f"<p><b>Exercise {number} ({name}): {escape(outcome)}.</b></p>"
        + (f"<pre>{escape(hint)}</pre>" if hint else "")
        for number, (name, (outcome, hint)) in enumerate(mark.outcomes.items(), start=1)
    ]
    rest = "<h3>Your writing and figures</h3><p>Your teacher marks these.</p>" + _own_work(mark)
    return "".join([_heading(mark), *problems, *exercises, rest])


def _write_page(path: Path, title: str, body: str) -> None:
    head = f'<meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    with staged(path) as draft:
        page = f'<!DOCTYPE html><html lang="en">{head}<h1>{title}</h1>{body}</html>'
        draft.write_text(page, encoding="utf-8", errors="replace")


def _keep_earlier(out: Path) -> None:
    """Copy an earlier file of marks aside, since the teacher may have added to it."""
    names = (out.with_stem(f"{out.stem} (earlier {n})") for n in itertools.count(1))
    next(name for name in names if not name.exists()).write_bytes(out.read_bytes())


def write_marks(marks: list[Mark], out: Path) -> None:
    """Write the CSV file `out`, a page for each student, and one page of all written answers."""
    folder = feedback_folder(out)
    for mark in marks:
        _write_page(folder / "students" / f"{mark.file}.html", "Feedback", _feedback(mark))
    gathered = "".join(_heading(mark) + _own_work(mark) for mark in marks if mark.lesson)
    _write_page(folder / WRITTEN_ANSWERS, "Written answers", gathered)
    if out.exists():
        _keep_earlier(out)
    rows = [_row(mark) for mark in marks]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    # The signature tells Excel that the names are in UTF-8.
    with (
        staged(out) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
