"""Time `read_table` alone, in CPU seconds: ``python -m benchmarks.reader``."""

import io
import time
from collections.abc import Iterator

from bioenergy_utils import datasets


def files() -> Iterator[tuple[str, io.BytesIO]]:
    """Yield simulated tables, narrow and wide, saved as CSV and as a workbook."""
    for rows, copies in [(100, 1), (1000, 1), (10_000, 1), (500, 10)]:
        table = datasets.simulate_hydrochar(rows, seed=7).round(2)
        numbers = table.select_dtypes("number")
        for copy in range(1, copies):
            table = table.join(numbers.add_prefix(f"Copy {copy} of "))
        size = f"{rows:,} × {table.shape[1]}"
        yield f"CSV, {size}", io.BytesIO(table.to_csv(index=False).encode())
        table.to_excel(workbook := io.BytesIO(), index=False, engine="openpyxl")
        yield f"Workbook, {size}", workbook


def main() -> None:
    """Print one Markdown table. The first reading includes the import of the libraries."""
    print("| File | First reading | Second reading |\n|---|--:|--:|")
    for title, file in files():
        seconds = []
        for _ in range(2):
            start = time.process_time()
            datasets.read_table(file)
            seconds.append(time.process_time() - start)
        print(f"| {title} | {seconds[0]:.2g} s | {seconds[1]:.2g} s |", flush=True)


if __name__ == "__main__":
    main()
