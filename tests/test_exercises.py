from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from bioenergy_utils import metrics
from bioenergy_utils.teaching import Exercises, expect, keep_rows, show, tables
from bioenergy_utils.teaching.answers import WrongAnswer, compare


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (..., "not answered yet"),
        (lambda a, p: ..., "not answered yet"),
        (lambda a, p: (..., ...), "not answered yet"),
        (lambda a, p: (a - p).sort(), "lack `return`"),
        (None, "lack `return`"),
        (0.5, "could not use your answer"),
        (lambda a, p: 1 / 0, "ZeroDivisionError"),
        (lambda a, p: "high", "should be numeric"),
        (lambda a, p: a - p, "one number"),
        (metrics.r2, "does not subtract the mean"),
        (metrics.uncentred_r2, "done"),
    ],
)
def test_a_check_says_what_is_wrong_and_never_stops_the_run(answer, said, capsys):
    exercises = Exercises("biodiesel")
    exercises.check("equation_13", answer)
    exercises.summary()
    printed = capsys.readouterr().out
    assert said in printed.splitlines()[0]
    assert f"{int(said == 'done')} of 4 done" in printed


def test_a_misspelt_exercise_is_named_with_the_right_names():
    with pytest.raises(ValueError, match="one of 'equation_13', .* not 'equation13'"):
        Exercises("biodiesel").check("equation13", metrics.uncentred_r2)


@pytest.mark.parametrize(
    ("answer", "options", "said"),
    [
        (24.3, {"decimals": 1}, None),
        (24.2, {"decimals": 1}, None),
        (24.2713, {"decimals": 1}, None),
        (24.4, {"decimals": 1}, "the hint"),
        (24.3, {"decimals": 2}, "Give 2 decimal places"),
        (24.3, {}, "Do not round"),
    ],
)
def test_the_precision_of_a_typed_number(answer, options, said):
    with pytest.raises(WrongAnswer, match=said) if said else nullcontext():
        compare(answer, 24.2713, "the hint", **options)


@pytest.mark.parametrize("wrong", [(1.2, 1, 0.1), (np.nan, 1, 0.1), ([True, False],), ([],)])
def test_expect_bites_under_test_only(wrong, monkeypatch):
    with pytest.raises(AssertionError, match="the prose says"):
        expect("a number", *wrong)
    monkeypatch.delenv("BIOENERGY_CHECK_PROSE")
    assert expect("a number", *wrong) is None


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(tables, "display", lambda bundle, raw: bundles.append(bundle))
    return bundles


def test_show_rounds_the_same_everywhere_and_keeps_text_as_text(shown):
    show(pd.DataFrame({"x": [-1e-17, 0.125 - 1e-16, np.nan], "name": ["<b>", "b", "c"]}))
    assert shown[0]["text/plain"].split() == [
        "x",
        "name",
        "0",
        "0.00",
        "<b>",
        "1",
        "0.13",
        "b",
        "2",
        "c",
    ]
    assert "<b>" not in shown[0]["text/html"]


def test_a_row_is_counted_under_the_first_rule_that_removes_it(shown):
    table = pd.DataFrame({"x": range(10)})
    assert len(keep_rows(table, {"low": table.x < 3, "even": table.x % 2 == 0})) == 4
    assert shown[0]["text/plain"].split()[-6:] == ["low", "3", "7", "even", "3", "4"]
