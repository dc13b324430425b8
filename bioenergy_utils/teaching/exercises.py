"""A learner's progress through a lesson's exercises, and checks of the numbers in its prose."""

import inspect
import os
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, ClassVar

import numpy as np
from IPython import get_ipython
from numpy.typing import ArrayLike

from .._checks import check_choice
from .answers import Attempt, Unanswered, WrongAnswer, compare, require
from .exercise_cells import ExerciseCells

# The manual of release 0.1.0 tells authors to import `compare` and `require` from here.
__all__ = ["Exercises", "WrongAnswer", "compare", "expect", "judge", "require"]

DONE, WRONG, BROKEN, OPEN = "done", "not right yet", "raises an error", "not answered yet"
_NOT_RUN = """
The cells of the exercises marked * have not been run. If this notebook has no such cell, it is an
older version. The command `bioenergy update` gets the newer lessons and keeps your work."""


def _describe(error: Exception) -> str:
    """Name an error, and the line of the learner's code that led to it."""
    steps = list(traceback.walk_tb(error.__traceback__))
    own = [step for step in steps if step[0].f_globals.get("__name__") == "__main__"]
    said = f"{type(error).__name__}: {error}"
    if not own:
        return f"The check could not use your answer. Is it of the kind that is asked for? {said}"
    place = traceback.StackSummary.extract(iter(own))[-1]
    return f"{said}\n  Line {place.lineno}, in {place.name}: {place.line}"


def judge(check: Callable[..., None], *answers: Any) -> tuple[str, str]:
    """Apply one exercise's `check` to the `answers`. Return the outcome and a hint."""
    attempt = Attempt()
    try:
        check(*map(attempt.given, answers))
    except Unanswered:
        return OPEN, ""
    except WrongAnswer as wrong:
        outcome, hint = WRONG, str(wrong)
    except Exception as error:
        outcome, hint = BROKEN, _describe(error)
    else:
        return DONE, ""
    if attempt.last_call:
        hint += f"\n  The check called {attempt.last_call}"
    return outcome, hint


class Exercises:
    """The exercises of one notebook, and how far the learner has come.

    The progress lasts as long as the kernel, even if the cell that makes this object runs again.

    Parameters
    ----------
    notebook : str
        A module in ``teaching/checks/``. Each of its public functions checks one exercise.

    Attributes
    ----------
    checks : dict
        The function that checks each exercise, by name, in the lesson's order.
    """

    _in_this_kernel: ClassVar[dict[str, "Exercises"]] = {}

    def __init__(self, notebook: str) -> None:
        self._module = import_module(f"{__package__}.checks.{notebook}")
        self.checks: dict[str, Callable[..., None]] = {
            name: check
            for name, check in vars(self._module).items()
            if inspect.isfunction(check) and check.__module__ == self._module.__name__
            if not name.startswith("_")
        }
        self._outcomes: dict[str, str] = {}
        if shell := get_ipython():
            earlier = self._in_this_kernel.get(notebook)
            if earlier is None:
                ExerciseCells(shell, notebook, on_error=partial(self._record_error, notebook))
            elif earlier._whose() == self._whose():
                self._outcomes = earlier._outcomes
            self._in_this_kernel[notebook] = self

    @property
    def status(self) -> dict[str, str]:
        """The latest outcome of each exercise, by name."""
        return {name: self._outcomes.get(name, OPEN) for name in self.checks}

    def check(self, name: str, *answers: Any) -> None:
        """Say whether the `answers` to exercise `name` are right. A wrong one never stops a run."""
        check_choice("The exercise's name", name, self.checks)
        self._outcomes[name], hint = judge(self.checks[name], *answers)
        print(f"{self._line(name)}. {hint}".strip())

    def summary(self) -> None:
        """List which exercises are done."""
        not_run = self.checks.keys() - self._outcomes.keys()
        print(f"{list(self.status.values()).count(DONE)} of {len(self.checks)} done")
        for name in self.checks:
            print(self._line(name) + (" *" if name in not_run else ""))
        if not_run:
            print(_NOT_RUN)

    def _whose(self) -> str:
        """Name the data that the answers belong to. Progress is kept while it stays the same."""
        return ""

    @classmethod
    def _record_error(cls, notebook: str, name: str) -> None:
        cls._in_this_kernel[notebook]._outcomes[name] = BROKEN

    def _line(self, name: str) -> str:
        outcome = self._outcomes.get(name, OPEN)
        mark = {DONE: "✓", OPEN: "○"}.get(outcome, "✗")
        return f"{mark} Exercise {list(self.checks).index(name) + 1} ({name}): {outcome}"


def expect(name: str, value: ArrayLike, near: ArrayLike = True, tolerance: float = 0.0) -> None:
    """Hold a number that the prose states. It can fail only in the course's own tests.

    A learner who changes a parameter or the table is never stopped.

    Parameters
    ----------
    name : str
        What the prose says.
    value : array-like or bool
        What was computed.
    near : array-like or bool
        The stated value. Leave it out to hold a condition true.
    tolerance : float
        The largest difference allowed.
    """
    if os.environ.get("BIOENERGY_CHECK_PROSE") != "1":
        return
    gap = np.abs(np.asarray(value, dtype=float) - np.asarray(near, dtype=float))
    if not (gap.size and np.all(gap <= tolerance)):
        raise AssertionError(f"{name}: the prose says {near!s} ± {tolerance}, not {value!s}.")
