"""Reading the files that students hand in: which lesson each is, and what the student wrote."""

import ast
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from .editions import TEACHER, edition, stamp
from .lessons import (
    Cell,
    Notebook,
    checked_names,
    code_cells,
    lesson_name,
    lessons,
    read_notebook,
    source,
    tags,
)

#: Files that a notebook may read. They are copied beside it, and are not marked.
DATA_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}


def student_key(student: str) -> str:
    """Say who a student is. Capitals, extra spaces and the width of a letter do not matter."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


@cache
def course_notebook(lesson: str) -> Notebook:
    """Give the course's own copy of a lesson. Do not change it."""
    return edition(lessons()[lesson], TEACHER)


@cache
def check_calls(lesson: str) -> dict[str, str]:
    """Give the line with which the course checks each exercise of a lesson, in order."""
    cells = [source(cell) for cell in code_cells(course_notebook(lesson))]
    lines = [line for code in cells if checked_names(code) for line in ast.parse(code).body]
    return {name: code for code in map(ast.unparse, lines) for name in checked_names(code)}


@cache
def rubric_points(lesson: str) -> dict[str, int]:
    """Read the points of each checked exercise from an assignment's rubric."""
    text = "\n".join(map(source, course_notebook(lesson)["cells"]))
    rows = re.findall(r"\(`(\w+)`\) \| (\d+) \|", text)
    return {name: int(points) for name, points in rows if name in check_calls(lesson)}


def _title(notebook: Notebook) -> str:
    lines = [line for cell in notebook["cells"] for line in source(cell).splitlines()]
    return next((line for line in lines if line.startswith("# ")), "")


def _recognise(notebook: Notebook) -> str:
    """Name the lesson by its set-up cell, or else by its stamp, or else by its title."""
    stamped = {path.as_posix(): name for name, path in lessons().items()}
    for name in (lesson_name(notebook), stamped.get(str(stamp(notebook).get("notebook")))):
        if name in lessons():
            return str(name)
    for name in lessons():
        if _title(course_notebook(name)) == _title(notebook):
            return name
    raise ValueError("It is not one of the course's notebooks with exercises.")


def _plain(text: str) -> str:
    """Drop what an editor, or a copy for Colab, changes by itself."""
    text = re.sub(r"\[([^][]+)\]\([^)\s]+\)", r"\1", text.replace("# @title ", "# "))
    return " ".join(text.split())


@dataclass
class HandIn:
    """A student's notebook, and the name of the lesson that it is."""

    path: Path
    notebook: Notebook
    lesson: str

    @classmethod
    def read(cls, path: Path) -> "HandIn":
        """Read a file of any name, or raise a ValueError that says why it cannot be marked."""
        try:
            notebook = read_notebook(path)
        except ValueError:
            raise ValueError("The file is damaged, or is not a notebook.") from None
        return cls(path, notebook, _recognise(notebook))

    @property
    def is_assignment(self) -> bool:
        """Whether the lesson gives each student their own data."""
        return lessons()[self.lesson].parent.name == "assignments"

    @property
    def is_other_version(self) -> bool:
        """Whether the notebook's own text differs from the course's present text."""
        known = stamp(self.notebook).get("version")
        if known is None:  # from release 0.1.0, unless an editor has removed the stamp
            return _plain(source(self.notebook["cells"][0])) not in self._course_texts
        return known != stamp(course_notebook(self.lesson))["version"]

    @cached_property
    def student(self) -> str:
        """The name or number in the first line that sets ``STUDENT``."""
        code = "\n".join(map(source, code_cells(self.notebook)))
        if line := re.search(r"^STUDENT\s*=(.*)$", code, re.MULTILINE):
            with suppress(SyntaxError, ValueError):
                name = ast.literal_eval(line[1].strip())
                return str(name).strip() if isinstance(name, str | int) else ""
        return ""

    @cached_property
    def _course_texts(self) -> set[str]:
        return {_plain(source(cell)) for cell in course_notebook(self.lesson)["cells"]}

    def wrote(self, cell: Cell) -> bool:
        """Whether the student added or changed a cell."""
        text = _plain(source(cell))
        if not text or text in self._course_texts or "install" in tags(cell):
            return False
        # In another version the course's own cells differ too. They keep the ids that we gave them.
        if self.is_other_version and str(cell.get("id")).startswith("cell-"):
            return bool(tags(cell) & {"written", "student"} or checked_names(source(cell)))
        return True

    def writing(self) -> list[tuple[str, str]]:
        """List the student's written answers, each with its question or heading."""
        found, place = [], ""
        for cell in self.notebook["cells"]:
            if cell["cell_type"] == "code":
                continue
            if self.wrote(cell):
                # A cell keeps its id when its text is replaced, so the id still names its question.
                question = (
                    self._questions.get(cell.get("id"), "") if "written" in tags(cell) else ""
                )
                found.append((question or place, source(cell)))
            elif label := re.search(r"^(?:#+ (.*)|\*\*(.*?)\*\*)", source(cell), re.MULTILINE):
                place = label[1] or label[2]
                if "written" in tags(cell):
                    found.append((place, ""))
        return found

    @cached_property
    def _questions(self) -> dict[Any, str]:
        cells = [] if self.is_other_version else course_notebook(self.lesson)["cells"]
        return {c["id"]: source(c).split("**")[1] for c in cells if "written" in tags(c)}

    def own_code(self) -> str:
        """Join the code that the student wrote, without the name, to compare it with others'."""
        code = "\n".join(source(cell) for cell in code_cells(self.notebook) if self.wrote(cell))
        return _plain(re.sub(r"(?m)^STUDENT\b.*|#.*", "", code))
