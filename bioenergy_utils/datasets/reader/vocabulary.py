"""The names, units and bases that column headings use, and the meaning of one heading."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from ...fuel import FUEL

# For each kind of quantity, the factor from each unit to ours, which comes first.
# The calorie and the Btu are the International Table ones.
UNITS: dict[str, dict[str, float]] = {
    "share": {"%": 1, "fraction": 100, "g/kg": 0.1, "ppm": 1e-4},
    "gas share": {"vol%": 1, "%": 1, "fraction": 100},
    "energy": {"MJ/kg": 1, "kJ/kg": 1e-3, "J/kg": 1e-6, "kcal/kg": 4.1868e-3, "kcal/g": 4.1868}
    | {"Btu/lb": 2.326e-3, "kWh/kg": 3.6},
    "temperature": {"°C": 1, "K": 1, "°F": 5 / 9},
    "time": {"min": 1, "s": 1 / 60, "h": 60, "days": 1440},
    "rate": {"°C/min": 1, "°C/s": 60, "°C/h": 1 / 60},
    "length": {"mm": 1, "µm": 1e-3, "cm": 10},
    "flow": {"mL/min": 1, "L/min": 1000, "L/h": 1000 / 60},
    "speed": {"rpm": 1},
}
READING_AT_ZERO = {"K": 273.15, "°F": 32.0}

_DEGREE = r"(?:°|deg(?:rees?)?|o) ?"
_UNIT_SPELLINGS = {
    "vol%": r"(?:vol|mol|v/v) ?%|% ?(?:vol|mol|v/v)",
    "%": r"(?:wt|weight|mass|w/w|w)? ?(?:%|percent|pct)(?: ?(?:wt|w/w|m/m|mass|by weight))?"
    r"|g/100 ?g",
    "fraction": r"(?:mass |weight |wt )?frac(?:tion)?|kg/kg|g/g",
    "g/kg": r"g/kg|mg/g",
    "ppm": r"ppmw?|mg/kg|[μu]g/g",
    "MJ/kg": r"m ?j[/ ]?kg|kj/g|gj/t(?:onne)?",
    "kJ/kg": r"k ?j[/ ]?kg|j/g",
    "J/kg": r"j/kg",
    "kcal/kg": r"kcal[/ ]?kg|cal[/ ]g",
    "kcal/g": r"kcal/g",
    "Btu/lb": r"btu[/ ]?lb[ms]?",
    "kWh/kg": r"kwh[/ ]kg|mwh/t",
    "°C/min": rf"(?:{_DEGREE})?[ck][/ ]min",
    "°C/s": rf"(?:{_DEGREE})?[ck]/s(?:ec)?",
    "°C/h": rf"(?:{_DEGREE})?[ck]/hr?",
    "mL/min": r"(?:n?ml|cm3|cc)[/ ]min|sccm",
    "L/min": r"n?l[/ ]min",
    "L/h": r"n?l/hr?",
    "°C": rf"(?:{_DEGREE})?c|celsius",
    "K": r"°? ?k|kelvin",
    "°F": rf"(?:{_DEGREE})?f|fahrenheit",
    "min": r"min(?:ute)?s?",
    "s": r"s|sec(?:ond)?s?",
    "h": r"h|hrs?|hours?",
    "days": r"d|days?",
    "mm": r"mm",
    "µm": r"[μu]m|microns?",
    "cm": r"cm",
    "rpm": r"rpm|r/min",
}
# For each of `fuel.BASES`. The order matters: "dry" is part of "air dry" and "dry ash free".
_BASIS_SPELLINGS = {
    "daf": r"d ?a ?f|maf|(?:dry|moisture),? (?:and )?ash free",
    "ad": r"a ?d ?b?|air dr(?:y|ied)|as determined",
    "ar": r"a ?r ?b?|as received|w ?b|wet",
    "db": r"d ?b|dm|dw|(?:oven )?dry(?: matter| weight)?|moisture free",
}
# Our name: its kind, and its spellings without spaces. Those after ";" yield to those before.
QUANTITIES = {
    "sample": (
        "text",
        "sample samplename ; sampleid samplecode sampleno samplenumber name biomass biomassname "
        "feedstock feedstockname material fuel biomassspecies species",
    ),
    "C": ("share", "c carbon"),
    "H": ("share", "h hydrogen"),
    "N": ("share", "n nitrogen"),
    "S": ("share", "s sulfur sulphur"),
    "O": ("share", "o oxygen"),
    "VM": ("share", "vm volatilematter volatilematters volatiles volatile"),
    "FC": ("share", "fc fixedcarbon fixedc"),
    "ash": ("share", "ash ashes"),
    "moisture": ("share", "moisture moist mc"),
    "HHV": (
        "energy",
        "hhv gcv higherheatingvalue highheatingvalue grosscalorificvalue grossheatingvalue "
        "highercalorificvalue grosscv ; cv calorificvalue heatingvalue",
    ),
    "LHV": (
        "energy",
        "lhv ncv lowerheatingvalue lowheatingvalue netcalorificvalue netheatingvalue "
        "lowercalorificvalue netcv",
    ),
    "waste": ("any", "waste wastetype"),
    "temperature": ("temperature", "temperature temp htt highesttreatmenttemperature ; t"),
    "time": ("time", "time residencetime holdingtime holdtime retentiontime ; t rt"),
    "heating_rate": ("rate", "heatingrate ramprate ; hr"),
    "particle_size": ("length", "particlesize particlediameter ; ps"),
    "gas_flow": ("flow", "gasflow gasflowrate carriergasflow carriergasflowrate n2flow n2flowrate"),
    "H2": ("gas share", "h2 ; hydrogen"),
    "water": ("share", "water"),
    "char_yield": ("share", "solidyield"),
    "energy_recovery": ("share", "energyrecovery energyyield energyrecoveryefficiency"),
    "carbon_recovery": ("share", "carbonrecovery carbonretention"),
    "alcohol_ratio": (
        "any",
        "alcoholratio alcoholoilratio alcoholtooilratio alcoholoilmolarratio "
        "alcoholtooilmolarratio",
    ),
    "catalyst": ("any", "catalyst ; catalystconcentration catalystloading"),
    "mixing": ("speed", "mixing mixingspeed mixingrate stirringspeed stirringrate"),
    "ethyl": ("share", "ethyl ethylester ethylesteryield"),
    "methyl": ("share", "methyl methylester methylesteryield"),
}
KINDS = {name: kind for name, (kind, _) in QUANTITIES.items()}
KINDS |= {f"char_{name}": KINDS[name] for name in FUEL}
_CHAR_ONLY = {"yield": "char_yield", "massyield": "char_yield"}
_CHAR_ONLY |= {f"{top}c{end}": f"char_{top.upper()}C" for top in "hon" for end in ("", "ratio")}
KINDS |= {f"char_{top}C": "ratio" for top in "HON"}
OUR_NAMES = tuple(KINDS)  # every name that the reader may give to a column
_NEEDS_UNIT = {"t", "rt", "hr", "ps", "cv"}
_CHAR = r"\b(?:bio ?|hydro ?)?chars?\b"
_FILLER = (
    r"\b(?:content|total|of|in|the|on|basis|measured|experimental|exp|mean|average|avg|feed"
    r"|feedstock|biomass|raw|(?:by )?diff(?:erence)?|elemental|atomic|htc|pyrolysis|reaction"
    r"|carboni[sz]ation|process|final|peak)\b"
)


@dataclass(frozen=True)
class Meaning:
    """What a heading says. `name` is None for a quantity that is not one of ours."""

    name: str | None = None
    unit: str | None = None
    basis: str | None = None
    vague: bool = False  # a spelling such as "name" or "CV", which a plainer one overrules


def _normalise(text: str) -> str:
    text = re.sub("[º˚]", "°", re.sub("[ᵃᵇᶜᵈᵉ*†‡]", "", text))
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    text = re.sub(r"[ .·⋅]\s*(kg|g|lb|min|s|h) ?\^?-1\b", r"/\1", text)
    text = re.sub(r"[_.\-\s]+", " ", text)
    text = re.sub(r"\b([chnso](?=d)|vm|fc|ash|[hl]hv|[gn]cv)(daf|db|ar|ad)\b", r"\1 \2", text)
    text = re.sub(r"(?<=\bash) \(?(?:at )?\d{3} ?°c\)?", "", text)  # the ashing temperature
    text = re.sub(r" ?/ ?| per ", "/", text)
    return re.sub(r"[\[{]", "(", re.sub(r"[\]}]", ")", text)).strip()


def _cut(pattern: str, text: str) -> str | None:
    """Take the last whole-word match out of the text, or give None if there is none."""
    found = list(re.finditer(rf"(?:(?<![a-z])|(?=[%°]))(?:{pattern})(?:(?<=%)|(?!\w))", text))
    return f"{text[: found[-1].start()]} {text[found[-1].end() :]}" if found else None


def _cut_basis(text: str) -> tuple[str | None, str]:
    for basis, pattern in _BASIS_SPELLINGS.items():
        if (rest := _cut(f"(?:{pattern})(?: basis)?", text)) is not None:
            return basis, rest
    return None, text


def find_basis(text: str) -> str | None:
    """Give the basis that some words state: ar, ad, db, daf or None."""
    return _cut_basis(_normalise(text))[0]


@lru_cache(maxsize=4096)
def as_unit(text: str) -> str | None:
    """Give the unit that the whole text spells, or None."""
    text = _normalise(text).strip("() ")
    return next((unit for unit, p in _UNIT_SPELLINGS.items() if re.fullmatch(p, text)), None)


def find_unit(text: str) -> str | None:
    """Give the unit in a heading whose quantity is not known."""
    text = _cut_basis(_normalise(text))[1]
    for unit, pattern in _UNIT_SPELLINGS.items():
        # A lone letter is a unit only in brackets: "Feed C" is no temperature.
        rest = _cut(rf"(?:(?<=\()|(?![a-z]\b(?!/)))(?<!/)(?:{pattern})(?!/)", text)
        if rest is not None:
            return unit
    return None


def is_qualifier(text: str) -> bool:
    """Tell whether a cell holds just a unit or a basis, and so belongs to the heading above."""
    basis, rest = _cut_basis(_normalise(text))
    rest = rest.strip("(),; ")
    return bool(as_unit(rest) and not interpret(text).name) if rest else basis is not None


def is_char(text: str) -> bool:
    """Tell whether a heading over several columns says that they describe the char."""
    return bool(re.search(_CHAR, _normalise(text)))


def our_unit(name: str | None) -> str:
    """Give the unit in which `read_table` returns a column.

    Parameters
    ----------
    name : str or None
        The column's name, such as one of `OUR_NAMES`.

    Returns
    -------
    str
        Empty for a column that the reader does not convert.

    Examples
    --------
    >>> our_unit("char_HHV"), our_unit("Pressure")
    ('MJ/kg', '')
    """
    return next(iter(UNITS.get(KINDS.get(name or "", ""), [""])))


def fits(name: str, unit: str | None) -> bool:
    """Tell whether one of our quantities can be stated in a unit."""
    return unit is None or unit in UNITS.get(KINDS[name], {}) or (name, unit) == ("catalyst", "%")


def _spellings() -> dict[str, list[tuple[str, bool]]]:
    table: dict[str, list[tuple[str, bool]]] = {}
    for name, (_, words) in QUANTITIES.items():
        for rank, group in enumerate(words.split(";")):
            for word in group.split():
                table.setdefault(word, []).append((name, rank > 0))
    return table


_SPELLINGS = _spellings()


def _look_up(text: str, unit: str | None) -> Meaning | None:
    text, is_product = re.subn(_CHAR, " ", text)
    for words in (text, re.sub(_FILLER, " ", text)):
        key = re.sub(r"[\s(),;:/]", "", words)
        options = _SPELLINGS.get(key, [])
        if is_product and key in _CHAR_ONLY:
            options = [(_CHAR_ONLY[key], False)]
        for name, vague in options:
            if is_product and name in FUEL:
                name = f"char_{name}"
            elif is_product and not name.endswith("_recovery") and key not in _CHAR_ONLY:
                continue
            if fits(name, unit) and (unit or key not in _NEEDS_UNIT):
                return Meaning(name, unit, vague=vague)
    # One quantity spelled twice, as in "Fixed carbon (FC)".
    if twice := re.fullmatch(r"([^()]+)\(([^()]*\w[^()]*)\)[\s(),]*", text):
        product = " char" if is_product else ""
        first, second = (_look_up(part + product, unit) for part in twice.groups())
        if first and second and first.name == second.name:
            return first
    return None


@lru_cache(maxsize=4096)
def interpret(heading: str) -> Meaning:
    """Read a heading. Every word must be accounted for, so "Hydrogen yield" is not hydrogen."""
    if len(heading) > 120:
        return Meaning()
    basis, text = _cut_basis(_normalise(heading))
    meaning = _look_up(text, None)
    for unit, pattern in _UNIT_SPELLINGS.items():
        if meaning is None and (rest := _cut(pattern, text)) is not None:
            meaning = _look_up(rest, unit)
    return replace(meaning or Meaning(), basis=basis)
