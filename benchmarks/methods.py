"""Time each method against its peer, and print one Markdown table."""

import argparse
import json
import math
import os
import pkgutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks import job, jobs, peers

COLUMNS = (
    "Job | Peer | Size | Ours | Theirs | Ratio | Target | Result | Quality, ours / theirs | Note"
)
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}


def load(name: str) -> list[job.Job]:
    """Return the jobs of one module in `benchmarks/jobs`."""
    return import_module(f"benchmarks.jobs.{name}").JOBS


def report_side(name: str, index: int, side: str, scale: int, cpu_time: bool) -> None:
    """Run one side in this process, and print its outcome as the last line."""
    if cpu_time:
        job.clock = time.process_time
    outcome = getattr(load(name)[index], side)(scale)
    print("\n" + json.dumps([float(outcome.seconds), float(outcome.quality), outcome.note]))


def run_side(python: Path | str, *arguments: str | int) -> job.Outcome:
    """Call `report_side` in a fresh process with one BLAS thread."""
    code = f"from benchmarks.methods import report_side; report_side{arguments!r}"
    output = subprocess.check_output(
        [python, "-c", code], cwd=peers.ROOT, env=os.environ | ONE_THREAD, encoding="utf-8"
    )
    return job.Outcome(*json.loads(output.splitlines()[-1]))


def row(name: str, index: int, scale: int, cpu_time: bool) -> str:
    """Run both sides of a job, and return its line of the table."""
    work = load(name)[index]
    ours = run_side(sys.executable, name, index, "ours", scale, cpu_time)
    theirs = run_side(peers.interpreter(work.environment), name, index, "theirs", scale, cpu_time)
    ratio = theirs.seconds / ours.seconds
    result = "not run" if math.isnan(ratio) else "met" if ratio >= job.TARGET else "**missed**"
    cells = [
        work.title,
        work.peer,
        f"x{scale}",
        f"{ours.seconds:.3g} s",
        f"{theirs.seconds:.3g} s",
        f"{ratio:.1f}x",
        f"{job.TARGET:g}x",
        result,
        f"{work.quality}: {ours.quality:.4g} / {theirs.quality:.4g}",
        "; ".join(dict.fromkeys(note for note in (ours.note, theirs.note) if note)),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    """Run the jobs named on the command line, or all of them."""
    known = [module.name for module in pkgutil.iter_modules(jobs.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.methods", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument(
        "--scale", type=int, choices=(1, 10), help="times paper size; both by default"
    )
    parser.add_argument("--match", default="", help="only jobs with this text in their title")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no job module {', '.join(sorted(unknown))}; choose from {', '.join(known)}")

    print(f"| {COLUMNS} |\n|{'---|' * len(COLUMNS.split('|'))}", flush=True)
    for name in options.names or known:
        for index, work in enumerate(load(name)):
            if options.match in work.title:
                for scale in [options.scale] if options.scale else [1, 10]:
                    print(row(name, index, scale, options.cpu_time), flush=True)


if __name__ == "__main__":
    main()
