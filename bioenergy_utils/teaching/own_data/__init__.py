"""The figures and sentences about a reader's own table, and the panels of its form.

Each panel has a file here. `teaching.own_data_form` joins them, and `teaching.own_data_tables`
formats the tables. Those two stay outside this folder because notebooks import them by name.
"""

from .figures import (
    ALT,
    as_html,
    by_target,
    draw_dependence,
    draw_front,
    draw_importance,
    draw_scores,
    draw_surface,
    front_figure,
    result_figures,
    say,
    surface_figure,
)

__all__ = [
    "ALT",
    "as_html",
    "by_target",
    "draw_dependence",
    "draw_front",
    "draw_importance",
    "draw_scores",
    "draw_surface",
    "front_figure",
    "result_figures",
    "say",
    "surface_figure",
]
