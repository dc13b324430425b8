"""What a benchmark is made of. Imported in the peers' environments too, so it needs no package."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")

TARGET = 3  # the least ratio of the peer's time to ours, for every job at both sizes

clock = time.perf_counter  # `--cpu-time` swaps in time.process_time


@dataclass(frozen=True)
class Outcome:
    """How long one side took, and how good its answer was."""

    seconds: float
    quality: float
    note: str = ""


Side = Callable[[int], Outcome]  # Takes the scale: 1 is paper size, 10 is ten times that.


@dataclass(frozen=True)
class Job:
    """The same work done by us and by a peer.

    `quality` names the measure that both sides report, and `environment` is the key of
    `peers.PACKAGES` in which `theirs` runs.
    """

    title: str
    peer: str
    quality: str
    ours: Side
    theirs: Side
    environment: str = "peers"


def timed(func: Callable[[], Result], repeats: int = 3) -> tuple[float, Result]:
    """Return the shortest time of `repeats` calls in seconds, and the last call's result."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = func()
        times.append(clock() - start)
    return min(times), result
