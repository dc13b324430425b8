"""Measured samples with all eight inputs, on which the heating-value findings are tested."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.model_selection import GroupKFold

from .. import datasets, fuel, metrics
from .._checks import Array
from ..validation import rerun
from .heating_value import INPUTS, SCORES, Budget

CSIRO = "Measured: CSIRO's Australian samples"
_SAME_SAMPLE = 0.06  # allows for rounding to one decimal


class Samples(NamedTuple):
    """Two tables with the eight inputs and ``HHV`` on the dry basis, and a ``feedstock`` column.

    Attributes
    ----------
    csiro : DataFrame
        Biomass from CSIRO's database that it does not credit to the literature. We take these rows
        to be independent of the paper's.
    literature : DataFrame
        Nhuchhen's compilation. The paper also compiles the literature, so it may hold these rows.
    """

    csiro: pd.DataFrame
    literature: pd.DataFrame


def also_in(table: pd.DataFrame, other: pd.DataFrame) -> pd.Series:
    """Mark the rows whose C, H, O and HHV all agree with one row of `other`."""
    keys = ["C", "H", "O", "HHV"]
    known = table[keys].dropna()
    nearest = cdist(known, other[keys].dropna(), "chebyshev").min(axis=1)
    return pd.Series(nearest < _SAME_SAMPLE, known.index).reindex(table.index, fill_value=False)


def load_samples() -> Samples:
    """Download and clean both tables. No rule compares a heating value with a prediction.

    Raises
    ------
    DownloadError
        If a table is not in the cache and cannot be fetched.
    """
    literature = datasets.read_table(datasets.fetch("biomass_ultimate"), sheet="NhuchhenS2")
    csiro = datasets.read_table(datasets.fetch("csiro"), basis="db")

    def says(column: str, pattern: str) -> pd.Series:
        return csiro[column].str.contains(pattern, na=False)

    left_out = (
        csiro[[*INPUTS, "HHV"]].isna().any(axis=1)
        | says("Analysis.Note.1", "calculated as an average")
        | says("Subclass", r"plastic \(MSW\)")
        | says("Source", "litterature")  # as the file spells it
        | says("Analysis.Note.1", "IEA task 32")
        | also_in(csiro, literature)
        | also_in(csiro, datasets.load("biomass_hhv"))
    )
    faulty = fuel.flag_rows(literature)[["duplicate", "not_closed", "impossible"]].any(axis=1)
    tables = [
        csiro.assign(feedstock=csiro["Subclass"])[~left_out],
        literature.assign(feedstock=datasets.feedstocks(literature["sample"]))[~faulty],
    ]
    return Samples(*(t[["feedstock", *INPUTS, "HHV"]].reset_index(drop=True) for t in tables))


def predict_held_out(
    model: Any, inputs: Sequence[str], samples: Samples, budget: Budget, n_jobs: int | None = None
) -> Array:
    """Predict each of CSIRO's samples from the literature rows and CSIRO's other feedstocks.

    The fits are shared among `n_jobs` processes.

    Returns
    -------
    ndarray of shape (budget.repeats, number of CSIRO's samples)
        Each repeat has new folds and new seeds.
    """
    both, n_csiro = pd.concat(samples), len(samples.csiro)
    splits = [
        (np.setdiff1d(np.arange(len(both)), test), test)
        for repeat in range(budget.repeats)
        for _, test in GroupKFold(budget.folds, shuffle=True, random_state=repeat).split(
            samples.csiro, groups=samples.csiro["feedstock"]
        )
    ]
    found = rerun(model, both[list(inputs)].to_numpy(float), both["HHV"], splits, n_jobs=n_jobs)
    predicted = np.empty((budget.repeats, n_csiro))
    for number, (_, test) in enumerate(splits):
        predicted[number // budget.folds, test] = found.predicted[number, test]
    return predicted


def resampled_scores(measured: Array, predicted: Array, resamples: Sequence[Array]) -> pd.DataFrame:
    """Score held-out predictions on each resample of the rows: one row a resample.

    The repeats in `predicted` are used in turn, so the scores also vary with the folds and seeds.
    """
    lines = [
        metrics.scores(measured[rows], predicted[number % len(predicted), rows], SCORES)
        for number, rows in enumerate(resamples)
    ]
    return pd.DataFrame(lines, dtype=float)
