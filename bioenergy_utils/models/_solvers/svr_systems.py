"""The linear systems inside the solvers of support vector regression.

For a kernel matrix K and a positive diagonal D, find the vector x and the number b in::

    (K + D) x + b = s,    sum(x) = total

Write K + D = L L' (Cholesky), and let h = L^-1 s and u = L^-1 1. Then x = L'^-1 (h - b u). Its sum
is u'h - b u'u, and so b = (u'h - total) / u'u.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy.linalg.blas import dtrsv as solve_triangular  # scipy.linalg's checks take longer
from scipy.linalg.lapack import dpotrf as cholesky

from ..._checks import Array

# Added to the diagonal of K, as a share of it, so that rounding cannot make K indefinite.
_JITTER = 1e-14


class Systems:
    """Many such systems, each with its own K.

    Their vectors lie end to end in one array, so they may differ in size and share the cost of
    each NumPy call. No number passes from one system to another.
    """

    def __init__(self, grams: Sequence[Array]) -> None:
        self.grams = list(grams)
        self.sizes = np.array([len(gram) for gram in grams])
        self.starts = self.sizes.cumsum() - self.sizes
        self.diagonal = np.concatenate([gram.diagonal() for gram in grams]) * (1 + _JITTER)
        self._factors = [np.empty(gram.shape, order="F") for gram in grams]

    def keep(self, wanted: Array) -> None:
        """Drop the systems that are not `wanted`."""
        self.grams = list(compress(self.grams, wanted))
        self._factors = list(compress(self._factors, wanted))
        self.diagonal = self.diagonal[self.for_rows(wanted)]
        self.sizes = self.sizes[wanted]
        self.starts = self.sizes.cumsum() - self.sizes

    def sums(self, values: Array) -> Array:
        """Add up each system's part of `values`."""
        return np.add.reduceat(values, self.starts)

    def for_rows(self, values: Array) -> Array:
        """Repeat each system's value for each of its rows."""
        return values.repeat(self.sizes)

    def solve(self, D: Array | float, s: Array, total: float = 0.0) -> tuple[Array, Array]:
        """Factorise each K + D, and return x and each system's b."""
        diagonal = self.diagonal + D
        h, u = s.copy(), np.ones(len(s))
        for index, start in enumerate(self.starts.tolist()):
            gram = self.grams[index]
            L = _factorise(gram, diagonal[start : start + len(gram)], self._factors[index])
            self._factors[index] = L
            # Each call returns the whole vector, with the part that begins at `offx` solved.
            u = solve_triangular(L, u, offx=start, lower=True, overwrite_x=True)
            h = solve_triangular(L, h, offx=start, lower=True, overwrite_x=True)
        self._u, self._u_squared = u, self.sums(u**2)
        return self._back_substitute(h, total)

    def solve_again(self, s: Array) -> Array:
        """Return x for another s, with the D of the last `solve` and a total of zero."""
        h = s.copy()
        for L, start in zip(self._factors, self.starts.tolist(), strict=True):
            h = solve_triangular(L, h, offx=start, lower=True, overwrite_x=True)
        return self._back_substitute(h, 0.0)[0]

    def _back_substitute(self, h: Array, total: float) -> tuple[Array, Array]:
        b = (self.sums(h * self._u) - total) / self._u_squared
        x = h - self.for_rows(b) * self._u
        # The last system comes first, because its factor is still in the processor's cache.
        for L, start in zip(self._factors[::-1], self.starts[::-1].tolist(), strict=True):
            x = solve_triangular(L, x, offx=start, lower=True, trans=True, overwrite_x=True)
        return x, b


def _factorise(gram: Array, diagonal: Array, workspace: Array) -> Array:
    """Return L for `gram` with another diagonal. Only the lower triangle of L has a meaning."""
    share = _JITTER
    shifted = diagonal
    while True:
        workspace[...] = gram.T
        workspace.ravel("F")[:: len(gram) + 1] = shifted
        L, failed = cholesky(workspace, lower=True, clean=False, overwrite_a=True)
        if not failed or share >= 1:
            return L
        share *= 10  # Rounding made the matrix indefinite, so add more to its diagonal.
        shifted = diagonal + share * np.abs(gram).max()
