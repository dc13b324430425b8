"""A form that takes a reader from an uploaded file to exported results, with no code to edit."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from .. import own_data
from ..own_data import Comparison, Task
from .controls import display_live
from .own_data import as_html, by_target
from .own_data.file import FilePanel
from .own_data.planning import PlanningPanel
from .own_data.prediction import PredictionPanel
from .own_data.results import ResultsPanel
from .own_data.task import TaskPanel
from .own_data.widgets import button, field, folded, note, paragraph, reporting, row, set_visible

_LEVELS = {0.5, 0.66, 0.75, 0.8, 0.9, 0.95}
_MODELS = [
    ("all the course's models", ()),
    ("only four models, which is quicker", ("Mean", "Linear", "Extra trees", "Gaussian process")),
]
_STAND_IN = (
    "Run this cell to show the form. If you have reloaded the page, run it again: "
    "your work is kept until the kernel stops."
)


class Form:
    """The form for a reader's own table. Any change clears the results that it outdates.

    Attributes
    ----------
    tasks, comparisons : list
        What the form holds so far, with one entry for each target.
    file, setup, results, prediction, planning
        The panels, from top to bottom. `results` is a list, and `planning` may be None.
    """

    def __init__(self) -> None:
        self.tasks: list[Task] = []
        self.comparisons: list[Comparison] = []
        self.results: list[ResultsPanel] = []
        self.planning: Any = None
        self._saved: Path | None = None
        self.file = FilePanel(self._start, lambda table: self.setup.take(table), self.reopen)
        self.setup = TaskPanel(self.file.words, self._take_tasks)
        self.models = field(widgets.Dropdown, "Compare", options=_MODELS)
        self.run = button("Run", button_style="primary")
        self.progress, self.status = widgets.FloatProgress(min=0, max=1), widgets.HTML()
        self.level = field(widgets.Dropdown, "Interval", options=_levels(0.9), value=0.9)
        self.prediction = PredictionPanel(self.level, self._unsave)
        self.folder = field(widgets.Text, "New folder", value="results")
        self.export, self.exported = button("Export", button_style="primary"), widgets.HTML()
        self._results_box, self._planning_box = widgets.VBox(), widgets.VBox()
        self._after_run = widgets.VBox(
            [
                _title("4. Use the models (optional)"),
                self.level,
                folded("Predict planned runs", self.prediction.widget),
                folded("Find the best conditions and the next runs", self._planning_box),
                _title("5. Export"),
                row(self.folder, self.export),
                self.exported,
            ]
        )
        steps = [
            _title("1. Choose a file"),
            self.file.widget,
            _title("2. Choose the target, and check each column's role"),
            self.setup.widget,
            _title("3. Compare the models"),
            row(self.models, self.run, self.progress),
            self.status,
            self._results_box,
            self._after_run,
        ]
        frame = {"max_width": "940px", "border": "1px solid #999", "padding": "0 12px 12px"}
        self.widget = widgets.VBox(steps, layout=frame)

        self.models.observe(self._change_models, "value")
        self.level.observe(self._change_level, "value")
        self.folder.observe(lambda _: self._unsave(), "value")
        self.run.on_click(self._run)
        self.export.on_click(self._export)
        self.file.sample.click()

    def show(self) -> None:
        """Display the form, with a sentence in its place for anyone who reads without running."""
        display_live(self.widget, _STAND_IN, {"text/html": f"<p><b>{_STAND_IN}</b></p>"})

    def reopen(self, folder: str) -> None:
        """Show the results of an export, in place of the file's."""
        report = self.file.report
        report.value = paragraph(f"Fitting the models of {folder} again…")
        with reporting(report, "No export was reopened, and nothing below has changed."):
            found, level = own_data.load(folder), own_data.stored_level(folder)
            comparisons = found if isinstance(found, list) else [found]
            self.file.forget()
            self.level.options, self.level.value = _levels(level), level
            self._show(comparisons)
            lines = [line for each in comparisons for line in each.task.describe()[:1]]
            lines.append("To change the roles or the targets, open the original file again.")
            report.value = as_html(f"Reopened {folder}. {comparisons[0].task.label}", lines)

    def _start(self) -> None:
        self.setup.forget()
        self.prediction.forget()

    def _take_tasks(self, tasks: list[Task]) -> None:
        self.tasks = tasks
        self._show([])

    def _change_models(self, _event: object) -> None:
        if self.tasks:
            self._show([])

    def _show(self, comparisons: list[Comparison]) -> None:
        """Fill the steps that follow Run, or empty them."""
        self.results = [ResultsPanel(each, self._unsave) for each in comparisons]
        self.comparisons, self.planning = comparisons, None
        self._results_box.children = [panel.widget for panel in self.results]
        planning = note("No input is a condition, so there is nothing to choose.")
        if comparisons and comparisons[0].task.inputs("condition"):
            self.planning = PlanningPanel(comparisons, self.level, self._unsave)
            planning = self.planning.widget
        self._planning_box.children = [planning]
        self.prediction.take(comparisons, self.setup.table)
        for panel in self.results:
            panel.write_methods(self.level.value)
        self.run.disabled = bool(comparisons or not self.tasks)
        self.progress.value, self.status.value = float(bool(comparisons)), ""
        if self.tasks and comparisons:
            self.status.value = paragraph(
                "The comparison has finished. If you change a step above, run it again."
            )
        elif not self.tasks and not comparisons:
            self.status.value = paragraph("Complete the steps above first.")
        set_visible(self._after_run, comparisons)

    def _run(self, _event: object) -> None:
        if self.run.disabled:  # the second click of a double click arrives all the same
            return
        self.run.disabled, found = True, []
        try:
            with reporting(self.status, "The comparison failed."):
                for done, task in enumerate(self.tasks):
                    self.status.value = paragraph(f"Comparing the models for {task.y.name}…")
                    found.append(
                        own_data.compare(task, self.models.value, partial(self._advance, done))
                    )
                self._show(found)
        finally:
            self.run.disabled = bool(self.comparisons)

    def _advance(self, done: int, share: float) -> None:
        self.progress.value = (done + share) / len(self.tasks)

    def _change_level(self, _event: object) -> None:
        self.prediction.refresh()
        for panel in self.results:
            panel.write_methods(self.level.value)
        if self.planning:
            self.planning.refresh()

    def _unsave(self) -> None:
        """Withdraw "Saved in", because the form now shows something that the export lacks."""
        self._saved, self.exported.value = None, ""

    def _export(self, _event: object) -> None:
        if self._saved and self._saved.exists():  # nothing has changed, as after a double click
            return
        with reporting(self.exported, "Nothing was saved."):
            if self.prediction.rows is None:
                self.prediction.refresh()
            if self.prediction.is_wanted and self.prediction.rows is None:
                raise ValueError(
                    "The planned runs could not be predicted. Under 'Predict planned runs', "
                    "correct them or press Clear."
                )
            self.exported.value = paragraph("Saving…")
            rows, tables = self.prediction.rows, self.planning.tables if self.planning else {}
            figures = by_target([panel.figures for panel in self.results])
            self._saved = own_data.export(
                self.comparisons if len(self.comparisons) > 1 else self.comparisons[0],
                self.folder.value.strip() or "results",
                new_rows=rows,
                level=self.level.value,
                figures=figures | (self.planning.figures if self.planning else {}),
                tables=tables,
            )
            count = "none were given" if rows is None else len(rows)
            lines = [
                f"Planned runs, with their predictions: {count}.",
                f"Tables for the laboratory: {', '.join(tables) or 'none were made'}.",
                f"Contents: {', '.join(sorted(path.name for path in self._saved.iterdir()))}.",
            ]
            self.exported.value = as_html(f"Saved in {self._saved}", lines)


@cache
def open_form() -> Form:
    """Return this kernel's form, so that running its cell again does not lose the work in it."""
    return Form()


def _title(text: str) -> Any:
    return widgets.HTML(f"<h3>{text}</h3>")


def _levels(level: float) -> list[tuple[str, float]]:
    return [(f"{100 * each:g} %", each) for each in sorted(_LEVELS | {level})]
