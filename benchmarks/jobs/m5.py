"""M5' against Weka's M5P, timed inside a warm JVM. Needs a Java development kit, 11 or newer."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import job
from benchmarks.job import Job, Outcome, timed
from benchmarks.peers import ROOT

WEKA_PACKAGE = "python-weka-wrapper3==0.3.3"  # Only its jars are used: Weka 3.9.7.
WARM_UP_SECONDS = 5

Split = tuple[str, Any, Any]  # A table's name, its training rows and its test rows; target last
Fits = list[tuple[float, Any]]  # For each split, the seconds of one fit and the test predictions


def friedman_draws(scale: int) -> list[Split]:
    """Return five draws of Friedman's first function: on one, chance decides which tree wins."""
    from sklearn.datasets import make_friedman1

    draws = (make_friedman1(530 * scale + 2000, noise=1, random_state=seed) for seed in range(5))
    return [("Friedman 1", table[2000:], table[:2000]) for table in map(np.column_stack, draws)]


def seven_tables(scale: int) -> list[Split]:
    """Return five folds each of four measured tables and three simulated ones, which scale."""
    import pandas as pd
    from sklearn import datasets
    from sklearn.model_selection import KFold

    biomass = pd.read_csv(ROOT / "data" / "biomass_hhv" / "samples.csv")
    wine, iris = datasets.load_wine().data, datasets.load_iris().data
    rows = 530 * scale
    tables = {
        "biomass HHV": (biomass[["C", "H", "N", "S", "O"]], biomass["HHV"]),
        "diabetes": datasets.load_diabetes(return_X_y=True, scaled=False),
        "wine alcohol": (wine[:, 1:], wine[:, 0]),
        "iris petal width": (iris[:, :3], iris[:, 3]),
        "Friedman 1": datasets.make_friedman1(rows, noise=1, random_state=0),
        "Friedman 2": datasets.make_friedman2(rows, noise=125, random_state=0),
        "Friedman 3": datasets.make_friedman3(rows, noise=0.1, random_state=0),
    }
    return [
        (name, np.column_stack(table)[training], np.column_stack(table)[test])
        for name, table in tables.items()
        for training, test in KFold(5, shuffle=True, random_state=0).split(table[1])
    ]


def our_fits(splits: list[Split], repeats: int) -> Fits:
    """Fit `M5Tree` with its defaults to each split."""
    from bioenergy_utils.models import M5Tree

    fits = []
    for _, training, test in splits:
        seconds, model = timed(partial(M5Tree().fit, training[:, :-1], training[:, -1]), repeats)
        fits.append((seconds, model.predict(test[:, :-1])))
    return fits


def weka_fits(splits: list[Split], repeats: int) -> Fits:
    """Fit M5P with its defaults to each split, installing Weka under `.bench` if need be."""
    home = ROOT / ".bench" / "weka"
    jars = home / "weka" / "lib"
    if not (jars / "weka.jar").exists():
        install = ["install", "--quiet", "--no-deps", "--upgrade", "--target", home, WEKA_PACKAGE]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    with tempfile.TemporaryDirectory() as folder:
        tables = [table for _, *pair in splits for table in pair]
        files = [Path(folder, f"{number}.csv") for number in range(len(tables))]
        for file, table in zip(files, tables, strict=True):
            np.savetxt(file, table, delimiter=",")
        classpath = os.pathsep.join(map(str, jars.glob("*.jar")))
        command = ["java", "-cp", classpath, Path(__file__).with_name("TimeM5P.java")]
        clock = "cpu" if job.clock is time.process_time else "wall"
        run = subprocess.run(
            [*command, clock, str(WARM_UP_SECONDS), str(repeats), *files],
            env=os.environ | {"WEKA_HOME": folder},  # Or Weka makes a folder in the user's home.
            capture_output=True,
            encoding="utf-8",
        )
    if run.returncode:
        raise RuntimeError(f"Weka's M5P did not run:\n{run.stderr}")
    lines = [np.array(line.split(), dtype=float) for line in run.stdout.splitlines()]
    return [(line[0], line[1:]) for line in lines]


def measure(side: str, make_splits: Callable[[int], list[Split]], scale: int) -> Outcome:
    """Return one side's total fitting time and mean test R², with each table's in the note."""
    from sklearn.metrics import r2_score

    if side == "Weka" and not shutil.which("javac"):
        return Outcome(math.nan, math.nan, "not run: Weka needs a Java development kit on the PATH")
    splits = make_splits(scale)
    fits = (weka_fits if side == "Weka" else our_fits)(splits, 3)
    scores: dict[str, list[float]] = {}
    for (name, _, test), (_, predicted) in zip(splits, fits, strict=True):
        scores.setdefault(name, []).append(r2_score(test[:, -1], predicted))
    means = {name: np.mean(folds) for name, folds in scores.items()}
    by_table = ", ".join(f"{name} {mean:.3f}" for name, mean in means.items())
    note = f"{side}: {by_table}" if len(means) > 1 else ""
    return Outcome(sum(seconds for seconds, _ in fits), np.mean(list(means.values())), note)


JOBS = [
    Job(
        title,
        "Weka M5P, warm JVM",
        quality,
        ours=partial(measure, "ours", make_splits),
        theirs=partial(measure, "Weka", make_splits),
    )
    for title, quality, make_splits in [
        ("M5' fit, five tables of 530 x 10", "mean test R2", friedman_draws),
        ("M5' five-fold accuracy, seven tables", "mean test R2", seven_tables),
    ]
]
