"""The labels of categories, and folds that never divide a group of rows."""

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from .._checks import Array
from ..datasets.same_feedstock import plain_labels
from ..validation import Split

EMPTY = "(empty)"


def as_categories(labels: pd.Series, known: pd.Series | None = None) -> pd.Series:
    """Spell each label as it first stands in `known`, or else in `labels`.

    A gap is a label too: a dash under "Catalyst" marks the control runs, which must not be lost.
    """
    spellings = pd.concat([known, labels]).dropna().astype(str)
    first = spellings.groupby(plain_labels(spellings).to_numpy()).first()
    return plain_labels(labels).map(first).astype(object).fillna(EMPTY).astype(str)


def make_folds(units: Array, most: int) -> list[Split]:
    """Deal whole units at random into `most` folds, or one a fold if there are fewer."""
    splitter = GroupKFold(min(most, len(np.unique(units))), shuffle=True, random_state=0)
    return list(splitter.split(units, groups=units))
