"""Draw the pictures that let the web site's explorers move without Python.

`draw_frames` runs a notebook, and `save_frames` then runs inside its kernel.
"""

import hashlib
import io
import itertools
import json
import math
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from PIL import Image

from bioenergy_utils.teaching import Explorer
from bioenergy_utils.teaching.controls import Control
from tools.notebooks import execute

ROOT = Path(__file__).resolve().parent.parent
# How many positions a slider keeps, by the number of sliders in its explorer.
POSITIONS = {1: 31, 2: 11}
POSITIONS_OF_MANY, POSITIONS_IF_SLOW = 11, 4
LARGEST_GRID = 130  # an explorer with three or more controls gets a full grid only up to this size


def _thinned(low: float, high: float, step: float, most: int) -> list[float]:
    """Keep round values, since those are the ones that the lessons ask a reader to try."""
    for stride in (
        step * round_number * 10**n for n in range(9) for round_number in (1, 2, 2.5, 5)
    ):
        first, last = math.ceil(low / stride - 1e-9), math.floor(high / stride + 1e-9)
        if last - first < most and round(stride / step, 9).is_integer():
            return [stride * multiple for multiple in range(first, last + 1)]
    return []


def positions(control: Control, default: Any, most: int) -> list[tuple[str, Any]]:
    """List the label and value of each position that a control has on the site."""
    widget = control.widget
    if hasattr(widget, "options"):
        return list(widget.options)
    if isinstance(default, bool):
        return [("off", False), ("on", True)]
    if hasattr(widget, "base"):
        inner = [10**power for power in _thinned(widget.min, widget.max, widget.step, most)]
    elif isinstance(default, int):  # its steps count from its lower end
        allowed = range(widget.min, widget.max + 1, widget.step)
        on_grid = [round(v) for v in _thinned(widget.min, widget.max, widget.step, most)]
        inner = [v for v in on_grid if v in allowed] or list(allowed[:: -(-len(allowed) // most)])
    else:
        inner = [round(v, 10) for v in _thinned(widget.min, widget.max, widget.step, most)]
    digits = 3 if hasattr(widget, "base") else 9
    # The default comes last, so that it replaces a value that has the same label.
    labelled = {
        np.format_float_positional(value, digits, fractional=False, trim="-"): value
        for value in [*inner, *control.settings, default]
    }
    return sorted(labelled.items(), key=lambda pair: pair[1])


def _kind(control: Control) -> str:
    if hasattr(control.widget, "options"):
        return "menu"
    return "tick" if isinstance(control.widget.value, bool) else "slider"


def _save(png: bytes, folder: Path) -> str:
    """Store a picture under a name made from its pixels, so that equal pictures are stored once."""
    name = hashlib.sha256(png).hexdigest()[:12]
    if not (path := folder / f"{name}.webp").exists():
        picture = Image.open(io.BytesIO(png))
        few_colours = picture.quantize(64, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        few_colours.save(path, lossless=True)
    return name


def describe(explorer: Explorer, folder: Path) -> dict[str, Any]:
    """Draw one explorer's pictures into `folder`, and say which belongs to which positions."""
    sliders = sum(_kind(control) == "slider" for control in explorer.controls.values())
    most = POSITIONS.get(len(explorer.controls), POSITIONS_OF_MANY)
    if sliders == 1 and len(explorer.controls) == 2:  # beside a menu, a slider can have more
        most = 21
    if explorer.run_button:
        most = POSITIONS_IF_SLOW
    options = {
        name: positions(control, explorer.defaults[name], most)
        for name, control in explorer.controls.items()
    }
    if size := explorer.run_button:
        affordable = [pair for pair in options[size] if pair[1] <= explorer.defaults[size]]
        options[size] = affordable if len(affordable) > 1 else options[size][:2]
    start = [[v for _, v in pairs].index(explorer.defaults[n]) for n, pairs in options.items()]
    counts = [len(pairs) for pairs in options.values()]
    full_grid = len(counts) == 1 or (
        not explorer.run_button and (len(counts) == 2 or math.prod(counts) <= LARGEST_GRID)
    )
    if full_grid:
        wanted = set(itertools.product(*map(range, counts)))
    else:
        wanted = {(*start[:i], k, *start[i + 1 :]) for i, n in enumerate(counts) for k in range(n)}
    frames = {}
    for place in sorted(wanted):
        values = {
            name: pairs[k][1] for (name, pairs), k in zip(options.items(), place, strict=True)
        }
        frames["-".join(map(str, place))] = _save(explorer.picture(**values), folder)
    controls = [
        {"label": c.label, "kind": _kind(c), "positions": [text for text, _ in pairs], "start": k}
        for c, pairs, k in zip(explorer.controls.values(), options.values(), start, strict=True)
    ]
    return {"controls": controls, "full_grid": full_grid, "slow": bool(size), "frames": frames}


def save_frames(folder: str) -> None:
    """Draw the pictures of every explorer in this kernel, and print their descriptions."""
    print(json.dumps({each.alt: describe(each, Path(folder)) for each in Explorer.shown}))


def draw_frames(path: Path, folder: Path) -> dict[str, Any]:
    """Run a notebook, and describe its explorers by their alternative text."""
    notebook = nbformat.read(path, as_version=4)
    if "explore" not in "".join(c.source for c in notebook.cells if c.cell_type == "code"):
        return {}
    folder.mkdir(parents=True, exist_ok=True)
    notebook.cells = [c for c in notebook.cells if "expect" not in c.metadata.get("tags", [])]
    last = f"from tools.frames import save_frames\nsave_frames({str(folder.resolve())!r})"
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    execute(notebook, path.parent, PYTHONPATH=str(ROOT))
    (printed,) = [out.text for out in notebook.cells[-1].outputs if out.get("name") == "stdout"]
    return json.loads(printed)
