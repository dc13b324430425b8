"""Abdollahi et al., Scientific Reports 13, 16093 (2023): its input selection and five models."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import minmax_scale

from .. import metrics
from ..models import GMDH, LSSVR, ElmanNetwork, NeuralNetwork
from ..validation import Reruns

INPUTS = ["FC", "VM", "ash", "C", "H", "O", "N", "S"]
SELECTED = ["FC", "ash", "C", "H", "S"]
KERNELS = ["linear", "quadratic", "cubic", "polynomial", "gaussian"]
SCORES = ["AARE", "MSE", "RMSE", "R"]
TEST_SIZE = 0.15

# The paper's text does not say how its networks were trained. These are the reasonable readings.
PLAIN, STOPPED, DECAYED = "with plain least squares", "with early stopping", "with weight decay"
TRAININGS: dict[str, dict[str, Any]] = {
    PLAIN: {"alpha": 0},
    STOPPED: {"alpha": 0, "early_stopping": True},
    DECAYED: {"alpha": "auto"},
}


class Budget(NamedTuple):
    """How much work the replication does.

    Attributes
    ----------
    splits : int
        Splits into training and test rows, of each kind.
    tries : int
        Networks trained on each split, for the reading that keeps the best one.
    retune : bool
        Whether the LS-SVR is tuned on every split, or on the first only.
    folds, repeats : int
        The cross-validation on the independent samples.
    resamples : int
        Resampled tables behind each interval and each test of a finding.
    """

    splits: int
    tries: int
    retune: bool
    folds: int
    repeats: int
    resamples: int


BUDGETS = {
    "class": Budget(splits=40, tries=3, retune=False, folds=5, repeats=5, resamples=500),
    "paper": Budget(splits=200, tries=10, retune=True, folds=5, repeats=20, resamples=2000),
}


def scaled_weights(rows: pd.DataFrame, inputs: Sequence[str]) -> pd.Series:
    """Return a linear model's weights for HHV, with all columns scaled to 0..1 (Eqs. 14-16)."""
    unit = minmax_scale(rows[[*inputs, "HHV"]].to_numpy(float))
    return pd.Series(LinearRegression().fit(unit[:, :-1], unit[:, -1]).coef_, inputs)


def bootstrap_weights(rows: pd.DataFrame, inputs: Sequence[str], draws: int = 300) -> pd.DataFrame:
    """Repeat `scaled_weights` on rows drawn with replacement: one row a draw, always seeded."""
    picks = np.random.default_rng(0).integers(len(rows), size=(draws, len(rows)))
    return pd.DataFrame([scaled_weights(rows.iloc[pick], inputs) for pick in picks])


def strongest(strengths: pd.Series) -> list[str]:
    """Drop the weakest three inputs in eight, as the paper does; keep the rest in their order.

    Examples
    --------
    >>> strongest(pd.Series({"C": 0.9, "N": 0.1, "O": -0.5}))
    ['C', 'O']
    """
    dropped = len(strengths) * (len(INPUTS) - len(SELECTED)) // len(INPUTS)
    return list(strengths.drop(strengths.abs().nsmallest(dropped).index).index)


def five_models(tuned: LSSVR | None = None, training: str = PLAIN) -> dict[str, Any]:
    """Make the paper's five models, at the sizes that its text gives.

    Parameters
    ----------
    tuned : LSSVR, optional
        A fitted Gaussian LS-SVR, whose `C` and `gamma` are reused. Without it, each fit chooses
        them by leave-one-out on its own rows, which is far slower.
    training : str
        A key of `TRAININGS`, for the two networks.

    Returns
    -------
    dict
        Unfitted regressors by name. Each scales its own inputs, if it needs to.
    """
    settings: dict[str, Any] = {} if tuned is None else {"C": tuned.C_, "gamma": tuned.gamma_}
    return {
        "MLP": NeuralNetwork(13, **TRAININGS[training]),
        "Cascade": NeuralNetwork(14, cascade=True, **TRAININGS[training]),
        "GMDH": GMDH((7, 9)),
        "LS-SVR": LSSVR("gaussian", **settings),
        "Forest": RandomForestRegressor(15, random_state=0),
    }


def recurrent_model(training: str = PLAIN) -> ElmanNetwork:
    """Make our version of the recurrent network of the paper's reference 61.

    The abstract of Aghel, Yahya, Rezaei and Alobaid (doi:10.3390/ijms24065780) gives an Elman
    network of four hidden units, trained by Levenberg-Marquardt on all eight inputs. `training` is
    a key of `TRAININGS`.
    """
    return ElmanNetwork(4, **TRAININGS[training])


def best_of(tried: Reruns, n_splits: int, tries: int) -> Reruns:
    """Keep, for each split, the training with the lowest test error among the first `tries`.

    `tried` comes from ``rerun(model, X, y, splits * n)``, where `splits` has `n_splits` entries.
    """
    errors = tried.scores(["RMSE"])["test_RMSE"].to_numpy().reshape(-1, n_splits)[:tries]
    best = errors.argmin(axis=0) * n_splits + np.arange(n_splits)
    return Reruns(tried.measured, tried.predicted[best], tried.splits[:n_splits])


def median_scores(scores: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Give each model's median scores. An undefined R ranks lowest, so a median may be NaN too."""
    medians = {name: found.fillna(-np.inf).median() for name, found in scores.items()}
    return pd.DataFrame(medians).T.replace(-np.inf, np.nan)


def ranking_test(scores: Mapping[str, pd.DataFrame], stage: str) -> pd.DataFrame:
    """Apply the paper's ranking test to every split.

    Parameters
    ----------
    scores : dict
        For each model, ``Reruns.scores(SCORES)``.
    stage : {"train", "test"}
        Which rows' scores are ranked.

    Returns
    -------
    DataFrame
        Mean ranks: one row a split, and one column a model.
    """
    columns = {f"{stage}_{name}": name for name in SCORES}
    stacked = pd.concat(scores)[list(columns)].rename(columns=columns)
    splits = stacked.groupby(level="split")
    return pd.DataFrame({k: metrics.mean_rank(one.droplevel("split")) for k, one in splits}).T
