"""Fit and test the width of `HeatingValueModel`'s intervals: ``python -m tools.heating_value``.

It prints the table in docs/models.md, and the value for ``WIDTH``.
"""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from bioenergy_utils import datasets, fuel, metrics
from bioenergy_utils.models import HeatingValueModel
from bioenergy_utils.models.heating_value import WIDTH

COLUMNS = [*fuel.ULTIMATE, "HHV"]
CALCULATED_SOURCE = "[16]"  # the rows of sheet Qian2016
Tables = dict[str, pd.DataFrame]


def without_overlap(tables: Tables, earlier: Tables) -> Tables:
    """Keep the complete, possible and distinct rows that stand in no earlier table."""
    kept: Tables = {}
    for name, table in tables.items():
        rows = fuel.numeric_columns(table, COLUMNS).dropna().drop_duplicates()
        rows = rows[~fuel.flag_rows(rows)["impossible"]]
        for other in (earlier | kept).values():
            keys = ["C", "H", "O", "HHV"]
            rows = rows[cdist(rows[keys], other[keys], "chebyshev").min(axis=1) >= 0.06]
        kept[name] = rows
    return kept


def design_tables() -> Tables:
    """Return the four tables that set the model's form and width."""
    workbook = datasets.fetch("biomass_ultimate")
    others = datasets.read_table(workbook, sheet="Ultimate")
    tables = {
        "Bundled": datasets.load("biomass_hhv"),
        "Nhuchhen": datasets.read_table(workbook, sheet="NhuchhenS2"),
        "CSIRO": datasets.read_table(datasets.fetch("csiro"), basis="db"),
        "Other literature": others[others["Source"] != CALCULATED_SOURCE],
    }
    return without_overlap(tables, {})


def hydrochar_tables(earlier: Tables) -> Tables:
    """Return the feeds and chars of the hydrochar workbook whose HHV is no known formula."""
    tables = {}
    for name, suffix in [("Hydrochar feedstocks", "i"), ("Hydrochars", "o")]:
        headings = {f"{element}{suffix}(%)": element for element in fuel.ULTIMATE}
        headings[f"HHV{suffix}(Mj/kg)"] = "HHV"
        table = datasets.read_table(datasets.fetch("htc"), sheet="HTC", columns=headings)
        typed = table.drop(index=table.attrs["formulas"]["HHV"])[COLUMNS].fillna({"S": 0})
        tables[name] = typed[~fuel.flag_rows(typed)["hhv_calculated"]]
    return without_overlap(tables, earlier)


def trial(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Give each test row's errors, and the half-width of its 90 % interval."""
    model = HeatingValueModel().fit(train, train["HHV"])
    predicted = model.predict(test)
    found = {"model": predicted, "CP": fuel.channiwala_parikh(test), "Friedl": fuel.friedl(test)}
    errors = pd.DataFrame({name: values - test["HHV"] for name, values in found.items()})
    return errors.assign(half=model.predict_interval(test)[:, 1] - predicted)


def stretch(trials: Tables) -> float:
    """Find the factor on the half-widths that covers 90 % of each table, on average."""
    ratios = pd.concat([found["model"].abs() / found["half"] for found in trials.values()])
    weights = np.concatenate([np.full(len(found), 1 / len(found)) for found in trials.values()])
    return float(np.quantile(ratios, 0.9, weights=weights, method="inverted_cdf"))


def leave_each_out(tables: Tables) -> Tables:
    """Predict each table from the others."""
    return {
        name: trial(pd.concat([tables[other] for other in tables if other != name]), table)
        for name, table in tables.items()
    }


def report() -> tuple[str, float]:
    """Return the table of scores in Markdown, and the width that the four tables give."""
    tables = design_tables()
    trials = leave_each_out(tables)
    lines = []

    def add(name: str, found: pd.DataFrame, held_out_half: pd.Series | None = None) -> None:
        errors = [metrics.rmse(0 * found[k], found[k]) for k in ("model", "CP", "Friedl")]
        covered = [
            "" if half is None else f"{100 * np.mean(found['model'].abs() <= half):.0f} %"
            for half in (found["half"], held_out_half)
        ]
        cells = [name, len(found), *(f"{error:.2f}" for error in errors), *covered]
        lines.append(f"| {' | '.join(map(str, cells))} |")

    for name, found in trials.items():
        others = leave_each_out({key: table for key, table in tables.items() if key != name})
        add(name, found, stretch(others) * found["half"])
    add("All four", pd.concat(trials, ignore_index=True))
    for name, table in hydrochar_tables(tables).items():
        add(name, trial(tables["Bundled"], table))
    return "\n".join(lines), WIDTH * stretch(trials)


if __name__ == "__main__":
    scores, width = report()
    print(f"{scores}\n\nWIDTH = {width:.2f}")
