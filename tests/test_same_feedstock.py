import numpy as np
import pandas as pd
import pytest

from bioenergy_utils.datasets import number_feedstocks


@pytest.mark.parametrize("seed", range(5))
def test_rows_are_one_feedstock_if_a_chain_of_names_and_analyses_links_them(seed):
    rng = np.random.default_rng(seed)
    names, carbon = rng.integers(25, size=(2, 20))
    linked = (names[:, None] == names) | (carbon[:, None] == carbon)
    chained = np.linalg.matrix_power(linked.astype(float), len(names)) > 0
    analysis = pd.DataFrame({"C": carbon, "H": 6.0, "N": 1.0})
    for sort in (False, True):
        found = number_feedstocks(pd.Series(names), analysis, sort=sort)
        assert np.array_equal(found[:, None] == found, chained)
        assert set(found) == set(range(found.max() + 1))


def test_two_equal_numbers_join_only_rows_without_names():
    names, analysis = pd.Series(["oak", "pine", None, None]), pd.DataFrame({"C": [50] * 4, "H": 6})
    assert number_feedstocks(names, analysis).tolist() == [0, 1, 2, 2]


def test_sorted_numbers_follow_the_names():
    names = pd.Series(["pine", "oak", "Pine "], index=[7, 7, 3])
    assert number_feedstocks(names).tolist() == [0, 1, 0]
    assert number_feedstocks(pd.Series(["pine", "oak", "pine"]), sort=True).tolist() == [1, 0, 1]
