"""Two measured tables near the hydrogen paper's task, and the rules that clean them.

Neither holds hydrogen from pyrolysis. One has the total gas from pyrolysis, and the other has
hydrogen from gasification. Both are downloads, so reading may raise `datasets.DownloadError`.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from .. import datasets
from .hydrogen import COMPOSITION, INPUTS

PYROLYSIS = "Measured: compiled pyrolysis runs"
GASIFICATION = "Measured: gasification runs of Ascher et al."
BOTH = "Measured: compiled pyrolysis runs, and gasification runs of Ascher et al."

NINE = [name for name in INPUTS if name not in ("heating_rate", "gas_flow")]
AGENTS = ["air", "steam"]
RATIOS = ["ER", "steam_biomass_ratio"]
GASIFIER_INPUTS = [*NINE, *AGENTS, *RATIOS]
# What else the gasification table records about a run. A series must hold these constant too.
GASIFIER_DETAILS = ["moisture", "reactor_type", "bed_material", "catalyst"]
PRODUCTS = ["Solid phase", "Liquid phase", "gas"]


def read_pyrolysis() -> pd.DataFrame:
    """Read every row of the pyrolysis table. A range of particle sizes becomes its midpoint."""
    headings = {
        "FT": "temperature",
        "HR": "heating_rate",
        "PS": "particle_size",
        "FR": "gas_flow",
        "Gas phase": "gas",
    }
    return datasets.read_table(
        datasets.fetch("pyrolysis"), columns=headings, units={"HR": "°C/min"}, ranges="midpoint"
    )


def pyrolysis_faults(raw: pd.DataFrame) -> dict[str, pd.Series]:
    """Return each cleaning rule in words, with True for the rows of `raw` that it removes."""
    products = raw[PRODUCTS].sum(axis=1, skipna=False).round(6)
    proximate = raw["VM"] + raw["FC"] + raw["ash"]
    counts_up = raw[COMPOSITION].diff().round(6).eq(1).all(axis=1)
    return {
        "An input or the gas yield is missing": raw[[*INPUTS, "gas"]].isna().any(axis=1),
        "The inputs and the yield repeat an earlier row": raw.duplicated([*INPUTS, "gas"]),
        "Each analysis value is 1 more than in the row above": counts_up,
        "The particle size is above 100 mm": raw["particle_size"] > 100,
        "VM + FC + ash is outside 80 to 105 %": ~proximate.between(80, 105),
        "Char + liquid + gas is outside 95 to 105 %": ~products.between(95, 105),
    }


def pyrolysis_feedstocks(rows: pd.DataFrame) -> pd.Series:
    """Group `rows` by the first word of their names, and join groups that share an analysis."""
    names = datasets.feedstocks(rows["sample"])
    return names.groupby(datasets.number_feedstocks(names, rows[COMPOSITION])).transform("min")


def load_pyrolysis() -> pd.DataFrame:
    """Return the cleaned pyrolysis runs, with their ``feedstock`` and ``gas`` yield in wt %."""
    raw = read_pyrolysis()
    rows = _without(raw, pyrolysis_faults(raw))
    return rows.assign(feedstock=pyrolysis_feedstocks(rows))


def read_gasification() -> pd.DataFrame:
    """Read every row of the gasification table, and add whether ``air`` and ``steam`` were used."""
    raw = datasets.read_table(
        datasets.fetch("gasification"), sheet="Clean Data", columns={"feed_LHV": "LHV"}
    )
    agent = raw["gasifying_agent"]
    # A blank ratio means zero only where that agent was not used.
    raw.loc[agent == "steam", "ER"] = raw["ER"].fillna(0)
    raw.loc[agent == "air", "steam_biomass_ratio"] = raw["steam_biomass_ratio"].fillna(0)
    return raw.assign(**{name: agent.str.contains(name, na=False) for name in AGENTS})


def gasification_faults(raw: pd.DataFrame) -> dict[str, pd.Series]:
    """Return each cleaning rule in words, with True for the rows of `raw` that it removes."""
    agent = raw["gasifying_agent"]
    return {
        "One of the nine inputs is missing": raw[NINE].isna().any(axis=1),
        "The agent is not air or steam": ~agent.isin(["air", "steam", "air + steam"]),
        "A ratio is missing": raw[RATIOS].isna().any(axis=1),
        "Air was used, but the gas has less than 5 % N₂": (raw["ER"] > 0) & (raw["N2"] < 5),
        "The inputs and H₂ repeat an earlier row": raw.duplicated([*NINE, *RATIOS, "H2"]),
    }


def gasification_feedstocks(rows: pd.DataFrame) -> pd.Series:
    """Give a number to each distinct analysis in `rows`, as the file has no feedstock names."""
    return pd.Series(datasets.number_feedstocks(analysis=rows[COMPOSITION], sort=True), rows.index)


def load_gasification() -> pd.DataFrame:
    """Return the cleaned gasification runs, with their ``feedstock`` and ``H2`` in vol %."""
    raw = read_gasification()
    rows = _without(raw, gasification_faults(raw))
    return rows.assign(feedstock=gasification_feedstocks(rows))


def _without(raw: pd.DataFrame, faults: Mapping[str, pd.Series]) -> pd.DataFrame:
    return raw[~pd.DataFrame(faults).any(axis=1)].reset_index(drop=True)


def series_slopes(
    rows: pd.DataFrame, varied: str, target: str, settings: Sequence[str]
) -> pd.DataFrame:
    """Fit a line to each series: the runs of one feedstock that differ in a single setting.

    Parameters
    ----------
    rows : DataFrame
        With a ``feedstock`` column.
    varied, target : str
        The columns for the line's two axes.
    settings : sequence of str
        The columns that describe a run. All but `varied` are constant within a series.

    Returns
    -------
    DataFrame
        For each series, its ``feedstock``, its ``slope``, and the ``low`` and ``high`` of `varied`.
    """
    held = ["feedstock", *(name for name in settings if name != varied)]
    lines = []
    for (feedstock, *_), series in rows.groupby(held, dropna=False):
        x = series[varied]
        if x.nunique() > 1:
            lines.append([feedstock, np.polyfit(x, series[target], 1)[0], x.min(), x.max()])
    return pd.DataFrame(lines, columns=["feedstock", "slope", "low", "high"])
