"""A draw function and its controls in; a live widget with a stored picture out."""

import base64
import inspect
from collections.abc import Callable
from functools import partial
from html import escape
from threading import Event, Thread
from typing import Any, ClassVar

import ipywidgets as widgets

from .canvas import Canvas
from .cell import running_cell
from .controls import Control, display_live
from .figures import Panels, data_label, lay_out

STORED_PICTURE = "This explorer shows a stored picture."


class _Stopped(Exception):
    """Raised inside a long run, when Stop has been pressed."""


class Explorer:
    """A picture that follows its controls. Make one with `explore`.

    Attributes
    ----------
    shown : list of Explorer
        Those that are on display. Running a cell again closes the ones that it showed before.
    controls : dict
        By the name of the draw function's argument.
    defaults : dict
        The values that the controls start from.
    panel, view : Widget
        All the controls, and below them the `image` or `message`.
    image, message : Widget
        The picture, and the words that take its place when a run fails or is stopped.
    worker : Thread or None
        The latest run that the Run button started.
    """

    shown: ClassVar[list["Explorer"]] = []

    def __init__(
        self,
        draw: Callable[..., object],
        controls: dict[str, Control],
        layout: Callable[..., Any],
        run_button: str | None = None,
        alt: str = "",
    ) -> None:
        if run_button is not None and run_button not in controls:
            raise ValueError(f"run_button must name one of the controls: {', '.join(controls)}.")
        self.draw, self.controls, self.layout, self.run_button = draw, controls, layout, run_button
        self.name = draw.__name__
        self.alt = alt or f"Explorer: {self.name.replace('_', ' ')}"
        self.defaults = self.values()
        self.canvas = Canvas(layout)
        self.image = widgets.Image(format="png", layout={"max_width": "100%", "height": "auto"})
        # The image widget has no alternative text, so screen readers get it beside the image.
        unseen = {"height": "1px", "margin": "0", "overflow": "hidden"}
        described = f'<div role="img" aria-label="{escape(self.alt)}">&nbsp;</div>'
        self._description = widgets.HTML(described, layout=unseen)
        self.message = widgets.HTML()
        self.button = widgets.Button(description="Run", button_style="primary")
        self.stop_button = widgets.Button(description="Stop", disabled=True)
        self.progress = widgets.FloatProgress(min=0, max=1)
        self.worker: Thread | None = None
        self._stop = Event()
        views = [control.view for control in controls.values()]
        if run_button:
            self.button.on_click(self._start)
            self.stop_button.on_click(self._ask_to_stop)
            buttons = [self.button, self.stop_button, self.progress]
            views.append(widgets.HBox(buttons, layout={"flex_flow": "row wrap"}))
        else:
            for control in controls.values():
                control.widget.observe(self.refresh, "value")
        self.panel = widgets.Box(views, layout={"flex_flow": "row wrap", "max_width": "900px"})
        self.view = widgets.Box(
            [self.message, self._description, self.image], layout={"display": "block"}
        )
        self.refresh()

    def values(self) -> dict[str, Any]:
        """Read the controls."""
        return {name: control.widget.value for name, control in self.controls.items()}

    def picture(self, **values: Any) -> bytes:
        """Draw a PNG at the default settings, changed by `values`. Errors are raised."""
        if "progress" in inspect.signature(self.draw).parameters:
            values["progress"] = self._advance
        return self.canvas.paint(partial(self.draw, **self.defaults | values))

    def refresh(self, _event: object = None) -> None:
        """Show the picture for the controls' values, or in its place why there is none."""
        self.progress.value, self.button.disabled = 0, bool(self.run_button)
        try:
            self.image.value = self.picture(**self.values())
            self.message.value, self.image.layout.display = "", None
            self.progress.value = int(bool(self.run_button))
        except (_Stopped, KeyboardInterrupt) as stop:
            again = "Press Run to start again." if self.run_button else "Move a control."
            self._say(f"<b>The run was stopped before its end, so it has no result.</b> {again}")
            if isinstance(stop, KeyboardInterrupt):  # Run All must stop too
                raise
        except Exception as error:  # Jupyter would hide it in the log console
            self._say(
                f"<b>This setting could not be drawn.</b> {type(error).__name__}: "
                f"{escape(str(error))}<br>Move a control to try again."
            )
        finally:
            self._stop.clear()
            self.button.disabled, self.stop_button.disabled = False, True

    def _say(self, html: str) -> None:
        self.message.value, self.image.layout.display = f"<p role='alert'>{html}</p>", "none"

    def _start(self, _button: object) -> None:
        """Run in a thread, which leaves the kernel free to hear the Stop button."""
        if self.worker and self.worker.is_alive():
            return
        self._stop.clear()
        self.stop_button.disabled = False
        self.worker = Thread(target=self.refresh, daemon=True)
        self.worker.start()

    def _ask_to_stop(self, _button: object) -> None:
        self._stop.set()

    def _advance(self, share: float) -> None:
        if self._stop.is_set():
            raise _Stopped
        self.progress.value = share

    def show(self) -> None:
        """Display the live widget, with its picture for anyone who reads without running."""
        cell, run, _ = running_cell()
        # ipywidgets keeps every widget until it is closed, and with it the figure's memory.
        self._place, self._run = (cell, self.name), run
        for old in list(Explorer.shown):
            if old._place == self._place and old._run != run:
                old.close()
        Explorer.shown.append(self)
        labels = "; ".join(control.label for control in self.controls.values())
        note = f"{STORED_PICTURE} To get its controls ({labels}), choose Run → Run All Cells."
        display_live(self.panel, note, {"text/html": f"<p><i>{escape(note)}</i></p>"})
        picture = {"image/png": base64.b64encode(self.image.value).decode("ascii")}
        stored = {"text/html": self.message.value} if self.message.value else picture
        display_live(self.view, self.alt, stored)

    def close(self) -> None:
        """Stop following the controls, and release the picture and its figure."""
        Explorer.shown[:] = [other for other in Explorer.shown if other is not self]
        if not self.run_button:
            for control in self.controls.values():  # they stay open: another cell may own them
                control.widget.unobserve(self.refresh, "value")
        self._stop.set()
        self.button.on_click(self._start, remove=True)
        self.stop_button.on_click(self._ask_to_stop, remove=True)
        buttons = (self.button, self.stop_button, self.progress)
        for widget in (self.panel, *self.view.children, self.view, *buttons):
            widget.close()


