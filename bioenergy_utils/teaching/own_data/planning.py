"""The part of the form that finds the best conditions, a Pareto front and the next runs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.figure import Figure

from ... import own_data
from ...own_data import Comparison
from ..own_data_tables import runs_html
from .figures import ALT, front_figure
from .search import SearchPanel, number_box, number_in
from .widgets import button, field, note, paragraph, picture, reporting, row, set_visible

BEST, NEXT, FRONT = "Best conditions", "Next runs", "Pareto front"
_MEANINGS = {
    BEST: "The best of many predictions is a little optimistic, so confirm it with a run.",
    NEXT: "The prediction for each of these runs is good, uncertain, or both. Make the runs, add "
    "their results to your file, and start again.",
    FRONT: "At these conditions, neither target can improve without a loss in the other.",
}
_AIMS = [("higher is better", True), ("lower is better", False)]


class PlanningPanel:
    """Widgets that search the conditions for one feed. A change clears the tables found so far.

    Parameters
    ----------
    comparisons : list of Comparison
        One for each target.
    level : Dropdown
        Holds the level of the intervals.
    changed : callable
        Called whenever `tables` changes.

    Attributes
    ----------
    tables, figures : dict
        What is on show, by name.
    """

    def __init__(
        self, comparisons: list[Comparison], level: Any, changed: Callable[[], None]
    ) -> None:
        self.comparisons = {each.task.y.name: each for each in comparisons}
        self.level, self.changed = level, changed
        self.tables: dict[str, pd.DataFrame] = {}
        self.figures: dict[str, Figure] = {}
        self.search, targets = SearchPanel(comparisons[0].task, self._clear), list(self.comparisons)
        self.aims = {n: widgets.Dropdown(options=_AIMS, layout={"width": "150px"}) for n in targets}
        self.constraints = {name: (number_box(), number_box()) for name in targets}
        self.first = field(widgets.Dropdown, "Optimise", options=targets)
        self.second = field(widgets.Dropdown, "Pareto front against", options=targets)
        self.second.value = targets[1] if len(targets) > 1 else targets[0]
        self.count = field(widgets.Dropdown, "Number of next runs", options=range(1, 13), value=3)
        self.buttons = {name: button(name) for name in _MEANINGS}
        self.reports = {name: widgets.HTML() for name in _MEANINGS}
        self.picture = widgets.VBox()
        for control in (self.first, self.second, self.buttons[FRONT]):
            set_visible(control, len(targets) > 1)

        advice = "You may set limits on the prediction of each target, or leave its boxes empty."
        if len(targets) == 1:
            advice += " For a Pareto front, tick a further target in step 2."
        aims = [
            row(note(own_data.with_unit(name), "220px"), self.aims[name], *_labelled(*ends))
            for name, ends in self.constraints.items()
        ]
        self.widget = widgets.VBox(
            [
                self.search.widget,
                note(advice),
                *aims,
                self.first,
                self.second,
                self.count,
                row(*self.buttons.values()),
                *self.reports.values(),
                self.picture,
            ]
        )
        ends = [box for pair in self.constraints.values() for box in pair]
        for control in [self.first, *self.aims.values(), *ends]:
            control.observe(lambda _: self._clear(), "value")
        self.second.observe(lambda _: self._clear(FRONT), "value")
        self.count.observe(lambda _: self._clear(NEXT), "value")
        for name, control in self.buttons.items():
            control.on_click(partial(self._find, name))

    def refresh(self) -> None:
        """Find again the tables that are on show."""
        for name in list(self.tables):
            self._find(name)

    def _clear(self, *names: str) -> None:
        for name in names or _MEANINGS:
            self.tables.pop(name, None)
            self.reports[name].value = ""
        if FRONT not in self.tables:
            self.figures, self.picture.children = {}, []
        self.changed()

    def _find(self, name: str, _event: object = None) -> None:
        self._clear(name)
        self.reports[name].value = paragraph("Searching…")
        with reporting(self.reports[name], f"{name}: nothing was found."):
            order = [self.first.value, self.second.value, *self.comparisons]
            listed = [self.comparisons[target] for target in dict.fromkeys(order)]
            found = self._search(name, listed)
            if name == FRONT:
                self.figures = {"pareto_front": front_figure(listed, found)}
                caption = (
                    "Each point is a possible run. The pale lines are its prediction intervals."
                )
                self.picture.children = [
                    picture(self.figures["pareto_front"], caption, ALT["front"])
                ]
            html = runs_html(f"{name} for {self.search.feed.label}", listed, found)
            self.tables[name], self.reports[name].value = found, html + paragraph(_MEANINGS[name])

    def _search(self, name: str, listed: list[Comparison]) -> pd.DataFrame:
        constraints = {
            target: tuple(number_in(box, f"A constraint on {target}") for box in ends)
            for target, ends in self.constraints.items()
        }
        options: dict[str, Any] = {
            "feed": self.search.feed_values(),
            "bounds": self.search.bounds(),
            "constraints": constraints,
            "level": self.level.value,
        }
        first, second = (self.aims[menu.value].value for menu in (self.first, self.second))
        if name == BEST:
            return own_data.best_conditions(listed, maximize=first, **options)
        if name == NEXT:
            return own_data.next_runs(listed, count=self.count.value, maximize=first, **options)
        if self.first.value == self.second.value:
            raise ValueError("Choose two different targets.")
        return own_data.pareto_front(listed, maximize=(first, second), **options)


def _labelled(low: Any, high: Any) -> list[Any]:
    return [note("at least"), low, note("at most"), high]
