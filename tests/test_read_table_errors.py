"""Each ambiguity is refused by name, and the argument that the message offers settles it."""

import datetime
import io
import re
import zipfile

import pytest

from bioenergy_utils.datasets import TableError, read_table
from bioenergy_utils.datasets.reader import grid
from tests.test_read_table import as_xlsx, notes, read

# The file, what the message must name, the argument that it must offer, and the result.
AMBIGUOUS = [
    ("C ar,C db\n40,50", "'C ar', 'C db'", "basis='db'", {"C ar": [40], "C": [50]}),
    ("C,,H\nar,db,db\n40,50,6", "'C (ar)', 'C (db)'", "basis='db'", {"C": [50], "H": [6]}),
    ("Basis,C\nar,40\ndry,50", "'Basis'", "basis='db'", {"C": [50]}),
    ("Basis,C\nar,40\ndry,50", "'Basis'", "columns={'Basis': 'basis'}", {"C": [40, 50]}),
    ("C,C\n45,70", "'C column B'", "columns={'C': 'C'}", {"C": [45], "C column B": [70]}),
    ("C,NCV (kJ/kg)\n45,17000", "LHV", "columns={'NCV (kJ/kg)': 'LHV'}", {"LHV": [17]}),
    (
        "C,S,ash (%)\n0.45,0.001,5",
        "fractions or percentages",
        "units={'C': 'fraction', 'S': 'fraction'}",
        {"C": [45], "S": [0.1], "ash": [5]},
    ),
    ("C (%),H\n0.45,6", "'C (%)'", "units={'C (%)': 'fraction'}", {"C": [45]}),
    ("C,H\n45,5.2%\n46,0.06", "'H'", "units={'H': 'fraction'}", {"H": [5.2, 6]}),
    ("C,H\n45,6\n0.5,6", "Cell A3", "units={'C': '%'}", {"C": [45, 0.5]}),
    ("C,Size\n45,1\n46,0.5-0.6", "Cell B3", "ranges='midpoint'", {"Size": [1, 0.55]}),
    ('C,HHV (kcal/kg)\n45,"4,000"', "Cell B2", "decimal='.'", {"HHV": [16.7472]}),
    ("C;Density\n45;1.234", "Cell B2", "decimal=','", {"Density": [1234]}),
    ('C,H\n45,6.1\n46,"5,125"', "Cell B3", "decimal=','", {"H": [6.1, 5.125]}),
    ("C,H\n45,6\n46,lost", "Cell B3", "missing=['lost']", {"C": [45, 46]}),
    ("C,time\n45,30\n46,2 h", "Cell B3", "skip=[3]", {"time": [30]}),
    ("sample,C\na,45\nb,c,46\nd,47", "Row 3 has 3 cells", "skip=[3]", {"C": [45, 47]}),
    ("C,H,N\n45,6,2\n46,5", "Row 3 has 2 cells", "pad=True", {"H": [6, 5]}),
    ("sample,C\na,45\nMean,45\nb,47", "Row 3", "skip=[3]", {"C": [45, 47]}),
    ("sample,C\na,45\nMax,46\nb,47", "Row 3", "keep=[3]", {"C": [45, 46, 47]}),
    ("sample,C,H\na,45,6\nsample,H,C\nb,5,47", "Row 3", "header=3", {"C": [47]}),
    ("sample,C,H\na,45,6\nsample,H,C\nb,5,47", "Row 3", "skip=range(3, 5)", {"C": [45]}),
    (
        "Temperature, K\n573\n673",
        "only one column",
        "delimiter=';'",
        {"temperature": [299.85, 399.85]},
    ),
    (
        "O,%;Note\n34,24;ok\n16,6;\n\nDried, milled, sieved, and weighed",
        "unclear",
        "delimiter=';'",
        {"O": [34.24, 16.6]},
    ),
    ("H, %\n6,1\n5,9", "only one column", "delimiter=';'", {"H": [6.1, 5.9]}),
    ("a,45,6\nb,46,5", "No row of column names", "header=False", {"column B": [45, 46]}),
]


@pytest.mark.parametrize(("text", "cause", "argument", "expected"), AMBIGUOUS)
def test_the_offered_argument_settles_it(text, cause, argument, expected):
    with pytest.raises(TableError) as error:
        read(text)
    assert cause in str(error.value) and argument in str(error.value)
    table = read(text, **eval(f"dict({argument})"))
    assert table[list(expected)].to_dict("list") == expected


@pytest.mark.parametrize(
    ("name", "cell", "unit", "value"), [("HHV", 18100, "kJ/kg", 18.1), ("S", 350, "mg/kg", 0.035)]
)
def test_numbers_impossible_in_the_assumed_unit(name, cell, unit, value):
    text = f"C,{name}\n45,{cell}"
    with pytest.raises(TableError, match=f"Cell B2.*units=.'{name}'"):
        read(text)
    assert read(text, units={name: unit})[name].item() == value


def test_settling_one_fraction_does_not_hide_the_rest():
    with pytest.raises(TableError, match="'H': 'fraction'"):
        read("C,H\n0.45,0.06", units={"C": "fraction"})


def test_a_column_on_another_basis_does_not_get_our_name():
    table = read("Moisture ar,Moisture ad,C daf,H db\n30,9,50,6", basis="dry")
    assert list(table) == ["moisture", "Moisture ad", "C daf", "H"]
    assert "no C on the db basis" in notes(table)


