"""Time the reader, the validation helpers and the your-data comparison, usual and tenfold."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_validate
from threadpoolctl import threadpool_limits

from benchmarks.job import timed
from bioenergy_utils import datasets, own_data, validation
from bioenergy_utils.models import ELM

Work = Callable[[], object]


def jobs(scale: int, folder: Path) -> dict[str, tuple[Work, str, Work | None]]:
    """Give each job's work, and the nearest thing that a library does, if there is one."""
    table = datasets.simulate_hydrochar(1000 * scale, seed=7).round(2)
    csv, workbook, study = folder / "runs.csv", folder / "runs.xlsx", folder / "study.csv"
    table.to_csv(csv, index=False)
    table.to_excel(workbook, index=False)
    datasets.simulate_hydrochar(90 * scale, seed=7).round(2).to_csv(study, index=False)
    task = own_data.define_task(own_data.open_file(study), "char_yield")

    rows = table.head(100 * scale)
    X, y = rows[["C", "ash", "temperature", "time"]].to_numpy(), rows["char_yield"].to_numpy()
    splits = validation.random_splits(len(y), 200)
    scoring = ["r2", "neg_root_mean_squared_error"]
    groups = np.arange(len(y)) // 5
    return {
        f"`read_table`, CSV of {len(table):,} rows": (
            lambda: datasets.read_table(csv),
            "`pandas.read_csv`",
            lambda: pd.read_csv(csv),
        ),
        f"`read_table`, workbook of {len(table):,} rows": (
            lambda: datasets.read_table(workbook),
            "`pandas.read_excel`",
            lambda: pd.read_excel(workbook, engine="openpyxl"),
        ),
        f"`random_splits`, 200 grouped splits of {len(y):,} rows": (
            lambda: validation.random_splits(len(y), 200, groups=groups),
            "",
            None,
        ),
        f"`rerun` and `scores`, an ELM on 200 splits of {len(y):,} rows": (
            lambda: validation.rerun(ELM(15), X, y, splits).scores(),
            "`cross_validate`",
            lambda: cross_validate(
                ELM(15), X, y, cv=splits, scoring=scoring, return_train_score=True
            ),
        ),
        f"`own_data.compare`, {90 * scale} rows": (lambda: own_data.compare(task), "", None),
    }


def main() -> None:
    """Print one Markdown table."""
    print("| Job | Ours | Nearest library call | Its time | Ratio |\n|---|--:|---|--:|--:|")
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
            for title, (ours, peer, theirs) in jobs(scale, Path(folder)).items():
                seconds, beside = timed(ours, 2)[0], "| |"
                if theirs:
                    other = timed(theirs, 2)[0]
                    beside = f"{peer} | {other:.2g} s | {other / seconds:.1f}x"
                print(f"| {title} | {seconds:.2g} s | {beside} |", flush=True)


if __name__ == "__main__":
    main()
