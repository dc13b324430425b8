"""Coverage of the intervals on simulated hydrochar tables, against rows never seen.

``python -m tests.test_own_data_coverage`` prints the coverage over 20 tables.
"""

import numpy as np
import pandas as pd
import pytest

from bioenergy_utils import datasets, own_data

INPUTS = ["waste", "C", "H", "N", "O", "VM", "FC", "ash", "temperature", "time", "water"]


def covered(result, rows, level):
    found = own_data.predict(result, rows, level)
    return rows["char_yield"].between(found["low"], found["high"]).mean()


def coverage(seed, models=None, few=False):
    def fitted(table, question):
        task = own_data.define_task(table, "char_yield", INPUTS, question=question)
        return own_data.compare(task, models)

    strangers = datasets.simulate_hydrochar(450, seed=1000 + seed)
    by_feedstock = fitted(datasets.simulate_hydrochar(90, seed=seed), "feedstock")
    runs = datasets.simulate_hydrochar(135, seed=seed).sample(frac=1, random_state=seed)
    by_setting = fitted(runs[:90], "conditions")
    more_runs = runs[90:][lambda rows: rows["sample"].isin(runs["sample"][:90])]
    found = {
        "feedstock": covered(by_feedstock, strangers, 0.9),
        "conditions": covered(by_setting, more_runs, 0.9),
        "wrong folds": covered(by_setting, strangers, 0.9),
    }
    if few:
        four = fitted(datasets.simulate_hydrochar(36, seed=seed), "feedstock")
        found["four feedstocks, at 80 %"] = covered(four, strangers, 0.8)
    return found


@pytest.mark.parametrize(
    "models", [["Linear", "LS-SVR"], pytest.param(None, marks=pytest.mark.slow)], ids=["two", "all"]
)
def test_intervals_cover_what_their_folds_test(models):
    found = pd.DataFrame([coverage(seed, models) for seed in range(4)]).mean()
    assert 0.85 <= found["feedstock"] <= 0.97
    assert 0.85 <= found["conditions"] <= 0.96
    # Only the Gaussian process widens the interval for a feedstock that it has not seen.
    assert (found["wrong folds"] > 0.8) == (models is None)


def test_a_known_feedstock_is_covered_although_the_folds_held_out_whole_ones():
    found = []
    for seed in range(10):  # the coverage of one table has an SD of about 7 points
        runs = datasets.simulate_hydrochar(180, seed=seed)
        task = own_data.define_task(runs[::2], "char_yield", INPUTS, question="feedstock")
        found.append(
            covered(own_data.compare(task, ["Linear", "Gaussian process"]), runs[1::2], 0.9)
        )
    assert np.mean(found) == pytest.approx(0.9, abs=0.03)


if __name__ == "__main__":
    tables = pd.DataFrame([coverage(seed, few=True) for seed in range(20)])
    print(np.round(100 * tables.agg(["mean", "sem", "min", "max"]).T, 1))
