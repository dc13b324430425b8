"""The part of the form that shows one target's scores, figures and methods paragraph."""

from collections.abc import Callable

import ipywidgets as widgets

from ... import own_data
from ...own_data import Comparison
from ..own_data_tables import table_html
from .figures import ALT, as_html, result_figures, surface_figure
from .widgets import alert, button, field, folded, note, paragraph, picture, reporting

_CAPTIONS = {
    "scores": "The left panel shows each model's error on held-out rows. In the right panel, a "
    "perfect prediction lies on the grey line.",
    "importance": "A long bar means that the predictions depend strongly on that input. It does "
    "not prove that the input is a cause.",
}
_DEPENDENCE = (
    "The dark line is the mean prediction as one input changes. Each pale line is the same for the "
    "model of one fold."
)
_SURFACE = (
    "The colour is the mean prediction, and the dots are the runs. Do not trust the colour far "
    "from the dots."
)


class ResultsPanel:
    """One comparison in words and figures.

    Parameters
    ----------
    comparison : Comparison
        What to show.
    changed : callable
        Called when a figure is added to `figures` or replaced.
    """

    def __init__(self, comparison: Comparison, changed: Callable[[], None]) -> None:
        self.comparison, self.changed = comparison, changed
        task, self.figures = comparison.task, result_figures(comparison)
        leaks = task.warnings()
        lines = [line for line in comparison.describe() if line not in leaks]
        self.summary = widgets.HTML(
            "".join(alert("Check this before you use the scores.", line) for line in leaks)
            + as_html(f"Results for {task.y.name}. {task.label}", lines)
        )
        scores, *effects = (
            picture(figure, _CAPTIONS.get(name, _DEPENDENCE), ALT.get(name, ALT["dependence"]))
            for name, figure in self.figures.items()
        )
        inputs = list(dict.fromkeys([*task.inputs("condition"), *task.X]))
        self.first = field(widgets.Dropdown, "First input", options=inputs)
        self.second = field(widgets.Dropdown, "Second input", options=inputs)
        self.second.value = inputs[1] if len(inputs) > 1 else inputs[0]
        self.draw, self.surface, self.problem = button("Draw"), widgets.VBox(), widgets.HTML()
        self.draw.on_click(self._draw)
        self.methods = widgets.HTML()
        together = [self.first, self.second, self.draw, self.problem, self.surface]
        parts = [
            self.summary,
            scores,
            folded("The scores as a table", widgets.HTML(table_html(comparison.scores()))),
            folded("The importance and the effect of each input", *effects),
            *([folded("The effect of two inputs together", *together)] if inputs[1:] else []),
            folded(
                "Methods paragraph", note("Check it, and adapt it to your paper."), self.methods
            ),
        ]
        self.widget = widgets.VBox(parts, layout={"margin": "0 0 12px"})

    def write_methods(self, level: float) -> None:
        """Show the methods paragraph for intervals at this level."""
        self.methods.value = paragraph(own_data.methods_paragraph(self.comparison, level))

    def _draw(self, _event: object) -> None:
        self.problem.value, self.surface.children = "", []
        self.figures.pop("two_inputs", None)
        with reporting(self.problem, "This could not be drawn."):
            figure = surface_figure(self.comparison, self.first.value, self.second.value)
            self.figures["two_inputs"] = figure
            self.surface.children = [picture(figure, _SURFACE, ALT["surface"])]
        self.changed()
