import asyncio
import gc
import io
import sys
import threading
import weakref
from functools import partial

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bioenergy_utils.teaching import (
    Explorer,
    choice,
    explore,
    log_slider,
    parity,
    player,
    slider,
    spread,
    toggle,
    use_style,
)
from bioenergy_utils.teaching.canvas import Canvas
from bioenergy_utils.teaching.figures import lay_out
from tests.audit import sweep

LAYOUT = partial(lay_out, panels=1, size=(4, 3), data="Simulated")
X = np.linspace(1, 2, 9)


@pytest.fixture(autouse=True)
def style():
    with matplotlib.rc_context():
        use_style()
        yield


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)), dtype=int)


def line(ax, power):
    ax.plot(X, X**power)


def explorer(draw, run_button=None, **controls):
    return Explorer(draw, controls or {"power": slider("Power", 1, 3, 2)}, LAYOUT, run_button)


DRAWINGS = {
    "line": lambda ax: (ax.plot(X, X, label="a"), ax.legend(), ax.set(title="T", xlabel="x")),
    "log": lambda ax: ax.loglog(X, X**9),
    "bars": lambda ax: (ax.bar([0, 1], [3, 1]), ax.set_xticks([0, 1], ["a", "b"])),
    "scatter": lambda ax: (ax.scatter(X, -X), ax.annotate("here", (1.5, -1.5)), ax.invert_yaxis()),
    "image": lambda ax: ax.imshow(np.outer(X, X), zorder=1),
    "contour": lambda ax: ax.clabel(ax.contour(X, X, np.outer(X, X))),
    "parity": lambda ax: parity(ax, X, X**2, "y", limits=(0.5, 3)),
    "spread": lambda ax: spread(ax, X, "y", 1.5, log=True),
    "off": lambda ax: (ax.text(0.5, 0.5, "only text"), ax.axis("off")),
    "words": lambda ax: ax.bar(["a", "b"], [1, 2]),
    "colour bar": lambda ax: ax.figure.colorbar(ax.imshow(np.outer(X, X))),
    "twin": lambda ax: ax.twinx().plot(X),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_kept_figure_looks_like_a_new_one_whatever_was_drawn_before(name):
    canvas = Canvas(LAYOUT)
    for before in DRAWINGS.values():
        canvas.paint(before)
        kept = pixels(canvas.paint(DRAWINGS[name]))
        if not canvas._kept:  # rebuilt at each move: only its repeatability is in question
            assert kept.shape == (300, 400, 3)
            assert len(canvas.figure.axes) <= 2
            continue
        fresh = Figure()
        ax = LAYOUT(fresh)
        fresh.set_layout_engine("none")
        ax.set_position(canvas.figure.axes[0].get_position(original=True))
        DRAWINGS[name](ax)
        agg = FigureCanvasAgg(fresh)
        agg.draw()
        # Data is painted over the frame here and under it there, so only the frame may differ.
        different = np.abs(kept - np.asarray(agg.buffer_rgba())[..., :3]).max(axis=2) > 30
        left, bottom, right, top = np.round(ax.bbox.extents).astype(int)
        different[300 - bottom - 2 : 300 - bottom + 3] = different[:, left - 2 : left + 3] = False
        assert different.sum() == 0


def test_a_move_changes_the_picture():
    live = explorer(line)
    before = live.image.value
    live.controls["power"].widget.value = 3
    assert live.image.value != before


def fails_at_three(ax, power):
    line(ax, power)
    if power == 3:
        raise ValueError("<b>planted</b>")


def test_an_error_takes_the_pictures_place_and_the_next_move_recovers():
    live = explorer(fails_at_three)
    first = live.image.value
    live.controls["power"].widget.value = 3
    assert "ValueError: &lt;b&gt;planted" in live.message.value
    assert live.image.layout.display == "none"
    live.controls["power"].widget.value = 2
    assert (live.message.value, live.image.layout.display, live.image.value) == ("", None, first)


def test_slow_work_waits_for_the_button_and_reports_progress():
    calls, seen = [], []

    def draw(ax, power, progress):
        calls.append(power)
        progress(0.5)
        line(ax, power)

    live = explorer(draw, "power")
    live.progress.observe(lambda change: seen.append(change.new), "value")
    live.controls["power"].widget.value = 3
    assert calls == [2]
    live.button.click()
    live.worker.join()
    assert (calls, seen) == ([2, 3], [0, 0.5, 1])


def test_the_sweep_holds_slow_work_at_its_smallest_sizes():
    sizes = set()

    def draw(ax, size, flip):
        sizes.add(size)
        ax.plot(X, X ** (-size if flip else size))

    sweep(explorer(draw, "size", size=choice("Size", [1, 2, 100]), flip=toggle("Flip")))
    assert sizes == {1, 2}


@pytest.mark.parametrize(
    ("draw", "complaint"),
    [
        (fails_at_three, "planted"),
        (lambda ax, power: line(ax, 1), "does not change the picture"),
        (lambda ax, power: ax.plot(X, np.log(X - 2 + 0.7 * power)), "RuntimeWarning"),
        (lambda ax, power: ax.set_title("long " * power**3), "cut off"),
        (lambda ax, power: ax.plot(np.random.default_rng().random(9)), "first picture"),
    ],
)
def test_the_sweep_finds_a_planted_fault(draw, complaint):
    with pytest.raises(AssertionError, match=complaint):
        sweep(explorer(draw))


def test_controls_know_their_extremes_and_refuse_a_value_outside_them():
    assert log_slider("C", 0.1, 100, 1).settings == [0.1, 100]
    assert slider("x", 0, 1, 0.5).widget.step == 0.01
    with pytest.raises(ValueError, match="low <= value <= high"):
        slider("x", 0, 1, 2)


def test_running_a_cell_again_releases_its_old_explorer(monkeypatch):
    def run(cell, count):
        monkeypatch.setattr(
            sys.modules[Explorer.__module__], "running_cell", lambda: (cell, count, "")
        )

        @explore(data="Simulated", slope=slider("Slope", 0, 5, 1))
        def repeated(ax, slope):
            ax.plot([0, slope])

        return weakref.ref(repeated.canvas)

    first, in_other_cell, second = run("a", 1), run("b", 2), run("a", 3)
    gc.collect()
    assert first() is None
    assert in_other_cell() is not None and second() is not None


def test_a_long_run_can_be_stopped_and_says_so():
    started, stopped = threading.Event(), threading.Event()

    @explore(data="Simulated", run_button="count", count=slider("Count", 1, 9, 1))
    def long_run(ax, count, progress):
        progress(0.4)
        if count > 1:
            started.set()
            stopped.wait(10)
        progress(0.8)
        ax.plot([0, count])

    long_run.controls["count"].widget.value = 9
    long_run.button.click()
    started.wait(10)
    long_run.stop_button.click()
    stopped.set()
    long_run.worker.join()
    assert "was stopped" in long_run.message.value and long_run.progress.value == 0.4
    assert long_run.image.layout.display == "none" and not long_run.button.disabled
    long_run.button.click()
    long_run.worker.join()
    assert (long_run.message.value, long_run.progress.value) == ("", 1)


def test_a_player_steps_and_plays_to_its_end():
    control = player("Step", 0, 3, 0, interval=1)
    steps, back, forward, play = control.view.children
    assert [b.description for b in (back, forward, play)] == ["Back", "Next", "Play"]
    seen = []
    steps.observe(lambda change: seen.append(change.new), "value")
    for button in (back, forward, forward, back):
        button.click()

    async def play_through():
        play.value = True
        while play.value:
            await asyncio.sleep(0.001)

    asyncio.run(play_through())
    assert seen == [1, 2, 1, 2, 3] and play.description == "Play"
