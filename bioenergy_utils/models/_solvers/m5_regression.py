"""The second stage of M5': a linear model at every node, less the terms that do not help.

Least squares needs only a node's means and its scatter matrix A, the centred cross products of the
columns [X, y]. Only the leaves read the rows, because a parent's A follows from its children's::

    A = A_L + A_R + (n_L n_R / n) gap gap',    where gap = mean_R - mean_L

Sweeping A on input j is one step of Gauss-Jordan elimination. When a node's inputs have been swept,
A[y, y] is the sum of squared errors, A[y, j] is the coefficient of input j, and A[j, j] is minus
the diagonal of (X'X)^-1. Dropping input j then adds A[y, j]^2 / -A[j, j] to the squared errors, and
is one more elimination. Each step is made for all the nodes at once.
"""

import numpy as np
from scipy.sparse import csc_array

from ..._checks import Array
from .m5_growth import Splits

EXACT = 1e-10  # A mean squared error below this, of a target with variance 1, is rounding noise.
COLLINEAR = 1e-8  # An input is left out if the others explain all but this share of its variance.


def estimated_error(sse: Array, n: Array, v: Array, g: int = 1) -> Array:
    """Return E = RMSE (n + g v) / (n - v) for `v` parameters and `n` rows; inf unless n > v."""
    rmse = np.sqrt(np.maximum(sse / n, EXACT))
    return np.where(n > v, rmse * (n + g * v) / np.maximum(n - v, 1), np.inf)


def node_models(X: Array, y: Array, splits: Splits) -> tuple[Array, Array, Array]:
    """Return each node's intercept, coefficients and sum of squared errors.

    A node may use only the inputs that are tested at it or below it, so a leaf gets a constant.
    """
    (forks,) = (splits.left >= 0).nonzero()
    mean, scatter, tested = _moments(np.column_stack([X, y]), splits, forks)
    coef, sse = np.zeros(tested.shape), scatter[:, -1, -1].copy()
    swept, terms = _sweep(scatter[forks], tested[forks])
    coef[forks], sse[forks] = _drop_terms(swept, terms, splits.n_rows[forks])
    return mean[:, -1] - np.vecdot(coef, mean[:, :-1]), coef, sse


def _moments(table: Array, splits: Splits, forks: Array) -> tuple[Array, Array, Array]:
    """Return each node's means, its scatter matrix, and the inputs tested at or below it."""
    n, width = splits.n_rows, table.shape[1]
    # A product with this matrix adds up the rows of each leaf.
    rows = np.arange(len(table) + 1)
    in_leaf = csc_array((np.ones(len(table)), splits.leaf_of_row, rows), (len(n), len(table)))

    totals = np.zeros((len(n), 2 * width - 1))  # each column's sum, then each input's tests
    totals[:, :width] = in_leaf @ table
    totals[forks, width + splits.feature[forks]] = 1
    _add_children(totals, splits)
    mean, tested = totals[:, :width] / n[:, None], totals[:, width:] > 0

    centred = table - mean[splits.leaf_of_row]
    scatter = (in_leaf @ _outer(centred, centred).reshape(len(table), -1)).reshape(-1, width, width)
    gap = mean[2::2] - mean[1::2]  # Left children have odd numbers, in the order of their parents.
    scatter[forks] = _outer(gap, gap * (n[1::2] * n[2::2] / n[forks])[:, None])
    _add_children(scatter, splits)
    return mean, scatter, tested


def _add_children(values: Array, splits: Splits) -> None:
    """Add to each fork's entry of `values` those of its two children, from the leaves up."""
    for depth in reversed(range(len(splits.forks))):
        lefts, rights = splits.children(depth)
        values[splits.forks[depth]] += values[lefts] + values[rights]


def _sweep(A: Array, tested: Array) -> tuple[Array, Array]:
    """Sweep each matrix on its tested inputs, except collinear ones. Also return which are in."""
    # An input that is not tested gets a limit that no pivot can pass.
    least_pivot = np.where(tested, COLLINEAR * A.diagonal(axis1=1, axis2=2)[:, :-1], np.inf)
    terms = np.zeros_like(tested)
    for j in range(terms.shape[1]):
        terms[:, j] = A[:, j, j] > least_pivot[:, j]
        (nodes,) = terms[:, j].nonzero()
        swept = A[nodes]
        pivot = swept[:, j, j].copy()
        multipliers = swept[:, j] / pivot[:, None]
        swept -= _outer(swept[:, j], multipliers)
        swept[:, j] = swept[:, :, j] = multipliers
        swept[:, j, j] = -1 / pivot
        A[nodes] = swept
    return A, terms


def _drop_terms(A: Array, terms: Array, n: Array) -> tuple[Array, Array]:
    """Drop each node's least useful term while E does not rise. Return coefficients and errors."""
    nodes, v = np.arange(len(A)), terms.sum(axis=1) + 1
    error = estimated_error(A[:, -1, -1], n, v)
    diagonal = A.diagonal(axis1=1, axis2=2)[:, :-1]
    while len(nodes):
        last_row = A[nodes, -1]
        rise = np.full((len(nodes), terms.shape[1]), np.inf)
        np.divide(last_row[:, :-1] ** 2, -diagonal[nodes], out=rise, where=terms[nodes])
        without = estimated_error(last_row[:, -1] + rise.min(axis=1), n, v - 1)
        (drops,) = ((v > 1) & (without <= error)).nonzero()
        nodes, n, v, error = nodes[drops], n[drops], v[drops] - 1, without[drops]
        weakest = rise.argmin(axis=1)[drops]
        terms[nodes, weakest] = False
        row = A[nodes, weakest]
        A[nodes] -= _outer(row, row / diagonal[nodes, weakest, None])
    return np.where(terms, A[:, -1, :-1], 0.0), A[:, -1, -1]


def _outer(left: Array, right: Array) -> Array:
    """Return the outer product of each row of `left` with the same row of `right`."""
    return np.einsum("ni,nj->nij", left, right)
