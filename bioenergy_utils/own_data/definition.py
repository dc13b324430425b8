"""From a table and its columns' roles to a task: the inputs, the rows and the folds."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from .. import fuel
from .._checks import Array, check_choice
from ..datasets import NOT_APPLICABLE, TableError
from ..datasets.same_feedstock import join_groups, number_feedstocks, same_rows
from .folds import EMPTY, as_categories, make_folds
from .leaks import calculated_rows, find_leaks
from .roles import INPUT_ROLES, ONE_FOR_EACH_RUN, ask, group_labels, is_fixed_by, suggest_roles
from .screening import row_list
from .task import FEW_FEEDSTOCKS, QUESTIONS, Task, gaps_in, list_left_out
from .values import Limits, describe_impossible, impossible_values, physical_limits, stray_words

FEWEST_SETTINGS = 6
_MOST_CATEGORIES = 50
_NO_INPUT = {
    "result": "it is a measured result, so it is not known before a run",
    "feedstock": "it names the feedstock",
    "paper": "it names the paper",
    "ignored": "it is ignored",
}


def define_task(
    table: pd.DataFrame,
    target: str,
    inputs: Sequence[str] | None = None,
    *,
    roles: Mapping[str, str] | None = None,
    group: str | None = None,
    question: str = "feedstock",
    categories: Collection[str] = (),
    limits: Limits | None = None,
    allow: Collection[str] = (),
) -> Task:
    """Choose the rows, the inputs and what to hold out.

    Parameters
    ----------
    table : DataFrame
        From `open_file`.
    target : str
        A column of numbers.
    inputs : sequence of str, optional
        They are used as listed. By default, all the conditions and properties of the feed.
    roles : dict, optional
        For each column whose role is not certain: "condition", "feed", "result", "feedstock",
        "paper" or "ignored". See `suggest_roles`.
    group : str, optional
        The same as giving this column the role "feedstock".
    question : {"feedstock", "conditions"}
        What will be new about the rows to predict. With one feedstock, it is the conditions.
    categories : collection of str
        Inputs that are labels, although some or all of them look like numbers.
    limits : (float, float), optional
        The target's physical range. By default it follows from the target's name and unit.
    allow : collection of str
        Columns whose values are kept although they look impossible or calculated.

    Returns
    -------
    Task
        Read its ``describe()``.

    Raises
    ------
    RoleQuestionError
        A ValueError that lists the columns whose role must be stated, with a call to fill in.
    """
    check_choice("question", question, QUESTIONS)
    listed = None if inputs is None else [inputs] if isinstance(inputs, str) else list(inputs)
    for name in [target, *([group] if group else []), *(listed or []), *categories]:
        check_choice("A column", name, table.columns)
    if group == target:
        raise ValueError(f"{target} cannot be both the target and the group.")
    rows = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="data row"))
    rows.attrs = {}  # pandas would copy the reader's notes at every step
    rows = rows.replace([np.inf, -np.inf], np.nan)
    arguments: dict[str, object] = {
        "target": target,
        "inputs": listed,
        "roles": roles,
        "group": group,
    }
    arguments |= {"question": question, "categories": list(categories), "limits": limits}
    stated = dict(roles or {}) | ({group: "feedstock"} if group else {})
    known = _settle_roles(rows, target, listed, stated, arguments | {"allow": list(allow)})

    chosen, left_out = _choose_inputs(rows, target, listed, known, question)
    _refuse_words(rows[[target, *chosen]], target, categories)
    notes: list[str] = []
    limits = limits or physical_limits(rows[target])
    for name in [target, *chosen]:
        if name in categories or not is_numeric_dtype(rows[name]):
            rows[name] = as_categories(rows[name])
        elif name not in allow:
            _blank_impossible(rows, name, limits if name == target else None, notes)
    names, papers = (_labels(rows, known, role, notes) for role in ("feedstock", "paper"))
    described = rows[[name for name in rows if known[name] == "feed"]]
    used = _usable_rows(table, rows, target, names, described, question, target in allow, notes)

    X, y = rows.loc[used, chosen], rows.loc[used, target].astype(float)
    if y.nunique() < 2:
        raise ValueError(f"{target} does not vary, so there is nothing to predict. {notes[-1]}")
    left_out |= {name: "it never varies" for name in X if X[name].nunique(dropna=False) < 2}
    X = X.drop(columns=list(left_out), errors="ignore")
    why = " ".join([*list_left_out(left_out), notes[-1]])
    if X.empty:
        raise ValueError(f"No input is left for {target}. {why}")
    notes += _notes_on_gaps(X)

    names = None if names is None else names[used]
    feedstocks = number_feedstocks(names, described[used])
    # Replicates are equal in all that was fixed before the run, whether it is an input or not.
    fixed = rows.loc[used, [name for name in rows if known[name] in INPUT_ROLES]]
    settings = same_rows(fixed.assign(**{" feedstock": feedstocks}))
    if settings.max() + 1 < FEWEST_SETTINGS:
        raise ValueError(
            f"Comparing models needs at least {FEWEST_SETTINGS} different settings of the "
            f"conditions and the feedstock, and there are {settings.max() + 1}. {why}"
        )
    notes += _notes_on_groups(names, feedstocks, settings, question)
    question = question if feedstocks.max() else "conditions"
    paper_numbers = None if papers is None else number_feedstocks(papers[used])
    units = settings if question == "conditions" else _feedstock_units(feedstocks, paper_numbers)
    fold = np.empty(len(y), dtype=int)
    for number, (_, test) in enumerate(make_folds(units, 10 if len(y) <= 300 else 5)):
        fold[test] = number

    return Task(
        X=X,
        y=y,
        names=names,
        feedstocks=feedstocks,
        settings=settings,
        units=units,
        fold=fold,
        question=question,
        roles={name: known[name] for name in X},
        limits=limits,
        left_out=left_out,
        leaks=find_leaks(rows[used], target, list(X), known),
        notes=notes,
        label=table.attrs.get("label", "Your table"),
        source=table.attrs.get("source", {}) | {"headings": table.attrs.get("headings", {})},
        basis=fuel.stated_bases(table[[*X, target]]),
        papers=paper_numbers,
    )


def _settle_roles(
    rows: pd.DataFrame,
    target: str,
    listed: list[str] | None,
    stated: dict[str, str],
    arguments: Mapping[str, object],
) -> dict[str, str]:
    """Return every column's role, or ask about those on which the result depends."""
    found = suggest_roles(rows, target, stated)
    roles, why = found["role"].to_dict(), found["why"].to_dict()
    doubts = {name: why[name] for name in roles if not roles[name]}
    named_by = [name for name in roles if roles[name] == "feedstock"]
    if listed is not None:
        # A listed input is known before the run. The others matter only if they name feedstocks.
        for name in set(doubts) & set(listed):
            is_fixed = is_fixed_by(rows, name, named_by)
            roles[name] = (
                "feed" if is_fixed or (name in fuel.FUEL and not named_by) else "condition"
            )
        is_identified = named_by or any(
            roles[name] == "feed" and is_numeric_dtype(rows[name]) for name in roles
        )
        doubts = {
            name: "it may name the feedstock"
            for name in doubts
            if not is_identified and not is_numeric_dtype(rows[name])
            if name not in stray_words(rows[[name]]) and not str(name).endswith(NOT_APPLICABLE)
        }
    if not doubts and not named_by and "condition" in roles.values():
        feed = [name for name in roles if roles[name] == "feed"]
        if feed and same_rows(rows[feed]).max() + 1 > ONE_FOR_EACH_RUN * len(rows):
            why_ask = "as a feedstock property, it would give almost every run its own feedstock"
            doubts = {name: why_ask for name in feed if stated.get(name) != "feed"}
    if doubts:
        ask(rows, doubts, arguments)
    for name in roles:
        roles[name] = roles[str(name).removesuffix(NOT_APPLICABLE) if name not in stated else name]
    return {name: role or "ignored" for name, role in roles.items()}


