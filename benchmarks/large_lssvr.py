"""Time `LSSVR()` with its defaults on simulated tables, and measure the memory of its arrays."""

import tracemalloc
from functools import partial

from sklearn.datasets import make_friedman1
from threadpoolctl import threadpool_limits

from benchmarks.job import timed
from bioenergy_utils.models import LSSVR

TEST_ROWS = 1_000


def main() -> None:
    """Print one Markdown table. The goal is 5 s on 3,000 rows."""
    print("| `LSSVR()`, rows | Time | Peak memory | Test R² |\n|--:|--:|--:|--:|")
    for rows in (300, 3_000):
        X, y = make_friedman1(rows + TEST_ROWS, noise=1, random_state=0)
        fit = partial(LSSVR().fit, X[:rows], y[:rows])
        with threadpool_limits(1):
            seconds, model = timed(fit, repeats=1)
            tracemalloc.start()  # in a second fit, because tracing takes time
            fit()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        score = model.score(X[rows:], y[rows:])
        print(f"| {rows:,} | {seconds:.2g} s | {peak / 1e6:.0f} MB | {score:.3f} |", flush=True)


if __name__ == "__main__":
    main()
