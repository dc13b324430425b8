"""Copying, updating and marking the course."""

from .copying import CopyReport, copy_course
from .saving import WIDGET_VIEW, drop_live_widgets

__all__ = ["WIDGET_VIEW", "CopyReport", "copy_course", "drop_live_widgets"]
