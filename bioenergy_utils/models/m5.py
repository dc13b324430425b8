"""The M5' model tree: a regression tree with a linear model in each leaf."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from .._checks import Array, check_choice, check_count, check_number, check_size
from ._base import Regressor, Scaling
from ._solvers.m5_growth import Splits, grow
from ._solvers.m5_regression import estimated_error, node_models

MAX_PRODUCTS = 50_000_000
PRUNING_CHARGE = 2


class Tree(NamedTuple):
    """A fitted model tree, as arrays with one entry for each node. Node 0 is the root.

    Nodes are numbered level by level, and all values are in the units of the data.

    Attributes
    ----------
    feature, threshold : ndarray
        A row goes left if ``row[feature] <= threshold``. At a leaf, -1 and NaN.
    left, right : ndarray
        The numbers of the children; -1 at a leaf.
    depth, n_rows : ndarray
        The splits above the node, and the training rows that reach it.
    intercept, coef : ndarray
        The node's own linear model. `coef` has a column for each input, 0 for a term left out.
    smoothed_intercept, smoothed_coef : ndarray
        That model blended with those above it. At a leaf, this is what predicts.
    subtree_error : ndarray
        The estimated RMSE before pruning here: with the split, and what was kept below it. NaN at
        a node that was never split.
    model_error : ndarray
        The estimated RMSE after pruning here: with the node's own model alone.
    """

    feature: Array
    threshold: Array
    left: Array
    right: Array
    depth: Array
    n_rows: Array
    intercept: Array
    coef: Array
    smoothed_intercept: Array
    smoothed_coef: Array
    subtree_error: Array
    model_error: Array


class M5Tree(Regressor):
    """The M5' model tree of Wang and Witten, for numeric inputs.

    1. Grow. Split each node where the target's standard deviation s falls most,
       SDR = s - (n_L s_L + n_R s_R) / n, until it is small or its s is under 5 % of the whole.
    2. Fit. Give each node a linear model of the inputs tested at or below it. Drop terms one by
       one while that lowers E = RMSE (n + v) / (n - v), for n rows and v parameters.
    3. Prune. From the leaves up, replace a subtree by its node's model unless the subtree has
       the lower E = RMSE (n + 2 v) / (n - v), where v counts its leaves' parameters and its splits.
    4. Smooth. Pass a leaf's prediction p up to the root, at each step blending it with the
       parent's own, q, as (n p + k q) / (n + k), where n counts the child's rows.

    Parameters
    ----------
    min_samples_split : int, default=4
        A node with fewer rows is not split.
    prune : bool, default=True
        Whether to prune. The leaves of the full tree hold constants, before smoothing.
    smoothing : float, default=15
        The constant k. With 0, each leaf predicts alone.
    max_depth : int, optional
        Cut the grown tree back to this depth. The new leaves keep their linear models, so 0 gives
        one linear regression.
    min_samples_leaf : int, default=2
        The fewest rows on either side of a split.

    Attributes
    ----------
    tree_ : Tree
        The splits, linear models and estimated errors, node by node.
    n_leaves_ : int
        The number of leaves, and so of rules.

    Notes
    -----
    Errors are root mean squares, and step 3 is the rule of Weka's M5P. The published description
    takes mean absolute errors and averages the children's estimates, which prunes very little of a
    noisy table. Weka differs from both in the details of steps 1 and 2, so its trees are not ours.

    The rows times (inputs + 1)² may be at most 50 million.

    Examples
    --------
    >>> import pandas as pd
    >>> runs = pd.DataFrame({"temperature": range(200, 400, 5)})
    >>> char = [90 - 0.1 * t if t < 300 else 110 - 0.2 * t for t in runs["temperature"]]
    >>> print(M5Tree(smoothing=0).fit(runs, char).rules(target="char"))
    if temperature <= 297.5:  (20 rows)
        char = 90 - 0.1 * temperature
    if temperature > 297.5:  (20 rows)
        char = 110 - 0.2 * temperature
    """

    def __init__(
        self,
        min_samples_split: int = 4,
        prune: bool = True,
        smoothing: float = 15,
        max_depth: int | None = None,
        min_samples_leaf: int = 2,
    ) -> None:
        self.min_samples_split = min_samples_split
        self.prune = prune
        self.smoothing = smoothing
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow, prune and smooth the tree on inputs `X`, one row a sample, and target `y`."""
        min_split = check_count("min_samples_split", self.min_samples_split, 2)
        min_leaf = check_count("min_samples_leaf", self.min_samples_leaf)
        check_choice("prune", self.prune, (True, False))
        smoothing = check_number("smoothing", self.smoothing, 0)
        if self.max_depth is not None:
            check_count("max_depth", self.max_depth, 0)
        X, y = self._training_data(X, y)
        products = len(X) * (X.shape[1] + 1) ** 2
        check_size("M5Tree", products, MAX_PRODUCTS, "products (rows x (inputs + 1) squared)")

        x_scaling, y_scaling = Scaling.standard(X), Scaling.standard(y)
        y = y_scaling.apply(y)
        splits = grow(X, y, min_split, min_leaf)
        intercept, coef, sse = node_models(x_scaling.apply(X), y, splits)
        left, errors = self._pruned(splits, sse, np.count_nonzero(coef, axis=1) + 1)

        coef = coef * y_scaling.spread / x_scaling.spread
        models = np.column_stack([y_scaling.undo(intercept) - coef @ x_scaling.centre, coef])
        self.tree_ = _smoothed_tree(splits, left, models, errors * y_scaling.spread, smoothing)
        self.n_leaves_ = int((self.tree_.left < 0).sum())
        return self

    def _pruned(self, splits: Splits, sse: Array, v: Array) -> tuple[Array, Array]:
        """Return the left children, -1 where pruned, and the errors before and after pruning."""
        n, left = splits.n_rows, splits.left.copy()
        before, after = np.full(len(n), np.nan), estimated_error(sse, n, v, PRUNING_CHARGE)
        for depth, nodes in reversed(list(enumerate(splits.forks))):
            lefts, rights = splits.children(depth)
            sse_below, v_below = sse[lefts] + sse[rights], v[lefts] + v[rights] + 1
            before[nodes] = error = estimated_error(sse_below, n[nodes], v_below, PRUNING_CHARGE)
            keep = error < after[nodes] if self.prune else np.ones(len(nodes), dtype=bool)
            if self.max_depth is not None and depth >= self.max_depth:
                keep[:] = False
            kept = nodes[keep]
            sse[kept], v[kept] = sse_below[keep], v_below[keep]
            left[nodes[~keep]] = -1
        return left, np.array([before, after])

    def predict(self, X: ArrayLike) -> Array:
        """Return the value of each row's smoothed leaf model."""
        X = self._new_data(X)
        tree, leaf = self.tree_, self._leaves(X)
        return tree.smoothed_intercept[leaf] + np.einsum("ij,ij->i", X, tree.smoothed_coef[leaf])

    def apply(self, X: ArrayLike) -> Array:
        """Return the number, in `tree_`, of the leaf that each row of `X` reaches."""
        return self._leaves(self._new_data(X))

    def _leaves(self, X: Array) -> Array:
        tree, rows, node = self.tree_, np.arange(len(X)), np.zeros(len(X), dtype=np.intp)
        while len(rows := rows[tree.left[node[rows]] >= 0]):
            fork = node[rows]
            node[rows] = tree.left[fork] + (X[rows, tree.feature[fork]] > tree.threshold[fork])
        return node

    def rules(self, target: str = "y", digits: int = 5) -> str:
        """Write the tree as one rule for each leaf, from left to right.

        Parameters
        ----------
        target : str, default="y"
            What to call the target. Inputs take a DataFrame's column names, or x0, x1 and so on.
        digits : int, default=5
            Significant digits of each number.

        Returns
        -------
        str
            Each leaf's conditions and smoothed equation: `predict`, but for the rounding.
        """
        check_is_fitted(self)
        style = f".{check_count('digits', digits)}g"
        names = self._input_names()
        tree, lines = self.tree_, []
        pending: list[tuple[int, dict[int, tuple[float, float]]]] = [(0, {})]
        while pending:
            node, ranges = pending.pop()
            if tree.left[node] >= 0:
                j, cut = tree.feature[node], tree.threshold[node]
                low, high = ranges.get(j, (-math.inf, math.inf))
                pending.append((tree.right[node], ranges | {j: (cut, high)}))
                pending.append((tree.left[node], ranges | {j: (low, cut)}))
                continue
            tests = " and ".join(_condition(names[j], *ranges[j], style) for j in ranges)
            terms = "".join(
                f" {'-' if weight < 0 else '+'} {abs(weight):{style}} * {name}"
                for name, weight in zip(names, tree.smoothed_coef[node], strict=True)
                if weight
            )
            lines.append(f"{f'if {tests}' if tests else 'always'}:  ({tree.n_rows[node]} rows)")
            lines.append(f"    {target} = {tree.smoothed_intercept[node]:{style}}{terms}")
        return "\n".join(lines)


