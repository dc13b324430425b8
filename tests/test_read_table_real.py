"""The five downloaded tables, against pandas' reading of the same cells."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bioenergy_utils.datasets import TableError, read_table

pytestmark = pytest.mark.downloads

HTC = "HTC_dataset_Tippayawong.xlsx"
# The file, the options that it needs, and our name for some of its columns.
FILES = [
    ("BiomassDataSetUltimate.xlsx", {"sheet": "NhuchhenS2"}, {"ASH": "ash", "S": "S"}),
    ("sample_data_geo.csv", {"basis": "db"}, {"CV MJ/kg db": "HHV", "Moist ar": "moisture"}),
    (HTC, {"sheet": "HTC"}, {"temp(C)": "temperature", "Co(%)": "Co(%)"}),
    ("pyrolysis.csv", {"ranges": "midpoint"}, {"C": "C", "FT": "FT"}),
    (
        "20220810_Dataset_Gasification_Ascher.xlsx",
        {"sheet": "Clean Data", "columns": {"feed_LHV": "LHV"}},
        {"H2": "H2", "feed_VM": "VM"},
    ),
]


def located(name):
    return Path(os.environ.get("BIOENERGY_DATA", "")) / name


@pytest.mark.parametrize(("name", "options", "names"), FILES)
def test_real_file(name, options, names):
    path = located(name)
    with pytest.raises(TableError, match=f"{next(iter(options))}="):
        read_table(path)
    table = read_table(path, **options)
    if "sheet" in options:
        raw = pd.read_excel(path, options["sheet"], engine="openpyxl")
    else:
        raw = pd.read_csv(path)
    for theirs, ours in names.items():
        np.testing.assert_allclose(table[ours], raw[theirs], rtol=1e-12)


def test_calculated_heating_values_are_found():
    table = read_table(located(HTC), sheet="HTC", columns={"HHVo(Mj/kg)": "char_HHV"})
    assert len(table.attrs["formulas"]["char_HHV"]) == 287
