"""The part of the form that says which runs are possible: the feed, and bounds on conditions."""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...datasets import NOT_APPLICABLE
from ...own_data import Task, with_unit
from ...own_data.design_space import feed_values
from .widgets import field, note, row, set_visible

NEW_FEED = "a new feedstock"


def number_box(value: float = math.nan) -> Any:
    """Make a box for a number, which may be left empty."""
    return widgets.Text("" if pd.isna(value) else f"{value:.12g}", layout={"width": "100px"})


def number_in(box: Any, what: str) -> float | None:
    """Read a `number_box`. An empty one gives None."""
    if not (text := box.value.strip()):
        return None
    number = float(pd.to_numeric(text, errors="coerce"))
    if not math.isfinite(number):
        raise ValueError(f"{what} must be a number such as 1200 or 0.5, not {text!r}.")
    return number


class SearchPanel:
    """Widgets for the feed and the bounds of one task.

    Parameters
    ----------
    task : Task
        Gives the feedstocks, the feed's properties and the conditions.
    changed : callable
        Called after each change.

    Attributes
    ----------
    properties, ranges, categories : dict
        By input: a box or menu for a new feed, two boxes for a number, and a menu for a category.
    """

    def __init__(self, task: Task, changed: Callable[[], None]) -> None:
        self.task = task
        first_rows = task.X.index[~pd.Series(task.feedstocks).duplicated().to_numpy()].tolist()
        feeds = [(self._feed_name(number), number) for number in first_rows]
        self.feed = field(widgets.Dropdown, "Feedstock", options=[*feeds, (NEW_FEED, NEW_FEED)])
        self.properties = {name: self._property_box(name) for name in task.inputs("feed")}
        boxes = [row(note(with_unit(name), "220px"), box) for name, box in self.properties.items()]
        advice = "These are the first feedstock's properties. Enter those of the new feedstock."
        if not boxes:
            advice = "No input describes the feedstock, so the results are for a typical one."
        new_feed = widgets.VBox([note(advice), *boxes])
        set_visible(new_feed, False)
        self.feed.observe(lambda change: set_visible(new_feed, change["new"] == NEW_FEED), "value")

        self.ranges: dict[str, tuple[Any, Any]] = {}
        self.categories: dict[str, Any] = {}
        bounds = [self._bound_row(name) for name in task.inputs("condition")]
        advice = "The bounds start at the range of your table. Two equal bounds fix a condition."
        self.widget = widgets.VBox([self.feed, new_feed, note(advice), *bounds])
        ends = [box for pair in self.ranges.values() for box in pair]
        for control in [self.feed, *self.properties.values(), *self.categories.values(), *ends]:
            control.observe(lambda _: changed(), "value")

    def feed_values(self) -> dict[str, Any]:
        """Return the chosen feed's properties, and its name if it has one."""
        if self.feed.value != NEW_FEED:
            return feed_values(self.task, self.feed.value)
        values: dict[str, Any] = {} if self.task.names is None else {self.task.names.name: NEW_FEED}
        for name, box in self.properties.items():
            value = number_in(box, name) if isinstance(box, widgets.Text) else box.value
            values[name] = math.nan if value is None else value
        return values

    def bounds(self) -> dict[str, Any]:
        """Return the bounds, as `own_data.best_conditions` takes them."""
        found = {name: [m.value] for name, m in self.categories.items() if m.value != ""}
        for name, boxes in self.ranges.items():
            low, high = (number_in(box, f"A bound of {name}") for box in boxes)
            seen = self.task.X[name]
            found[name] = [seen.min() if low is None else low, seen.max() if high is None else high]
            if found[name][0] > found[name][1]:
                raise ValueError(f"The lower bound of {name} is above its upper bound.")
        return found

    def _feed_name(self, number: int) -> str:
        name = None if self.task.names is None else self.task.names[number]
        return f"feedstock of data row {number}" if pd.isna(name) else f"{name} (data row {number})"

    def _property_box(self, name: str) -> Any:
        seen = self.task.X[name]
        if is_numeric_dtype(seen):
            return number_box(seen.iloc[0])
        return widgets.Dropdown(options=list(seen.unique()))

    def _bound_row(self, name: str) -> Any:
        seen, title = self.task.X[name], note(with_unit(name), "220px")
        if is_numeric_dtype(seen) and not name.endswith(NOT_APPLICABLE):
            low, high = self.ranges[name] = (number_box(seen.min()), number_box(seen.max()))
            return row(title, note("from"), low, note("to"), high)
        choices: list[tuple[str, Any]] = [("no", 0), ("yes", 1)]
        if not is_numeric_dtype(seen):
            choices = [(label, label) for label in sorted(set(seen))]
        self.categories[name] = widgets.Dropdown(options=[("(any)", ""), *choices])
        return row(title, self.categories[name])
