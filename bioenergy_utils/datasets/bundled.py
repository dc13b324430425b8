"""The tables that come with the course."""

import pandas as pd

from .._checks import check_choice
from .._paths import DATA
from .simulated_hydrochar import simulate_hydrochar
from .simulated_hydrogen import simulate_hydrogen

_SHORT_NAMES = {"biodiesel": "biodiesel/runs", "biomass_hhv": "biomass_hhv/samples"}
_MEASURED = {
    "biodiesel/runs": "biodiesel runs (Faizollahzadeh Ardabili et al.)",
    "biomass_hhv/samples": "biomass samples (Ghugare et al.)",
}
_SIMULATED = {"simulated_hydrogen": simulate_hydrogen, "simulated_hydrochar": simulate_hydrochar}


def load(name: str) -> pd.DataFrame:
    """Return a fresh copy of a table that comes with the course.

    Parameters
    ----------
    name : str
        "biodiesel" or "biomass_hhv" (measured), "simulated_hydrogen" or "simulated_hydrochar",
        or "study/table" for a table that a paper prints.

    Returns
    -------
    DataFrame
        Its ``attrs["label"]`` names the kind of data and the source, for figures.

    Examples
    --------
    >>> load("biomass_hhv").attrs["label"]
    'Measured: 536 biomass samples (Ghugare et al.)'
    """
    files = sorted(f"{path.parent.name}/{path.stem}" for path in DATA.glob("*/*.csv"))
    check_choice("The table's name", name, [*_SHORT_NAMES, *_SIMULATED, *files])
    if name in _SIMULATED:
        return _SIMULATED[name]()
    file = _SHORT_NAMES.get(name, name)
    table = pd.read_csv(DATA / f"{file}.csv", encoding="utf-8")
    if file in _MEASURED:
        table.attrs["label"] = f"Measured: {len(table)} {_MEASURED[file]}"
    else:
        study, title = file.replace("_", " ").split("/")
        table.attrs["label"] = f"Printed: {title} of the {study} paper"
    return table
