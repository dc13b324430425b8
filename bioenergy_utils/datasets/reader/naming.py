"""Which column gets which of our names, when headings compete or leave something unsaid."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from string import ascii_uppercase

import pandas as pd

from ...fuel import FUEL, is_fuel_column, quoted_basis
from .cells import Column, as_text
from .headings import Heading
from .messages import TableError, listing
from .vocabulary import (
    KINDS,
    UNITS,
    Meaning,
    as_unit,
    find_basis,
    find_unit,
    fits,
    interpret,
    is_char,
    our_unit,
)

_OTHER_MATERIAL = re.compile(
    r"\b(?:(?:bio)?(?:oil|crude)|(?:syn)?gas|liquid|aqueous|tar|process water|ash composition)\b",
    re.I,
)


@dataclass(eq=False)
class Field:
    """A column and what we take it to be. With no `name` it keeps the file's heading."""

    column: Column
    name: str | None
    unit: str | None
    basis: str | None
    vague: bool = False
    named_by_caller: bool = False
    unit_by_caller: bool = False

    @property
    def label(self) -> str:
        """The column's heading in the file."""
        return self.column.label

    @property
    def kind(self) -> str:
        """The kind of quantity, which decides the units that it may have."""
        return KINDS.get(self.name or "", "any")

    @property
    def is_fuel(self) -> bool:
        """Whether this is part of a fuel analysis, and so has a basis."""
        return is_fuel_column(self.name)


def _meaning(heading: Heading) -> Meaning:
    """Read a heading with the wider ones above it, which may give a product, unit or basis."""
    meaning = interpret(heading.text)
    for group in reversed(heading.groups):
        if meaning.name is None:
            meaning = interpret(f"{group} {heading.text}")
        if meaning.name is None and is_char(group):
            meaning = interpret(f"char {heading.text}")
        name, unit = meaning.name, find_unit(group)
        if name in FUEL and is_char(group):
            name = f"char_{name}"
        elif name in FUEL and _OTHER_MATERIAL.search(group):
            return Meaning()
        if name:
            unit = meaning.unit or (unit if fits(name, unit) else None)
            basis = meaning.basis or find_basis(group)
            meaning = replace(meaning, name=name, unit=unit, basis=basis)
    return meaning


def _lettered_factors(headings: list[Heading]) -> list[Heading]:
    """Find the columns A, B, C and so on, as programs for designed experiments head factors."""
    texts = [heading.text for heading in headings]
    if "A" not in texts:
        return []
    pairs = zip(headings[texts.index("A") :], ascii_uppercase.replace("I", ""), strict=False)
    return [heading for heading, _ in takewhile(lambda pair: pair[0].text == pair[1], pairs)]


def _is_coded(column: Column) -> bool:
    """Tell whether a column runs from about -1 to 1, which no share can."""
    if len(distinct := column.distinct[1]) > 9:
        return False
    texts = [as_text(cell).replace(",", ".").replace("−", "-") for cell in distinct]
    levels = pd.to_numeric(pd.Series(texts), errors="coerce")
    return bool(-3 <= levels.min() <= -1 and levels.max() == -levels.min())


def _match(key: str, fields: list[Field], argument: str) -> Field:
    wanted = " ".join(str(key).split())
    for found in (
        [field for field in fields if field.label == wanted],
        [field for field in fields if field.label.lower() == wanted.lower()],
        [field for field in fields if field.name == key and argument == "units"],
    ):
        if len(found) == 1:
            return found[0]
    labels = listing((repr(field.label) for field in fields), 100)
    raise TableError(f"{argument}= names {key!r}, which is not one of the columns: {labels}.")


def name_columns(
    headings: list[Heading],
    columns: list[Column],
    renames: Mapping[str, str | None],
    units: Mapping[str, str],
    basis: str | None,
    notes: list[str],
) -> list[Field]:
    """Decide the name, unit and basis of each column; leave out those renamed to None."""
    fields: list[Field] = []
    has_capitals = any(heading.text in ("C", "H") for heading in headings)
    lettered = _lettered_factors(headings)
    for heading, column in zip(headings, columns, strict=True):
        meaning = _meaning(heading)
        is_share = KINDS.get(meaning.name or "") == "share"
        if is_share and (heading in lettered or _is_coded(column)):
            notes.append(
                f"{heading.label!r} was taken as a factor of a designed experiment. If it is "
                f"{meaning.name} in %, pass columns={{{heading.label!r}: {meaning.name!r}}}."
            )
            meaning = Meaning()
        if has_capitals and heading.text in ("n", "s"):  # a count, a standard deviation
            meaning = Meaning()
        field = Field(column, meaning.name, meaning.unit, meaning.basis, meaning.vague)
        if not heading.text and not fields and not column.is_numeric:
            field.name, field.vague = "sample", True
        elif field.name == "sample" and field.vague and column.is_numeric:
            field.name = "sample" if heading.text.lower().startswith(("sample", "name")) else None
        fields.append(field)

    dropped = set()
    for key, name in renames.items():
        field = _match(key, fields, "columns")
        if name is None:
            dropped.add(field.label)
            notes.append(f"Left out column {field.label!r}, as asked.")
        field.name, field.named_by_caller, field.vague = name, True, False
        field.unit = field.unit or find_unit(field.label)
    fields = [field for field in fields if field.label not in dropped]

    # Moisture goes last, since its bases are not the ones to suggest for the whole table.
    names = dict.fromkeys(field.name for field in fields if field.name)
    for name in sorted(names, key=lambda name: name == "moisture"):
        rivals = [field for field in fields if field.name == name]
        winner = _choose(name, rivals, basis, notes)
        for field in rivals:
            field.name = name if field is winner else None
    _check_heating_value(fields, notes)
    _set_units(fields, units)
    return fields