def _choose_inputs(
    rows: pd.DataFrame, target: str, listed: list[str] | None, roles: dict[str, str], question: str
) -> tuple[list[str], dict[str, str]]:
    """Return the inputs, and the reason why each other column is none."""
    others = [name for name in rows if name != target]
    if listed is not None:
        flags = [flag for name in listed if (flag := f"{name}{NOT_APPLICABLE}") in rows]
        chosen = [name for name in dict.fromkeys([*listed, *flags]) if name != target]
        left_out = {}
    else:
        chosen = [name for name in others if roles[name] in INPUT_ROLES]
        if question == "conditions" and "feed" not in roles.values():
            # Only the name tells the feedstocks apart.
            named = [name for name in others if roles[name] == "feedstock"]
            chosen += [name for name in named if rows[name].nunique() <= _MOST_CATEGORIES]
        left_out = {name: _NO_INPUT[roles[name]] for name in others if name not in chosen}
    for name in chosen:
        is_label = not is_numeric_dtype(rows[name]) and not stray_words(rows[[name]])
        if is_label and (count := rows[name].nunique()) > _MOST_CATEGORIES:
            raise ValueError(
                f"{name} has {count} different labels, and an input may have {_MOST_CATEGORIES}. "
                "Give it the role 'feedstock', 'paper' or 'ignored', or join its labels."
            )
    return chosen, left_out


