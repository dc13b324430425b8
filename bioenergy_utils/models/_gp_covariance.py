"""The covariance of `FeedstockGP`: how alike it expects the results of two runs to be."""

from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from .._checks import Array

_BLOCK_ROWS = 64  # the arrays of so few rows stay in the processor's cache


class Rows(NamedTuple):
    """Standardised inputs, and a column of group numbers for each kind of group (-1: no label)."""

    z: Array
    groups: Array

    def take(self, positions: Any) -> "Rows":
        """Keep some of the rows."""
        return Rows(self.z[positions], self.groups[positions])


def matern(distance: Array) -> Array:
    """Return the Matérn 3/2 correlation at a distance that is measured in length scales."""
    reach = np.sqrt(3) * distance
    return (1 + reach) * np.exp(-reach)


def same_group(left: Array, right: Array) -> Array:
    """Mark each pair of rows that has one label."""
    return (left[:, None] == right) & (right >= 0)


class Covariance(NamedTuple):
    """The covariance of two runs' results, without their noise.

    With r the distance between their rows z and z', measured in `lengths`, it is::

        1 + smooth matern(r) + trend z.z' / inputs

    For each kind of group that they share, ``offset + deviation matern(s)`` is added, where s is
    their distance measured in that kind's `group_lengths`.

    Attributes
    ----------
    lengths : ndarray of shape (n_inputs,)
        How far each input must move to change the result. A long one marks a weak input.
    smooth, trend, noise : float
        The variances of the common parts.
    offset, deviation : ndarray of shape (n_kinds,)
        The variances of a group's own parts.
    group_lengths : ndarray of shape (n_kinds, n_inputs)
        The length scales of a group's deviation.
    """

    lengths: Array
    smooth: float
    trend: float
    noise: float
    offset: Array
    deviation: Array
    group_lengths: Array

    def __call__(self, left: Rows, right: Rows) -> Array:
        """Return the covariance of each row of `left` with each row of `right`."""
        total = np.empty((len(left.z), len(right.z)))
        for start in range(0, len(total), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            total[block] = self._between(left.take(block), right)
        return total

    def _between(self, left: Rows, right: Rows) -> Array:
        distance = cdist(left.z / self.lengths, right.z / self.lengths)
        total = (
            1 + self.smooth * matern(distance) + self.trend * left.z @ right.z.T / len(self.lengths)
        )
        for kind, lengths in enumerate(self.group_lengths):
            i, j = np.nonzero(same_group(left.groups[:, kind], right.groups[:, kind]))
            distance = np.linalg.norm((left.z[i] - right.z[j]) / lengths, axis=1)
            total[i, j] += self.offset[kind] + self.deviation[kind] * matern(distance)
        return total

    def diagonal(self, rows: Rows) -> Array:
        """Return each row's variance."""
        of_groups = self.offset.sum() + self.deviation.sum()
        return 1 + self.smooth + self.trend * np.mean(rows.z**2, axis=1) + of_groups

    def within(self, rows: Rows) -> Array:
        """Return the covariance among `rows`. One with no label is in a group with itself."""
        total = self(rows, rows)
        np.fill_diagonal(total, self.diagonal(rows))
        return total
