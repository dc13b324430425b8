"""Measured runs of the hydrochar paper's three wastes, and the feedstocks that they belong to."""

import pandas as pd

from .. import datasets, fuel
from .hydrochar import INPUTS, TARGETS, waste_kind

FEED = INPUTS[:7]
_HEADINGS = {
    "Biomass type": "waste",
    "WC (%)": "water",
    "HHV (MJ/kg)": "char_HHV",  # the file does not give the feedstock's
    "ER (%)": "energy_recovery",
    "CR (%)": "carbon_recovery",
}


def load_wet_waste() -> pd.DataFrame:
    """Return the 257 runs on sludge, food waste and manure that Zhu, Preuss and You compiled.

    The file is downloaded on first use. No run of these wastes is dropped or changed.

    Returns
    -------
    DataFrame
        The paper's inputs and targets, the char's elements, ``waste``, and ``sample``, which names
        each feedstock.

    Raises
    ------
    DownloadError
        If the file is not in the cache and cannot be fetched.
    """
    table = datasets.read_table(datasets.fetch("wet_waste"), columns=_HEADINGS)
    kinds = waste_kind(table["waste"])
    runs = table.assign(waste=kinds)[kinds != "other"].drop(columns="Reference")
    for element in "HON":
        char = {"C": runs["char_C"], element: runs[f"char_{element}"]}
        runs[f"char_{element}C"] = fuel.atomic_ratio(char, element)
    # One manure is entered twice, with the same C, H and N and a slightly different ash.
    number = datasets.number_feedstocks(analysis=runs[["waste", "C", "H", "N"]]) + 1
    runs = runs.assign(
        sample=runs["waste"] + " " + pd.Series(number, runs.index).astype(str)
    ).reset_index(drop=True)
    runs.attrs["label"] = f"Measured: {len(runs)} runs compiled by Zhu, Preuss and You"
    return runs


def with_feeds(table: pd.DataFrame) -> pd.DataFrame:
    """Add the ``kind`` of waste, a number for each ``feed``, and NaN for any missing variable.

    A feedstock is one ``sample``. Where that is not given, it is one analysis.
    """
    absent = [name for name in [*INPUTS, *TARGETS, "sample"] if name not in table]
    rows = table.reindex(columns=[*table, *absent])
    analysis_if_unnamed = rows[FEED].where(rows["sample"].isna(), axis=0)
    return rows.assign(
        kind=waste_kind(rows["waste" if "waste" in rows else "sample"].astype(str)),
        feed=datasets.number_feedstocks(rows["sample"], analysis_if_unnamed, sort=True),
    )


def doubtful_runs(rows: pd.DataFrame) -> pd.DataFrame:
    """Mark the runs of a table from `with_feeds` that need care, with a column for each rule."""
    recoveries = rows[["energy_recovery", "carbon_recovery"]]
    implied = fuel.carbon_recovery(rows["char_yield"], rows["char_C"], rows["C"])
    repeats = rows.duplicated(["feed", "temperature", "time", "char_yield", "char_C"])
    rules = {
        "Char HHV matches a published correlation": fuel.flag_rows(rows, "char_").hhv_calculated,
        "Entered twice": repeats & rows[["char_yield", "char_C"]].notna().all(axis=1),
        "Above 350 °C": rows["temperature"] > 350,
        "Time of zero": rows["time"] == 0,
        "A recovery above 100 %": recoveries.max(axis=1) > 100,
        "Carbon recovery differs from its equation by over 1 percentage point": (
            (implied - rows["carbon_recovery"]).abs() > 1
        ),
    }
    return pd.DataFrame(rules)