def _refuse_words(columns: pd.DataFrame, target: str, categories: Collection[str]) -> None:
    """Ask about the words among numbers, all at once."""
    found = stray_words(columns.drop(columns=list(categories), errors="ignore"))
    if found:
        words = list(dict.fromkeys(word for each in found.values() for word in each))
        raise TableError(
            f"These columns have words among their numbers: {', '.join(found)}. Read the file with "
            f"missing={words} for those that mean 'not reported', and move any that mean 'not "
            "applicable' to not_applicable=[...]. If a column has labels, name it in categories=."
        )
    if not is_numeric_dtype(columns[target]):
        raise ValueError(f"The target, {target}, must be numbers, but it is text.")


def _blank_impossible(
    rows: pd.DataFrame, name: str, limits: Limits | None, notes: list[str]
) -> None:
    if (marked := impossible_values(rows[name], limits)).any():
        advice = f" They are treated as missing. Correct them, or keep them with allow=[{name!r}]."
        notes.append(describe_impossible(rows[name], marked) + advice)
        rows[name] = rows[name].mask(marked)


def _labels(
    rows: pd.DataFrame, roles: dict[str, str], role: str, notes: list[str]
) -> pd.Series | None:
    """Return each row's feedstock or paper. Several columns with that role make one name."""
    parts = []
    for name in (name for name in rows if roles[name] == role):
        labels = rows[name].mask(rows[name] == EMPTY)
        if (filled := group_labels(labels).notna() & labels.isna()).any():
            labels = labels.ffill()
            notes.append(f"An empty {name} was copied from the row above, in {row_list(filled)}.")
        parts.append(labels)
    if len(parts) < 2:
        return next(iter(parts), None)
    first, *others = (part.astype(str).where(part.notna(), "") for part in parts)
    joined = first.str.cat(others, ", ")
    return joined.rename(" and ".join(str(part.name) for part in parts))


def _usable_rows(
    table: pd.DataFrame,
    rows: pd.DataFrame,
    target: str,
    names: pd.Series | None,
    described: pd.DataFrame,
    question: str,
    keep_calculated: bool,
    notes: list[str],
) -> pd.Series:
    """Mark the rows that have a measured target, and a feedstock if one must be held out."""
    used, aside = rows[target].notna(), {}
    aside[f"they have no {target}"] = ~used
    if names is not None and question == "feedstock":
        unknown = used & names.isna() & described.isna().all(axis=1)
        aside["their feedstock is not given"], used = unknown, used & ~unknown
    calculated = used & calculated_rows(table, target)
    if not keep_calculated and calculated.sum() <= 0.8 * used.sum():
        aside[f"{target} came from a formula"], used = calculated, used & ~calculated
    elif calculated.any():
        notes.append(
            f"{target} looks calculated in {row_list(calculated)}, so the scores may be too good."
        )
    reasons = [f" Set aside because {why}: {row_list(m)}." for why, m in aside.items() if m.any()]
    notes.append(f"We use {used.sum()} of {len(rows)} rows.{''.join(reasons)}")
    return used


def _notes_on_gaps(X: pd.DataFrame) -> list[str]:
    notes = [
        f"An empty {name} counts as a category of its own, in {count} rows."
        for name, count in (X == EMPTY).sum().items()
        if count
    ]
    if counts := [f"{name} ({count})" for name, count in gaps_in(X).sum().items() if count]:
        notes.append(f"Missing inputs are filled from the training rows: {', '.join(counts)}.")
    return notes


def _feedstock_units(feedstocks: Array, papers: Array | None) -> Array:
    """Hold out whole papers too, if there are enough: a new feedstock comes from a new study."""
    joined = feedstocks if papers is None else join_groups([feedstocks, papers])
    return joined if joined.max() >= FEW_FEEDSTOCKS else feedstocks


def _notes_on_groups(
    names: pd.Series | None, feedstocks: Array, settings: Array, question: str
) -> list[str]:
    count, repeats = feedstocks.max() + 1, len(settings) - settings.max() - 1
    notes = [f"Feedstocks: {count}. Settings: {settings.max() + 1}. Replicate rows: {repeats}."]
    if names is not None and names.nunique() > count:
        notes.append(
            f"{names.name} has {names.nunique()} labels. Those that differ only in case or "
            "spacing, or whose rows have the same feedstock properties, are one feedstock."
        )
    if question == "feedstock" and count == 1:
        notes.append(
            "No feedstock can be held out when there is only one, so the folds test new "
            "conditions instead. If there are several, name the column that tells them apart."
        )
    return notes
