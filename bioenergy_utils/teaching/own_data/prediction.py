"""The part of the form that predicts planned runs, which are uploaded, typed or pasted."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ... import own_data
from ...own_data import Comparison
from ..own_data_tables import runs_html, with_predictions
from .file import parse_options
from .widgets import alert, button, field, note, paragraph, row, upload_button


class PredictionPanel:
    """Widgets that read planned runs and predict every target for them.

    Parameters
    ----------
    level : Dropdown
        Holds the level of the intervals.
    changed : callable
        Called whenever the runs or their predictions change.

    Attributes
    ----------
    rows : DataFrame or None
        The runs whose predictions are on show.
    """

    def __init__(self, level: Any, changed: Callable[[], None]) -> None:
        self.level, self.changed = level, changed
        self.comparisons: list[Comparison] = []
        self.rows: Any = None
        self._file: tuple[str, bytes] | None = None
        self._example, self._is_asked, self._table = "", False, pd.DataFrame()
        self.upload = upload_button("Upload planned runs", self._take_file, self._refuse)
        self.typed = widgets.Textarea(rows=4, layout={"width": "98%"})
        self.options = field(widgets.Text, "Options for these rows", placeholder="usually none")
        self.predict, self.clear, self.report = button("Predict"), button("Clear"), widgets.HTML()
        self.widget = widgets.VBox(
            [
                row(self.upload, note("The file needs a column for each input.")),
                note(
                    "Or type the rows here, or paste them from a spreadsheet with their headings."
                ),
                self.typed,
                self.options,
                row(self.predict, self.clear),
                self.report,
            ]
        )
        self.typed.observe(self._edited, "value")
        self.options.observe(lambda _: self._outdate(), "value")
        self.predict.on_click(lambda _: self._ask())
        self.clear.on_click(lambda _: self.forget(self._example))

    @property
    def is_wanted(self) -> bool:
        """Whether the user has given runs to predict, or has asked for the example."""
        is_edited = self.typed.value.strip() not in ("", self._example.strip())
        return self._is_asked or is_edited or self._file is not None

    def forget(self, example: str = "") -> None:
        """Drop the planned runs."""
        self._file, self._is_asked = None, False
        self.typed.value, self.options.value, self._example = example, "", example
        self._outdate()

    def take(self, comparisons: list[Comparison], table: pd.DataFrame | None) -> None:
        """Take new results and their training table, if any. The planned runs are kept."""
        self.comparisons = comparisons
        if comparisons:
            template = comparisons[0].task.template()
            self._table = template if table is None else table
            if not self.is_wanted:
                example = template.rename(columns=own_data.with_unit)
                self.typed.value = self._example = example.to_csv(index=False, lineterminator="\n")
        self.refresh()

    def refresh(self) -> None:
        """Predict the planned runs, if there are any."""
        self._outdate()
        if not (self.comparisons and self.is_wanted):
            return
        name, content = self._file or ("the typed rows", self.typed.value)
        try:
            rows = own_data.read_new_rows(content, self._table, **parse_options(self.options.value))
            found = own_data.predict_targets(self.comparisons, rows, self.level.value)
            both = with_predictions(rows, found)
            self.report.value = runs_html(f"Predictions for {name}", self.comparisons, both)
            self.rows = rows
        except Exception as error:
            self.report.value = alert(f"Nothing was predicted for {name}.", error)
            if "=" in str(error) and "training table" not in str(error):
                advice = "Type the option into 'Options for these rows', and press Predict."
                self.report.value += paragraph(advice)

    def _outdate(self) -> None:
        self.rows, self.report.value = None, ""
        self.changed()

    def _ask(self) -> None:
        self._is_asked = True
        self.refresh()

    def _edited(self, _event: object) -> None:
        self._file, self._is_asked = None, False
        self._outdate()

    def _take_file(self, name: str, content: bytes) -> None:
        self.forget()
        self._file = (name, content)
        self.refresh()

    def _refuse(self, why: str) -> None:
        self.forget(self._example)
        self.report.value = alert(why, "Divide it into smaller files.")
