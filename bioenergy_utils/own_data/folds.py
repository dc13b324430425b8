"""Which rows belong together, and folds that never part them."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold

from .._checks import Array
from ..validation import Split

EMPTY = "(empty)"


def plain_labels(labels: pd.Series) -> pd.Series:
    """Make ``"Rice  Husk"`` and ``"rice husk"`` one label, and 2.0 and 2. Gaps stay gaps."""
    text = labels.astype(str).str.replace(r"\s+", " ", regex=True).str.strip().str.lower()
    return text.str.replace(r"^(\d+)\.0$", r"\1", regex=True).where(labels.notna() & (text != ""))


def as_categories(labels: pd.Series, known: pd.Series | None = None) -> pd.Series:
    """Spell each label as it first stands in `known`, or else in `labels`.

    A gap is a label too: a dash under "Catalyst" marks the control runs, which must not be lost.
    """
    spellings = pd.concat([known, labels]).dropna().astype(str)
    first = spellings.groupby(plain_labels(spellings).to_numpy()).first()
    return plain_labels(labels).map(first).astype(object).fillna(EMPTY).astype(str)


def same_rows(table: pd.DataFrame) -> Array:
    """Give each distinct row a number from 0, in order of appearance."""
    return table.groupby(list(table), sort=False, dropna=False).ngroup().to_numpy()


def find_feedstocks(names: pd.Series | None, properties: pd.DataFrame) -> Array:
    """Give each feedstock a number. Rows that share a name, or the feed's properties, share one.

    Where there are names, it takes three equal numbers to join two of them: fewer may be chance.
    """
    keys = [] if names is None else [pd.factorize(plain_labels(names))[0]]
    if properties.shape[1]:
        is_known = properties.select_dtypes("number").count(axis=1).to_numpy() >= 3
        if names is not None:
            is_known = is_known | (keys[0] < 0)
        keys.append(np.where(is_known | (names is None), same_rows(properties), -1))
    return join_groups(keys) if keys else np.zeros(len(properties), dtype=int)


def join_groups(keys: list[Array]) -> Array:
    """Give one number to all the rows that any key links, directly or not. -1 links nothing."""
    count = len(keys[0])
    position = pd.Series(np.arange(count))
    # Join each row to the first one with the same key, then follow the chains.
    starts = np.concatenate([np.flatnonzero(key >= 0) for key in keys])
    ends = np.concatenate([position.groupby(key).transform("first")[key >= 0] for key in keys])
    links = coo_array((np.ones(len(starts)), (starts, ends)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def make_folds(units: Array, most: int) -> list[Split]:
    """Deal whole units at random into `most` folds, or one a fold if there are fewer."""
    splitter = GroupKFold(min(most, len(np.unique(units))), shuffle=True, random_state=0)
    return list(splitter.split(units, groups=units))
