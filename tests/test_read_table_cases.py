"""Files as people save them: each is read rightly, or refused with a question."""

import datetime
import io
import zipfile
from pathlib import Path

import pytest

from bioenergy_utils.datasets import TableError, read_table
from bioenergy_utils.datasets.reader import grid
from tests.test_read_table import as_xlsx

CASES = Path(__file__).parent / "cases"


def read(text, **options):
    return read_table(io.BytesIO(text.encode()), **options)


@pytest.mark.parametrize("heading", ["Reporting basis", "Basis of analysis", "basis_", "State"])
def test_a_basis_column_chooses_rows_and_is_recorded(heading):
    text = (CASES / "basis_column.csv").read_text(encoding="utf-8")
    text = text.replace("Reporting basis", heading)
    for basis, carbon in [("db", 50), ("ar", 40)]:
        table = read(text, basis=basis)
        assert (table["C"].tolist(), table.attrs["basis"]) == ([carbon], {"C": basis, "H": basis})
    with pytest.raises(TableError, match=f"{heading}.*basis='db'"):
        read(text)


def test_wet_and_dry_feeds_are_not_bases():
    assert len(read("Feed state,C,Yield\nwet,45,60\ndry,45,70")) == 2


def test_an_unknown_basis_is_asked_about():
    with pytest.raises(TableError, match="'wasserfrei', which is not a basis"):
        read("Basis,C\nas received,40\nwasserfrei,50")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Sample,Basis,C,Ash\nhusk,daf,50,20", {}),
        ("Ultimate analysis (dry ash-free basis)\nSample,C,Ash\nhusk,50,20", {}),
        ("Sample,C,Ash\nhusk,50,20\nNote: elements are on a daf basis", {}),
        ("Sample,C,Ash\nhusk,50,20", {"basis": "daf"}),
    ],
)
def test_a_basis_stated_outside_the_headings_is_recorded(text, options):
    assert read(text, **options).attrs["basis"] | {"ash": "db"} == {"C": "daf", "ash": "db"}


def test_a_remark_applies_to_what_it_names():
    remark = "Note: proximate analysis (as received); ultimate on a daf basis; yield on a dry basis"
    table = read(f"Sample,C,VM,HHV\na,50,70,18\n{remark}")
    assert table.attrs["basis"] == {"C": "daf", "VM": "ar"}


def test_a_title_that_states_no_basis_records_none():
    assert read("Samples as received from dry farms\nSample,C,H\na,50,6").attrs["basis"] == {}


def test_a_point_among_hundreds_is_asked_about():
    with pytest.raises(TableError, match="Stirring speed.*'1.200'.*decimal=','"):
        read_table(CASES / "thousands.tsv")
    assert read_table(CASES / "thousands.tsv", decimal=",")["mixing"].tolist() == [600, 900, 1200]


@pytest.mark.parametrize(
    "text",
    [
        "Speed,Yield\n600,81.5\n1.250,88.5",
        "Speed;Yield\n600;81,5\n1,250;88,5",
        "Speed,Yield\n1.200,81\n1.500,88",
        "Dose,Yield\n1,81\n10,82\n100,85\n1.000,88",
    ],
)
def test_other_doubtful_thousands(text):
    with pytest.raises(TableError, match="decimals or thousands"):
        read(text)


@pytest.mark.parametrize("cells", ["19.949 20 18.125", "1.125 2.375", "0.500 1.200 900"])
def test_three_decimals_are_still_decimals(cells):
    table = read("Value,Yield\n" + "\n".join(f"{cell},80" for cell in cells.split()))
    assert table["Value"].tolist() == list(map(float, cells.split()))


def test_coded_factors_are_not_elements():
    table = read_table(CASES / "design_coded.csv")
    assert "C" not in table and table["C (in file)"].min() == table["A"].min() < 0
    assert "C" not in read("A,B,C,Yield\n50,30,45,80\n60,90,55,90")
    assert read("Ash,C,Yield\n-1,-1,80\n1,1,90").attrs["basis"] == {}
    assert read("A,C,H\n5,45,6")["C"].tolist() == [45]


def test_ratios_are_numbers():
    assert set(read_table(CASES / "ratios.csv")["alcohol_ratio"]) >= {3, 6}


@pytest.mark.parametrize(
    ("heading", "cells", "values"),
    [
        ("MeOH", "6:1|12 : 1|4.5:1", [6, 12, 4.5]),
        ("Loading", "1:5|1:10", [0.2, 0.1]),
        ("Blend ratio", "75:25|3/2|9", [3, 1.5, 9]),
        ("Start", "10:30|11:15", ["10:30", "11:15"]),
        ("Time (h:min)", "1:30|1:45", ["1:30", "1:45"]),
        ("Blend ratio", "100:0|50:50", ["100:0", "50:50"]),
    ],
)
def test_what_counts_as_a_ratio(heading, cells, values):
    table = read(f"{heading},Yield\n" + "\n".join(f"{cell},80" for cell in cells.split("|")))
    assert table[heading].tolist() == values


def test_ratios_that_a_spreadsheet_turned_into_times():
    cells = [datetime.time(6, 1), datetime.timedelta(hours=30, minutes=1)]
    table = read_table(as_xlsx([["Molar ratio", "Yield"], *[[cell, 80] for cell in cells]]))
    assert table["Molar ratio"].tolist() == [6, 30]


@pytest.mark.parametrize("line", [",,\n", ",,\r\n", '"","",""\n', "\n"])
def test_a_million_empty_lines(line):
    table = read("Sample,C,H\na,45,6\nb,50,\n" + line * 1_000_000)
    assert table["C"].tolist() == [45, 50]


@pytest.mark.parametrize("cell", ['<c r="A{0}" s="0"/>', '<c r="A{0}" s="0"><v></v></c>'])
def test_formatted_empty_rows_count_toward_no_limit(cell, monkeypatch):
    monkeypatch.setitem(grid.LIMITS, "rows", 1000)
    monkeypatch.setitem(grid.LIMITS, "bytes", 2_000_000)
    empty = "".join(f'<row r="{n}">{cell.format(n)}</row>' for n in range(4, 100_000)).encode()
    book = io.BytesIO()
    with (
        zipfile.ZipFile(as_xlsx([["C", "H"], [45, 6], [50, 5]])) as small,
        zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED) as large,
    ):
        for name in small.namelist():
            large.writestr(name, small.read(name).replace(b"</sheetData>", empty + b"</sheetData>"))
    assert read_table(book)["C"].tolist() == [45, 50]


def test_a_units_row_does_not_repeat_the_headings():
    table = read("Run,Yield (%),Pressure [bar],Gas (wt%),Time\n,%,bar,%,h\n1,80,2,5,1\n2,85,3,6,2")
    assert list(table) == ["Run", "Yield (%)", "Pressure [bar]", "Gas (wt%)", "time"]
    assert read("Run,Yield\n-,-\n1,80").to_dict("list") == {"Run": [1], "Yield": [80]}


@pytest.mark.parametrize(("start", "kind"), [(b"%PDF-1.7", "a PDF"), (b"\x89PNG", "a PNG")])
def test_other_formats_are_named(start, kind):
    with pytest.raises(TableError, match=f"^The file is {kind}") as caught:
        read_table(io.BytesIO(start))
    assert "old" not in str(caught.value)
