"""The same data gives the same table, however it was saved."""

import csv
import datetime
import io
import json
import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bioenergy_utils.datasets import read_table

HEADER = ["sample", "C", "H", "S", "ash", "HHV", "Site"]
ROWS = [
    ["Épicéa", 50.25, 6.1, 0.02, 0.5, 20.15, "Umeå"],
    ["Straw, wheat", 45.2, 5.125, 0.15, 7.25, 18.1, "León"],
    ["007", 38.5, 5.0, None, 18.2, 15.3, "Köln; west"],
]
EXPECTED = pd.DataFrame(ROWS, columns=HEADER)


def as_csv(rows, delimiter=",", decimal=".", encoding="utf-8", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(
        [str(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row]
        for row in rows
    )
    return io.BytesIO(text.getvalue().encode(encoding))


def as_xlsx(rows, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(file := io.BytesIO())
    return file


def read(text, **options):
    return read_table(io.BytesIO(text.encode()), **options)


def notes(table):
    return "\n".join(table.attrs["notes"])


FORMATS = {
    "csv": as_csv,
    "bom": lambda rows: as_csv(rows, encoding="utf-8-sig", newline="\r\n"),
    "utf-16 tsv": lambda rows: as_csv(rows, "\t", encoding="utf-16"),
    "german": lambda rows: as_csv(rows, ";", ",", "cp1252", "\r\n"),
    "quoted decimal commas": lambda rows: as_csv(rows, ",", ","),
    "xlsx": as_xlsx,
}
LAYOUTS = {
    "plain": [HEADER, *ROWS],
    "titles": [["Fuels, dried; 2nd run"], ["Year:", 2024], ["Lab", "North"], [], HEADER, *ROWS],
    "title touching": [["Hydrochar study", "March"], HEADER, *ROWS],
    "empty rows": [[], HEADER, [], ROWS[0], [""] * 7, *ROWS[1:], [" "], []],
    "margin": [["", *row] for row in [HEADER, *ROWS]],
    "units row": [HEADER, ["Units", "wt%", "%", "(%)", "% db", "MJ/kg", "-"], *ROWS],
    "units twice": [["sample", "C (%)", *HEADER[2:]], ["", "%", "", "", "", "", ""], *ROWS],
    "two rows": [
        ["Sample", "Ultimate analysis (wt %)", "", "", "Ash", "HHV", "Site"],
        ["", "C", "H", "S", "", "MJ/kg", ""],
        *ROWS,
    ],
    "groups above": [["", "Ultimate", "", "", "Proximate", "Energy", ""], HEADER, *ROWS],
    "spelled out": [
        [" BIOMASS ", "Carbon (%)", "hydrogen", "Sulphur, wt.%", "ASH\ncontent", "GCV", "Site"],
        *ROWS,
    ],
    "header again": [HEADER, ROWS[0], HEADER, *ROWS[1:]],
    "footer": [
        HEADER,
        *ROWS,
        ["Min", 38.5, 5.0, 0.02, 0.5, 15.3, ""],
        ["Mean", 44.6, 5.4, 0.1, 8.6, 17.9, ""],
        ["SD", 5.9, 0.6, 0.1, 8.9, 2.4, ""],
        [],
        ["* Oxygen by difference"],
    ],
}


@pytest.mark.parametrize("save", FORMATS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_in_every_format(layout, save):
    pd.testing.assert_frame_equal(read_table(FORMATS[save](LAYOUTS[layout])), EXPECTED)


def test_random_tables_survive_each_format():
    rng = np.random.default_rng(0)
    for _ in range(8):
        size = int(rng.integers(2, 12))
        expected = pd.DataFrame(
            {
                "sample": rng.choice(["Öl", "a;b", 'x "y"', "1.10", "NA", "p, q", "±"], size),
                "C": rng.uniform(30, 60, size).round(2),
                "N": rng.uniform(0, 3, size).round(3),
                "Density": rng.uniform(1, 2000, size).round(3),
            }
        ).sample(frac=1, axis=1, random_state=rng)
        for save in FORMATS.values():
            file = save([list(expected), *expected.to_numpy().tolist()])
            pd.testing.assert_frame_equal(read_table(file), expected)


def test_path_string_and_upload_read_twice(tmp_path):
    upload = as_xlsx(LAYOUTS["plain"])
    (path := tmp_path / "misnamed.csv").write_bytes(upload.getvalue())
    for source in (path, str(path), upload, upload):
        pd.testing.assert_frame_equal(read_table(source), EXPECTED)


def test_old_mac_line_endings():
    pd.testing.assert_frame_equal(read_table(as_csv(LAYOUTS["plain"], newline="\r")), EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_tiny_files_are_not_garbled(encoding):
    for name in ["é", "Öl", "±°µ", "Ã x", "€’–", "½²³", "Cáscara de piñón"]:
        file = as_csv([["sample", "C"], [name, 45]], encoding=encoding)
        assert read_table(file)["sample"].item() == name


def test_valid_utf_8_is_never_taken_for_windows_1252():
    assert read("sample,H₂\nÖl,45").to_dict("records") == [{"sample": "Öl", "H2": 45}]


def test_kinds_of_workbook_cell():
    cells = [True, "#DIV/0!", datetime.datetime(2024, 5, 1), datetime.datetime(2024, 5, 1, 6, 30)]
    table = read_table(as_xlsx([["C", "Remark"], *[[45, cell] for cell in cells]]))
    assert table["Remark"].fillna("").tolist() == ["TRUE", "", "2024-05-01", "2024-05-01 06:30:00"]


def test_each_skipped_row_is_reported():
    said = notes(read_table(as_csv([["Dry basis"], *LAYOUTS["footer"]])))
    assert "row 1 ('Dry basis'): above the header" in said and "the db basis" in said
    assert "rows 6 ('Min'), 7 ('Mean'), 8 ('SD'): a summary" in said
    assert "row 10 ('* Oxygen by difference'): a remark" in said


def test_sawdust_and_an_unmeasured_sample_stay():
    table = read("sample,C,H\nPine,50,6\nOak\nSD,49,6")
    assert table["sample"].tolist() == ["Pine", "Oak", "SD"]


@pytest.mark.parametrize(
    ("heading", "cell", "name", "value"),
    [
        ("Volatile matter (wt.%, d.b.)", 80, "VM", 80),
        ("Fixed carbon (FC)", 15, "FC", 15),
        ("Carbon (C)", 45, "C", 45),
        ("O (by difference)", 40, "O", 40),
        ("Oᵃ", 40, "O", 40),
        ("C (g/kg)", 452, "C", 45.2),
        ("C (mass fraction)", 0.452, "C", 45.2),
        ("S (ppm)", 350, "S", 0.035),
        ("Sulfur, mg kg-1", 1200, "S", 0.12),
        ("Cdaf", 50, "C", 50),
        ("Ash (550 °C)", 3, "ash", 3),
        ("S", 0.02, "S", 0.02),
        ("HHV/MJ·kg⁻¹", 18, "HHV", 18),
        ("hhv_kj_kg", 18100, "HHV", 18.1),
        ("Gross calorific value [kcal/kg]", 4000, "HHV", 16.7472),
        ("HHV (Btu/lb)", 8000, "HHV", 18.608),
        ("Hydrochar HHV (MJ/kg)", 25, "char_HHV", 25),
        ("C_char", 70, "char_C", 70),
        ("Biochar H/C", 0.6, "char_HC", 0.6),
        ("Hydrochar yield (%)", 55, "char_yield", 55),
        ("Energy yield (%)", 104, "energy_recovery", 104),
        ("H₂ (vol%)", 30, "H2", 30),
        ("HTT", 500, "temperature", 500),
        ("T (°C)", 250, "temperature", 250),
        ("T (C)", 250, "temperature", 250),
        ("Temperature (K)", 523.15, "temperature", 250),
        ("Temp °F", 212, "temperature", 100),
        ("Residence time (h)", 2, "time", 120),
        ("t (s)", 90, "time", 1.5),
        ("Heating rate (K min-1)", 10, "heating_rate", 10),
        ("Particle size (µm)", 500, "particle_size", 0.5),
        ("N2 flow rate (L/min)", 0.1, "gas_flow", 100),
    ],
)
def test_names_and_units(heading, cell, name, value):
    table = read_table(as_csv([["sample", heading], ["Pine", cell]]))
    assert table[name].item() == pytest.approx(value, rel=1e-12)
    assert table.attrs["headings"][name] == heading


def test_our_own_names_are_read_unchanged():
    names = (
        "C H N S O VM FC ash moisture HHV char_C char_HHV char_ash waste temperature time "
        "heating_rate particle_size gas_flow H2 water char_yield energy_recovery carbon_recovery "
        "char_HC char_OC char_NC alcohol_ratio catalyst mixing ethyl methyl"
    )
    names = names.split()
    table = read_table(as_csv([[name.upper() for name in names], [20.5] * len(names)]))
    assert table.to_dict("records") == [dict.fromkeys(names, 20.5)]


@pytest.mark.parametrize(
    "heading",
    ["H/C", "C/H", "C/N", "O:C", "Hydrogen yield", "No.", "Co (%)", "T", "°C", "CV (%)", "n"]
    + ["Water (mL)", "Bio-oil HHV", "HHV (MJ/Nm3)", "C (mol%)", "Yield (%)", "Biomass (g)"],
)
def test_lookalikes_keep_their_heading(heading):
    assert list(read_table(as_csv([["H", "FC", heading], [6, 20, 12.5]]))) == ["H", "FC", heading]


def test_group_headings_give_product_unit_and_basis():
    rows = [
        ["Run", "Feedstock (daf)", None, "Hydrochar (g/kg)", None, "Bio-oil"],
        [None, "C", "H", "C", "H", "N"],
        [1, 45, 6, 700, 50, 3],
    ]

    def merge(sheet):
        for cells in ("A1:A2", "B1:C1", "D1:E1"):
            sheet.merge_cells(cells)

    for file in (as_csv(rows), as_xlsx(rows, merge)):
        table = read_table(file)
        assert table.to_dict("records") == [
            {"Run": 1, "C": 45, "H": 6, "char_C": 70, "char_H": 5, "N (in file)": 3}
        ]
        assert table.attrs["basis"] == {"C": "daf", "H": "daf"}


def test_merged_title_merged_names_and_percent_format():
    def edit(sheet):
        sheet.merge_cells("A1:C1")
        sheet.merge_cells("A3:A4")
        for cell in ("B3", "B4"):
            sheet[cell].number_format = "0.0%"
        sheet["C3"].number_format = '0.0"%"'
        sheet["A900000"].number_format = "0.0"

    rows = [["Biochar analysis"], ["sample", "C", "H"], ["Pine", 0.452, 6.1], [None, 0.5, 6]]
    table = read_table(as_xlsx(rows, edit))
    assert table.to_dict("list") == {"sample": ["Pine"] * 2, "C": [45.2, 50], "H": [6.1, 6]}


@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [
        ("<0.01", 0.005, "half that limit"),
        ("< 0,01", 0.005, "half that limit"),
        ("45.2 ± 0.3", 45.2, "dropped the uncertainty"),
        ("45.2+/-0.3ab", 45.2, "dropped the uncertainty"),
        ("45.2*", 45.2, "footnote"),
        ("31. 99", 31.99, "closed the space"),
        ("0.4 %", 0.4, "percentage"),
        ("2.5E-2", 0.025, ""),
        ("４.５", 4.5, ""),
        *[(word, np.nan, "as missing") for word in ("n.d.", "-", "#N/A", "NaN", "<LOD")],
    ],
)
def test_cell_rules_are_applied_and_reported(cell, value, said):
    table = read_table(as_csv([["sample", "N"], ["a", 1.5], ["b", cell]]))
    np.testing.assert_array_equal(table["N"], [1.5, value])
    assert said in notes(table)


def test_thousands_follow_the_decimal_mark_of_the_file():
    english = read('C,HHV (kcal/kg)\n45.2,"4,000"')
    german = read("C;HHV (kcal/kg)\n45,2;4.000")
    assert english["HHV"].item() == german["HHV"].item() == 16.7472


def test_unknown_columns_are_kept():
    table = read("C,Code,Batch,pH,Run,Agent,Load\n45,007,1-2,6.5,1,none,3\n46,010,1-3,-,2,NaN,lots")
    assert table.iloc[0].tolist() == [45, "007", "1-2", 6.5, 1, "none", "3"]
    assert table.iloc[1].isna().tolist() == [False, False, False, True, False, True, False]
    assert "Cell G3 of column 'Load' holds 'lots', so the column was kept as text" in notes(table)


def test_a_numeric_sample_name_is_text():
    rows = [["Sample ID", "C"], [1, 45], [2.5, 46]]
    for save in (as_csv, as_xlsx):
        assert read_table(save(rows))["sample"].tolist() == ["1", "2.5"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sample,C,,H,\n,mean,SD,mean,SD\na,45,1,6,2", {"C": 45, "C SD": 1, "H": 6, "H SD": 2}),
        ("sample,Yield (%),\n,Char,Oil\na,30,40", {"char_yield": 30, "Oil": 40}),
        ("sample,P,mass\n,bar,g\na,45,2", {"P bar": 45, "mass g": 2}),
        ("sample,C,time\n,%,weeks\na,45,2", {"C": 45, "time (weeks)": 2}),
        ("Year,2024\nsample,HHV\na,18", {"HHV": 18}),
    ],
)
def test_sub_headings(text, expected):
    assert read(text).to_dict("records") == [{"sample": "a", **expected}]


def test_a_first_sample_with_no_numbers_is_not_a_units_row():
    assert read("sample,state,C\nAR,wet,-\nb,dry,45")["sample"].tolist() == ["AR", "b"]


def test_the_notes_survive_a_copy_and_belong_to_it_alone():
    table = read("Sample,Carbon (wt%),HHV (kJ/kg)\nstraw,45.2,18100\npine,50.1,20150\n")
    original, part = json.loads(json.dumps(table.attrs)), table.iloc[:1].copy()
    assert original["notes"]
    assert part.attrs == pickle.loads(pickle.dumps(table)).attrs == original
    part.attrs["notes"].append("mine")
    part.attrs["headings"].clear()
    assert table.attrs == original
