"""Checks that run inside a notebook's kernel after its last cell, as a learner would find it."""

import inspect
import io
import re
import runpy
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
from IPython.utils.capture import capture_output

from bioenergy_utils.claims import SUMMARY_TYPE
from bioenergy_utils.teaching import Exercises, Explorer
from bioenergy_utils.teaching.exercises import DONE, OPEN, WRONG, judge

exercises_of = runpy.run_path(Path(__file__).with_name("lesson_parts.py"))["exercises_of"]


def settings_to_try(explorer):
    """Each control's extremes or choices; for the size of slow work, its two smallest."""
    settings = {name: control.settings for name, control in explorer.controls.items()}
    if explorer.run_button:
        widget, sizes = explorer.controls[explorer.run_button].widget, settings[explorer.run_button]
        if hasattr(widget, "options"):
            settings[explorer.run_button] = sorted(sizes)[:2]
        else:
            above = (
                sizes[0] * 10**widget.step if hasattr(widget, "base") else sizes[0] + widget.step
            )
            settings[explorer.run_button] = [sizes[0], above]
    return settings


def checked_picture(explorer, values):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            # The jupyter_client that Colab has warns whenever a progress bar sends its value.
            warnings.filterwarnings("ignore", "datetime.datetime.utcnow", DeprecationWarning)
            picture = explorer.picture(**values)
    except Exception as error:
        raise AssertionError(f"{explorer.name} fails at {values}: {error!r}") from error
    figure = explorer.canvas.figure
    drawn, room = figure.get_tightbbox(), figure.bbox_inches.padded(0.02)
    inside = room.contains(*drawn.min) and room.contains(*drawn.max)
    assert inside, f"{explorer.name} has text cut off at {values}"
    return picture


def sweep(explorer):
    first, settings = bytes(explorer.image.value), settings_to_try(explorer)
    base = {name: settings[name][0] for name in settings if name == explorer.run_button}
    drawn = {}

    def picture(values):
        key = repr(explorer.defaults | base | values)
        if key not in drawn:
            drawn[key] = checked_picture(explorer, base | values)
        return drawn[key]

    def changes_picture(name, others):
        return len({picture(others), *(picture(others | {name: v}) for v in settings[name])}) > 1

    for name in settings:
        # A control may wait on another, as a degree does on the choice of kernel.
        elsewhere = [{other: v} for other in settings if other != name for v in settings[other]]
        assert any(changes_picture(name, others) for others in [{}, *elsewhere]), (
            f"{explorer.name}: the control {name!r} does not change the picture"
        )
    assert explorer.picture() == first, (
        f"{explorer.name} no longer draws its first picture: it is not seeded, a later cell "
        "changed a name that it uses, or one setting left a mark on the axes"
    )


def audit_explorers(path, namespace):
    assert Explorer.shown or "assignments" in path, f"{path} shows no explorer"
    for explorer in Explorer.shown:
        sweep(explorer)


def draw_every_setting():
    """On another table: each explorer draws at every extreme, and no panel is left empty."""
    for explorer in Explorer.shown:
        settings = settings_to_try(explorer)
        base = {name: settings[name][0] for name in settings if name == explorer.run_button}
        for name, values in settings.items():
            for value in values:
                explorer.picture(**base | {name: value})
        explorer.picture(**base)
        for ax in explorer.canvas.figure.axes:
            view, data = ax.viewLim.padded(1e-9), ax.dataLim
            assert not ax.has_data() or view.overlaps(data), f"{explorer.name} shows no data"


def check_ledger(ledger):
    """Every claim has a verdict, and every verdict against the authors has its kindest reading."""
    claims, findings = ledger.to_frame(), ledger.findings_frame()
    assert list(claims.index[claims.verdict == "not checked"]) == [], "these claims have no verdict"
    judged = claims[~claims.verdict.isin(["quoted", "input"])]
    assert list(judged.index[judged.anchor == ""]) == [], "these rows link to no cell"
    assert 5 <= len(findings) <= 10
    assert list(findings.index[(findings.found == "") | (findings.data == "")]) == []
    return claims, findings


def audit_ledger(path, namespace):
    claims, findings = check_ledger(namespace["ledger"])
    against = claims[claims.verdict.isin(["inconsistent", "differs"])]
    lacking = (against[["paraphrase", "kindest", "finding"]] == "").any(axis=1)
    assert list(against.index[lacking]) == [], "give a paraphrase, a kindest reading and a finding"
    slips = findings[findings.verdict.isin(["inconsistent", "differs"])]
    assert list(slips.index[slips.effect == ""]) == [], "say whether the conclusion changes"

    # The opening cell is filled in last, so nbval cannot compare it.
    cells = nbformat.read(path, as_version=4).cells
    bundles = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    (stored,) = [bundle[SUMMARY_TYPE]["findings"] for bundle in bundles if SUMMARY_TYPE in bundle]
    assert stored == findings[["title", "verdict", "condition", "outcome"]].to_dict("index")
    page = "".join(bundle.get("text/html", "") for bundle in bundles)
    for anchor in set(re.findall(r'href="#([^"]+)"', page)):
        assert page.count(f'id="{anchor}"') == 1, anchor


def outcome(exercises, name, code, namespace):
    """Run an answer as its cell would, and return the outcome and what was printed."""
    exercises.check(name, ...)
    with redirect_stdout(io.StringIO()) as printed, capture_output():
        exec(code, dict(namespace))
    plt.close("all")
    return exercises.status[name], printed.getvalue()


def refuse_constants(check, answers):
    """A function that always returns one of the right results must not pass."""
    for place, answer in enumerate(answers):
        if not inspect.isfunction(answer):
            continue
        results = []

        def record(*args, answer=answer, results=results, **kwargs):
            results.append(answer(*args, **kwargs))
            return results[-1]

        def outcome_with(function, place=place):
            return judge(check, *answers[:place], function, *answers[place + 1 :])[0]

        assert outcome_with(record) == DONE
        assert len(results) >= 3, f"{check.__name__} tries fewer than three inputs"
        for result in [results[0], results[-1], 0.0]:
            constant = outcome_with(lambda *args, result=result, **kwargs: result)
            assert constant != DONE, f"a constant passes {check.__name__}"


def audit_exercises(path, namespace):
    exercises, found = namespace.get("exercises"), list(exercises_of(nbformat.read(path, 4)))
    expected = list(exercises.status) if isinstance(exercises, Exercises) else []
    assert [each.name for each in found] == expected, "each check needs an exercise, in its order"
    for name, _, solution, mistakes in found:
        assert exercises.status[name] == OPEN, f"{name} should start unanswered"
        for wrong in mistakes:
            status, printed = outcome(exercises, name, wrong, namespace)
            assert status == WRONG, f"{name}: {printed} for\n{wrong}"
        with patch.object(exercises, "check", wraps=exercises.check) as spy:
            status, printed = outcome(exercises, name, solution, namespace)
        assert status == DONE, f"{name}: {printed} for its solution"
        refuse_constants(exercises.checks[name], spy.call_args.args[1:])
