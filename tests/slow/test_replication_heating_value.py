"""The heating-value replication on a reader's table, on the paper's budget, and offline."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest

from tools.notebooks import find

from .replication import FEW_RERUNS, offline, run

pytestmark = pytest.mark.slow
NAME = "03_heating_value"
SMALL = FEW_RERUNS + (
    "from bioenergy_utils.studies.heating_value import BUDGETS\n"
    "for key, splits in [('class', 3), ('paper', 4)]:\n"
    "    small = dict(splits=splits, tries=2, folds=2, repeats=1, resamples=20)\n"
    "    BUDGETS[key] = BUDGETS[key]._replace(**small)\n"
)


def simulated_fuels(n_rows=120):
    """Simulated rows with closed analyses, in which volatile matter decides the heating value."""
    rng = np.random.default_rng(0)
    ranges = {"VM": (20, 80), "ash": (1, 12), "C": (44, 52), "H": (5, 6.5), "N": (0.2, 2)}
    rows = pd.DataFrame({name: rng.uniform(*ends, n_rows) for name, ends in ranges.items()})
    rows["S"] = rng.uniform(0.01, 0.4, n_rows)
    rows["FC"] = 100 - rows["VM"] - rows["ash"]
    rows["O"] = 100 - rows[["C", "H", "N", "S", "ash"]].sum(axis=1)
    rows["HHV"] = 16 + 0.06 * rows["VM"] + rng.normal(0, 0.3, n_rows)
    return rows.round(2)


def test_a_file_in_which_volatile_matter_ranks_first(tmp_path):
    rows = simulated_fuels()[["VM", "C", "H", "HHV"]]
    rows.assign(HHV=rows["HHV"] + 20).to_csv(tmp_path / "mine.csv", index=False)
    shown = run(NAME, tmp_path, TABLE="mine.csv", before=SMALL, env=offline(tmp_path))
    assert "This page is running on your own table" in shown
    assert "By weight, VM ranks first" in shown and "By r, VM ranks first" in shown
    assert "the largest correlations are those of VM and" in shown
    assert "Ghugare" not in shown


def test_one_input_and_rows_that_the_cleaning_would_remove(tmp_path):
    rows = simulated_fuels(45)
    rows.assign(HHV=3 * rows["HHV"])[["C", "HHV"]].to_csv(tmp_path / "mine.csv", index=False)
    shown = run(NAME, tmp_path, TABLE="mine.csv", before=SMALL, env=offline(tmp_path))
    assert "so all are kept" in shown and "By weight, C ranks first, and we keep C." in shown


@pytest.mark.downloads
def test_the_papers_rows_and_budget_give_real_verdicts(tmp_path):
    simulated_fuels().to_csv(tmp_path / "rows.csv", index=False)
    after = "print('splits:', len(splits), 'tuned once:', gaussian is not None)"
    settings = {"TABLE": "rows.csv", "PAPER_ROWS": True, "BUDGET": "paper"}
    shown = run(NAME, tmp_path, before=SMALL, after=after, **settings)
    assert "splits: 4 tuned once: False" in shown
    assert "-> needs data" not in shown
    assert re.search(r"HHV with volatile matter: printed 0.24, ours 0.9\d -> differs", shown)
    assert "Error SD of 0.820 MJ/kg: inconsistent (if Tables 5–6" in shown
    assert "csiro: 104 samples" in shown and "not tested" not in shown


def test_offline_the_findings_about_the_world_are_not_tested(tmp_path):
    after = "print(ledger.findings_frame().outcome.value_counts().to_dict())"
    shown = run(NAME, tmp_path, before=SMALL, after=after, env=offline(tmp_path))
    assert "Part 4 is skipped" in shown and "{'not tested': 7, '': 2}" in shown
    assert "On CSIRO's samples" not in shown and "your own table" not in shown


def test_text_that_follows_a_result_on_the_table_in_use_names_the_bundled_table():
    cells = nbformat.read(find(f"replications/{NAME}")[0], as_version=4).cells
    after_checks = [
        text.source
        for check, text in zip(cells, cells[1:], strict=False)
        if "expect" in check.metadata.get("tags", []) and "if table.is_default" in check.source
        if text.cell_type == "markdown" and "does many things well" not in text.source
    ]
    assert len(after_checks) > 10
    assert [text for text in after_checks if "bundled" not in text] == []