def test_renaming_converts_units_and_overwrites_nothing():
    table = read(
        "C,Ci,Q (kJ/kg),x\n1,45,18000,2", columns={"ci": "C", "Q (kJ/kg)": "HHV", "x": None}
    )
    assert table.to_dict("records") == [{"C (in file)": 1, "C": 45, "HHV": 18}]


def test_sheets():
    def add(title, *rows):
        def edit(sheet):
            other = sheet.parent.create_sheet(title, 0)
            for row in rows:
                other.append(row)

        return as_xlsx([["C", "H"], [45, 6]], edit)

    assert read_table(add("Read me", ["Measured in May"], ["By the lab"]))["C"].item() == 45
    two = add("Chars", ["C", "H"], [70, 3])
    with pytest.raises(TableError, match="'Chars', 'Sheet'.*sheet='Chars'"):
        read_table(two)
    assert read_table(two, sheet="chars")["C"].item() == 70
    assert read_table(two, sheet=1)["C"].item() == 45


@pytest.mark.parametrize(
    ("sheet", "carbon"),
    [(0, 40), (1, 41), ("1", 40), ("Data", 42), ("Data ", 43), (2024, 44), (" 2024", 44)],
)
def test_a_position_or_an_exact_name_comes_before_a_similar_name(sheet, carbon):
    def add_sheets(first):
        first.title = "1"
        for value, title in enumerate(["2", "Data", "Data ", "2024"], 41):
            other = first.parent.create_sheet(title)
            other["A1"], other["A2"] = "C", value

    assert read_table(as_xlsx([["C"], [40]], add_sheets), sheet=sheet)["C"].item() == carbon


def test_formulas_are_reported_or_refused_when_never_calculated():
    file = as_xlsx([["C", "HHV"], [45, 18], [50, "=0.4*A3"], ["Mean", "=AVERAGE(B2:B3)"]])
    with pytest.raises(TableError, match="Cell B3.*formula.*columns={'HHV': None}"):
        read_table(file)
    assert list(read_table(file, columns={"HHV": None})) == ["C"]

    calculated = io.BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(calculated, "w") as target:
        for name in source.namelist():
            xml = re.sub(rb"A3</f>(<v ?/>|<v></v>)", b"A3</f><v>20</v>", source.read(name))
            target.writestr(name, xml)
    table = read_table(calculated)
    assert table["HHV"].tolist() == [18, 20]
    assert table.attrs["formulas"] == {"HHV": [1]}
    assert "1 of the 2 cells of 'HHV' are formulas" in notes(table)


@pytest.mark.parametrize(
    ("rows", "cell"),
    [([["C"], [45], ["=A2+1"]], "A3"), ([["C", "H"], [45, 6, "=A2+1"]], "C2")],
    ids=["below the values", "beside the values"],
)
def test_a_formula_with_no_value_at_the_edge_is_not_lost(rows, cell):
    with pytest.raises(TableError, match=f"Cell {cell}.*formula"):
        read_table(as_xlsx(rows))


@pytest.mark.parametrize(("cell", "said"), [("XFD1048576", "too large"), ("A600000", "limit of")])
def test_a_stray_cell_far_from_the_table(cell, said):
    with pytest.raises(TableError, match=said):
        read_table(as_xlsx([["C"], [45]], lambda sheet: sheet.__setitem__(cell, "x")))


def test_a_number_that_a_spreadsheet_made_a_date():
    with pytest.raises(TableError, match="Cell B2.*2024-05-01"):
        read_table(as_xlsx([["C", "N"], [45, datetime.date(2024, 5, 1)]]))


def test_encoding():
    text = "sample,C\nSłoma,45"
    assert read_table(io.BytesIO(text.encode("cp1250")), encoding="cp1250")["sample"][0] == "Słoma"
    with pytest.raises(TableError, match="encoding='cp1250'"):  # Windows-1252 has no such byte
        read_table(io.BytesIO("sample,C\nŤuhýk ť,45".encode("cp1250")))
    unmarked = io.BytesIO(text.encode("utf-16-le"))
    with pytest.raises(TableError, match="encoding='utf-16-le'"):
        read_table(unmarked)
    assert read_table(unmarked, encoding="utf-16-le")["sample"][0] == "Słoma"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "empty"),
        (b"C,H\n", {}, "no rows of data"),
        (b'sample,C\n"a,45\nb,46\n', {}, "Row 2 has a quotation mark"),
        (b"sample C H\na 45 6", {}, "delimiter="),
        (b"\xd0\xcf\x11\xe0 old", {}, "Save it as .xlsx"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"C\n45", {"header": 0}, "numbered from 1"),
        (b"C\n45", {"basis": "moist"}, "not one of"),
        (b"C\n45", {"delimiter": "ab"}, "one character"),
        (b"C\n45", {"columns": {"X": "H"}}, "'X', which is not one of the columns: 'C'"),
        (b"C\n45", {"units": {"C": "kJ/kg"}}, "not one of those for C"),
        (b"Q (MJ/m3)\n15", {"columns": {"Q (MJ/m3)": "HHV"}}, "not one of those for HHV"),
        pytest.param(b"C\n" + b"45\n" * 500_001, {}, "limit of 500,000 rows", id="too long"),
    ],
)
def test_refusals(content, options, message):
    with pytest.raises(TableError, match=message):
        read_table(io.BytesIO(content), **options)


@pytest.mark.parametrize(("limit", "value"), [("rows", 9), ("bytes", 9000)])
def test_workbook_limits(monkeypatch, limit, value):
    monkeypatch.setitem(grid.LIMITS, limit, value)
    with pytest.raises(TableError, match="more than the limit"):
        read_table(as_xlsx([["C"], *[[45]] * 10]))