def explore(
    panels: Panels = 1,
    *,
    size: tuple[float, float] | None = None,
    data: str | None = None,
    alt: str = "",
    subplots: dict[str, Any] | None = None,
    run_button: str | None = None,
    **controls: Control,
) -> Callable[[Callable[..., object]], Explorer]:
    """Decorate ``draw(axes, **values)`` to show it as an explorer.

    The axes are reused from move to move. It is quickest when their limits and labels stay the
    same and the changing numbers go in titles. Colour bars, twin or polar axes and text used as
    data all work, but then the whole figure is rebuilt at each move.

    Parameters
    ----------
    panels, size, data, alt
        As for `figure`.
    subplots : dict, optional
        For matplotlib's ``subplots``, such as ``{"width_ratios": [2, 1]}``.
    run_button : str, optional
        For slow work: the name of the control that sets its size. The picture is then drawn
        when Run is pressed, and a draw function with a ``progress`` argument gets a function
        to call with the share that is done. The Stop button ends the run at such a call.
    **controls : Control
        One for each argument of the draw function: `slider`, `log_slider`, `choice`, `toggle`
        or `player`.

    Returns
    -------
    callable
        The decorator, which displays the `Explorer` and returns it.
    """
    layout = partial(lay_out, panels=panels, size=size, data=data_label(data), **subplots or {})

    def decorate(draw: Callable[..., object]) -> Explorer:
        explorer = Explorer(draw, controls, layout, run_button, alt)
        explorer.show()
        return explorer

    return decorate
