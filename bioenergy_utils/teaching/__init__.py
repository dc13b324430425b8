"""Explorers, figures and exercise checks: the only code that needs matplotlib or ipywidgets."""

from .assignment import Assignment
from .controls import choice, log_slider, player, progress_bar, slider, toggle
from .exercises import Exercises, expect
from .explorer import Explorer, explore
from .figures import COLOURS, describe, figure, parity, spread, use_style
from .ledger import Report
from .readings import explore_readings
from .tables import keep_rows, show

__all__ = [
    "COLOURS",
    "Assignment",
    "Exercises",
    "Explorer",
    "Report",
    "choice",
    "describe",
    "expect",
    "explore",
    "explore_readings",
    "figure",
    "keep_rows",
    "log_slider",
    "parity",
    "player",
    "progress_bar",
    "show",
    "slider",
    "spread",
    "toggle",
    "use_style",
]
