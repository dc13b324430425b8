"""What every regressor promises, at its defaults."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from bioenergy_utils import models

# HeatingValueModel reads named fuel columns, so scikit-learn's anonymous arrays mean nothing to it.
# MomentumGrid is a search with no defaults, and Scaling is a record.
LEFT_OUT = ("HeatingValueModel", "MomentumGrid", "Scaling")
pytestmark = pytest.mark.parametrize(
    "kind", [getattr(models, name) for name in models.__all__ if name not in LEFT_OUT]
)


def engineering_table(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        rng.uniform([600, 1e-4, 1e5], [1100, 1e-3, 5e5], (n_rows, 3)), columns=["K", "m", "Pa"]
    )
    y = 18e3 + 4 * X.K - 2e6 * X.m + 2e-8 * (X.Pa - 3e5) ** 2 + rng.normal(0, 50, n_rows)
    return X, y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_checks(kind):
    results = check_estimator(kind(), on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


@pytest.mark.filterwarnings("error")
def test_raw_units_a_constant_column_and_duplicate_rows(kind):
    (X, y), (X_new, y_new) = engineering_table(80, 0), engineering_table(200, 1)
    X, y = pd.concat([X, X[:40]]).assign(flow=0.1), pd.concat([y, y[:40]])
    model = kind().fit(X, y)
    assert model.score(X_new.assign(flow=0.1), y_new) > 0.85
    assert np.array_equal(model.predict(X), kind().fit(X, y).predict(X))


def test_editing_the_training_arrays_does_not_change_a_fitted_model(kind):
    X, y = (np.array(part) for part in engineering_table(30, 0))
    model = kind().fit(X, y)
    before = pickle.dumps(model)
    X *= 2
    y += 1
    assert pickle.dumps(model) == before


def test_bad_tables_are_named(kind):
    X, y = engineering_table(30, 0)
    with pytest.raises(ValueError, match="NaN"):
        kind().fit(X.mask(X > 4e5), y)
    with pytest.raises(ValueError, match="1 sample"):
        kind().fit(X[:1], y[:1])
    with pytest.raises(ValueError, match="feature names"):
        kind().fit(X, y).predict(X[["Pa", "m", "K"]])


def test_every_bad_parameter_is_named(kind):
    X, y = engineering_table(30, 0)
    for name in kind().get_params():
        with pytest.raises(ValueError, match=name):
            kind(**{name: "nonsense"}).fit(X, y)
