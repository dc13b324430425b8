"""What happens around a cell that holds a learner's answer."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from ..course.lessons import checked_names, shared_names


class ExerciseCells:
    """Watches a kernel's exercise cells, so that an answer cannot damage the lesson.

    A learner cannot know which names the lesson uses. If an answer gives one of them a new value,
    the lesson's value is put back when the cell ends, and the learner is told.

    Parameters
    ----------
    shell : InteractiveShell
        The kernel's.
    lesson : str
        The name that the notebook gives to `Exercises`.
    on_error : callable
        Called with an exercise's name when its cell stops with an error.
    """

    def __init__(self, shell: Any, lesson: str, on_error: Callable[[str], None]) -> None:
        self._variables: dict[str, Any] = shell.user_ns
        self._lesson, self._on_error = lesson, on_error
        self._before: dict[str, Any] = {}
        self._learners_own: set[str] = set()
        shell.events.register("pre_run_cell", self._remember)
        shell.events.register("post_run_cell", self._review)

    @cached_property
    def _needed_by_lesson(self) -> set[str]:
        return shared_names(self._lesson)

    def _remember(self, cell: Any) -> None:
        self._before = dict(self._variables) if checked_names(cell.raw_cell) else {}

    def _review(self, result: Any) -> None:
        before, self._before = self._before, {}
        if not before:
            return
        if result is not None and not result.success:
            for name in checked_names(result.info.raw_cell):
                self._on_error(name)
        self._learners_own |= self._variables.keys() - before.keys()
        changed = {
            name
            for name, value in before.items()
            if self._variables.get(name) is not value and not name.startswith("_")
        } - self._learners_own
        if changed and (taken := sorted(changed & self._needed_by_lesson)):
            self._variables.update({name: before[name] for name in taken})
            print(
                f"Note: the lesson also uses {', '.join(taken)}. Your values counted in this cell, "
                "and the lesson's values are now back. Use other names to keep yours."
            )
