"""The role of each column. We fill one in only where it is certain, and ask about the rest."""

from collections.abc import Iterable, Mapping

import pandas as pd
from pandas.api.types import is_numeric_dtype

from .._checks import BriefError, check_choice
from ..datasets import NOT_APPLICABLE
from ..datasets.same_feedstock import plain_labels, same_rows
from ..fuel import FUEL, PROXIMATE, ULTIMATE

ROLES = {
    "condition": "a condition that was set",
    "feed": "a property of the feedstock",
    "result": "a measured result",
    "feedstock": "the feedstock's name",
    "paper": "the paper's name",
    "ignored": "ignored",
}
INPUT_ROLES = ("condition", "feed")

_CONDITIONS = {"temperature", "time", "heating_rate", "particle_size", "gas_flow", "water"}
_CONDITIONS |= {"alcohol_ratio", "catalyst", "mixing"}
_RESULTS = {"energy_recovery", "carbon_recovery", "H2", "ethyl", "methyl", "char_yield"}
_RESULTS |= {f"char_{name}" for name in (*FUEL, "HC", "OC", "NC")}
# A column with more different values than this share of the rows has about one for each run.
ONE_FOR_EACH_RUN = 0.7


class RoleQuestionError(BriefError, ValueError):
    """The roles of some columns must be stated. ``columns`` gives the reason for each."""

    def __init__(self, columns: Mapping[str, str], call: str) -> None:
        self.columns = dict(columns)
        lines = [f"  {name}: {why}." for name, why in columns.items()]
        choices = "; ".join(f"{role!r}, {words}" for role, words in list(ROLES.items())[:-1])
        super().__init__(
            "\n".join(["What is the role of each of these columns?", *lines])
            + f"\nThe roles are: {choices}; and 'ignored'. Replace each '?' in this call:\n  {call}"
        )


