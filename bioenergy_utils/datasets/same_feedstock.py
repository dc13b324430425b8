"""Which rows are the same feedstock: those that share a name or an analysis.

`number_feedstocks` applies that rule. Where the names describe samples, as "White Oak" and
"Oak Char" do, `feedstocks` first reduces them to the name of the feedstock.
"""

import re

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .._checks import Array

_FEWEST_EQUAL_NUMBERS = 3
# Words that say where, when or in what state a material was taken, and not what it is.
_QUALIFIERS = re.compile(
    r"\b(alabama|american|black|char|charcoal|coarse|dakota|dried|english|fresh|from|hybrid|mixed"
    r"|red|summer|tan|untreated|waste|western|wet|white|winter)\b"
)


def number_feedstocks(
    names: pd.Series | None = None, analysis: pd.DataFrame | None = None, *, sort: bool = False
) -> Array:
    """Give each feedstock a number. Rows that share a name, or an analysis, share a number.

    Parameters
    ----------
    names : Series, optional
        Each row's feedstock. Case and spacing are ignored, and a missing name joins no rows.
    analysis : DataFrame, optional
        The feedstock's properties in the same rows. It takes three equal numbers to join two
        different names, because fewer may be equal by chance.
    sort : bool
        Number the feedstocks in the order of their names and then their analyses, and not in the
        order of the rows.

    Returns
    -------
    ndarray
        A number from 0 for each row. With no names and no columns, all the rows are feedstock 0.

    Examples
    --------
    >>> names = pd.Series(["Oak", "oak", "Straw", "Wheat straw"])
    >>> analysis = pd.DataFrame({"C": [50, 51, 44, 44], "H": 6, "ash": [1, 1, 8, 8]})
    >>> number_feedstocks(names).tolist(), number_feedstocks(names, analysis).tolist()
    ([0, 0, 1, 2], [0, 0, 1, 1])
    """
    if names is None and analysis is None:
        raise ValueError("Give the feedstocks' names, their analysis, or both.")
    given = pd.concat([names, analysis], axis=1, ignore_index=True)
    keys = [] if names is None else [pd.factorize(plain_labels(names))[0]]
    if analysis is not None and analysis.shape[1]:
        is_unnamed = True if names is None else keys[0] < 0
        numbers = analysis.select_dtypes("number").count(axis=1).to_numpy()
        can_join = is_unnamed | (numbers >= _FEWEST_EQUAL_NUMBERS)
        keys.append(np.where(can_join, same_rows(analysis), -1))
    if not keys:
        return np.zeros(len(given), dtype=int)
    feedstock = join_groups(keys)
    if not sort:
        return feedstock
    place = given.groupby(list(given), dropna=False).ngroup()
    return np.unique(place.groupby(feedstock).transform("min"), return_inverse=True)[1]


def feedstocks(names: pd.Series) -> pd.Series:
    """Group sample names into feedstocks, so that a feedstock can be held out whole.

    Two names are one feedstock when their first words start with the same four letters, ignoring
    case, a plural s, and qualifiers such as "mixed", "winter" or "char from". A number that ends
    a name, as in "straw 2", keeps it apart. The rule leans toward merging, the safe side for a
    test on unseen feedstocks. It knows no synonyms: corn and maize stay apart.

    Parameters
    ----------
    names : Series
        Sample names in words, such as the ``sample`` column of "biomass_hhv".

    Returns
    -------
    Series
        Each row's feedstock, named by the shortest first word among its samples.

    Examples
    --------
    >>> feedstocks(pd.Series(["Oats Bran", "Oat Straw", "White Oak", "Oak Char"])).tolist()
    ['oat', 'oat', 'oak', 'oak']
    """
    names = pd.Series(names)
    if names.isna().any():
        raise ValueError(f"Every sample needs a name, and {names.isna().sum()} have none.")
    keys, labels = [], []
    for name in names.astype(str).str.lower().str.strip():
        words = re.findall(
            r"\b[^\W\d]{3,}\b", _QUALIFIERS.sub("", name.replace("red wood", "redwood"))
        )
        number = "".join(re.findall(r" \d+$", name))
        keys.append(words[0].removesuffix("s")[:4] + number if words else name)
        labels.append(words[0] + number if words else name)
    # A dict keeps the last label that it is given for a key, so the shortest must come last.
    pairs = zip(keys, labels, strict=True)
    shortest = dict(sorted(pairs, key=lambda pair: (-len(pair[1]), pair[1])))
    return pd.Series([shortest[key] for key in keys], index=names.index, name="feedstock")


def plain_labels(labels: pd.Series) -> pd.Series:
    """Make ``"Rice  Husk"`` and ``"rice husk"`` one label, and 2.0 and 2. Gaps stay gaps."""
    text = labels.astype(str).str.replace(r"\s+", " ", regex=True).str.strip().str.lower()
    return text.str.replace(r"^(\d+)\.0$", r"\1", regex=True).where(labels.notna() & (text != ""))


def same_rows(table: pd.DataFrame) -> Array:
    """Give each distinct row a number from 0, in order of appearance."""
    return table.groupby(list(table), sort=False, dropna=False).ngroup().to_numpy()


def join_groups(keys: list[Array]) -> Array:
    """Give one number to all the rows that any key links, directly or not. -1 links nothing."""
    count = len(keys[0])
    position = pd.Series(np.arange(count))
    # Join each row to the first one with the same key, then follow the chains.
    starts = np.concatenate([np.flatnonzero(key >= 0) for key in keys])
    ends = np.concatenate([position.groupby(key).transform("first")[key >= 0] for key in keys])
    links = coo_array((np.ones(len(starts)), (starts, ends)), shape=(count, count))
    return connected_components(links, directed=False)[1]