def _condition(name: str, low: float, high: float, style: str) -> str:
    if high == math.inf:
        return f"{name} > {low:{style}}"
    return ("" if low == -math.inf else f"{low:{style}} < ") + f"{name} <= {high:{style}}"


def _smoothed_tree(splits: Splits, left: Array, models: Array, errors: Array, k: float) -> Tree:
    """Gather the nodes that pruning left, and fold the smoothing into each one's equation."""
    # A blend of linear models is linear: smoothed = inherited + share * the node's own model.
    inherited, share = np.zeros_like(models), np.ones((len(left), 1))
    depth = np.full(len(left), -1)
    depth[0] = 0
    parents = np.array([0])
    while len(parents := parents[left[parents] >= 0]):
        children = (left[parents, None] + [0, 1]).ravel()
        parents, n = parents.repeat(2), splits.n_rows[children, None]
        inherited[children] = inherited[parents] + share[parents] * k / (n + k) * models[parents]
        share[children] = share[parents] * n / (n + k)
        depth[children] = depth[parents] + 1
        parents = children

    kept, is_leaf = depth >= 0, left < 0
    new_left = (kept.cumsum() - 1)[left]
    smoothed = inherited + share * models
    fields = (
        np.where(is_leaf, -1, splits.feature),
        np.where(is_leaf, np.nan, splits.threshold),
        np.where(is_leaf, -1, new_left),
        np.where(is_leaf, -1, new_left + 1),
        depth,
        splits.n_rows,
        models[:, 0],
        models[:, 1:],
        smoothed[:, 0],
        smoothed[:, 1:],
        *errors,
    )
    return Tree(*(field[kept] for field in fields))
