"""The part of the form that turns a table into tasks: the targets, the roles and the question."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ... import own_data
from ...own_data import Task
from ...own_data.roles import INPUT_ROLES
from .figures import as_html
from .roles import RolesPanel, heading_of
from .widgets import (
    KEEP_SUSPECT,
    alert,
    field,
    folded,
    for_the_form,
    note,
    reporting,
    row,
    set_visible,
    tick_box,
)
from .words import WordsPanel


class ColumnBoxes:
    """A tick box for each of some columns. A tick outlasts a new reading of the same file."""

    def __init__(self, label: str, changed: Callable[[], None]) -> None:
        self.changed, self.label, self.widget = changed, note(label), row()
        self.boxes: dict[str, Any] = {}
        self.by_heading: dict[str, Any] = {}

    def offer(self, table: pd.DataFrame, names: list[str]) -> None:
        """Show the boxes of these columns."""
        self.boxes = {}
        for name in names:
            if (heading := heading_of(table, name)) not in self.by_heading:
                self.by_heading[heading] = tick_box(name)
                self.by_heading[heading].observe(lambda _: self.changed(), "value")
            self.boxes[name] = self.by_heading[heading]
            self.boxes[name].description = name
        self.widget.children = [self.label, *self.boxes.values()] if names else []

    def ticked(self) -> list[str]:
        """List the columns on offer that are ticked."""
        return [name for name, box in self.boxes.items() if box.value]


class TaskPanel:
    """Widgets that define one task for each target, or say what must be answered first.

    Parameters
    ----------
    words : WordsPanel
        Holds the meaning of the words among the numbers.
    changed : callable
        Called with the tasks after each change. The list is empty if they cannot be run.
    """

    def __init__(self, words: WordsPanel, changed: Callable[[list[Task]], None]) -> None:
        self.words, self.changed = words, changed
        self._quiet = False  # True while the panel, and not the user, sets a control
        self.table: Any = None
        self._stray: dict[str, list[str]] = {}  # the words among each column's numbers
        self._numbers: list[str] = []  # the columns that can be a target
        self._target_heading, self._is_question_chosen = "", False
        self.target, self.roles = field(widgets.Dropdown, "Target"), RolesPanel(self.define)
        questions = [(words, key) for key, words in own_data.QUESTIONS.items()]
        self.question = field(widgets.Dropdown, "I will predict", options=questions)
        self.also = ColumnBoxes("Further targets (optional):", self.define)
        self.unused = ColumnBoxes("Do not use as inputs:", self.define)
        self.allow, self.plan = tick_box(KEEP_SUSPECT), widgets.HTML()
        more = folded("More choices", self.unused.widget, self.allow)
        parts = [self.target, self.roles.widget, self.also.widget, self.question, more, self.plan]
        self.widget = widgets.VBox(parts)
        for control in (self.target, self.question, self.allow):
            control.observe(self._chosen, "value")

    def forget(self) -> None:
        """Drop the table and all the answers about it."""
        self.roles.answers, self.also.by_heading, self.unused.by_heading = {}, {}, {}
        self._target_heading, self._is_question_chosen = "", False
        self._set(self.allow, value=False)
        self.take(None)

    def take(self, table: pd.DataFrame | None) -> None:
        """Take a new reading of the file, and keep the answers that still apply."""
        self.table = table
        set_visible(self.widget, table is not None)
        self.roles.take(pd.DataFrame() if table is None else table)
        if table is not None:
            self._stray = own_data.stray_words(table)
            numbers = [*table.select_dtypes("number"), *self._stray]
            self._numbers = [name for name in self.roles.menus if name in numbers]
            roles = own_data.suggest_roles(table)["role"]
            results = [name for name in self._numbers if roles[name] == "result"]
            kept = [n for n in self._numbers if heading_of(table, n) == self._target_heading]
            # Only a column that is certain to be a result is offered, and a yield comes first.
            likely = [*kept, *sorted(results, key=lambda name: "yield" not in name), ""][0]
            options = [("(choose)", ""), *((name, name) for name in self._numbers)]
            self._set(self.target, options=options, value=likely)
        self.define()

    def define(self) -> None:
        """Define the tasks from the answers as they stand."""
        tasks: list[Task] = []
        self.plan.value = ""
        if self.table is not None:
            with reporting(self.plan, "This cannot be run yet."):
                tasks = self._tasks()
                self.plan.value = _described(tasks)
        self.changed(tasks)

    def _tasks(self) -> list[Task]:
        target = self.target.value or None
        self.roles.fill(target)
        results = [name for name in self.roles.having("result") if name in self._numbers]
        self.also.offer(self.table, [name for name in results if target and name != target])
        self.unused.offer(self.table, self.roles.having(*INPUT_ROLES))
        if target is None:
            raise ValueError("Choose the target, which is the column to predict.")
        self._target_heading = heading_of(self.table, target)
        targets = [target, *self.also.ticked()]
        self._require_answers(targets)
        try:
            if not self._is_question_chosen:
                count = self._task(target, "feedstock").feedstocks.max() + 1
                is_few = count <= own_data.FEW_FEEDSTOCKS
                self._set(self.question, value="conditions" if is_few else "feedstock")
            return [self._task(name, self.question.value) for name in targets]
        except own_data.RoleQuestionError as error:
            self.roles.fill(target, error.columns)
            raise ValueError(f"Choose a role for: {', '.join(error.columns)}.") from error

    def _require_answers(self, targets: list[str]) -> None:
        used = [*targets, *self.roles.having(*INPUT_ROLES)]
        labels = self.words.meaning("label")
        words = [word for name in used for word in self._stray.get(name, []) if word not in labels]
        requests = []
        if open_columns := [heading_of(self.table, name) for name in self.roles.having("")]:
            requests.append(f"Choose a role for: {', '.join(open_columns)}.")
        if words:
            requests.append(
                f"Say in step 1 what these words mean: {', '.join(dict.fromkeys(words))}."
            )
        if requests:
            raise ValueError(" ".join(requests))

    def _task(self, target: str, question: str) -> Task:
        # A further target must not change the role of the first.
        options: dict[str, Any] = {
            "roles": self.roles.stated() | {self.target.value: "result"},
            "question": question,
            "categories": list(self._stray),
            "allow": list(self.table) if self.allow.value else (),
        }
        task = own_data.define_task(self.table, target, **options)
        if unused := self.unused.ticked():
            inputs = [name for name in task.X if name in self.roles.menus and name not in unused]
            left_out = task.left_out | dict.fromkeys(unused, "you chose not to use it")
            task = own_data.define_task(self.table, target, inputs, **options)
            task.left_out.update(left_out)
        return task

    def _set(self, control: Any, **traits: Any) -> None:
        """Change a control without counting that as the user's choice."""
        self._quiet = True
        for name, value in traits.items():
            setattr(control, name, value)
        self._quiet = False

    def _chosen(self, change: dict[str, Any]) -> None:
        if not self._quiet:
            self._is_question_chosen |= change["owner"] is self.question
            self.define()


def _described(tasks: list[Task]) -> str:
    """Describe the tasks, with suspected leaks and impossible values marked."""
    first, *further = tasks
    marked = [line for task in tasks for line in task.warnings()]
    marked += [line for task in tasks for line in task.notes if "impossible values" in line]
    html = as_html(first.label, for_the_form(s for s in first.describe() if s not in marked))
    for task in further:  # only what differs from the first target
        lines = [task.describe()[0], *(s for s in task.notes if s not in first.notes + marked)]
        html += as_html("Further target", for_the_form(lines))
    return html + "".join(alert("Check this.", line) for line in dict.fromkeys(marked))
