"""The hydrochar replication on other tables, with other budgets, and offline."""

import pytest

from bioenergy_utils import datasets

from .replication import FEW_RERUNS, offline, run

pytestmark = pytest.mark.slow
SHRINK = FEW_RERUNS + (
    "from bioenergy_utils.studies.hydrochar import BUDGETS\n"
    "for name, budget in BUDGETS.items():\n"
    "    BUDGETS[name] = budget._replace(\n"
    "        folds=2, search_bags=1, bags=2, evaluations=10, trees=3, test_folds=2, feed_folds=2,\n"
    "        splits=2, shuffles=1, resamples=20, refits=3, box_points=10, front_evaluations=200,\n"
    "        nested_folds=2,\n"
    "    )\n"
)
NITROGEN = "Char N/C falls as feedstock nitrogen rises"
FINDINGS = "print(repr(ledger.findings_table()))"


def run_on(runs, folder, after=FINDINGS, **parameters):
    runs.to_csv(folder / "runs.csv", index=False)
    return run("05_hydrochar", folder, before=SHRINK, after=after, TABLE="runs.csv", **parameters)


@pytest.mark.parametrize("targets", [["char_yield", "char_OC"], ["char_HHV"]], ids="+".join)
def test_a_table_with_other_ranges_and_fewer_columns(tmp_path, targets):
    runs = datasets.simulate_hydrochar(120, seed=4)[["C", "ash", "temperature", *targets]]
    runs["temperature"] += 300
    fronts = "print('Smallest front:', min(map(len, fronts.values())) > 0, list(goals))"
    shown = run_on(runs, tmp_path, after=f"{FINDINGS}\n{fronts}")
    assert "This page is running on your own table" in shown
    assert "Smallest front: True ['your targets']" in shown
    assert f"{NITROGEN}: needs data; on independent rows: not tested" in shown
    assert "Mean test R² is 0.90: needs data; on independent rows: not tested" in shown


def test_the_papers_rows_get_verdicts_and_no_independent_test(tmp_path):
    runs = datasets.simulate_hydrochar(90, seed=5)
    shown = run_on(runs, tmp_path, BUDGET="paper", PAPER_ROWS=True)
    assert "runs in the table: printed 281, ours 90 -> differs" in shown
    assert f"{NITROGEN}: differs; on independent rows: not tested" in shown
    assert "-> needs data" not in shown
    assert "holds" not in shown and "does not hold" not in shown


def test_offline_it_runs_on_the_simulator_and_says_so(tmp_path):
    shown = run("05_hydrochar", tmp_path, before=SHRINK, after=FINDINGS, env=offline(tmp_path))
    assert shown.strip().startswith("The measured table could not be downloaded")
    assert "The table in use is: Simulated: 281 hydrochar runs" in shown
    outcomes = [part.partition(".")[0] for part in shown.split("on independent rows: ")[1:]]
    assert set(outcomes) == {"not tested"}
    assert "inconsistent (if the bounds were enforced)" in shown
