"""The part of ``bioenergy mark`` that runs inside a hand-in's kernel."""

import builtins
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from IPython.display import display

from ..course.rerun import OUTCOMES_TYPE
from .assignment import Assignment
from .exercises import OPEN, Exercises, judge


class Marker:
    """Checks answers, and keeps the outcomes apart from the notebook's own `Exercises`.

    Parameters
    ----------
    lesson : str
        As for `Exercises`.
    student : str or None
        For an assignment, whose data to check against.
    """

    def __init__(self, lesson: str, student: str | None) -> None:
        ours = Exercises(lesson) if student is None else Assignment(lesson, student)
        self._checks = dict(ours.checks)
        self._outcomes: dict[str, tuple[str, str]] = {}
        # A redirected call still reads `exercises.check(...)`, by which such cells are recognised.
        self.exercises = self

    def check(self, name: str, *answers: Any) -> None:
        """Judge the `answers` to an exercise. The latest answer counts."""
        if name in self._checks:
            self._outcomes[name] = judge(self._checks[name], *answers)

    @contextmanager
    def last_chance(self, name: str) -> Iterator[bool]:
        """Say whether an exercise has no answer yet, and excuse an answer that does not exist."""
        due = self._outcomes.setdefault(name, (OPEN, ""))[0] == OPEN
        with suppress(NameError):
            yield due

    def report(self) -> None:
        """Send the outcomes to the program that runs the notebook."""
        display({OUTCOMES_TYPE: self._outcomes}, raw=True)


def start(lesson: str, student: str | None) -> None:
    """Make a `Marker` available to every cell as ``_course``, and discard all printed text."""
    vars(builtins)["_course"] = Marker(lesson, student)
    # An endless loop that prints would otherwise fill the teacher's memory.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
