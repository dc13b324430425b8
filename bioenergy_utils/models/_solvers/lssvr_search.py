"""Choosing gamma and C of LS-SVR by the leave-one-out error.

Both are tried on ladders of values. For one gamma, `lssvr_path` gives the error at every C. The
search moves along the ladder of gammas until neither neighbour is better.

The work grows with the cube of the rows. So on a large table, that search is made on a random
sample. It gives a starting gamma, and a good C for each gamma. The search then continues on all
the rows, with one plain fit for each pair: along the values of C and along the gammas, in turn.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

import numpy as np

from ..._checks import Array
from .._kernels import Kernel, compare_rows, feature_variance
from .._replicates import Replicates
from .lssvr_path import leave_one_out
from .lssvr_system import Solution, solve
from .threads import threads_for

LARGE_TABLE, SAMPLE_ROWS = 1_200, 800
_C_LADDER = np.logspace(-2, 5, 22)  # over the rows' variance in the kernel's feature space
_GAMMA_RUNGS = range(-5, 6)  # A rung multiplies gamma by 3.
_FIRST_RUNGS = (-2, 0, 2)


class Search:
    """A search on scaled rows. `Cs` holds the values of C to try, or None for the ladder.

    `errors` holds (gamma, C, leave-one-out RMSE) for each pair that was tried on all these rows.
    """

    def __init__(self, kernel: Kernel, rows: Array, target: Array, Cs: Array | None) -> None:
        self.kernel, self.rows, self.target, self.Cs = kernel, rows, target, Cs
        self.replicates = Replicates.find(rows, target)
        self.errors: list[tuple[float, float, float]] = []
        self._solutions: dict[tuple[float, float], Solution] = {}
        # On a large table, keeping these for the next gamma would double the memory.
        self._pairs = compare_rows(kernel.name, rows, rows) if len(rows) <= LARGE_TABLE else None

    def try_gammas(self, gammas: Sequence[float]) -> None:
        """Try each of `gammas` with every C."""
        if self.Cs is not None and len(self.Cs) == len(gammas) == 1:
            self._try_pair(gammas[0], float(self.Cs[0]))
        else:
            for gamma in gammas:
                self._try_every_C(gamma)

    def descend(self) -> None:
        """Look for the best gamma, starting from that of the kernel."""
        if len(self.rows) > LARGE_TABLE:
            self._descend_from_sample()
        else:
            _descend(lambda rung: self._try_every_C(self._gamma(rung))[1].min(), _FIRST_RUNGS)

    def solution(self, gamma: float, C: float) -> Solution:
        """Return the fit to all the rows for one pair."""
        if (gamma, C) not in self._solutions:
            self._solutions[gamma, C] = solve(self._gram(gamma), self.target, self.replicates, C)
        return self._solutions[gamma, C]

    def _descend_from_sample(self) -> None:
        # A fixed seed, so that a table always gives the same model.
        chosen = np.random.default_rng(0).choice(len(self.rows), SAMPLE_ROWS, replace=False)
        ordered = None if self.Cs is None else np.unique(self.Cs)
        sample = Search(self.kernel, self.rows[chosen], self.target[chosen], ordered)

        @cache
        def on_sample(rung: int) -> tuple[Array, Array]:
            with threads_for(SAMPLE_ROWS):
                return sample._try_every_C(self._gamma(rung))

        @cache
        def on_all(rung: int, shift: int) -> float:
            """Return the error at the C that lies `shift` places above the sample's best."""
            Cs, errors = on_sample(rung)
            place = np.clip(errors.argmin() + shift, 0, len(Cs) - 1)
            return self._try_pair(self._gamma(rung), float(Cs[place]))

        rung, shift = _descend(lambda rung: on_sample(rung)[1].min(), _FIRST_RUNGS), 0
        shifts = range(-len(_C_LADDER), len(_C_LADDER))
        while True:
            shift = _descend(partial(on_all, rung), [shift], shifts)
            previous, rung = rung, _descend(partial(on_all, shift=shift), [rung])
            if rung == previous:
                return

    def _try_every_C(self, gamma: float) -> tuple[Array, Array]:
        gram = self._gram(gamma)
        Cs = _C_LADDER / feature_variance(gram) if self.Cs is None else self.Cs
        rmse = leave_one_out(gram, self.target, self.replicates, Cs)
        self.errors += [(gamma, C, error) for C, error in zip(Cs, rmse, strict=True)]
        return Cs, rmse

    def _try_pair(self, gamma: float, C: float) -> float:
        try:
            rmse = self.solution(gamma, C).loo_rmse
        except ValueError:  # C is too large. If no pair is better, the final fit says so.
            rmse = math.inf
        if (gamma, C, rmse) not in self.errors:
            self.errors.append((gamma, C, rmse))
        return rmse

    def _gamma(self, rung: int) -> float:
        return self.kernel.gamma * 3.0**rung

    def _gram(self, gamma: float) -> Array:
        kernel = self.kernel._replace(gamma=gamma)
        return kernel.matrix(self.rows) if self._pairs is None else kernel.of(self._pairs)


def _descend(
    error_at: Callable[[int], float], first: Iterable[int], rungs: range = _GAMMA_RUNGS
) -> int:
    """Try the `first` rungs, and then the best one's neighbours until it stays the best."""
    errors: dict[int, float] = {}
    untried = list(first)
    while untried:
        errors |= {rung: error_at(rung) for rung in untried}
        best = min(errors, key=errors.__getitem__)
        untried = [rung for rung in (best - 1, best + 1) if rung in rungs and rung not in errors]
    return best
