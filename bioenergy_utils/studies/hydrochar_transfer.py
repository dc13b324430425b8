"""The char yield of a new feedstock, from the literature and a few runs of that feedstock."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold

from .. import fuel, metrics
from .._checks import Array, check_number
from ..models import FeedstockGP

ANALYSIS = ["C", "H", "N", "O", "ash"]
CONDITIONS = ["temperature", "time", "water"]
YIELD_INPUTS = ANALYSIS + CONDITIONS
GROUPS = ["feedstock", "paper"]
METHODS = ["Gaussian process", "linear model with an offset", "mean of the revealed runs"]
MOST_REVEALED = 2
LEVEL = 0.9

_NEW_GROUPS = {"feedstock": "your feedstock", "paper": "your laboratory"}
_UPPER_LIMITS = dict.fromkeys([*ANALYSIS, "water", "char_yield"], 100.0)


class YieldModel:
    """A `FeedstockGP` and a linear model, both fitted to the yields in the literature.

    Parameters
    ----------
    literature : DataFrame
        Runs with the columns ``YIELD_INPUTS``, ``GROUPS`` and ``char_yield``, and no gaps.
    """

    def __init__(self, literature: pd.DataFrame) -> None:
        self.literature = literature
        self.process = FeedstockGP().fit(*_as_arrays(literature))
        self.plane = LinearRegression().fit(_plane_inputs(literature), literature["char_yield"])

    def predict(self, planned: pd.DataFrame, revealed: pd.DataFrame) -> pd.DataFrame:
        """Predict the `planned` runs with the Gaussian process, given the `revealed` ones.

        Returns
        -------
        DataFrame
            ``predicted``, and the ``low`` and ``high`` ends of a 90 % interval for one run. All
            three are kept within 0 to 100 %.
        """
        process = self.process.with_runs(*_as_arrays(revealed)) if len(revealed) else self.process
        mean, sd = process.predict(
            planned[YIELD_INPUTS].to_numpy(float), planned[GROUPS], return_std=True
        )
        margin = stats.norm.ppf((1 + LEVEL) / 2) * sd
        columns = {"predicted": mean, "low": mean - margin, "high": mean + margin}
        return pd.DataFrame(columns, planned.index).clip(0, 100)

    def baselines(self, planned: pd.DataFrame, revealed: pd.DataFrame) -> pd.DataFrame:
        """Predict with the two simpler ``METHODS``.

        The linear model is shifted by its mean residual on the `revealed` runs. With no such run it
        is not shifted, and the mean is that of the literature.
        """
        plane = self.plane.predict(_plane_inputs(planned))
        if len(revealed):
            plane += np.mean(revealed["char_yield"] - self.plane.predict(_plane_inputs(revealed)))
        mean = (revealed if len(revealed) else self.literature)["char_yield"].mean()
        return pd.DataFrame({METHODS[1]: plane, METHODS[2]: mean}, planned.index).clip(0, 100)

    def cautions(self, rows: pd.DataFrame) -> list[str]:
        """Say for each row how it differs from all known runs, or give "" if it does not.

        An input may be outside the literature's range. An analysis may also be an unusual
        combination: further from every known feedstock than 95 % of those are from their nearest
        one.
        """
        known = self.literature[YIELD_INPUTS]
        low, high = known.min(), known.max()
        flags = {
            f"{name} is outside {low[name]:.4g} to {high[name]:.4g}": (
                ~rows[name].between(low[name], high[name]).to_numpy()
            )
            for name in YIELD_INPUTS
        }
        feeds = known[ANALYSIS].drop_duplicates()
        spread = feeds.std().replace(0, 1)
        neighbour = np.sort(cdist(feeds / spread, feeds / spread), axis=1)[:, 1]
        nearest = cdist(rows[ANALYSIS] / spread, feeds / spread).min(axis=1)
        flags["no known feedstock has a similar analysis"] = nearest > np.quantile(neighbour, 0.95)
        return ["; ".join(text for text in flags if flags[text][row]) for row in range(len(rows))]


class HeldOutFeed(NamedTuple):
    """One paper's runs on one feedstock, and a model fitted without that paper or feedstock.

    Attributes
    ----------
    runs : DataFrame
        In the random order in which they are revealed.
    model : YieldModel
        Fitted to the other folds.
    """

    runs: pd.DataFrame
    model: YieldModel

    def curve(self, revealed: int, temperatures: ArrayLike) -> pd.DataFrame:
        """Predict against temperature, at the first run's time and water, given so many runs."""
        grid = np.asarray(temperatures, dtype=float)
        planned = self.runs.iloc[[0] * len(grid)].assign(temperature=grid).set_axis(pd.Index(grid))
        return self.model.predict(planned, self.runs.iloc[:revealed])