def suggest_roles(
    table: pd.DataFrame, target: str | None = None, stated: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Give each column its role if that is certain, or else the reason to ask.

    Parameters
    ----------
    table : DataFrame
        From `open_file`.
    target : str, optional
        The column to predict, which is a result.
    stated : dict, optional
        The roles that are already known, as keys of `ROLES`. They can make others certain.

    Returns
    -------
    DataFrame
        A row for each column: its ``role``, which is empty if we must ask, and ``why``.

    Examples
    --------
    >>> runs = pd.DataFrame({"temperature": [200, 200, 250], "pH": [4.1, 4.3, 3.8]})
    >>> suggest_roles(runs)["role"].to_dict()
    {'temperature': 'condition', 'pH': ''}
    """
    roles = {name: role for name, role in (stated or {}).items() if role != "?"}
    for name, role in roles.items():
        check_choice("A column in roles", name, table.columns)
        check_choice(f"The role of {name}", role, ROLES)
    why = dict.fromkeys(roles, "as stated")

    def settle(name: str, role: str, reason: str) -> None:
        if name not in why:
            roles[name], why[name] = role, reason

    if target is not None:
        roles[target], why[target] = "result", "it is the target"
    for name, column in table.items():
        if column.nunique(dropna=False) < 2:
            settle(name, "ignored", "it never varies")
        elif name in _RESULTS:
            settle(name, "result", "it is measured on the product")
        elif name in _CONDITIONS and _has_set_points(column):
            settle(name, "condition", "it is a common condition, and its values repeat")
        elif name in _CONDITIONS:
            settle(name, "", "it has a new value in most runs, as a measurement does")

    # With no condition and no result but the target, each row is a fuel and not a run.
    others = [name for name in table if roles.get(name) != "ignored" and name != target]
    lists_fuels = target in FUEL and all(
        name in FUEL or not is_numeric_dtype(table[name]) for name in others
    )
    is_open = "sample" in table and "feedstock" not in roles.values()
    if is_open and (lists_fuels or _names_feedstocks(table, _with_role(roles, "condition"))):
        settle("sample", "feedstock", "its names are those of feedstocks")
    feeds = _feed_numbers(table, roles)
    for name in table:
        if name in FUEL or name == "waste":
            if lists_fuels or any(_is_constant_within(table[name], feed) for feed in feeds):
                settle(name, "feed", "it is constant within each feedstock")
            elif feeds:
                settle(name, "", "it changes within a feedstock, so it may describe the product")
            else:
                settle(name, "", "nothing shows that it is constant within a feedstock")
    if "sample" in table:
        is_run_name = table["sample"].nunique() > ONE_FOR_EACH_RUN * len(table)
        if is_run_name and feeds:
            settle("sample", "ignored", "it names the runs, and other columns give the feedstocks")
        settle("sample", "", "it may name feedstocks or runs")
    for name in table:
        if (owner := str(name).removesuffix(NOT_APPLICABLE)) != name and owner in table:
            roles[name], why[name] = roles.get(owner, ""), f"it belongs to {owner}"
        settle(name, "", "we do not know this heading")
    return pd.DataFrame({"role": roles, "why": why}).loc[list(table)]


def ask(table: pd.DataFrame, reasons: Mapping[str, str], arguments: Mapping[str, object]) -> None:
    """Raise the question about some columns, with the caller's `arguments` to paste."""
    columns = {
        name: f"{why} (it contains {few_values(table[name])})"
        for name, why in reasons.items()
        if not str(name).endswith(NOT_APPLICABLE)
    }
    stated = arguments.get("roles")
    roles = (dict(stated) if isinstance(stated, Mapping) else {}) | dict.fromkeys(columns, "?")
    given = {name: value for name, value in {**arguments, "roles": roles}.items() if value}
    call = ", ".join(f"{name}={value!r}" for name, value in given.items())
    raise RoleQuestionError(columns, f"own_data.define_task(table, {call})")


def few_values(column: pd.Series, count: int = 3) -> str:
    """Write a column's first different values."""
    values = column.dropna().unique()
    shown = [f"{v:g}" if isinstance(v, float) else str(v)[:30] for v in values[:count]]
    return ", ".join([*shown, "..."] if len(values) > count else shown)


def group_labels(column: pd.Series) -> pd.Series:
    """Give each row's group. Labels in at most half the rows are taken to head their blocks."""
    labels = plain_labels(column)
    return labels.ffill() if labels.isna().mean() >= 0.5 else labels


def _with_role(roles: Mapping[str, str], role: str) -> list[str]:
    return [name for name in roles if roles[name] == role]


def _has_set_points(column: pd.Series) -> bool:
    is_whole = is_numeric_dtype(column) and (column.dropna() % 1 == 0).all()
    return bool(is_whole or column.nunique() <= ONE_FOR_EACH_RUN * column.count())


def _names_feedstocks(table: pd.DataFrame, conditions: list[str]) -> bool:
    """Tell names of feedstocks, each run under several conditions, from names of runs."""
    names = group_labels(table["sample"])
    if not conditions or names.nunique() > len(table) / 2:
        return False
    return bool((table[conditions].groupby(names).nunique() > 1).any(axis=1).mean() >= 0.5)


def _feed_numbers(table: pd.DataFrame, roles: Mapping[str, str]) -> list[pd.Series]:
    """Tell the feeds apart in each way that we can: by name, and by an analysis that repeats."""
    found = [group_labels(table[name]) for name in _with_role(roles, "feedstock")]
    analysis = [
        name
        for name in (*ULTIMATE, *PROXIMATE)
        if name in table and roles.get(name, "feed") == "feed"
        if table[name].nunique() <= len(table) / 2
    ]
    if len(analysis) >= 3:
        found.append(pd.Series(same_rows(table[analysis]), table.index))
    return [feeds for feeds in found if feeds.nunique() <= ONE_FOR_EACH_RUN * len(table)]


def _is_constant_within(column: pd.Series, feeds: pd.Series) -> bool:
    """Allow one feedstock in ten a second value, for a typing error or a second batch."""
    counts = column.groupby(feeds).agg(["nunique", "count"])
    repeated = counts[counts["count"] > 1]
    return bool(len(repeated) and (repeated["nunique"] - 1).sum() <= 0.1 * len(repeated))


def is_fixed_by(table: pd.DataFrame, name: str, names: Iterable[str]) -> bool:
    """Say whether a column is constant within each of the feedstocks that some columns name."""
    return any(_is_constant_within(table[name], group_labels(table[other])) for other in names)
