"""Copying, updating and marking the course."""

from .colab import copy_data_files
from .copying import CopyReport, copy_course
from .saving import WIDGET_VIEW, drop_live_widgets
from .updating import UpdateReport, update_course

__all__ = [
    "WIDGET_VIEW",
    "CopyReport",
    "UpdateReport",
    "copy_course",
    "copy_data_files",
    "drop_live_widgets",
    "update_course",
]
