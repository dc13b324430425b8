"""Keeping saved notebooks readable without a kernel."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_live_widgets(model: dict[str, Any], **_: Any) -> None:
    """Make a notebook that is being saved show its explorers' pictures when reopened.

    A widget does not outlive its kernel, and JupyterLab would show "model not found" in its
    place. This is a Jupyter Server ``pre_save_hook``.

    Parameters
    ----------
    model : dict
        The file, as the server's contents manager describes it. Changed in place.
    """
    if model.get("type") != "notebook" or not model.get("content"):
        return
    if "widgets" in model["content"].get("metadata", {}):
        return  # the user has chosen to save the widgets' state, so their views still work
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
