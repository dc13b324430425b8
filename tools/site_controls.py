"""A notebook's pictures on the web site: their alternative text, and the explorers' controls."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from typing import Any

from bioenergy_utils.course.lessons import Notebook, code_cells
from bioenergy_utils.teaching.explorer import STORED_PICTURE


def _input(control: dict[str, Any], name: str) -> str:
    """Write one labelled input. Its value is the number of a position."""
    start, positions = control["start"], list(map(escape, control["positions"]))
    if control["kind"] == "menu":
        options = [
            f"<option{' selected' * (k == start)}>{p}</option>" for k, p in enumerate(positions)
        ]
        field = f'<select id="{name}">{"".join(options)}</select>'
    elif control["kind"] == "tick":
        field = f'<input id="{name}" type="checkbox"{" checked" * start}>'
    else:
        field = (
            f'<input id="{name}" type="range" min="0" max="{len(positions) - 1}" value="{start}" '
            f'aria-valuetext="{positions[start]}"><output for="{name}">{positions[start]}</output>'
        )
    return f'<div><label for="{name}">{escape(control["label"])}</label>{field}</div>'


def _limits(explorer: dict[str, Any]) -> str:
    limits = []
    if not explorer["full_grid"]:
        limits.append("Here one control moves at a time, and the others return to their start.")
    if explorer["slow"]:
        limits.append("This explorer is slow to compute, so the page has only its shorter runs.")
    elif any(control["kind"] == "slider" for control in explorer["controls"]):
        limits.append("A slider on this page may have fewer positions than in the notebook.")
    return " ".join(limits)


def _form(explorer: dict[str, Any], name: str, folder: str) -> str:
    inputs = [_input(control, f"{name}-{k}") for k, control in enumerate(explorer["controls"])]
    described = escape(json.dumps(explorer | {"folder": folder}, separators=(",", ":")))
    return (
        f'<form class="explorer" autocomplete="off" data-explorer="{described}">{"".join(inputs)}'
        f'<p class="limits">{_limits(explorer)}</p><p role="alert"></p></form>'
    )


def add_controls(notebook: Notebook, explorers: dict[str, Any], folder: str) -> None:
    """Replace the note above each explorer's picture. `folder` is the frames' relative address."""
    for number, cell in enumerate(code_cells(notebook)):
        bundles = [output.get("data", {}) for output in cell["outputs"]]
        for index, (note, picture) in enumerate(zip(bundles, bundles[1:], strict=False)):
            if "".join(note.get("text/plain", "")).startswith(STORED_PICTURE):
                explorer = explorers.get("".join(picture["text/plain"]))
                note["text/html"] = (
                    _form(explorer, f"control-{number}-{index}", folder)
                    if explorer
                    else f"<p><i>{STORED_PICTURE} Run the notebook to use its controls.</i></p>"
                )


def link_pictures(notebook: Notebook, folder: Path, address: str) -> None:
    """Store the pictures in `folder`, and show them as HTML, since myst-nb drops their alt text."""
    folder.mkdir(parents=True, exist_ok=True)
    for output in (output for cell in code_cells(notebook) for output in cell["outputs"]):
        if "image/png" in output.get("data", {}):
            png = base64.b64decode("".join(output["data"].pop("image/png")))
            name = f"{hashlib.sha256(png).hexdigest()[:12]}.png"
            (folder / name).write_bytes(png)
            alt = escape(output["metadata"]["image/png"]["alt"])
            image = f'<img src="{address}/{name}" alt="{alt}">'
            # The link opens the picture by itself, which helps on a phone.
            output["data"]["text/html"] = f'<a href="{address}/{name}">{image}</a>'
