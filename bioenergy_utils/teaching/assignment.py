"""Exercises on data that differs from student to student."""

import copy
import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

from ..course.hand_ins import student_key
from .exercises import Exercises

_NO_NAME = (
    "STUDENT is empty, so this is practice data, and a hand-in would get no marks.\n"
    "Write your name or student number between the quotation marks, and run all cells again."
)


def student_generator(assignment: str, student: str) -> np.random.Generator:
    """Make the random generator of one student."""
    digest = hashlib.sha256(f"{assignment} {student_key(student)}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))


class Assignment(Exercises):
    """The exercises of an assignment, checked against one student's data.

    Parameters
    ----------
    notebook : str
        A module in ``teaching/checks/``. Its ``_make_data(rng)`` makes a student's data, and each
        of its public functions takes that data and then the answers to one exercise.
    student : str or int
        A name or a student number.
    """

    def __init__(self, notebook: str, student: str | int) -> None:
        self.student = str(student).strip()
        super().__init__(notebook)
        self._data = self._module._make_data(student_generator(notebook, self.student))
        self.checks = {name: self._on_own_data(check) for name, check in self.checks.items()}

    @property
    def data(self) -> Any:
        """A new copy of the student's data, so that changing it cannot change the checks."""
        return copy.deepcopy(self._data)

    def introduce(self) -> None:
        """Say whose data this is, or ask for a name."""
        print(f"This is the data of {self.student}." if self.student else _NO_NAME)

    def summary(self) -> None:
        """List which exercises are done, and for whom."""
        self.introduce()
        super().summary()

    def _whose(self) -> str:
        return self.student

    def _on_own_data(self, check: Callable[..., None]) -> Callable[..., None]:
        return lambda *answers: check(self.data, *answers)
