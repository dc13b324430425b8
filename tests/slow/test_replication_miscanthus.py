"""The miscanthus replication on other tables, with the paper's settings, and offline."""

import re

import numpy as np
import pandas as pd
import pytest

from bioenergy_utils import datasets

from .replication import FEW_RERUNS, offline, run

pytestmark = pytest.mark.slow
NAME = "02_miscanthus"
SMALL = FEW_RERUNS + (
    "from bioenergy_utils.studies import miscanthus\n"
    "small = miscanthus.Budget(12, 10, 2, (4, 8), paper_splits=3, resamples=50)\n"
    "miscanthus.BUDGETS.update({'class': small, 'paper': small._replace(first_search=17)})\n"
)
# Presses Stop during the paper's 100,000 trainings, which would take minutes.
STOP = """
best_of_n.controls["trainings"].widget.options = [100_000]
best_of_n.controls["trainings"].widget.value = 100_000
best_of_n.progress.observe(lambda change: change.new and best_of_n.stop_button.click(), "value")
best_of_n.button.click()
best_of_n.worker.join()
print(best_of_n.message.value, f"Share done: {best_of_n.progress.value:.2f}")
"""


@pytest.mark.parametrize(("columns", "lacking"), [(["C", "H"], 4), (["S"], 10)])
def test_a_file_with_other_ranges_and_fewer_columns(tmp_path, columns, lacking):
    rng = np.random.default_rng(0)
    chars = pd.DataFrame(rng.uniform([65, 1, 0.5], [85, 4, 3], (80, 3)), columns=["C", "H", "S"])
    chars["HHV"] = 0.33 * chars.C + chars.H + rng.normal(0, 0.4, 80)
    chars[[*columns, "HHV"]].round(2).to_csv(tmp_path / "chars.csv", index=False)

    shown = run(NAME, tmp_path, before=SMALL, TABLE="chars.csv")

    assert "This page is running on your own table" in shown
    assert f"The table lacks an input of {lacking} of the regressions" in shown
    assert "too few named groups" in shown and "This test needs C, H and N" in shown
    assert "On 80 samples of our table, the search has" in shown
    assert "Network is better than ten regressions: needs data" in shown
    assert not re.search(r"\bnan\b", shown)


def test_the_papers_rows_and_budget_turn_needs_data_into_verdicts(tmp_path):
    # Simulated rows with Table 2's means and SDs, but with no relation between the columns.
    groups, rng = datasets.load("miscanthus/groups"), np.random.default_rng(0)
    rows = pd.DataFrame({"sample": np.repeat(groups["sample"].to_numpy(), 12)})
    for name in ["N", "C", "S", "H", "O", "HHV"]:
        noise = pd.DataFrame(rng.normal(size=(12, 16)))
        values = groups[name] + groups[f"{name}_sd"] * (noise - noise.mean()) / noise.std()
        rows[name] = values.to_numpy().T.ravel()
    rows[["N", "S"]] = rows[["N", "S"]].abs()
    rows.to_csv(tmp_path / "table_s1.csv", index=False)

    shown = run(NAME, tmp_path, before=SMALL, TABLE="table_s1.csv", PAPER_ROWS=True, BUDGET="paper")

    assert "Best of 17:" in shown
    assert "-> needs data" not in shown
    assert re.search(r"HHV: the 16 means .* ours all 32 as listed -> reproduced", shown)
    assert re.search(r"SD of hydrogen in MxG14 .* ours 1.71 -> reproduced", shown)
    assert re.search(r"Model 9: SSE: printed 31.57, ours 5\d.\d\d -> differs", shown)
    assert "Network's overall R² is 0.77: differs" in shown


def test_offline_it_gives_its_findings_and_a_long_search_stops(tmp_path):
    shown = run(NAME, tmp_path, before=SMALL, after=STOP, env=offline(tmp_path))

    assert "Measured: 536 biomass samples" in shown and "The table in use is" not in shown
    assert "Sulfur is the most important input: reproduced; on independent rows: unclear" in shown
    assert "Lowest hydrogen is 5.21 %: inconsistent." in shown
    assert "The run was stopped before its end" in shown and "Share done: 0.00" in shown
