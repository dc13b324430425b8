"""The part of the form that asks what the words among a table's numbers mean."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from .widgets import note, row, set_visible

_MEANINGS = [
    ("(choose)", ""),
    ("not reported", "missing"),
    ("not applicable", "not_applicable"),
    ("a label", "label"),
]
_QUESTION = (
    "These words are in columns of numbers. What does each one mean? 'Not reported' is a value "
    "that exists but is unknown. 'Not applicable' is a quantity that does not exist in that run, "
    "such as a steam ratio with no steam. 'A label' makes every value in its column a category."
)


class WordsPanel:
    """One menu for each word. A word stays on offer after its answer, so that it can be changed.

    Parameters
    ----------
    changed : callable
        Called after each answer.
    """

    def __init__(self, changed: Callable[[], None]) -> None:
        self.changed = changed
        self.menus: dict[str, Any] = {}
        self._rows = widgets.VBox()
        self.widget = widgets.VBox([note(_QUESTION), self._rows])
        self.clear()

    def clear(self) -> None:
        """Forget the words of the last file."""
        self.menus, self._rows.children = {}, []
        set_visible(self.widget, False)

    def offer(self, words: Iterable[str], place: str = "") -> None:
        """Add a menu for each word that has none. `place` says where the words stand."""
        for word in words:
            if word not in self.menus:
                menu = widgets.Dropdown(options=_MEANINGS, layout={"width": "160px"})
                menu.observe(lambda _: self.changed(), "value")
                self.menus[word] = menu
                self._rows.children += (row(note(word, "200px"), menu, note(place)),)
        set_visible(self.widget, self.menus)

    def meaning(self, answer: str) -> list[str]:
        """List the words with one answer: "missing", "not_applicable", "label", or "" for none."""
        return [word for word, menu in self.menus.items() if menu.value == answer]
