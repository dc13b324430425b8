"""The basis that a file states outside its headings: in a column, or in a title or remark."""

import re

import numpy as np

from ...fuel import FUEL, PROXIMATE, ULTIMATE, quoted_basis
from .cells import as_text, is_missing
from .grid import Grid
from .headings import Heading
from .messages import TableError, listing
from .naming import Field
from .vocabulary import find_basis, interpret, is_qualifier

# In a sentence, "dry" or "ad" alone may mean anything.
_IN_WORDS = re.compile(
    r"dry,? (?:and )?ash.free|\bd\.?a\.?f\b|\(as.received\)"
    r"|(?:as.received|[\w.-]+(?: dr\w+)?) basis",
    re.I,
)
# What a sentence gives the basis of. The first that fits is taken.
_SUBJECTS = {
    r"yield|\bgas|ratio": (),
    r"ultimate.*proximate|proximate.*ultimate": (*ULTIMATE, *PROXIMATE),
    r"ultimate|element|\bCHN": ULTIMATE,
    r"proximate": PROXIMATE,
    r"heating value|calorific|\bHHV": ("HHV",),
    r"moisture(?!.free)|\bash(?!.free)": (),
    r"": FUEL,
}


def is_basis_column(grid: Grid, heading: Heading, body: np.ndarray) -> bool:
    """Tell whether a column gives each row's basis, by its heading or else by its cells."""
    if not isinstance(grid.cells[body[0], heading.position], str) or interpret(heading.text).name:
        return False
    if re.search(r"(?<![a-z])bas[ie]s?(?![a-z])", heading.label, re.I):
        return True
    # "Wet" and "dry" may be a condition of the run, but these two are only ever bases.
    texts = {as_text(cell) for cell in set(grid.cells[body, heading.position])} - {""}
    certain = re.compile(r"received|ash.free|^d\W?a\W?f\W?$", re.I)
    return len(texts) < 9 and all(map(is_qualifier, texts)) and any(map(certain.search, texts))


def rows_on_basis(
    grid: Grid, heading: Heading, body: np.ndarray, basis: str | None, notes: list[str]
) -> tuple[np.ndarray, str | None]:
    """Choose the rows of one basis, by a column that states each row's. Give that basis too."""
    cells = grid.cells[body, heading.position]
    bases = {cell: find_basis(as_text(cell)) for cell in dict.fromkeys(cells)}
    stated = sorted(set(filter(None, bases.values())))
    keep_all = f"columns={{{heading.label!r}: 'basis'}} to keep every row"
    if not stated:
        return body, None
    unknown = [cell for cell in bases if not bases[cell] and not is_missing(as_text(cell))]
    if unknown and basis is None:
        raise TableError(
            f"Column {heading.label!r} holds {as_text(unknown[0])!r}, which is not a basis that we "
            f"know. Write ar, ad, db or daf, or pass {keep_all}."
        )
    if len(stated) == 1 and basis in (None, *stated) and not unknown:
        notes.append(f"Column {heading.label!r} states the {stated[0]} basis.")
        return body, stated[0]
    if basis not in stated:
        raise TableError(
            f"Column {heading.label!r} puts rows on the bases {stated}. Pass one, such as "
            f"basis={stated[-1]!r}, or {keep_all}."
        )
    is_wanted = np.array([bases[cell] == basis for cell in cells])
    notes.append(f"Skipped rows {listing(body[~is_wanted] + 1)}: not on the {basis} basis.")
    return body[is_wanted], basis


def record_bases(
    fields: list[Field], of_rows: str | None, asked: str | None, remarks: list[str]
) -> None:
    """Give a basis to the fuel columns whose headings state none.

    Parameters
    ----------
    fields : list of Field
        Changed in place.
    of_rows, asked : str or None
        The basis that a column gives all the rows, and the caller's ``basis=``.
    remarks : list of str
        The texts above and below the table.
    """
    fuel = {f: str(f.name).removeprefix("char_") for f in fields if f.is_fuel}
    # Where headings state bases, basis= chooses among them and says nothing of other columns.
    if any(field.basis for field, name in fuel.items() if name != "moisture"):
        asked = None
    remarked = _bases_in(remarks)
    for field, name in fuel.items():
        basis = of_rows or asked or remarked.get(name)
        if field.basis or not basis:
            continue
        quoted = quoted_basis(name, basis)
        # Beside a dry analysis, the moisture may be as received or air dried: we cannot know.
        if name != "moisture" or quoted == basis:
            field.basis = quoted


def _bases_in(remarks: list[str]) -> dict[str, str]:
    """Find the basis of each quantity in sentences such as "Elements are on a daf basis"."""
    statements = []
    for sentence in re.split(r";|\. (?=[A-Z])|(?<=basis),|(?<=\)),", ";".join(remarks)):
        bases = set(filter(None, map(find_basis, _IN_WORDS.findall(sentence))))
        if len(bases) == 1:
            subject = next(words for words in _SUBJECTS if re.search(words, sentence, re.I))
            statements.append((_SUBJECTS[subject], bases.pop()))
    statements.sort(key=lambda statement: -len(statement[0]))  # the narrower one wins
    return {name: basis for names, basis in statements for name in names}