def hold_out_papers(runs: pd.DataFrame, folds: int = 5, seed: int = 0) -> list[HeldOutFeed]:
    """Fit a model without each fold of papers, and pair it with each feedstock of those papers.

    Parameters
    ----------
    runs : DataFrame
        As for `YieldModel`. A paper must not repeat the conditions of a feedstock, or a revealed
        run could be a repeat of a scored one.
    folds : int
        The number of folds of papers.
    seed : int
        Draws the folds, and the order in which each feedstock's runs are revealed.

    Returns
    -------
    list of HeldOutFeed
        The feedstocks with more than ``MOST_REVEALED`` runs. The others serve only for training.
    """
    if repeats := runs.duplicated(GROUPS + CONDITIONS).sum():
        raise ValueError(
            f"Some runs repeat the conditions of their feedstock and paper: {repeats} of them."
        )
    shuffled = runs.sample(frac=1, random_state=seed)
    splitter = GroupKFold(folds, shuffle=True, random_state=seed)
    feeds = []
    for train, test in splitter.split(shuffled, groups=shuffled["paper"]):
        others, held_out = shuffled.iloc[train], shuffled.iloc[test]
        # A feedstock that also appears in another paper would not be new.
        model = YieldModel(others[~others["feedstock"].isin(held_out["feedstock"])])
        for _, own in held_out.groupby(GROUPS):
            if len(own) > MOST_REVEALED:
                feeds.append(HeldOutFeed(own, model))
    return feeds


def reveal_runs(feeds: Sequence[HeldOutFeed]) -> pd.DataFrame:
    """Predict each feedstock with 0, 1 and 2 of its runs revealed, and no other run of its paper.

    Returns
    -------
    DataFrame
        A row for each count ``revealed`` and each run that is never revealed, so every count is
        scored on the same runs. It has ``GROUPS``, ``char_yield``, a column for each of
        ``METHODS``, and the Gaussian process's ``low`` and ``high``.
    """
    parts = []
    for runs, model in feeds:
        scored = runs.iloc[MOST_REVEALED:]
        for count in range(MOST_REVEALED + 1):
            revealed = runs.iloc[:count]
            columns = [
                scored[[*GROUPS, "char_yield"]].assign(revealed=count),
                model.predict(scored, revealed).rename(columns={"predicted": METHODS[0]}),
                model.baselines(scored, revealed),
            ]
            parts.append(pd.concat(columns, axis=1))
    return pd.concat(parts)


