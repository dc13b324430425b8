"""The first stage of M5': splitting by standard-deviation reduction, one whole level at a time.

A cut of a node with n rows and the standard deviation s has SDR = s - (n_L s_L + n_R s_R) / n. So
the best cut has the least spread, n_L s_L + n_R s_R.

Standardise the node's targets to z, and sort them by one input. Let S be the sum of z, and U the
sum of z^2 - 1, over the rows left of a cut. Over the whole node both sums are 0, so on the right
they are -S and -U. Then, in units of s::

    n_L s_L = sqrt(n_L (n_L + U) - S^2),    n_R s_R = sqrt(n_R (n_R - U) - S^2)

Running sums give S and U at every cut. They return to 0 at the end of each node, so the nodes of
one level can lie end to end in one array and share each NumPy call.
"""

from typing import NamedTuple

import numpy as np

from ..._checks import Array

SETTLED = 0.05  # A node is not split once its SD is below this share of the whole target's.


class Splits(NamedTuple):
    """An unpruned tree. Nodes are numbered level by level, and a right child follows the left."""

    feature: Array
    threshold: Array
    left: Array  # -1 at a leaf
    n_rows: Array
    forks: list[Array]  # The nodes that are split, for each depth
    leaf_of_row: Array

    def children(self, depth: int) -> tuple[slice, slice]:
        """Return the left and the right children of the forks at `depth`: the whole next level."""
        start = int(self.left[self.forks[depth][0]])
        end = start + 2 * len(self.forks[depth])
        return slice(start, end, 2), slice(start + 1, end, 2)


def grow(X: Array, y: Array, min_split: int, min_leaf: int) -> Splits:
    """Split until every node is small, nearly constant in `y`, or has no cut left."""
    table = _SortedTable(X)
    settled_sd = SETTLED * y.std()
    z, leaf_of_row = np.empty(len(y)), np.empty(len(y), dtype=np.intp)
    # The rows that reach this level, and the node of each, counted from the level's `first` node.
    rows, node, first = np.arange(len(y)), np.zeros(len(y), dtype=np.intp), 0
    n_rows, forks, cuts = [], [], []

    while True:
        n = np.bincount(node)
        n_rows.append(n)
        leaf_of_row[rows] = first + node
        deviation = y[rows]
        deviation -= (np.bincount(node, deviation) / n)[node]
        sd = np.sqrt(np.bincount(node, deviation * deviation) / n)
        is_open = (n >= min_split) & (sd > settled_sd)
        (opened,) = is_open.nonzero()
        if not len(opened):
            break
        z[rows] = deviation / np.maximum(sd, settled_sd)[node]
        table.regroup(rows, node, is_open, n[opened])
        has_cut, level_cuts, rows, node = table.cut(z, min_leaf)
        if not len(rows):
            break
        forks.append(first + opened[has_cut])
        cuts.append(level_cuts)
        first += len(n)

    sizes = np.concatenate(n_rows)
    feature, left = np.full((2, len(sizes)), -1)
    threshold = np.full(len(sizes), np.nan)
    if forks:
        split = np.concatenate(forks)
        j, below, above = map(np.concatenate, zip(*cuts, strict=True))
        feature[split], threshold[split] = j, (X[below, j] + X[above, j]) / 2
        left[split] = np.arange(1, len(sizes), 2)
    return Splits(feature, threshold, left, sizes, forks, leaf_of_row)


class _SortedTable:
    """The rows of the nodes that are still open, with each input sorted only once.

    `order[j]` lists those rows node by node, and within each node by rising input j.
    """

    def __init__(self, X: Array) -> None:
        self.n_rows, self.inputs = len(X), np.arange(X.shape[1])[:, None]
        columns = np.ascontiguousarray(X.T)
        self.order = columns.argsort(axis=1)
        values = columns[self.inputs, self.order]
        # Closer values are equal: a cut through rounding noise would give it a very large slope.
        resolution = 1e-13 * np.abs(values).max(axis=1, keepdims=True)
        rises = values[:, 1:] > values[:, :-1] + resolution
        self.has_ties = not rises.all()
        self.rank = np.zeros(columns.shape, dtype=np.int32)  # equal for equal values of an input
        self.rank[self.inputs, self.order[:, 1:]] = rises.cumsum(axis=1)

    def regroup(self, rows: Array, node: Array, is_open: Array, sizes: Array) -> None:
        """Group `rows` by their new `node`, and drop every row that is not in an open node."""
        # A stable sort keeps each input in order, and takes linear time on small integers.
        last = len(is_open)
        key = np.full(self.n_rows, last, dtype=np.min_scalar_type(last))
        key[rows] = np.where(is_open[node], node, last)
        self.sizes, self.ends = sizes, sizes.cumsum()
        by_node = key.take(self.order).argsort(axis=1, kind="stable")[:, : self.ends[-1]]
        self.order = self.order.take(by_node + self.inputs * self.order.shape[1])

    def cut(self, z: Array, min_leaf: int) -> tuple[Array, tuple[Array, ...], Array, Array]:
        """Find each open node's best cut.

        Return which nodes have a cut, and each cut's input with the rows just below and above it.
        Also return the rows of those nodes, and the number of the child to which each goes.
        """
        sizes, starts, width = self.sizes, self.ends - self.sizes, self.order.shape[1]
        position, node = np.arange(width), np.arange(len(sizes)).repeat(sizes)
        n_right = (self.ends - 1.0)[node] - position
        spread = spread_after_cuts(z.take(self.order), sizes[node] - n_right, n_right, min_leaf)
        if self.has_ties:  # No cut can separate equal values.
            rank = self.rank.take(self.order + self.inputs * self.n_rows).ravel()
            np.putmask(spread.ravel()[:-1], rank[1:] == rank[:-1], np.inf)

        # Cuts that tie but for rounding go to the first input, and then to the lowest value. That
        # is the lowest index in the flattened array.
        limit = np.minimum.reduceat(spread.min(axis=0), starts) + 1e-8 * sizes
        (tied,) = (spread < limit[node]).ravel().nonzero()
        best = np.full(len(sizes), spread.size)
        np.minimum.at(best, node[tied % width], tied)

        has_cut = best < spread.size
        if len(best := best[has_cut]) < len(sizes):
            position = position[has_cut[node]]
            node = np.arange(len(best)).repeat(sizes[has_cut])
        feature, last_on_left = np.divmod(best, width)
        child = 2 * node + (position > last_on_left[node])
        cuts = feature, self.order.take(best), self.order.take(best + 1)
        return has_cut, cuts, self.order[feature[node], position], child


def spread_after_cuts(z: Array, n_left: Array, n_right: Array, min_leaf: int) -> Array:
    """Return n_L s_L + n_R s_R for a cut after each entry of `z`, or inf if a side is too small."""
    S, U = z.cumsum(axis=1), (z * z - 1).cumsum(axis=1)
    # The floor keeps the root from magnifying rounding noise.
    floor = np.where(np.minimum(n_left, n_right) >= min_leaf, 1e-6, np.inf)
    S_squared = S * S
    spread = np.sqrt(np.maximum(n_left * (n_left + U) - S_squared, floor))
    spread += np.sqrt(np.maximum(n_right * (n_right - U) - S_squared, floor))
    return spread