def _choose(name: str, rivals: list[Field], basis: str | None, notes: list[str]) -> Field | None:
    """Pick the one column that gets a name."""
    if named := [field for field in rivals if field.named_by_caller]:
        if len(named) > 1:
            labels = listing(repr(field.label) for field in named)
            raise TableError(f"columns= gives the name {name!r} to {labels}. Give it to one.")
        return named[0]
    if basis and rivals[0].is_fuel:
        for wanted in (basis, quoted_basis(name, basis), None):
            if matching := [field for field in rivals if field.basis == wanted]:
                rivals = matching
                break
        else:
            if not name.endswith("moisture"):
                notes.append(
                    f"There is no {name} on the {basis} basis, so {rivals[0].label!r} does not "
                    f"get that name. Pass columns={{{rivals[0].label!r}: {name!r}}} to use it."
                )
                return None
    rivals = [field for field in rivals if not field.vague] or rivals
    if len(rivals) == 1 or name == "sample":
        return rivals[0]
    labels = listing(repr(field.label) for field in rivals)
    choice = f"columns={{{rivals[0].label!r}: {name!r}}}"
    if rivals[0].is_fuel and len({field.basis for field in rivals}) > 1:
        stated = sorted({field.basis for field in rivals if field.basis})
        options = " or ".join(f"basis={option!r}" for option in stated)
        advice = choice if basis else f"{options}, or {choice}"
        raise TableError(f"{name} is given on more than one basis: {labels}. Pass {advice}.")
    units = [field.unit for field in rivals]
    ours = our_unit(name)
    if None not in units and units.count(ours) == 1 and rivals[0].kind == "energy":
        return rivals[units.index(ours)]
    raise TableError(f"Columns {labels} could each be {name}. Choose one, such as {choice}.")


def _check_heating_value(fields: list[Field], notes: list[str]) -> None:
    by_name = {field.name: field for field in fields}
    for prefix in ("", "char_"):
        lower, higher = by_name.get(f"{prefix}LHV"), by_name.get(f"{prefix}HHV")
        if lower and not higher and not lower.named_by_caller:
            raise TableError(
                f"Column {lower.label!r} is a lower heating value (LHV), and there is no higher "
                f"one (HHV). Pass columns={{{lower.label!r}: {lower.name!r}}} to keep it as an LHV."
            )
        if higher and higher.vague:
            notes.append(
                f"{higher.label!r} does not say gross or net, and was taken as gross. If it is "
                f"net, pass columns={{{higher.label!r}: '{prefix}LHV'}}."
            )


def _set_units(fields: list[Field], units: Mapping[str, str]) -> None:
    for key, unit in units.items():
        field = _match(key, fields, "units")
        if field.kind not in UNITS:
            raise TableError(
                f"units= names {key!r}, which is not a quantity that we convert. "
                f"Say what it is too, such as columns={{{field.label!r}: 'HHV'}}."
            )
        field.unit, field.unit_by_caller = as_unit(unit) or unit, True
    for field in fields:
        if field.kind not in UNITS:
            continue
        known = UNITS[field.kind]
        is_foreign = field.named_by_caller and re.search(r"[(\[].*/", field.label)
        if field.unit not in known and (field.unit or is_foreign):
            raise TableError(
                f"The unit of column {field.label!r} is not one of those for {field.name}: "
                f"{listing(known)}. Pass one, such as "
                f"units={{{field.label!r}: {our_unit(field.name)!r}}}."
            )


def note_names(fields: list[Field], notes: list[str]) -> None:
    """Note each renaming, and the basis of each fuel column."""
    renamed = [f"{f.label!r} to {f.name}" for f in fields if f.name not in (None, f.label)]
    if renamed:
        notes.append(f"Renamed {', '.join(renamed)}.")
    if others := [repr(field.label) for field in fields if field.name is None]:
        notes.append(f"Kept under the file's own headings: {listing(others, 20)}.")
    fuel = [field for field in fields if field.is_fuel]
    bases = dict.fromkeys(field.basis for field in fuel)
    for basis in bases:
        names = listing((field.name for field in fuel if field.basis == basis), 30)
        notes.append(f"On the {basis} basis: {names}." if basis else f"No basis stated: {names}.")
    if len({f.basis for f in fuel if f.basis and "moisture" not in str(f.name)}) > 1:
        notes.append("The analyses are on different bases, and none was converted.")