def r2_by_count(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return each method's R² for each count of revealed runs, from `reveal_runs`."""
    scores = {
        count: {method: metrics.r2(part["char_yield"], part[method]) for method in METHODS}
        for count, part in predictions.groupby("revealed")
    }
    return pd.DataFrame(scores).T.rename_axis("runs revealed")


def intervals_by_count(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the Gaussian process's RMSE, and its intervals' coverage and mean width."""
    measured, low, high = (predictions[name] for name in ["char_yield", "low", "high"])
    each = {
        "RMSE": (predictions[METHODS[0]] - measured) ** 2,
        "coverage (%)": 100.0 * measured.between(low, high),
        "mean width": high - low,
    }
    means = predictions[["revealed"]].assign(**each).groupby("revealed").mean()
    return means.assign(RMSE=means["RMSE"] ** 0.5).rename_axis("runs revealed")


def lead_over_plane(predictions: pd.DataFrame, resamples: int = 2000) -> pd.DataFrame:
    """Return the linear model's RMSE minus the Gaussian process's, with a 95 % interval.

    The interval resamples whole papers, because the errors within a paper are not independent.
    """
    leads = {}
    for count, part in predictions.groupby("revealed"):
        squared = part[METHODS[:2]].sub(part["char_yield"], axis=0) ** 2
        sums = squared.assign(runs=1).groupby(part["paper"].to_numpy()).sum().to_numpy()
        drawn = np.random.default_rng(0).integers(len(sums), size=(resamples, len(sums)))
        process, plane, runs = np.vstack([sums.sum(axis=0), sums[drawn].sum(axis=1)]).T
        lead = np.sqrt(plane / runs) - np.sqrt(process / runs)
        leads[count] = [lead[0], *np.quantile(lead[1:], [0.025, 0.975])]
    return pd.DataFrame(leads, ["difference in RMSE", "low", "high"]).T.rename_axis("runs revealed")


def predict_your_feed(
    model: YieldModel,
    analysis: Mapping[str, float],
    runs: Sequence[Mapping[str, float]],
    *,
    time: float,
    water: float,
    temperatures: Sequence[float],
) -> pd.DataFrame:
    """Predict yield against temperature for a feedstock and a laboratory that are both new.

    Parameters
    ----------
    model : YieldModel
        Fitted to the literature.
    analysis : dict
        The feedstock's ``C``, ``H``, ``N``, ``O`` and ``ash``, in wt % on the dry basis.
    runs : list of dict
        Each has ``temperature`` (°C), ``time`` (min), ``water`` (wt % of feedstock and water
        together) and ``char_yield`` (% of the dry feedstock). The list may be empty.
    time, water, temperatures
        The conditions to predict, in the same units.

    Returns
    -------
    DataFrame
        As from `YieldModel.predict`, by temperature. ``caution`` says why a row, or a run that it
        depends on, differs from all known runs.

    Raises
    ------
    ValueError
        If an entry is missing, unknown or impossible. The message names it.
    """
    feed = _checked("The feedstock", analysis, ANALYSIS)
    total = sum(feed.values())
    # The margin allows for sulfur, which is not an input, and for errors of analysis.
    if not 90 <= total <= 105:
        raise ValueError(
            f"The feedstock's C, H, N, O and ash sum to {total:.4g} %, and should be near 100 %. "
            "Give them in wt % on the dry basis."
        )
    if fuel.flag_rows(pd.DataFrame([feed]))["impossible"].any():
        raise ValueError("The feedstock has atomic ratios that no fuel has. Check its C, H and O.")
    if not isinstance(runs, list | tuple):
        raise ValueError("The runs must be a list with one dict for each run, or [] for none.")
    if np.ndim(temperatures) != 1 or not len(temperatures):
        raise ValueError("temperatures must be a list of at least one temperature.")

    def as_table(rows: list[dict[str, float]], columns: list[str]) -> pd.DataFrame:
        return pd.DataFrame(rows, columns=columns, dtype=float).assign(**feed, **_NEW_GROUPS)

    fields = [*CONDITIONS, "char_yield"]
    made = as_table([_checked(f"Run {n}", run, fields) for n, run in enumerate(runs, 1)], fields)
    for number, char_yield in enumerate(made["char_yield"], 1):
        if char_yield <= 1:
            raise ValueError(f"Run {number}: give char_yield in %, not as {char_yield:g}.")
    settings = [{"temperature": each, "time": time, "water": water} for each in temperatures]
    planned = as_table([_checked("The prediction", s, CONDITIONS) for s in settings], CONDITIONS)

    own = model.cautions(planned)
    of_runs = [
        f"run {number}: {reason}"
        for number, text in enumerate(model.cautions(made), 1)
        for reason in text.split("; ")
        if not all(reason in other for other in own)  # a reason that every row has is said once
    ]
    cautions = ["; ".join(filter(None, [text, *of_runs])) for text in own]
    curve = model.predict(planned, made).assign(caution=cautions)
    return curve.set_index(planned["temperature"])


def _checked(owner: str, entries: Mapping[str, float], names: list[str]) -> dict[str, float]:
    """Return exactly the named entries, each a number within its physical range."""
    needs = f"{owner} must be a dict of {', '.join(names)}"
    if not isinstance(entries, Mapping):
        raise ValueError(f"{needs}, not {entries!r}.")
    faults = [f"{name} is missing" for name in names if name not in entries]
    faults += [f"{name!r} is not one of them" for name in entries if name not in names]
    if faults:
        raise ValueError(f"{needs}: {'; '.join(faults)}.")
    return {
        name: check_number(f"{owner}: {name}", entries[name], 0, _UPPER_LIMITS.get(name, np.inf))
        for name in names
    }


def _as_arrays(runs: pd.DataFrame) -> tuple[Array, Array, Array]:
    inputs = runs[YIELD_INPUTS].to_numpy(float)
    return inputs, runs["char_yield"].to_numpy(float), runs[GROUPS].to_numpy(object)


def _plane_inputs(runs: pd.DataFrame) -> Array:
    """Take the logarithm of time, or a few runs that last a day would set its slope."""
    return runs[YIELD_INPUTS].assign(time=np.log1p(runs["time"])).to_numpy(float)
