"""The controls of an explorer, and a progress bar."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..course import WIDGET_VIEW


@dataclass
class Control:
    """A widget, with the settings that bound what it can do.

    Attributes
    ----------
    widget : Widget
        Holds the value.
    settings : list
        Its two extremes, or all of its choices.
    view : Widget
        What the learner sees: the widget, with its buttons if it has some.
    """

    widget: Any
    settings: list[Any]
    view: Any

    @property
    def label(self) -> str:
        """The words beside the widget."""
        return str(self.widget.description)


def _control(kind: Any, label: str, settings: Sequence[Any], **traits: Any) -> Control:
    layout = {"width": "420px", "max_width": "98%"}
    widget = kind(description=label, style={"description_width": "160px"}, layout=layout, **traits)
    return Control(widget, list(settings), widget)


def _check_range(label: str, low: float, high: float, value: float) -> None:
    if not low <= value <= high or low == high:
        raise ValueError(f"{label}: needs low <= value <= high, not {low}, {value} and {high}.")


def slider(label: str, low: float, high: float, value: float, step: float | None = None) -> Control:
    """Make a slider from `low` to `high`; of whole numbers if all the numbers given are ints.

    Parameters
    ----------
    label : str
        Shown beside it.
    low, high, value : number
        Its ends, and where it starts.
    step : number, optional
        By default 1 for whole numbers, or else a power of ten that gives 25 to 250 steps.
    """
    _check_range(label, low, high, value)
    span = {"min": low, "max": high, "value": value}
    if all(isinstance(number, int) for number in (low, high, value, step or 1)):
        return _control(widgets.IntSlider, label, [low, high], step=step or 1, **span)
    step = step or 10 ** math.floor(math.log10((high - low) / 25))
    readout = f".{len(f'{step:f}'.rstrip('0').partition('.')[2])}f"
    return _control(
        widgets.FloatSlider, label, [low, high], step=step, readout_format=readout, **span
    )


def log_slider(label: str, low: float, high: float, value: float) -> Control:
    """Make a slider that moves by factors, ten steps to a power of ten.

    Parameters
    ----------
    label : str
        Shown beside it.
    low, high, value : float
        Its ends, and where it starts: the values themselves, not their logarithms.
    """
    _check_range(label, low, high, value)
    span = {"min": math.log10(low), "max": math.log10(high), "value": value}
    return _control(widgets.FloatLogSlider, label, [low, high], readout_format=".3", **span)


def choice(label: str, options: Sequence[Any] | Mapping[str, Any], value: Any = None) -> Control:
    """Make a drop-down list.

    Parameters
    ----------
    label : str
        Shown beside it.
    options : sequence or dict
        The values. A dict gives each its own label, as the key.
    value : object, optional
        The one that it starts on; by default the first.
    """
    pairs = (
        list(options.items()) if isinstance(options, Mapping) else [(str(o), o) for o in options]
    )
    values = [option for _, option in pairs]
    chosen = values[0] if value is None else value
    return _control(widgets.Dropdown, label, values, options=pairs, value=chosen)


def toggle(label: str, value: bool = False) -> Control:
    """Make a tick box."""
    layout = {"width": "auto", "margin": "2px 12px"}
    widget = widgets.Checkbox(value, description=label, indent=False, layout=layout)
    return Control(widget, [False, True], widget)


def player(label: str, low: int, high: int, value: int, interval: int = 400) -> Control:
    """Make a slider of whole numbers with buttons that step it and play it.

    Parameters
    ----------
    label, low, high, value
        As for `slider`.
    interval : int
        Milliseconds between steps.
    """
    control = slider(label, low, high, value)
    buttons = _PlayerButtons(control.widget, interval / 1000)
    views = [control.widget, buttons.back, buttons.forward, buttons.play]
    control.view = widgets.HBox(views, layout={"flex_flow": "row wrap"})
    return control


class _PlayerButtons:
    """Back, Next and Play. The kernel takes each step, so that no picture is skipped."""

    def __init__(self, steps: Any, seconds: float) -> None:
        self.steps, self.seconds = steps, seconds
        narrow = {"width": "84px"}
        self.back = widgets.Button(description="Back", icon="step-backward", layout=narrow)
        self.forward = widgets.Button(description="Next", icon="step-forward", layout=narrow)
        self.play = widgets.ToggleButton(description="Play", icon="play", layout=narrow)
        self._timer: asyncio.TimerHandle | None = None
        self.back.on_click(lambda _: self._step(-1))
        self.forward.on_click(lambda _: self._step(1))
        self.play.observe(self._switch, "value")

    def _step(self, by: int) -> None:
        self.play.value = False
        self.steps.value += by  # the slider keeps its value between its ends

    def _switch(self, change: Any) -> None:
        self.play.description, self.play.icon = (
            ("Pause", "pause") if change.new else ("Play", "play")
        )
        if self._timer:
            self._timer.cancel()
        if change.new:
            at_end = self.steps.value == self.steps.max
            self._show(self.steps.min if at_end else self.steps.value + 1)

    def _show(self, value: int) -> None:
        self.steps.value = value
        if value >= self.steps.max:
            self.play.value = False
        else:
            self._timer = asyncio.get_running_loop().call_later(
                self.seconds, lambda: self._show(self.steps.value + 1)
            )


def display_live(widget: Any, label: str, stored: Mapping[str, Any] | None = None) -> None:
    """Show a widget, with what a saved notebook should show in its place.

    Parameters
    ----------
    widget : Widget
        Live while the kernel runs.
    label : str
        The plain-text stand-in.
    stored : dict, optional
        Richer stand-ins by MIME type, such as a picture.
    """
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    metadata = {"image/png": {"alt": label}} if stored and "image/png" in stored else None
    display({WIDGET_VIEW: view, "text/plain": label, **(stored or {})}, raw=True, metadata=metadata)


def progress_bar(label: str) -> Callable[[float], None]:
    """Show a progress bar, and return a function that sets it to a share from 0 to 1."""
    control = _control(widgets.FloatProgress, label, [], min=0, max=1)
    display_live(control.widget, f"{label} (a progress bar shows here while it runs)")
    return lambda share: setattr(control.widget, "value", share)
