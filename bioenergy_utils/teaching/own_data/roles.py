"""The part of the form that has one row for each column, and asks for its role."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ... import own_data
from ...datasets import NOT_APPLICABLE, our_unit
from ...own_data.roles import few_values
from .widgets import button, note, paragraph, set_visible

_CHOICES = [("(choose)", ""), *((words, role) for role, words in own_data.ROLES.items())]
_HEADINGS = ["Column", "Unit", "A few values", "Role", "Why"]
_WIDTHS = "minmax(0, 4fr) minmax(0, 1.5fr) minmax(0, 4fr) 200px minmax(0, 6fr)"
_HELP = (
    "Only the conditions and the properties of the feedstock become inputs, because only they are "
    "known before a run. Anything that was measured during or after the run is a result."
)


def heading_of(table: pd.DataFrame, name: str) -> str:
    """Return a column's heading in the file, which stays the same when the column is mapped."""
    return str(table.attrs.get("headings", {}).get(name, name))


def _unit(name: str, heading: str) -> str:
    """Give our unit, or else what the heading has in brackets."""
    stated = re.search(r"[(\[](.+)[)\]]\s*$", heading)
    return our_unit(name) or (stated[1] if stated else "")


class RolesPanel:
    """A menu of roles for each column. The certain ones are filled in.

    Parameters
    ----------
    changed : callable
        Called after each answer.

    Attributes
    ----------
    menus : dict
        By column name.
    answers : dict
        What the user chose, by heading in the file.
    """

    def __init__(self, changed: Callable[[], None]) -> None:
        self.changed, self.table = changed, pd.DataFrame()
        self._quiet = False  # True while the panel, and not the user, sets the menus
        self.answers: dict[str, str] = {}
        self.menus: dict[str, Any] = {}
        self._reasons: dict[str, Any] = {}
        layout = {"grid_template_columns": _WIDTHS, "align_items": "center", "grid_gap": "0 6px"}
        self._grid = widgets.GridBox(layout=layout)
        self.ignore = button("Ignore the columns that have no role yet")
        self.ignore.on_click(self._ignore_the_rest)
        self.widget = widgets.VBox([note(_HELP), self._grid, self.ignore])

    def take(self, table: pd.DataFrame) -> None:
        """Make the rows for a table. The answers about its headings are kept."""
        self.table, self.menus, self._reasons = table, {}, {}
        cells = [widgets.HTML(f"<b>{heading}</b>") for heading in _HEADINGS]
        for name in (name for name in table if not name.endswith(NOT_APPLICABLE)):
            heading = heading_of(table, name)
            menu = widgets.Dropdown(options=_CHOICES, layout={"width": "auto"})
            menu.tooltip = heading
            menu.observe(partial(self._answer, heading), "value")
            self.menus[name], self._reasons[name] = menu, widgets.HTML()
            title = heading if heading == name else f"{heading} → {name}"
            texts = [title, _unit(name, heading), few_values(table[name])]
            cells += [*map(note, texts), menu, self._reasons[name]]
        old, self._grid.children = self._grid.children, cells
        for cell in old:
            cell.close()

    def stated(self) -> dict[str, str]:
        """Return the user's answers by column name."""
        headings = {name: heading_of(self.table, name) for name in self.menus}
        return {name: self.answers[key] for name, key in headings.items() if key in self.answers}

    def fill(self, target: str | None, doubts: Mapping[str, str] | None = None) -> None:
        """Show the answers and the roles that they make certain, except for the `doubts`."""
        found = own_data.suggest_roles(self.table, target, self.stated())
        self._quiet = True
        for name, menu in self.menus.items():
            role, why = ("", doubts[name]) if doubts and name in doubts else found.loc[name]
            menu.value, menu.disabled = role, name == target
            look = "line-height: 1.4; border-left: 4px solid #d55e00; padding-left: 6px"
            asking = (
                f"<div class='mathjax_ignore' style='{look}'><b>Choose:</b> {escape(why)}</div>"
            )
            self._reasons[name].value = paragraph(why) if role else asking
        self._quiet = False
        set_visible(self.ignore, self.having(""))

    def having(self, *roles: str) -> list[str]:
        """List the columns that have one of these roles. An open question has the role ""."""
        return [name for name, menu in self.menus.items() if menu.value in roles]

    def _answer(self, heading: str, change: Mapping[str, Any]) -> None:
        if not self._quiet:
            self.answers.pop(heading, None)
            if change["new"]:
                self.answers[heading] = change["new"]
            self.changed()

    def _ignore_the_rest(self, _event: object) -> None:
        self.answers |= {heading_of(self.table, name): "ignored" for name in self.having("")}
        self.changed()
